// Seeds: tests/fuzz/seeds/perf_output*
/* Any bytes as what perf annotate shows for one function, in both views, judged and reported. */
#include "tests/fuzz/fuzz.h"

#include "arch/registry.h"
#include "core/analyze/listing.h"
#include "core/base/memory.h"
#include "runner/compare/baseline.h"
#include "runner/os/text.h"
#include "runner/subject/perf/console.h"
#include "runner/subject/perf/extra_views.h"
#include "runner/subject/perf/join.h"
#include "runner/subject/perf/output.h"

/* Typed. The seed is typed too, after what perf 6.1 shows. */
static const char listing_text[] = "pump:     file format elf64-x86-64\n"
				   "0000000000001000 <pump>:\n"
				   "  1000:\tincl   0x9(%rip)        # 2000 <tab<int>::v>\n"
				   "  1006:\tje     1011 <pump+0x11>\n"
				   "  1008:\tcall   1020 <drain>\n"
				   "  100d:\tloop   1000 <pump>\n"
				   "  100f:\tjmp    *%rax\n"
				   "  1011:\tjne    1023 <drain+0x3>\n"
				   "  1013:\tret\n"
				   "  1014:\tnopl   0x0(%rax)\n";

/* A fault must be fit for the report, and for a baseline that can be read again. */
static void report(const struct free_text_function *shown)
{
	struct baseline written = { 0 }, read = { 0 };
	struct known_listing *known = baseline_add(&written, "pump");
	struct verdict verdict = { 0 };
	struct records records = { 0 };
	struct buffer out = { 0 };
	struct error error = { 0 };

	verify_free_text(&(struct record_sink){ "pump", &verdict, .records = &records }, shown);
	for (size_t i = 0; i < records.count; i++)
		if (records.items[i].fault)
			known_add_record(known, &records.items[i]);
	baseline_format(&written, "perf", "6.1", "perf", &out);
	require(baseline_parse(&read, buffer_slice(&out), &error));
	require(read.count == 1 && read.items[0].count == known->count);
	require(verdict.total.wrong == known->count);
	scorecard_print_causes(&verdict, "perf", 1, &out);
	require_clean(buffer_slice(&out));
	verdict_free(&verdict);
	records_free(&records);
	baseline_free(&written);
	baseline_free(&read);
	buffer_free(&out);
}

/* Each gets the text of the main view that it is not like. */
static void judge_extra_views(struct perf_function *function)
{
	struct verdict verdict = { 0 };
	struct buffer out = { 0 };

	verify_free_text(&(struct record_sink){ .records = &function->judged },
			 &function->annotation);
	for (enum perf_view view = 0; view < VIEW_COUNT; view++) {
		if (view >= MAIN_VIEWS)
			function->printed[view] = function->printed[!view_specs[view].is_stdio];
		extra_judge(function, view, &(struct record_sink){ "pump", .verdict = &verdict });
	}
	scorecard_print_causes(&verdict, "perf", 1, &out);
	require_clean(buffer_slice(&out));
	verdict_free(&verdict);
	buffer_free(&out);
}

static void draw(struct slice output)
{
	struct console console = console_new(5, 9);
	struct buffer out = { 0 };

	console_draw(&console, output);
	console_print(&console, console.width, &out);
	console_free(&console);
	buffer_free(&out);
}

static void judge(const struct function *function, const struct block *blocks, bool is_bytes_only)
{
	struct perf_functions functions = { 0 };
	struct perf_function *copy = perf_function_copy(&functions, function);
	struct binary binary = { 0 };
	struct arena arena = { 0 };

	symbols_add(&binary.symbols, &(struct symbol){ slice_of("drain"), 0x1020, .size = 4 });
	symbols_sort(&binary.symbols);
	perf_function_place(copy, &binary);
	copy->annotation.input.is_bytes_only = is_bytes_only;
	for (enum perf_view view = 0; view < MAIN_VIEWS; view++)
		copy->printed[view] = keep_clean(&arena, blocks[view].lines);
	if (join_rows(copy, &arena)) {
		report(&copy->annotation);
		judge_extra_views(copy);
	}
	perf_function_free(copy);
	free((void *)functions.items);
	symbols_free(&binary.symbols);
	arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice text = slice_of(listing_text), output = { (const char *)data, size };
	struct listing *listing = listing_open(
		stream_of_slice(&text), &(struct listing_options){ .registry = arch_registry });
	struct block blocks[MAIN_VIEWS];
	struct error error = { 0 };
	const struct function *function = listing ? listing_next(listing, &error) : NULL;

	require(function);
	draw(output);
	if (output_take_block(&output, VIEW_STDIO2, &blocks[VIEW_STDIO2]) &&
	    output_take_block(&output, VIEW_STDIO, &blocks[VIEW_STDIO])) {
		judge(function, blocks, false);
		judge(function, blocks, true);
	}
	listing_close(listing);
	return 0;
}
