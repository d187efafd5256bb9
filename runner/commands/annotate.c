/* xanno annotate: one listing or ELF file, in the view that the options choose. */
#include "runner/view/annotate.h"

#include "runner/commands/commands.h"
#include "runner/os/file.h"

#include <unistd.h>

struct annotate_options {
	struct input_options input;
	bool no_demangle;
	const char *debug_dir; /* or NULL */
	unsigned int jobs;
};

void annotate_parse_options(const struct command *command, int argc, char **argv, struct view *view,
			    struct listing_request *request, const char **perf)
{
	struct annotate_options options = { 0 };
	const struct opt table[] = {
		VIEW_OPTIONS(view),
		INPUT_OPTIONS(&options.input),
		{ "no-demangle", 0, NULL, "leave an ELF file's C++ and Rust names mangled",
		  .flag = &options.no_demangle },
		{ "debug-dir", 0, "DIR",
		  "debug files are here, or if empty nowhere (default: /usr/lib/debug)",
		  .string = &options.debug_dir },
		{ "perf", 0, "PROG", "decode a hardware trace with PROG (default: perf)",
		  .string = perf },
		JOBS_OPTION(&options.jobs),
		{ 0 },
	};
	const char *path = parse_options(command, argc, argv, table).items[0];

	if (!path && isatty(STDIN_FILENO))
		usage_error("%s needs %s", command->name, command->operands);
	*request = input_request(&options.input, path);
	request->keep_mangled = options.no_demangle;
	request->debug_dir = options.debug_dir;
	request->jobs = options.jobs;
}

static enum status run(int argc, char **argv)
{
	struct view view = { 0 };
	struct listing_request request;
	const char *perf = NULL;

	annotate_parse_options(&annotate_command, argc, argv, &view, &request, &perf);

	struct output output = output_to_stdout();
	const enum status status = annotate(view, request, perf, &output);

	buffer_free(&output.buffer);
	view_free(&view);
	return status;
}

const struct command annotate_command = {
	.name = "annotate",
	.operands = "[FILE]",
	.max_operands = 1,
	.summary = "annotate a listing, an ELF file, a perf.data file or stdin",
	.details = "Shows disassembly with arrows, labels and callee names. FILE is the output of\n"
		   "objdump -d, an ELF file or an archive; without it, or as -, stdin is read.\n"
		   "A perf.data file shows the functions of every file that it has samples in.\n",
	.main = run,
};
