/* xanno regen: the corpus under another binutils or LLVM. */
#include "runner/upkeep/retake.h"

static const struct option_spec regen_options[] = {
	{ "objdump", 0, "PROG", "the GNU or LLVM objdump to record (default: objdump)" },
	{ "dry-run", 'n', NULL, "report, and write nothing" },
	{ "replace", 0, NULL, "overwrite this version's listings, as for a rebuilt object" },
	{ "verbose", 'v', NULL, "name every cause, every case left out and every file" },
	{ 0 },
};

static void print_review(struct review *review, bool verbose, struct buffer *out)
{
	changes_print(&review->changes, verbose, out);
	verdict_print_findings(&review->verdict, out);
	if (review->verdict.functions)
		verdict_print_counts(&review->verdict, out);
	for (size_t i = 0; i < review->demands.count; i++)
		buffer_printf(out, "%s\n", review->demands.items[i]);
}

static void print_totals(const struct retakes *retakes, struct buffer *out)
{
	size_t counts[RETAKE_RESULT_COUNT] = { 0 };

	for (size_t i = 0; i < retakes->count; i++)
		counts[retakes->items[i].result]++;
	for (size_t i = 0; i < retakes->tools.count; i++)
		buffer_printf(out, "%s%s", retakes->tools.items[i],
			      i + 1 < retakes->tools.count ? ", " : ": ");
	buffer_printf(out, "%zu new listing%s, %zu the same as another version's, %zu on record",
		      counts[RETAKE_NEW], plural(counts[RETAKE_NEW]), counts[RETAKE_SHARED],
		      counts[RETAKE_KNOWN]);
}

static enum status run(const struct arguments *arguments)
{
	const bool dry_run = option_given(arguments, "dry-run");
	const bool verbose = option_given(arguments, "verbose");
	const unsigned int parallel = option_jobs(arguments);
	struct review review = { 0 };
	struct update update = { 0 };
	struct buffer out = { 0 };
	struct retakes retakes;
	struct corpus corpus;

	corpus_find(&corpus, arguments, dry_run ? CORPUS_TO_READ : CORPUS_TO_WRITE);
	update_lock(&corpus);
	corpus_free(&corpus);
	corpus_open(&corpus, arguments, 0, CORPUS_TO_READ);
	retakes_plan(&retakes, &corpus, option_value(arguments, "objdump"));
	retakes_capture(&retakes, parallel);
	review_retakes(&review, &retakes, option_given(arguments, "replace"));

	const bool passed = review_passed(&review);

	if (passed)
		retakes_record(&retakes, &corpus, parallel, &update);
	if (passed && !dry_run)
		update_commit(&update, &corpus);
	omissions_print(&retakes.omissions, verbose, &out);
	print_review(&review, verbose, &out);
	for (size_t i = 0; verbose && i < update.count; i++)
		buffer_printf(&out, "%s %s\n", dry_run ? "would write" : "wrote",
			      corpus_relative(&corpus, update.items[i].path));
	print_totals(&retakes, &out);
	if (passed)
		buffer_printf(&out, "; %s %zu file%s\n", dry_run ? "would write" : "wrote",
			      update.count, plural(update.count));
	else
		buffer_add_string(&out, "; stopped, and wrote nothing\n");
	print_clean(stdout, buffer_slice(&out));
	buffer_free(&out);
	update_free(&update);
	review_free(&review);
	retakes_free(&retakes);
	corpus_free(&corpus);
	return passed ? STATUS_OK : STATUS_DIFFERENT;
}

const struct command regen_command = {
	.name = "regen",
	.operands = "[PATTERN...]",
	.summary = "record the corpus under another binutils or LLVM",
	.details =
		"Disassembles each case's object again. Where the text is new, it adds a listing\n"
		"and its golden beside the older ones. A change of kind or target, or a listing\n"
		"that its bytes contradict, stops it with status 1 before anything is written.\n",
	.options = { regen_options, corpus_options, jobs_options },
	.run = run,
};
