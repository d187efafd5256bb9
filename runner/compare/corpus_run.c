#include "runner/compare/corpus_run.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/options.h"

#include <errno.h>
#include <inttypes.h>

static void run_for_goldens(struct corpus_run *run)
{
	goldens_list(&run->goldens, &run->corpus);
	run->outputs = jobs_of_goldens(&run->goldens, true);
	run->verdicts = xcalloc(run->goldens.count, sizeof(*run->verdicts));
	subject_run(&run->subject, &run->outputs);
	if (run->outputs.count && run->outputs.items[0].state == JOB_NOT_STARTED)
		die("%s %s", run->subject.name, run->outputs.items[0].failure);
	for (size_t i = 0; i < run->outputs.count; i++) {
		run->outputs.items[i].name =
			corpus_relative(&run->corpus, run->outputs.items[i].path);
		run->outputs.items[i].verdict = &run->verdicts[i];
	}
	subject_judge_views(&run->subject, &run->outputs);
}

char *golden_objection(const struct corpus_run *run, const struct golden *golden,
		       struct buffer *detail)
{
	const struct job *job = &run->outputs.items[golden - run->goldens.items];
	const uint64_t count = job->score.wrong;

	if (error_is_set(&job->error))
		return xasprintf("its listing could not be verified: %s", job->error.message);
	if (job->trace.fit == TRACE_OF_OTHER_FILE)
		return xstrdup(trace_check_why_unused(&job->trace));
	if (!count)
		return NULL;
	/* A listing's views stand together, and most often share their faults. */
	if (!golden->view || job[-1].score.wrong != count)
		verdict_print_findings(job->verdict, detail);
	return xasprintf("%s in %" PRIu64 " row%s",
			 job->score.faults[FAULT_RUN] == count	  ? "the trace disagrees" :
			 job->score.faults[FAULT_FIGURE] == count ? "the samples disagree" :
								    "the bytes disagree",
			 count, plural(count));
}

/* "ROOT/golden/perf/6.1.txt" for perf 6.1.187, and "6.12+llvm.txt" with a disassembler. */
static char *default_baseline(const struct corpus_run *run)
{
	const char *kind = run->subject.ops->kind;
	const char *disassembler = run->subject.disassembler;
	struct slice rest = slice_of(run->subject.version);
	uint64_t major = 0, minor = 0;

	if (!run->subject.ops->has_own_baselines)
		usage_error("%s needs --baseline FILE, for the faults that it is known to have",
			    run->subject.name);
	if (!slice_take_decimal(&rest, &major) || !slice_take(&rest, ".") ||
	    !slice_take_decimal(&rest, &minor))
		die("%s's version '%s' names no baseline; give one with --baseline", kind,
		    run->subject.version);
	return xasprintf("%s/golden/%s/%" PRIu64 ".%" PRIu64 "%s%s.txt", run->corpus.root, kind,
			 major, minor, disassembler ? "+" : "", disassembler ? disassembler : "");
}

static void load_baseline(struct corpus_run *run, bool is_needed)
{
	const char *named = run->subject_options.baseline;
	struct buffer text = { 0 };
	struct error error = { 0 };

	run->baseline_path = named ? xstrdup(named) : default_baseline(run);
	run->baseline_label = named ? named : corpus_relative(&run->corpus, run->baseline_path);
	if (!file_read(run->baseline_path, &text) && errno != ENOENT)
		die("%s: %s", run->baseline_path, strerror(errno));

	const bool exists = baseline_parse(&run->old, buffer_slice(&text), &error);

	buffer_free(&text);
	if (error_is_set(&error))
		die_about(run->baseline_path, &error);
	if (exists || !is_needed)
		return;
	corpus_run_add_remedy(&text, run, NULL, false);
	die("%s: there is no such baseline for %s %s; write it from an unpatched %s with: %s",
	    run->baseline_label, run->subject.ops->kind, run->subject.version,
	    run->subject.ops->kind, buffer_string(&text));
}

