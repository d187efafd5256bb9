/* xanno regen: the corpus under another binutils or LLVM. */
#include "runner/corpus/update/regen.h"
#include "core/base/memory.h"
#include "runner/commands/commands.h"
#include "runner/corpus/update/case_ini.h"
#include "runner/os/file.h"
#include "runner/report/results.h"

struct regen_options {
	const char *objdump; /* or NULL */
	bool dry_run;
	bool keep_going;
	bool no_sweep;
	bool replace;
	bool verbose;
	struct corpus_options corpus;
	unsigned int jobs;
};

/* Adds the tool to the listing's "tools", or takes it away. */
static void set_tool(struct buffer *ini, const struct case_listing *listing, const char *tool,
		     bool prints_it)
{
	struct strvec tools = { 0 };

	for (size_t i = 0; i < listing->tools.count; i++)
		if (strcmp(listing->tools.items[i], tool) != 0)
			strvec_add(&tools, listing->tools.items[i]);
	if (prints_it)
		strvec_add(&tools, tool);
	case_ini_set(ini, listing->name, "tools", &tools);
	strvec_free(&tools);
}

static void edit_ini(struct buffer *ini, const struct capture *capture)
{
	if (!capture_is_unrecorded(capture))
		return;
	if (!ini->length)
		case_ini_start(ini, NULL);
	if (capture->stale && strcmp(capture->stale->name, capture->listing.name) != 0)
		set_tool(ini, capture->stale, capture->objdump.name, false);
	if (capture->state == CAPTURE_NEW)
		capture_describe(capture, ini);
	else
		set_tool(ini, capture->same, capture->objdump.name, true);
}

static void add_inis(const struct captures *captures, struct corpus *corpus,
		     struct transaction *transaction)
{
	for (size_t i = 0, next = 0; i < corpus->cases.count; i++) {
		struct corpus_case *corpus_case = &corpus->cases.items[i];

		while (next < captures->count && captures->items[next].corpus_case == corpus_case)
			edit_ini(&corpus_case->ini, &captures->items[next++]);
		if (corpus_case->ini.length)
			transaction_add(transaction, PATH_OF("%s/case.ini", corpus_case->folder),
					buffer_slice(&corpus_case->ini));
	}
}

static void print_findings(struct regen *regen, bool verbose, struct buffer *out)
{
	skipped_print(&regen->skipped, verbose, out);
	changes_print(&regen->changes, verbose, out);
	verdict_print_findings(&regen->judged, out);
	if (regen->judged.total.functions)
		score_print(&regen->judged.total, out);
	for (size_t i = 0; i < regen->errors.count; i++)
		buffer_printf(out, "%s\n", regen->errors.items[i]);
}

static void print_sweep(const struct regen *regen, struct buffer *out)
{
	for (size_t i = 0; i < regen->unswept.count; i++)
		buffer_printf(out, "not swept: %s\n", regen->unswept.items[i]);
	verdict_print_findings(&regen->swept, out);
	if (!regen->swept.total.functions)
		return;
	buffer_add_string(out, "sweep: ");
	score_print(&regen->swept.total, out);
}

static size_t count_in_state(const struct captures *captures, enum capture_state state)
{
	size_t count = 0;

	for (size_t i = 0; i < captures->count; i++)
		count += captures->items[i].state == state;
	return count;
}

static void print_totals(const struct regen *regen, struct buffer *out)
{
	const size_t added = count_in_state(&regen->captures, CAPTURE_NEW);

	for (size_t i = 0; i < regen->tools.count; i++)
		buffer_printf(out, "%s%s", regen->tools.items[i],
			      i + 1 < regen->tools.count ? ", " : ": ");
	buffer_printf(out, "%zu new listing%s, %zu the same as another version's, %zu on record",
		      added, plural(added), count_in_state(&regen->captures, CAPTURE_SHARED),
		      count_in_state(&regen->captures, CAPTURE_KNOWN));
}

static void regen_free(struct regen *regen)
{
	captures_free(&regen->captures);
	skipped_free(&regen->skipped);
	strvec_free(&regen->tools);
	verdict_free(&regen->judged);
	changes_free(&regen->changes);
	strvec_free(&regen->errors);
	free(regen->first_gap);
	verdict_free(&regen->swept);
	strvec_free(&regen->unswept);
}

