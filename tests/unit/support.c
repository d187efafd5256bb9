#include "tests/unit/support.h"

#include "arch/registry.h"
#include "core/read/symbol_text.h"
#include "core/render/json.h"
#include "core/render/text.h"

#include <inttypes.h>
#include <stdio.h>

static struct listing *open_listing(const char *arch, const char *text, const char *symbol_text)
{
	static struct listing *listing;
	static struct image image;
	static struct slice rest;
	struct listing_options options = { .registry = arch_registry,
					   .image = &image,
					   .keep_source = true };
	struct error error = { 0 };

	listing_close(listing);
	image_free(&image);
	if (arch)
		ck_assert(arch_find_name(arch_registry, slice_of(arch), &options.machine));
	if (symbol_text) {
		rest = slice_of(symbol_text);
		symbols_read_text(&image.symbols, arch_registry, stream_of_slice(&rest), &error);
		ck_assert_str_eq(error.message, "");
		image_index(&image);
	}
	rest = slice_of(text);
	listing = listing_open(stream_of_slice(&rest), &options);
	return listing;
}

static void add_findings(struct buffer *out, const struct insn *insn)
{
	buffer_printf(out, " [%s%s%s", kind_name(insn->kind), insn->labelled ? " labelled" : "",
		      insn->local ? " local" : "");
	if (insn->place.has_address)
		buffer_printf(out, " 0x%" PRIx64, insn->place.address);
	if (insn->place.symbol.length)
		buffer_printf(out, " %.*s%+" PRId64, SLICE_ARGS(insn->place.symbol),
			      insn->place.offset);
	buffer_add_char(out, ']');
}

static void write_records(struct output *output, const struct function *function)
{
	struct buffer *out = &output->buffer;

	buffer_printf(out, "%.*s:\n", SLICE_ARGS(function_name(function)));
	for (size_t row = 0; row < function->count; row++) {
		const struct insn insn = function_insn(function, row);

		buffer_printf(out, "%" PRIx64 " %.*s%s%.*s", insn.address - function->origin,
			      SLICE_ARGS(insn.mnemonic), insn.operands.length ? " " : "",
			      SLICE_ARGS(insn.operands));
		if (insn.kind != KIND_OTHER || insn.labelled || place_is_known(&insn.place))
			add_findings(out, &insn);
		buffer_add_char(out, '\n');
	}
}

static void write_json(struct output *output, const struct function *function)
{
	json_write(output, function, NULL);
}

static const char *annotate(struct listing *listing,
			    void (*write)(struct output *, const struct function *))
{
	static struct output output;
	struct buffer *out = &output.buffer;
	struct error error = { 0 };

	out->length = 0;
	for (const struct function *function; (function = listing_next(listing, &error));)
		write(&output, function);
	if (error_is_set(&error))
		buffer_printf(out, "error: %" PRIu64 ": %s", error.line, error.message);
	else if (listing_warning(listing, &error))
		buffer_printf(out, "warning: %" PRIu64 ": %s", error.line, error.message);
	return buffer_string(out);
}

const char *records_of(const char *arch, const char *listing, const char *symbols)
{
	return annotate(open_listing(arch, listing, symbols), write_records);
}

const char *annotated(const char *arch, const char *listing, const char *symbols)
{
	return annotate(open_listing(arch, listing, symbols), text_write);
}

const char *annotated_json(const char *arch, const char *listing, const char *symbols)
{
	return annotate(open_listing(arch, listing, symbols), write_json);
}

struct function *first_function(const char *arch, const char *listing)
{
	struct error error = { 0 };
	struct function *function = listing_next(open_listing(arch, listing, NULL), &error);

	ck_assert_msg(function, "%s", error.message);
	return function;
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (uint32_t)(*state >> 33) % limit;
}

uint32_t count_arches(void)
{
	uint32_t count = 1;

	while (arch_registry[count])
		count++;
	return count;
}

int main(int argc, char **argv)
{
	Suite *suite = suite_create(argv[0]);
	TCase *tests = tcase_create("all");

	(void)argc;
	tcase_set_timeout(tests, 120); /* only to end a hang; no test measures speed */
	add_tests(tests);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);

	srunner_run_all(runner, CK_SILENT);

	const int failed = srunner_ntests_failed(runner);

	if (failed)
		srunner_print(runner, CK_NORMAL);
	printf("%d passed, %d failed\n", srunner_ntests_run(runner) - failed, failed);
	srunner_free(runner);
	return failed != 0;
}