static bool selects_all_known(const struct corpus_run *run)
{
	for (size_t i = 0; i < run->old.count; i++)
		if (!corpus_selects_listing(&run->corpus, run->old.items[i].name))
			return false;
	return true;
}

/*
 * The baseline's terms hold where the options are silent. Faults on other terms cannot be compared
 * with its own, so only a bless of all its listings may change them. Every baseline with terms has
 * the keys.
 */
static void settle_terms(struct corpus_run *run, enum corpus_use use)
{
	const char *kept[TERM_COUNT], *chosen[TERM_COUNT];

	for (enum term term = 0; term < TERM_COUNT; term++) {
		kept[term] = run->old.terms[term];
		chosen[term] = run->subject_options.terms[term] ? run->subject_options.terms[term] :
								  kept[term];
	}

	struct terms old = terms_parse(kept, run->baseline_label);

	terms_free(&run->subject.terms);
	run->subject.terms = terms_parse(chosen, "--objdump-flags");
	for (enum term term = 0; term < TERM_COUNT; term++) {
		char *was = term_text(&old, term);

		run->now.terms[term] = term_text(&run->subject.terms, term);
		if (kept[TERM_KEYS] && strcmp(was, run->now.terms[term]) != 0 &&
		    (use == CORPUS_TO_READ || !selects_all_known(run)))
			die("%s was blessed %s --%s%s%s; leave that option out, or bless all of it with the new one",
			    run->baseline_label, *was ? "with" : "without", term_names[term],
			    *was ? "=" : "", was);
		free(was);
	}
	terms_free(&old);
	corpus_apply_terms(&run->corpus, &run->subject.terms);
}

/* A job's records are only those that the subject gave, and a row that it lost is a fault too. */
static void keep_if_lost(void *records, const struct record *record)
{
	if (!record->fields)
		records_add_copy(records, record);
}

/* What the subject lacks or declines is noted too, so that its loss does not pass for a fix. */
static void note_fault(struct corpus_run *run, struct known_listing *old, struct known_listing *now,
		       const struct record *record)
{
	const bool is_declined = record->exemption == EXEMPT_UNKNOWN ||
				 (record->exemption == EXEMPT_SKIPPED && record->starts_function);

	if (!record_counts_as_wrong(record) && !(record->view && record->fault) && !is_declined)
		return;

	struct known_fault *fault = known_add_record(now, record);

	if (!known_match(old, fault))
		verdict_add(known_excuse(&run->old, old, fault) ? &run->excused :
			    known_uncover(old, fault)		? &run->uncovered :
								  &run->fresh,
			    now->name, record);
}

static void note_faults(struct corpus_run *run, struct job *job)
{
	struct known_listing *old = baseline_find(&run->old, job->name);

	if (!job->is_judged && job->state != JOB_NOT_STARTED && job->failure &&
	    (job->state != JOB_REFUSED || job->outcome.code))
		job_count_failure(job, READ_AND_KEEP);
	if (job_complain(job))
		give_up();
	if (job->score.functions == job->score.faults[FAULT_UNSUPPORTED])
		return;

	struct known_listing *now = baseline_add(&run->now, job->name);

	known_migrate(old, &job->records);
	for (size_t i = 0; i < job->records.count; i++)
		note_fault(run, old, now, &job->records.items[i]);
	for (size_t i = 0; i < job->records.of_views.count; i++)
		note_fault(run, old, now, &job->records.of_views.items[i]);
}

/* A subject that does not work at all would pass against a baseline that says so. */
static void expect_rows(const struct corpus_run *run)
{
	for (size_t i = 0; i < run->listings.count; i++) {
		const struct records *records = &run->listings.items[i].records;

		for (size_t r = 0; r < records->count; r++)
			if (records->items[r].fault != FAULT_LOST_ROW &&
			    records->items[r].fault != FAULT_MISSING &&
			    !records->items[r].exemption)
				return;
	}
	if (run->listings.count)
		die("nothing was tested: %s %s", run->subject.name,
		    run->listings.items[0].failure ? run->listings.items[0].failure :
						     "showed no row");
}

