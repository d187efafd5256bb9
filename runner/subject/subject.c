#include "runner/subject/subject.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/input/arch_names.h"
#include "runner/judge/partial_json.h"
#include "runner/os/child_batch.h"

#define OUTPUT_LIMIT (UINT64_C(2) << 30)

void subject_free(struct subject *subject)
{
	subject_stop(subject);
	free(subject->name);
	strvec_free(&subject->command);
	terms_free(&subject->terms);
}

void subject_start(struct subject *subject)
{
	if (!subject->state && subject->ops->start)
		subject->ops->start(subject);
	if (subject->version || subject->ops->start)
		return;

	const char *colon = strchr(subject->name, ':');
	struct buffer command = { 0 };

	clean_add_name(&command, slice_of(colon ? colon + 1 : XANNO_VERSION));
	subject->version = xbuffer_detach(&command);
}

void subject_stop(struct subject *subject)
{
	if (subject->state)
		subject->ops->stop(subject);
	free(subject->version);
	free(subject->why_broken);
	subject->state = subject->version = subject->why_broken = NULL;
}

void subject_is_broken(struct subject *subject, enum job_state how, char *reason)
{
	if (!subject->may_be_broken)
		die("%s %s", subject->command.items[0], reason);
	free(subject->why_broken);
	subject->why_broken = reason;
	subject->breakage = how;
}

void subject_run(const struct subject *subject, struct jobs *jobs)
{
	static const enum job_state failures[] = {
		[ENDING_EXITED] = JOB_REFUSED,
		[ENDING_CRASHED] = JOB_CRASHED,
		[ENDING_TIMED_OUT] = JOB_HUNG,
		[ENDING_NOT_STARTED] = JOB_NOT_STARTED,
	};
	struct strvec *commands = xcalloc(jobs->count, sizeof(*commands));
	struct task *tasks = xcalloc(jobs->count, sizeof(*tasks));
	struct outcome *outcomes = xcalloc(jobs->count, sizeof(*outcomes));

	for (size_t i = 0; i < jobs->count; i++) {
		strvec_add_all(&commands[i], &subject->command);
		if (subject->ops->has_views)
			job_add_argv(&jobs->items[i], &commands[i]);
		else
			strvec_add(&commands[i], jobs->items[i].own_listing ?
							 jobs->items[i].own_listing :
							 jobs->items[i].path);
		tasks[i] = (struct task){
			.argv = commands[i].items,
			.function = subject->ops->annotate,
			.context = &commands[i],
			.folder = subject->folder,
			.environment = (const char *const *)jobs->items[i].environment.items,
			.seconds = subject->seconds,
			.file_size_limit = OUTPUT_LIMIT,
		};
	}
	(subject->ops->annotate ? children_run_batched : children_run)(
		tasks, outcomes, jobs->count, subject->parallel, "annotating");
	for (size_t i = 0; i < jobs->count; i++) {
		jobs->items[i].outcome = outcomes[i];
		jobs->items[i].state = JOB_DONE;
		jobs->items[i].has_text = subject->ops->has_views;
		if (!outcome_succeeded(&outcomes[i]))
			job_fail(&jobs->items[i], failures[outcomes[i].ending],
				 outcome_describe(&outcomes[i]));
		strvec_free(&commands[i]);
	}
	free(commands);
	free(tasks);
	free(outcomes);
}

static bool has_output(const struct job *job)
{
	return !job->failure && job->outcome.out.length;
}

void subject_judge_views(const struct subject *subject, struct jobs *jobs)
{
	struct jobs jsons = { 0 };

	for (const struct job *job = jobs->items; job < jobs->items + jobs->count; job++)
		if (has_output(job))
			*LIST_ADD(&jsons) = job_as_json(job);
	if (!jsons.count)
		return;
	subject_run(subject, &jsons);
	for (struct job *job = jobs->items, *json = jsons.items; job < jobs->items + jobs->count;
	     job++) {
		if (!has_output(job))
			continue;

		const struct record_sink sink = job_sink(job, 0);
		struct strvec argv = { 0 };

		job_add_argv(job, &argv);
		if (json->failure) /* NOLINT(clang-analyzer-core.NullDereference): each has one */
			error_set(&job->error, 0, "with --format=json, annotate %s", json->failure);
		else
			job->is_judged = verify_view(&sink, &argv, buffer_slice(&job->outcome.out),
						     buffer_slice(&json->outcome.out), &job->error);
		strvec_free(&argv);
		json++;
	}
	jobs_free(&jsons);
}

