/* xanno diff: compares two listings of the same code, or two subjects, by cause. */
#include "core/base/memory.h"
#include "runner/commands/subject_options.h"
#include "runner/compare/compare.h"
#include "runner/compare/outputs.h"
#include "runner/compare/pairs.h"
#include "runner/compare/two_builds.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"

#include <inttypes.h>

enum {
	MOST_EXAMPLES = 100
};

struct diff_options {
	char *const *names; /* OLD and NEW */
	bool all;
	bool exact;
	unsigned int examples;
	unsigned int format;  /* an enum report_format */
	const char *function; /* or NULL */
	struct subject_options subject;
	struct input_options input;
	struct corpus_options corpus;
};

struct comparison {
	struct changes changes;
	struct jobs old, new; /* none for two files */
	size_t count;
	bool has_extra_views; /* both subjects have */
	const char *unit;     /* what was counted: "row" or "input" */
};

/* Both return whether anything differs. */
static bool print_text(const struct diff_options *options, struct comparison *all)
{
	struct changes *changes = &all->changes;
	const uint64_t fixed = changes->by_trend[TREND_FIXED];
	const uint64_t regressed = changes->by_trend[TREND_REGRESSED];
	char *hint = restyled_hint(changes->restyled);
	struct buffer out = { 0 };

	failures_print(&out, "only NEW", &all->new, &all->old);
	failures_print(&out, "only OLD", &all->old, &all->new);

	const bool failed = out.length != 0, differs = failed || changes->count;

	changes_print(changes, options->all, &out);
	if (hint)
		buffer_printf(&out, "note: %s\n", hint);
	buffer_printf(&out, "%zu %s%s compared: ", all->count, all->unit, plural(all->count));
	if (all->has_extra_views && failed)
		buffer_add_string(&out, "some fail on one side; of the others, ");
	if (all->has_extra_views)
		changes_print_verdict(changes, &out);
	else if (!differs)
		buffer_add_string(&out, hint ? "no fault changed\n" : "no difference\n");
	else if (!fixed && !regressed && changes_alter_meaning(changes))
		buffer_add_string(&out, "the bytes do not tell which is right\n");
	else if (fixed || regressed)
		buffer_printf(&out, "%" PRIu64 " row%s fixed and %" PRIu64 " regressed\n", fixed,
			      plural(fixed), regressed);
	else
		buffer_printf(&out, "no kind or target changed%s\n",
			      failed ? " where both answer" : "");
	print_clean(stdout, buffer_slice(&out));
	free(hint);
	buffer_free(&out);
	return differs;
}

/* Returns whether there are any. */
static bool add_failures(struct report *report, const char *side, const struct jobs *jobs,
			 const struct jobs *others)
{
	static const char *const names[] = {
		[JOB_REFUSED] = "refused",
		[JOB_CRASHED] = "crashed",
		[JOB_HUNG] = "timed-out",
		[JOB_NOT_STARTED] = "not-started",
	};
	bool has_any = false;

	for (enum job_state state = JOB_REFUSED; state <= JOB_NOT_STARTED; state++) {
		const struct job *first = NULL;
		const size_t count = failures_count(jobs, others, state, &first);

		if (!first)
			continue;
		report_open(report, NULL, '{');
		report_string(report, "side", side);
		report_string(report, "how", names[state]);
		report_number(report, "inputs", count);
		report_string(report, "input", first->name);
		report_string(report, "reason", first->failure);
		report_close(report, '}');
		has_any = true;
	}
	return has_any;
}

static bool print_json(const struct diff_options *options, struct comparison *all)
{
	struct report *report = report_start();
	bool differs = all->changes.count != 0;

	report_string(report, "old", options->names[0]);
	report_string(report, "new", options->names[1]);
	report_string(report, "unit", all->unit);
	report_number(report, "compared", all->count);
	report_number(report, "left_out", all->old.count ? all->old.count - all->count : 0);
	report_changes(report, &all->changes);
	report_open(report, "failures", '[');
	differs |= add_failures(report, "new", &all->new, &all->old);
	differs |= add_failures(report, "old", &all->old, &all->new);
	report_close(report, ']');
	report_flag(report, "differs", differs);
	report_print(report);
	return differs;
}

/* Frees the comparison. */
static enum status report(const struct diff_options *options, struct comparison *all)
{
	const bool differs = options->format == REPORT_JSON ? print_json(options, all) :
							      print_text(options, all);

	changes_free(&all->changes);
	jobs_free(&all->old);
	jobs_free(&all->new);
	return differs ? STATUS_DIFFERENT : STATUS_OK;
}

