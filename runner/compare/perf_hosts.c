#include "runner/compare/perf_hosts.h"

#include "core/base/memory.h"

#define HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ORDER_BIG : ORDER_LITTLE)

static void note_order(void *is_other, const struct function *function, const struct image *image)
{
	(void)image;
	*(bool *)is_other |= function->machine.order && function->machine.order != HOST_ORDER;
}

void jobs_keep_other_order(struct jobs *jobs)
{
	size_t kept = 0;

	for (size_t i = 0; i < jobs->count; i++) {
		const struct listing_request request = job_request(&jobs->items[i]);
		bool is_other = false;

		listing_visit(&request, note_order, &is_other, &(struct error){ 0 });
		if (is_other)
			jobs->items[kept++] = jobs->items[i];
		else
			job_free(&jobs->items[i]);
	}
	jobs->count = kept;
}

static bool compare_job(struct results *results, const char *name, const struct job *native,
			const struct job *job)
{
	struct changes changes = { .exact = true };
	bool is_same = !job->failure && !native->failure;

	if (!job->failure != !native->failure) {
		results_fail(results, name, "%s, %s",
			     job->failure ? "only there" : "only on this host",
			     job->failure ? job->failure : native->failure);
	} else if (is_same && compare_outputs(&changes, native, job)) {
		changes_print(
			&changes, false,
			&results_fail(results, name, "perf shows it otherwise than on this host")
				 ->detail);
		is_same = false;
	} else if (is_same && score_failures(&job->score)) {
		results_unjudged(results, name, "perf fails on a function on both hosts");
		is_same = false;
	} else if (is_same) {
		results_pass(results, name);
	}
	changes_free(&changes);
	return is_same;
}

void perf_compare_host(struct results *results, const struct jobs *native, const char *host,
		       struct subject *perf, bool *same)
{
	struct jobs jobs = { 0 };

	if (perf->why_broken) {
		results_fail(results, host, "its perf %s", perf->why_broken);
		return;
	}
	for (const struct job *job = native->items; job < native->items + native->count; job++)
		*LIST_ADD(&jobs) = (struct job){
			job->path,	   job->arch,
			.name = job->name, .case_name = job->case_name,
			.view = job->view, .is_other_dialect = job->is_other_dialect
		};
	outputs_get(perf, &jobs, 0);
	for (size_t i = 0; i < jobs.count; i++) {
		char *name = xasprintf("%s/%s%s", host, jobs.items[i].name,
				       perf->in_target_order ? " in its own byte order" : "");

		same[i] = compare_job(results, name, &native->items[i], &jobs.items[i]);
		free(name);
	}
	jobs_free(&jobs);
}
