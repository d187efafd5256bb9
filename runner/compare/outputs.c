#include "runner/compare/outputs.h"

#include "core/base/memory.h"
#include "runner/compare/compare.h"
#include "runner/compare/views.h"

/* A subject without text has nothing to compare where this build or the subject gave no rows. */
static void refuse_if_empty(struct job *job)
{
	if (!job->has_records)
		job_fail(job, JOB_REFUSED,
			 xasprintf("the listing cannot be read: %s", job->error.message));
	for (size_t i = 0; i < job->records.count && !job->failure; i++)
		if (job->records.items[i].fault == FAULT_UNSUPPORTED)
			job_fail(job, JOB_REFUSED, xslicedup(job->records.items[i].detail));
}

void outputs_get(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	subject_read(subject, jobs, flags | READ_AND_KEEP);
	subject_stop(subject);
	for (size_t i = 0; i < jobs->count; i++)
		if (jobs->items[i].state == JOB_DONE && !jobs->items[i].has_text)
			refuse_if_empty(&jobs->items[i]);
}

bool compare_outputs(struct changes *changes, const struct job *old, const struct job *new)
{
	const struct slice old_text = buffer_slice(&old->outcome.out);
	const struct slice new_text = buffer_slice(&new->outcome.out);
	const bool lost_records = old->has_records && !new->has_records;

	if (old->has_records && new->has_records) {
		const bool differ =
			compare_records(changes, old->case_name, &old->records, &new->records) +
			compare_views(changes, old->case_name, &old->records, &new->records);

		if (differ || !old->has_text || !new->has_text)
			return differ;
	}
	if (lost_records)
		changes_add(changes,
			    &(struct change){ CAUSE_FAILURE, TREND_UNKNOWN,
					      "the JSON can no longer be read", false },
			    old->case_name);
	if (slice_equal(old_text, new_text))
		return lost_records;

	char *what = xasprintf("the %s view", old->view);

	changes_add_texts(changes, what, old->case_name, old_text, new_text);
	free(what);
	return true;
}

void compare_all_outputs(struct changes *changes, const struct jobs *old, const struct jobs *new)
{
	const char *reported = NULL; /* the listing whose default view has differed */

	for (size_t i = 0; i < old->count; i++) {
		const struct job *job = &old->items[i];

		if (job->state != JOB_DONE || new->items[i].state != JOB_DONE ||
		    reported == job->path)
			continue;
		if (compare_outputs(changes, job, &new->items[i]) && !job->flags)
			reported = job->path;
	}
}

size_t failures_count(const struct jobs *jobs, const struct jobs *others, enum job_state state,
		      const struct job **first)
{
	size_t count = 0;

	for (size_t i = 0; i < jobs->count; i++)
		if (jobs->items[i].state == state && others->items[i].state != state &&
		    others->items[i].state != JOB_NOT_RUN && !count++)
			*first = &jobs->items[i];
	return count;
}

void failures_print(struct buffer *out, const char *lead, const struct jobs *jobs,
		    const struct jobs *others)
{
	static const char *const verbs[] = {
		[JOB_REFUSED] = "refuses",
		[JOB_CRASHED] = "crashes on",
		[JOB_HUNG] = "hangs on",
		[JOB_NOT_STARTED] = "would not start on",
	};

	for (enum job_state state = JOB_REFUSED; state <= JOB_NOT_STARTED; state++) {
		const struct job *first = NULL;
		const size_t count = failures_count(jobs, others, state, &first);

		if (first)
			buffer_printf(out, "failure: %s %s %zu input%s\n    %s: %s\n", lead,
				      verbs[state], count, plural(count), first->name,
				      first->failure);
	}
}
