/* xanno check: compares the corpus's output with the goldens, or its faults with a baseline. */
#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/commands/subject_options.h"
#include "runner/compare/corpus_run.h"
#include "runner/compare/golden_summary.h"
#include "runner/os/file.h"
#include "runner/report/results.h"
#include "runner/report/unified.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>

enum {
	DETAIL_LIMIT = 8 /* faults that a listing's failure names, of each kind */
};

static void add_remedy(struct buffer *out, const struct corpus_run *run, const char *pattern,
		       bool of_orphan)
{
	buffer_printf(out, "To %s it: ", of_orphan ? "remove" : "accept");
	corpus_run_add_remedy(out, run, pattern, of_orphan);
	buffer_add_char(out, '\n');
}

static void check_golden(struct results *results, const struct corpus_run *run,
			 const struct golden *golden, const struct job *job)
{
	const char *label = corpus_relative(&run->corpus, golden->path);
	const struct slice output = buffer_slice(&job->outcome.out);
	struct buffer expected = { 0 }, detail = { 0 };
	char *objection = golden_objection(run, golden, &detail);
	struct result *failure = NULL;

	if (objection) /* No golden can make up for that, so there is no remedy. */
		results_fail(results, golden->name, "%s", objection)->detail = detail;
	else if (job->failure)
		results_fail(results, golden->name, "annotate %s", job->failure);
	else if (!output.length)
		results_fail(results, golden->name, "annotate printed nothing");
	else if (!file_read(golden->path, &expected))
		failure = results_fail(results, golden->name, "%s %s", label,
				       errno == ENOENT ? "is missing" : "cannot be read");
	else if (!slice_equal(buffer_slice(&expected), output))
		failure = results_fail(
			results, golden->name, "the output differs from its golden%s",
			slice_find(buffer_slice(&expected), "\r\n") ?
				", which has CRLF line ends; check it out again with core.autocrlf off" :
				"");
	else
		results_pass(results, golden->name);
	if (failure) {
		unified_diff(&failure->detail, label, buffer_slice(&expected), "output", output);
		add_remedy(&failure->detail, run, golden->corpus_case->name, false);
	}
	buffer_free(&expected);
	free(objection);
}

static void check_goldens(struct results *results, const struct corpus_run *run)
{
	struct strvec orphans = { 0 };

	for (size_t i = 0; i < run->goldens.count; i++)
		check_golden(results, run, &run->goldens.items[i], &run->outputs.items[i]);
	for (size_t i = 0; i < run->goldens.left_out.count; i++)
		results_skip(results, run->goldens.left_out.items[i],
			     "its ELF file was not installed");
	goldens_find_orphans(&run->goldens, &run->corpus, &orphans);
	for (size_t i = 0; i < orphans.count; i++) {
		const char *name =
			corpus_relative(&run->corpus, orphans.items[i]) + strlen("golden/");
		struct result *failure = results_fail(
			results, name, "an orphan golden: no listing or view calls for it");

		add_remedy(&failure->detail, run, dirname(PATH_OF("%s", name)), true);
	}
	strvec_free(&orphans);
	golden_summary_add(&results->opening, &run->goldens, &run->outputs, &run->subject);
}

/* "+ pump+0x4  no-arrow  jne 401000 <pump>  |  jne 401000 <pump>" */
static void add_detail(struct buffer *out, char sign, const struct known_fault *fault, size_t seen)
{
	size_t tabs = 0;

	if (seen == DETAIL_LIMIT)
		buffer_printf(out, "%c ...\n", sign);
	if (seen >= DETAIL_LIMIT)
		return;
	buffer_printf(out, "%c ", sign);
	for (const char *c = fault->line; *c; c++)
		if (*c == '\t')
			buffer_add_string(out, ++tabs == 3 ? "  |  " : "  ");
		else
			buffer_add_char(out, *c);
	buffer_add_char(out, '\n');
}

