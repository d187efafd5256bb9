/* Any other parser as a subject, behind a command that prints one JSON object for each row. */
#include "core/base/memory.h"
#include "runner/judge/partial_json.h"
#include "runner/subject/per_listing.h"

static void take_rows(const struct subject *subject, struct job *job, const struct job *json,
		      unsigned int flags)
{
	const struct listing_request request = job_plain_request(job);
	const struct record_sink sink = job_sink(job, flags);

	if (job->state == JOB_NOT_STARTED) {
		error_set(&job->error, 0, "%s %s", subject->name, job->failure);
	} else if (job->failure) {
		job_count_failure(job, flags);
	} else {
		job->has_records = job->is_judged =
			verify_partial_json(&sink, &request, buffer_slice(&json->outcome.out),
					    subject->keys, &job->error);
		if (!job->is_judged)
			job_fail(job, JOB_REFUSED, xstrdup(job->error.message));
	}
	buffer_free(&job->outcome.out);
}

static void read_rows(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	read_per_listing(subject, jobs, flags, take_rows);
}

const struct subject_ops json_ops = {
	.kind = "json",
	.make_arguments = "",
	.takes_arguments = true,
	.takes_keys = true,
	.is_scored = true,
	.read = read_rows,
};