static void run_for_baseline(struct corpus_run *run, enum corpus_use use)
{
	subject_start(&run->subject);
	load_baseline(run, use == CORPUS_TO_READ);
	if (run->corpus.lacks_objects)
		complain(
			"this corpus lacks its ELF files, so a baseline must come from one like it");
	if (run->subject.ops->takes_terms)
		settle_terms(run, use);
	goldens_list(&run->goldens, &run->corpus);
	run->listings = jobs_of_goldens(&run->goldens, false);
	for (size_t i = 0; i < run->listings.count; i++) {
		struct job *job = &run->listings.items[i];
		struct slice name = slice_of(job->name);

		slice_drop(&name, "." DEFAULT_VIEW);
		strvec_adopt(&run->names, xslicedup(name));
		job->name = run->names.items[i];
		job->verdict = &run->all;
		job->observe = keep_if_lost;
		job->context = &job->records;
	}
	subject_read(&run->subject, &run->listings, READ_AND_KEEP);
	for (size_t i = 0; i < run->listings.count; i++)
		note_faults(run, &run->listings.items[i]);
	expect_rows(run);
}

void corpus_run_start(struct corpus_run *run, enum corpus_use use)
{
	run->subject = subject_of(&run->subject_options);
	/* A baseline of one's own needs no corpus that can be written to. */
	corpus_load(&run->corpus, &run->corpus_options,
		    run->subject_options.baseline ? CORPUS_TO_READ : use);
	if (run->subject.ops->is_scored || run->subject_options.baseline)
		run_for_baseline(run, use);
	else
		run_for_goldens(run);
}

void corpus_run_free(struct corpus_run *run)
{
	for (size_t i = 0; run->verdicts && i < run->goldens.count; i++)
		verdict_free(&run->verdicts[i]);
	free(run->verdicts);
	free(run->baseline_path);
	baseline_free(&run->old);
	baseline_free(&run->now);
	verdict_free(&run->all);
	verdict_free(&run->fresh);
	verdict_free(&run->excused);
	verdict_free(&run->uncovered);
	jobs_free(&run->outputs);
	jobs_free(&run->listings);
	strvec_free(&run->names);
	goldens_free(&run->goldens);
	corpus_free(&run->corpus);
	subject_free(&run->subject);
}

static void add_option(struct strvec *argv, const char *name, const char *value)
{
	if (value)
		strvec_addf(argv, "--%s=%s", name, value);
}

void corpus_run_add_remedy(struct buffer *out, const struct corpus_run *run, const char *pattern,
			   bool prune)
{
	const struct subject_options *options = &run->subject_options;
	struct strvec argv = { 0 };

	strvec_add(&argv, program_invocation_name);
	strvec_add(&argv, "bless");
	add_option(&argv, "root", run->corpus_options.root);
	add_option(&argv, "subject", options->name);
	add_option(&argv, "perf", options->perf);
	for (enum term term = 0; term < TERM_COUNT; term++)
		add_option(&argv, term_names[term], options->terms[term]);
	add_option(&argv, "disassembler", run->subject.disassembler);
	add_option(&argv, "baseline", options->baseline);
	if (options->seconds)
		strvec_addf(&argv, "--timeout=%u", options->seconds);
	if (prune)
		strvec_add(&argv, "--prune");
	if (pattern)
		strvec_add(&argv, pattern);
	else if (run->corpus.is_installed && !options->baseline) /* which cannot be written to */
		strvec_addf(&argv, "--baseline=%s.baseline", run->subject.ops->kind);
	else
		for (char *const *each = run->corpus_options.patterns; *each; each++)
			strvec_add(&argv, *each);
	shell_add_argv(out, &argv);
	strvec_free(&argv);
}