static enum status regenerate(const struct regen_options *options)
{
	const char *wrote = options->dry_run ? "would write" : "wrote";
	struct transaction transaction = { 0 };
	struct regen regen = { .keeps_going = options->keep_going };
	struct buffer out = { 0 };
	struct corpus corpus;

	corpus_find(&corpus, options->corpus.root,
		    options->dry_run ? CORPUS_TO_READ : CORPUS_TO_WRITE);
	transaction_lock(&corpus);
	corpus_free(&corpus);
	corpus_load(&corpus, &options->corpus, CORPUS_TO_READ);
	if (corpus_names_listings(&corpus))
		usage_error("regen takes whole cases; give ARCH or ARCH/CASE");
	regen_capture(&regen, &corpus, options->objdump, options->jobs);

	const bool cases_passed = regen_check(&regen, options->replace) &&
				  !count_in_state(&regen.captures, CAPTURE_FAILED);
	const bool passed =
		(options->no_sweep || regen_sweep(&regen, options->jobs)) && cases_passed;
	const bool records = passed || options->keep_going;

	if (records) {
		captures_add_files(regen.captures.items, regen.captures.count, &corpus,
				   options->jobs, &transaction);
		add_inis(&regen.captures, &corpus, &transaction);
	}
	if (records && !options->dry_run)
		transaction_commit(&transaction, &corpus);
	print_findings(&regen, options->verbose, &out);
	print_sweep(&regen, &out);
	if (options->verbose)
		transaction_print(&transaction, &corpus, wrote, &out);
	print_totals(&regen, &out);
	if (records)
		buffer_printf(&out, "; %s %zu file%s\n", wrote, transaction.count,
			      plural(transaction.count));
	else
		buffer_add_string(&out, "; stopped, and wrote nothing\n");
	if (records && !options->dry_run && count_in_state(&regen.captures, CAPTURE_NEW))
		captures_add_baseline_hint(&corpus, &out);
	if (passed || options->verbose)
		print_clean(stdout, buffer_slice(&out));
	else
		print_failure_report(&out, "--verbose");
	if (count_in_state(&regen.captures, CAPTURE_SKIPPED) == regen.captures.count)
		die("nothing was disassembled: every selected case was left out");
	buffer_free(&out);
	transaction_free(&transaction);
	regen_free(&regen);
	corpus_free(&corpus);
	return passed ? STATUS_OK : STATUS_DIFFERENT;
}

static enum status run(int argc, char **argv)
{
	struct regen_options options = { 0 };
	const struct opt table[] = {
		{ "objdump", 0, "PROG", "the GNU or LLVM objdump to record (default: objdump)",
		  .string = &options.objdump },
		{ "dry-run", 'n', NULL, "report, and write nothing", .flag = &options.dry_run },
		{ "keep-going", 'k', NULL,
		  "record the cases that can be, list the rest, and exit 1",
		  .flag = &options.keep_going },
		{ "no-sweep", 0, NULL, "judge the corpus's listings alone",
		  .flag = &options.no_sweep },
		{ "replace", 0, NULL, "overwrite this version's listings, as for a rebuilt object",
		  .flag = &options.replace },
		{ "verbose", 'v', NULL, "name every cause, every case left out and every file",
		  .flag = &options.verbose },
		CORPUS_OPTIONS(&options.corpus),
		JOBS_OPTION(&options.jobs),
		{ 0 },
	};

	options.corpus.patterns = parse_options(&regen_command, argc, argv, table).items;
	return regenerate(&options);
}

const struct command regen_command = {
	.name = "regen",
	.operands = "[PATTERN...]",
	.max_operands = SIZE_MAX,
	.summary = "record the corpus under another binutils or LLVM",
	.details =
		"Disassembles each case's object again. Where the text is new, it adds a listing\n"
		"and its golden beside the older ones. A change of kind or target, or a listing\n"
		"that its bytes contradict, stops it with status 1 before anything is written.\n"
		"So does a disagreement in the sweep of an architecture that it would record.\n",
	.main = run,
};