/* Returns how many known faults are fixed. `old` may be NULL. */
static size_t check_listing(struct results *results, const struct known_listing *old,
			    const struct known_listing *now, bool allows_fixed)
{
	struct buffer detail = { 0 };
	size_t fixed = 0, added = 0, declined = 0;
	bool has_failure = false;

	for (size_t i = 0; old && i < old->count; i++)
		if (known_is_fixed(&old->items[i], now))
			add_detail(&detail, '-', &old->items[i], fixed++);
	for (const struct known_fault *fault = now->items; fault < now->items + now->count;
	     fault++) {
		has_failure |= known_is_failure(fault);
		if (fault->is_matched || fault->is_excused || fault->is_uncovered)
			continue;
		add_detail(&detail, '+', fault, added + declined);
		++*(known_is_declined(fault) ? &declined : &added);
	}
	if (declined && !added)
		results_fail(results, now->name, "%zu newly unknown or skipped, %zu fixed",
			     declined, fixed)
			->detail = detail;
	else if (added || (fixed && !allows_fixed))
		results_fail(results, now->name, "%zu new fault%s, %zu fixed%s", added,
			     plural(added), fixed,
			     old ? "" : "; the baseline lacks this listing, so bless it")
			->detail = detail;
	else if (has_failure)
		results_unjudged(results, now->name,
				 "a function is not shown, as the baseline knows")
			->detail = detail;
	else
		results_pass(results, now->name)->detail = detail;
	return fixed;
}

/* An architecture that the subject lacks is one skip, or one failure if the baseline has it. */
static void check_unsupported(struct results *results, const struct corpus_run *run,
			      const char *arch)
{
	bool was_supported = false;

	for (size_t i = 0; i < run->old.count; i++)
		was_supported |=
			slice_is(slice_before(slice_of(run->old.items[i].name), "/"), arch);
	(was_supported ? results_fail : results_skip)(
		results, arch, "%s %s does not support %s%s", run->subject.ops->kind,
		run->subject.version, arch, was_supported ? ", as the baseline's did" : "");
}

static uint64_t count_known(const struct corpus_run *run)
{
	return run->all.total.wrong - run->fresh.total.wrong - run->excused.total.wrong -
	       run->uncovered.total.wrong;
}

static void report_baseline(struct report *report, const struct corpus_run *run, size_t fixed)
{
	report_open(report, "baseline", '{');
	report_string(report, "file", run->baseline_label);
	report_number(report, "known", count_known(run));
	report_number(report, "new", run->fresh.total.wrong);
	report_number(report, "fixed", fixed);
	if (run->uncovered.total.wrong)
		report_number(report, "uncovered", run->uncovered.total.wrong);
	if (run->excused.total.wrong)
		report_number(report, "excused", run->excused.total.wrong);
	report_close(report, '}');
	report_scores(report, run->subject.name, run->subject.version, &run->all);
	report_findings(report, &run->fresh);
}

