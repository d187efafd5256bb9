#include "runner/view/annotate.h"

#include "core/json.h"
#include "runner/system/file.h"
#include "runner/system/memory.h"
#include "runner/view/listing_file.h"
#include "runner/view/view.h"

#include <unistd.h>

static const struct option_spec elf_options[] = {
	{ "no-demangle", 0, NULL, "leave an ELF file's C++ and Rust names mangled" },
	{ 0 },
};

/* Marks in `found` each of the view's names that the function has. */
static bool is_wanted(const struct view *view, const struct function *function, bool *found)
{
	bool wanted = !view->functions.count;

	for (size_t i = 0; i < view->functions.count; i++)
		if (function_is_named(function, slice_of(view->functions.items[i])))
			wanted = found[i] = true;
	return wanted;
}

static void write_function(struct output *output, const struct view *view,
			   const struct function *function, bool is_first)
{
	if (view->format == FORMAT_JSON) {
		json_write(output, function);
		return;
	}
	if (!is_first)
		buffer_add_char(&output->buffer, '\n');
	text_write(output, function, &view->text);
}

static bool write_file(struct output *output, const struct view *view, struct listing_file *file)
{
	const char *name = listing_file_name(file);
	bool *found = xcalloc(view->functions.count, sizeof(*found));
	size_t written = 0;

	for (const struct function *function; (function = listing_file_next(file));)
		if (is_wanted(view, function, found))
			write_function(output, view, function, written++ == 0);
	if (!output_flush(output))
		must(NULL);

	bool fine = listing_file_close(file);

	for (size_t i = 0; fine && i < view->functions.count; i++) {
		if (!found[i])
			complain("%s: no function is named '%s'", name, view->functions.items[i]);
		fine = found[i];
	}
	free(found);
	return fine;
}

static enum status annotate(const struct arguments *arguments, struct output *output)
{
	const struct words *operands = &arguments->operands;
	struct view view;

	expect_operands(arguments, !operands->count && isatty(STDIN_FILENO), 1);
	view_parse(&view, arguments);

	struct listing_request request =
		listing_request_of(arguments, operands->count ? operands->items[0] : NULL);

	request.symbols_path = view.symbols_path;
	request.functions = &view.functions;
	request.keep_mangled = option_given(arguments, "no-demangle");
	request.jobs = option_jobs(arguments);

	struct listing_file *file = listing_file_open(&request);
	const bool fine = file && write_file(output, &view, file);

	view_free(&view);
	return fine ? STATUS_OK : STATUS_TROUBLE;
}

enum status annotate_words(const struct words *argv, struct output *output)
{
	struct arguments arguments;

	arguments_parse(&arguments, &annotate_command, (int)argv->count, argv->items);

	const enum status status = annotate(&arguments, output);

	arguments_free(&arguments);
	return status;
}

static enum status run(const struct arguments *arguments)
{
	struct output output = output_to_stdout();
	const enum status status = annotate(arguments, &output);

	buffer_free(&output.buffer);
	return status;
}

const struct command annotate_command = {
	.name = "annotate",
	.operands = "[FILE]",
	.summary = "annotate a listing, an ELF file or stdin",
	.details = "Shows disassembly with arrows, labels and callee names. FILE is the output of\n"
		   "objdump -d, an ELF file or an archive; without it, or as -, stdin is read.\n",
	.options = { view_options, input_options, elf_options, jobs_options },
	.run = run,
};