static void expect_same_code(char *const *names, const struct records *old,
			     const struct records *new, const struct changes *changes)
{
	const struct pairs pairs = pair_records(old, new);
	uint64_t shared = 0;

	for (size_t i = 0; i < pairs.count; i++)
		shared += pairs.items[i].old && pairs.items[i].new;
	free(pairs.items);
	if (old->items[0].arch != new->items[0].arch)
		die("%s and %s are of different architectures; give two listings of the same code",
		    names[0], names[1]);
	if (shared == changes->by_cause[CAUSE_CODE])
		die("%s and %s have no instruction in common; give two listings of the same code at the same addresses, or name one --function",
		    names[0], names[1]);
}

static bool load(struct records *records, const struct diff_options *options, const char *path)
{
	const struct listing_request request = input_request(&options->input, path);

	return verify_listing(&(struct record_sink){ .records = records }, &request, NULL, NULL);
}

static enum status diff_function(const struct diff_options *options)
{
	struct builds_comparison found = compare_builds(
		input_request(&options->input, options->names[0]),
		input_request(&options->input, options->names[1]), options->function);
	const bool differs = found.diff.length != 0;

	if (options->format == REPORT_JSON) {
		struct report *report = report_start();

		report_string(report, "old", options->names[0]);
		report_string(report, "new", options->names[1]);
		report_string(report, "unit", "row");
		report_number(report, "compared", found.row_count);
		report_number(report, "nameless", found.nameless_count);
		report_number(report, "unread_tables", found.unread_count);
		report_text(report, "diff", buffer_slice(&found.diff));
		report_flag(report, "differs", differs);
		report_print(report);
	} else {
		buffer_printf(&found.diff, "%s: %zu row%s compared: %s", options->function,
			      found.row_count, plural(found.row_count),
			      differs		 ? "it differs" :
			      found.unread_count ? "cannot tell" :
						   "no difference");
		if (found.unread_count)
			buffer_printf(&found.diff, "; could not read the cases of %zu jump%s",
				      found.unread_count, plural(found.unread_count));
		if (found.nameless_count)
			buffer_printf(&found.diff, "; left out the nameless addresses of %zu",
				      found.nameless_count);
		buffer_add_char(&found.diff, '\n');
		print_clean(stdout, buffer_slice(&found.diff));
	}
	buffer_free(&found.diff);
	return differs ? STATUS_DIFFERENT : found.unread_count ? STATUS_TROUBLE : STATUS_OK;
}

static enum status diff_files(const struct diff_options *options)
{
	char *const *names = options->names;
	struct records old = { 0 }, new = { 0 };
	enum status status = STATUS_TROUBLE;

	if (names[2])
		usage_error("unexpected argument '%s'", names[2]);
	if (path_is_stdin(names[0]) && path_is_stdin(names[1]))
		usage_error("only one side can be stdin");
	for (enum term term = 0; term < TERM_COUNT; term++)
		if (options->subject.terms[term])
			usage_error("--%s is for subjects, not for files", term_names[term]);
	if (options->subject.disassembler || options->subject.keep)
		usage_error("--disassembler and --keep need perf:PROG on a side");
	if (options->function)
		return diff_function(options);
	if (load(&old, options, names[0]) && load(&new, options, names[1])) {
		struct comparison all = { .changes = { options->exact,
						       .examples = options->examples },
					  .count = old.count,
					  .unit = "row" };

		compare_records(&all.changes, NULL, &old, &new);
		expect_same_code(names, &old, &new, &all.changes);
		status = report(options, &all);
	}
	records_free(&old);
	records_free(&new);
	return status;
}

static void run_side(struct subject *subject, const char *side, struct jobs *jobs)
{
	subject->keep = subject->keep ? PATH_OF("%s/%s", subject->keep, side) : NULL;
	outputs_get(subject, jobs, READ_UNTIL_HANG);
	if (jobs->items[0].state == JOB_NOT_STARTED)
		die("%s %s", subject->name, jobs->items[0].failure);
	subject->keep = NULL;
}

/* Whether a default view's job has an instruction to compare, as a record or else as text. */
static bool has_rows(const struct job *job)
{
	for (size_t i = 0; i < job->records.count; i++)
		if (record_is_answered(&job->records.items[i]))
			return true;
	return count_lines(buffer_slice(&job->outcome.out)) > 1;
}

static const char *why_no_answer(const struct job *job)
{
	return job->failure ? job->failure : "no instruction is shown";
}