static void check_baseline(struct results *results, const struct corpus_run *run, bool allows_fixed)
{
	const char *kind = run->subject.ops->kind;
	const uint64_t added = run->fresh.total.wrong, excused = run->excused.total.wrong;
	const uint64_t known = count_known(run), uncovered = run->uncovered.total.wrong;
	size_t fixed = 0;

	for (size_t i = 0; i < run->now.count; i++)
		fixed += check_listing(results, baseline_find(&run->old, run->now.items[i].name),
				       &run->now.items[i], allows_fixed);
	for (size_t i = 0; i < run->all.scores.count; i++)
		if (score_is_skipped(&run->all.scores.items[i]))
			check_unsupported(results, run, run->all.scores.items[i].arch->name);
	for (size_t i = 0; i < run->all.views.count; i++)
		if (run->all.views.items[i].skipped)
			results_skip(results, run->all.views.items[i].name, "%s %s lacks this view",
				     kind, run->subject.version);
	for (size_t i = 0; i < run->old.count; i++) {
		const char *name = run->old.items[i].name;

		if (!corpus_selects_listing(&run->corpus, name) ||
		    strvec_contains(&run->names, name))
			continue;
		(allows_fixed ? results_skip : results_fail)(
			results, name, "%s has it, and the corpus does not", run->baseline_label);
	}

	const bool failed = results_count(results, RESULT_FAILED);

	/* After a failure, the known faults would hide the ones that changed. */
	if (!failed)
		subject_add_faults(&run->subject, &run->all, 1, &results->opening);
	if (added)
		buffer_add_string(&results->closing, "The new faults, by cause:\n\n");
	subject_add_faults(&run->subject, &run->fresh, SCORECARD_EXAMPLES, &results->closing);
	scorecard_print_table(&run->all, kind, run->subject.version, &results->closing);
	buffer_printf(&results->closing,
		      "Against %s: %" PRIu64 " known fault%s, %" PRIu64 " new, %zu fixed",
		      run->baseline_label, known, plural(known), added, fixed);
	if (uncovered)
		buffer_printf(&results->closing, ", %" PRIu64 " uncovered", uncovered);
	buffer_add_char(&results->closing, '\n');
	if (excused) {
		buffer_add_string(
			&results->closing,
			"The baseline has an older format, which cannot hold these causes. "
			"They fail nothing until it is blessed again:\n");
		scorecard_print_counts(&run->excused, &results->closing);
	}
	if (failed || fixed || excused)
		add_remedy(&results->closing, run, NULL, false);
	if (results->json)
		report_baseline(results->json, run, fixed);
}

static void check_unused(struct results *results, const struct corpus_run *run)
{
	char *baseline = run->baseline_path ? realpath(run->baseline_path, NULL) : NULL;

	for (size_t i = 0; i < run->corpus.unused.count; i++) {
		const struct unused_file *file = &run->corpus.unused.items[i];

		if (!baseline || strcmp(file->path, baseline) != 0)
			results_fail(results, corpus_relative(&run->corpus, file->path),
				     "unused: %s", file->why);
	}
	free(baseline);
}

static enum status check(int argc, char **argv)
{
	struct results_options report = { 0 };
	struct results results = { 0 };
	struct corpus_run run = { 0 };
	unsigned int format = REPORT_TEXT;
	bool allows_fixed = false;
	const struct opt table[] = {
		{ "allow-fixed", 0, NULL, "with a baseline, fail on new faults alone",
		  .flag = &allows_fixed },
		FORMAT_OPTION(&format),
		CORPUS_OPTIONS(&run.corpus_options),
		SUBJECT_OPTIONS(&run.subject_options),
		BASELINE_OPTION(&run.subject_options),
		KEEP_OPTION(&run.subject_options),
		RESULTS_OPTIONS(&report),
		JOBS_OPTION(&run.subject_options.jobs),
		{ 0 },
	};

	run.corpus_options.patterns = parse_options(&check_command, argc, argv, table).items;
	if (format == REPORT_JSON && report.tap)
		usage_error("--format=json and --tap each choose the report; give one");
	run.corpus_options.reports_unused = true;
	corpus_run_start(&run, CORPUS_TO_READ);
	if (allows_fixed && !run.baseline_path)
		usage_error("--allow-fixed needs --perf or --baseline");
	if (format == REPORT_JSON)
		results.json = report_start();
	if (run.baseline_path)
		check_baseline(&results, &run, allows_fixed);
	else
		check_goldens(&results, &run);
	check_unused(&results, &run);
	corpus_run_free(&run);
	return results_report(&results, &report);
}

const struct command check_command = {
	.name = "check",
	.operands = "[PATTERN...]",
	.max_operands = SIZE_MAX,
	.summary = "compare the corpus's output with the goldens",
	.details =
		"Annotates each listing of the corpus, in each of its views, and compares the\n"
		"result with its golden. A listing that has bytes is also verified against them.\n"
		"A PATTERN is an ARCH, or a glob on ARCH/CASE or ARCH/CASE/LISTING.\n"
		"With --perf or --baseline, it scores the subject, and compares its faults with\n"
		"the baseline.\n",
	.main = check,
};
