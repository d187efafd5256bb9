/* The subjects that are an xanno: this build, and another, such as an older or a foreign one. */
#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/subject/per_listing.h"
#include "runner/view/annotate.h"

/* A subject may have no JSON, but it may not crash over it. */
static void judge(const struct subject *subject, struct job *job, const struct job *json,
		  unsigned int flags)
{
	const struct listing_request request = job_plain_request(job);
	const struct record_sink sink = job_sink(job, flags);
	struct records records = { 0 };
	struct error error = { 0 };

	if (!job->failure && json->failure && json->state != JOB_REFUSED)
		job_fail(job, json->state, xstrdup(json->failure));
	if (json->failure || job->failure)
		error_set(&error, 0, "%s", json->failure ? json->failure : job->failure);
	else if (subject->ops == &self_ops && !sink.records)
		verify_listing(&sink, &request, NULL, &job->error); /* quicker than its JSON */
	else
		job->has_records =
			records_add_json(&records, buffer_slice(&json->outcome.out), &error);
	if (job->has_records && records_add_text(&records, buffer_slice(&job->outcome.out), &error))
		verify_listing(&sink, &request, &records, &job->error);
	if (error_is_set(&error))
		error_set(&job->error, 0, "%s: %s", subject->name, error.message);
	job->is_judged = !error_is_set(&job->error);
	records_free(&records);
}

/* What is compared with another build's output must be output too. The rest needs no child. */
static void read_own(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	if (flags & (READ_AND_KEEP | READ_APART)) {
		read_per_listing(subject, jobs, flags);
		return;
	}
	for (struct job *job = jobs->items; job < jobs->items + jobs->count; job++) {
		const struct listing_request request = job_request(job);
		const struct record_sink sink = job_sink(job, flags);

		job->state = JOB_DONE;
		job->is_judged =
			verify_listing(&sink, &request, NULL, job->file.path ? NULL : &job->error);
	}
}

/* Even this build annotates in a child, so that a crash fails one job and not the whole run. */
const struct subject_ops self_ops = {
	.kind = "self",
	.has_views = true,
	.annotate = annotate_to_stdout,
	.read = read_own,
	.judge = judge,
};

const struct subject_ops xanno_ops = {
	.kind = "xanno",
	.make_arguments = "BUILD=build",
	.bisect_seconds = 10, /* a case takes milliseconds */
	.takes_arguments = true,
	.has_views = true,
	.read = read_per_listing,
	.judge = judge,
};
