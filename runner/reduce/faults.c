#include "runner/reduce/faults.h"

#include "core/base/memory.h"
#include "runner/compare/outputs.h"

#include <inttypes.h>

/* Takes over `what`. */
static struct found_fault *add(struct faults *faults, char *what, uint64_t line)
{
	*LIST_ADD(faults) = (struct found_fault){ .what = what, .line = line };
	return &faults->items[faults->count - 1];
}

static void run_test(const struct fault_finder *finder, const char *path, struct faults *faults)
{
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_add_all(&argv, &finder->test);
	strvec_add(&argv, path);
	child_run(&(struct task){ .argv = argv.items, .seconds = finder->subject.seconds },
		  &outcome);

	char *how = outcome_describe(&outcome);

	if (outcome.ending == ENDING_NOT_STARTED)
		die("%s %s", argv.items[0], how);
	if (outcome_succeeded(&outcome))
		add(faults, xstrdup("the test exits with status 0"), 0);
	else
		error_set(&faults->trouble, 0,
			  "the test %s; it must exit with status 0 while the fault shows", how);
	free(how);
	outcome_free(&outcome);
	strvec_free(&argv);
}

/* A refusal is a fault only of a listing that can be read; else any scrap of text would show it. */
static void run_subject(struct subject *subject, struct job *job, struct faults *faults)
{
	const struct listing_request request = job_request(job);

	/* Records that are only added up in a verdict need not be kept. */
	if (job->verdict)
		subject_read(subject, &(struct jobs){ job, 1, 1 }, READ_APART);
	else
		outputs_get(subject, &(struct jobs){ job, 1, 1 }, 0);
	if (job->state == JOB_NOT_STARTED)
		die("%s %s", subject->name, job->failure);
	if (job->state == JOB_HUNG)
		add(faults, xasprintf("%s timed out", subject->name), 0)->is_hang = true;
	if (job->state == JOB_CRASHED)
		add(faults, xasprintf("%s %s", subject->name, job->failure), 0);
	if (job->state != JOB_REFUSED || !listing_visit(&request, NULL, NULL, &faults->trouble))
		return;
	if (job->outcome.code)
		add(faults,
		    xasprintf("%s %.*s", subject->name, (int)strcspn(job->failure, ":"),
			      job->failure),
		    0);
	else
		error_set(&faults->trouble, 0, "%s", job->failure);
}

static void add_findings(const struct subject *subject, const struct job *job,
			 struct faults *faults)
{
	const struct verdict *verdict = job->verdict;
	const struct listing_request request = job_request(job);

	if (!job->is_judged && listing_visit(&request, NULL, NULL, &faults->trouble)) {
		if (job->has_records)
			add(faults, xstrdup("the text and the JSON differ in their number of rows"),
			    0);
		else
			error_set(&faults->trouble, 0,
				  "%s gives no JSON to verify; try --against or --test",
				  subject->name);
	}
	for (size_t i = 0; i < verdict->findings.count; i++) {
		const struct record *record = &verdict->findings.items[i].example;
		struct buffer what = { 0 };

		buffer_printf(&what, "%s: '", fault_phrase(record->fault));
		finding_add_row(&what, record);
		buffer_add_char(&what, '\'');
		if (record->fault != FAULT_STRAY_ROW) {
			buffer_add_string(&what, " is read as ");
			finding_add_answer(&what, record);
			buffer_add_string(&what, "; the bytes say ");
			finding_add_right(&what, record);
		}
		add(faults, xbuffer_detach(&what), record->input_line);
	}
	if (!verdict->findings.count && !job->score.rows[EVIDENCE_FOUND])
		error_set(&faults->trouble, 0,
			  "no crash, and no bytes to verify by; give --against or --test");
}

/* A scored subject has many faults, and --match may pick any. A function's is the gravest. */
static void add_each_fault(const struct records *records, struct faults *faults)
{
	const struct record *const end = records->items + records->count;

	for (const struct record *record = records->items; record != end; record++)
		if (fault_is_of_function(record->fault))
			add(faults,
			    xasprintf("%s: the function '%.*s'", fault_name(record->fault),
				      SLICE_ARGS(record->function)),
			    record->input_line);
	for (const struct record *record = records->items; record != end; record++)
		if (record->fault && !fault_is_of_function(record->fault))
			add(faults,
			    xasprintf("%s: '%" PRIx64 ": %.*s%s%.*s'", fault_name(record->fault),
				      record->address, SLICE_ARGS(record->mnemonic),
				      record->operands.length ? " " : "",
				      SLICE_ARGS(record->operands)),
			    record->input_line)
				->is_local = record->local;
}

static void add_each_in_views(const struct records *records, struct faults *faults)
{
	for (size_t i = 0; i < records->of_views.count; i++) {
		const struct record *record = &records->of_views.items[i];
		struct buffer what = { 0 };

		if (!record_counts_as_wrong(record))
			continue;
		buffer_printf(&what, "%s: in the %s view of ", fault_name(record->fault),
			      record->view);
		if (fault_is_of_function(record->fault) || fault_is_of_column(record->fault))
			buffer_printf(&what, "the function '%.*s'", SLICE_ARGS(record->function));
		else
			buffer_printf(&what, "'%" PRIx64 ": %.*s'", record->address,
				      SLICE_ARGS(record->mnemonic));
		add(faults, xbuffer_detach(&what), record->input_line)->view = record->view;
	}
}

static void add_differences(const struct job *old, const struct job *new, bool exact,
			    struct faults *faults)
{
	struct changes changes = { .exact = exact };

	compare_outputs(&changes, old, new);
	changes_sort(&changes);
	faults->restyled = changes.restyled;
	for (size_t i = 0; i < changes.count; i++) {
		const struct change_group *group = changes.items[i];
		struct buffer what = { 0 };

		change_describe(&what, &group->change);
		add(faults, xbuffer_detach(&what), group->line)->view = group->view;
	}
	changes_free(&changes);
}

static void run_subjects(struct fault_finder *finder, const char *path, struct faults *faults)
{
	struct job old = {
		.path = path,
		.arch = finder->arch,
		.name = path,
		.view = DEFAULT_VIEW,
		.object = finder->object,
		.is_excerpt = true,
	};
	struct verdict verdict = { 0 };
	struct job new = old;

	if (!finder->against.ops && !finder->subject.ops->is_scored)
		new.verdict = &verdict;
	run_subject(&finder->subject, &new, faults);
	if (finder->against.ops) {
		run_subject(&finder->against, &old, faults);
		if (old.state == JOB_DONE && new.state == JOB_DONE)
			add_differences(&old, &new, finder->exact, faults);
	} else if (new.state == JOB_DONE && !new.verdict) {
		add_each_fault(&new.records, faults);
		add_each_in_views(&new.records, faults);
	} else if (new.state == JOB_DONE) {
		add_findings(&finder->subject, &new, faults);
	}
	verdict_free(&verdict);
	job_free(&old);
	job_free(&new);
}

struct faults faults_find(struct fault_finder *finder, struct slice listing)
{
	const char *path = CANDIDATE_PATH;
	struct faults faults = { 0 };

	file_replace(path, listing);
	if (finder->test.count)
		run_test(finder, path, &faults);
	else
		run_subjects(finder, path, &faults);
	return faults;
}

void faults_free(struct faults *faults)
{
	for (size_t i = 0; i < faults->count; i++)
		free(faults->items[i].what);
	free(faults->items);
}