/* Says what is not compared, and returns how many inputs are. */
static size_t count_compared(size_t count, const struct job *old, const struct job *new)
{
	size_t compared = 0, not_run = 0, both_fail = 0, example = 0;
	bool has_answer = false; /* for the listing, whose other views follow its default one */

	for (size_t i = 0; i < count; i++) {
		if (!old[i].flags)
			has_answer = has_rows(&old[i]) || has_rows(&new[i]);
		if (old[i].state == JOB_NOT_RUN || new[i].state == JOB_NOT_RUN)
			not_run++;
		else if (old[i].state != new[i].state || (has_answer && !old[i].failure))
			compared++;
		else if (!both_fail++)
			example = i;
	}
	if (!compared && both_fail)
		die("neither subject answers, so nothing was compared; %s: %s", new[example].name,
		    why_no_answer(&new[example]));
	if (both_fail)
		complain("left out %zu input%s that both subjects fail on; %s: %s", both_fail,
			 plural(both_fail), new[example].name, why_no_answer(&new[example]));
	if (not_run)
		complain("left out %zu input%s after a hang; narrow the PATTERN or raise --timeout",
			 not_run, plural(not_run));
	return compared;
}

static enum status diff_subjects(const struct diff_options *options)
{
	struct subject subjects[2];

	if (options->input.arch || options->input.objdump)
		usage_error("--arch and --objdump are for files; select cases by PATTERN");
	subjects_of(&options->subject, options->names[1], &subjects[0], &subjects[1]);

	const bool with_views = subjects[0].ops->has_views && subjects[1].ops->has_views;
	struct comparison all = { .changes = { options->exact, .examples = options->examples },
				  .has_extra_views = subjects[0].ops->has_extra_views &&
						     subjects[1].ops->has_extra_views,
				  .unit = "input" };
	struct goldens goldens;
	struct corpus corpus;

	corpus_load(&corpus, &options->corpus, CORPUS_TO_READ);
	corpus_apply_terms(&corpus, &subjects[0].terms);
	goldens_list(&goldens, &corpus);
	all.old = jobs_of_goldens(&goldens, with_views);
	all.new = jobs_of_goldens(&goldens, with_views);
	run_side(&subjects[0], "old", &all.old);
	run_side(&subjects[1], "new", &all.new);
	all.count = count_compared(all.old.count, all.old.items, all.new.items);
	compare_all_outputs(&all.changes, &all.old, &all.new);

	const enum status status = report(options, &all);

	goldens_free(&goldens);
	corpus_free(&corpus);
	subject_free(&subjects[0]);
	subject_free(&subjects[1]);
	return status;
}

static enum status run(int argc, char **argv)
{
	struct diff_options options = { 0 };
	const struct opt table[] = {
		{ "all", 0, NULL, "show every group, and fold none away", .flag = &options.all },
		{ "function", 0, "NAME", "compare this function in two builds, wherever it stands",
		  .string = &options.function },
		EXACT_OPTION(&options.exact),
		{ "examples", 0, "N", "show up to N rows of each group, as Before and After blocks",
		  .number = &options.examples, .most = MOST_EXAMPLES },
		FORMAT_OPTION(&options.format),
		TERMS_OPTIONS(&options.subject),
		DISASSEMBLER_OPTION(&options.subject),
		TIMEOUT_OPTION(&options.subject, "the time limit for each run of a subject"),
		{ "keep", 0, "DIR", "leave each perf's files and commands in DIR/old and DIR/new",
		  .string = &options.subject.keep },
		INPUT_OPTIONS(&options.input),
		CORPUS_OPTIONS(&options.corpus),
		JOBS_OPTION(&options.subject.jobs),
		{ 0 },
	};

	options.names = parse_options(&diff_command, argc, argv, table).items;
	options.subject.name = options.names[0];
	options.corpus.patterns = options.names + 2;

	const bool of_subjects = subject_is_named_by(options.names[0]);

	if (of_subjects != subject_is_named_by(options.names[1]))
		usage_error("give two files or two subjects, not one of each");
	if (options.function && (of_subjects || options.all || options.exact || options.examples))
		usage_error("--function is for two files, without --all, --exact or --examples");
	return of_subjects ? diff_subjects(&options) : diff_files(&options);
}

const struct command diff_command = {
	.name = "diff",
	.operands = "OLD NEW [PATTERN...]",
	.min_operands = 2,
	.max_operands = SIZE_MAX,
	.summary = "compare two listings, or two subjects, by cause",
	.details =
		"OLD and NEW are two listings or ELF files of the same code; or two subjects\n"
		"(self, xanno:CMD, json:CMD or perf:PROG), which are compared over the corpus.\n"
		"Changes are grouped as kind, target, symbol, spelling or layout, and marked\n"
		"fixed or regressed where the bytes can tell. The exit status is 1 if any differ.\n",
	.main = run,
};