void subject_read(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	subject_start(subject);
	if (!subject->why_broken)
		subject->ops->read(subject, jobs, flags);
	for (size_t i = 0; subject->why_broken && i < jobs->count; i++)
		job_fail(&jobs->items[i], subject->breakage, xstrdup(subject->why_broken));
}

void subject_add_faults(const struct subject *subject, const struct verdict *verdict,
			size_t examples, struct buffer *out)
{
	if (subject->ops->is_scored)
		scorecard_print_causes(verdict, subject->ops->kind, examples, out);
	else
		verdict_print_findings(verdict, out);
}

enum status subject_conclude(const struct subject *subject, const struct verdict *verdict,
			     bool troubled)
{
	if (verdict->total.wrong)
		return STATUS_DIFFERENT;
	if (!troubled && !score_instructions(&verdict->total))
		die("nothing to judge: %s %s showed no instruction of this input",
		    subject->ops->kind, subject->version);
	return troubled ? STATUS_TROUBLE : STATUS_OK;
}

enum status subject_report(const struct subject *subject, const struct verdict *verdict,
			   const struct buffer *counts, bool troubled)
{
	struct buffer out = { 0 };

	subject_add_faults(subject, verdict, SCORECARD_EXAMPLES, &out);
	if (!subject->ops->is_scored)
		buffer_add(&out, buffer_slice(counts));
	else if (verdict->scores.count)
		scorecard_print_table(verdict, subject->ops->kind, subject->version, &out);
	print_clean(stdout, buffer_slice(&out));
	fflush(stdout);
	buffer_free(&out);
	return subject_conclude(subject, verdict, troubled);
}

void job_count_failure(struct job *job, unsigned int flags)
{
	const struct listing_request request = job_plain_request(job);
	const struct record_sink sink = job_sink(job, flags);
	const enum fault fault = job->state == JOB_CRASHED ? FAULT_CRASHED :
				 job->state == JOB_HUNG	   ? FAULT_TIMED_OUT :
							     FAULT_MISSING;

	job->error = (struct error){ 0 };
	job->is_judged = verify_failure(&sink, &request, fault, job->failure, &job->error);
}

/* A program is given a plain listing, and needs the ELF file too if it is to write any note. */
static const char *image_for_trace(const struct job *job)
{
	return job->trace.trace ? job->file.path : NULL;
}

void job_add_argv(const struct job *job, struct strvec *argv)
{
	strvec_add(argv, "annotate");
	if (job->arch) {
		strvec_add(argv, "--arch");
		strvec_add(argv, job->arch);
	}
	if (job->flags)
		strvec_add_all(argv, job->flags);
	if (image_for_trace(job)) {
		strvec_add(argv, "--image");
		strvec_add(argv, image_for_trace(job));
	}
	if (job->as_json)
		strvec_add(argv, "--format=json");
	strvec_add(argv, job->path);
}

struct listing_request job_request(const struct job *job)
{
	if (job->file.path)
		return job->file;
	return (struct listing_request){
		.path = job->path,
		.machine = job->arch ? machine_named(job->arch) : (struct machine){ 0 },
	};
}

struct listing_request job_plain_request(const struct job *job)
{
	return (struct listing_request){ .path = job->path,
					 .machine = job_request(job).machine,
					 .image_path = image_for_trace(job) };
}

struct job job_as_json(const struct job *job)
{
	return (struct job){ job->path,	      job->arch,	 job->flags,
			     .as_json = true, .file = job->file, .trace.trace = job->trace.trace };
}

struct record_sink job_sink(struct job *job, unsigned int flags)
{
	return (struct record_sink){ job->name,
				     job->verdict,
				     &job->score,
				     flags & READ_AND_KEEP ? &job->records : NULL,
				     job->observe,
				     job->context,
				     job->trace.trace ? &job->trace : NULL };
}

bool job_complain(const struct job *job)
{
	if (error_is_set(&job->error))
		complain_about(job->name, &job->error);
	return !job->is_judged;
}

void job_fail(struct job *job, enum job_state state, char *reason)
{
	free(job->failure);
	job->failure = reason;
	job->state = state;
}

void job_free(struct job *job)
{
	free(job->failure);
	free(job->own_listing);
	strvec_free(&job->environment);
	outcome_free(&job->outcome);
	trace_check_free(&job->trace);
	records_free(&job->records);
}

void jobs_free(struct jobs *jobs)
{
	for (size_t i = 0; i < jobs->count; i++)
		job_free(&jobs->items[i]);
	free(jobs->items);
	*jobs = (struct jobs){ 0 };
}
