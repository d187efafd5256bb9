#include "runner/compare/perf_hosts.h"

#include "core/base/memory.h"

#define HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ORDER_BIG : ORDER_LITTLE)

static void note_order(void *is_other, const struct function *function, const struct image *image)
{
	(void)image;
	*(bool *)is_other |= function->machine.order && function->machine.order != HOST_ORDER;
}

static bool has_other_order(const struct job *job)
{
	const struct listing_request request = job_request(job);
	bool is_other = false;

	listing_visit(&request, note_order, &is_other, &(struct error){ 0 });
	return is_other;
}

static struct jobs list_jobs(const struct perf_comparison *comparison)
{
	struct jobs jobs = jobs_of_goldens(comparison->goldens, false);
	size_t kept = 0;

	for (size_t i = 0; i < jobs.count; i++)
		if (!comparison->in_target_order || has_other_order(&jobs.items[i]))
			jobs.items[kept++] = jobs.items[i];
	jobs.count = kept;
	return jobs;
}

void perf_comparison_start(struct perf_comparison *comparison, struct jobs *native)
{
	struct subject subject = subject_of(comparison->options);

	*native = list_jobs(comparison);
	subject_start(&subject);
	comparison->version = xstrdup(subject.version);
	outputs_get(&subject, native, 0);
	subject_free(&subject);
}

static bool compare_job(struct perf_comparison *comparison, const char *name,
			const struct job *native, const struct job *job)
{
	struct changes changes = { .exact = true };
	bool is_same = !job->failure && !native->failure;

	if (!job->failure != !native->failure) {
		results_fail(comparison->results, name, "%s, %s",
			     job->failure ? "only there" : "only on this host",
			     job->failure ? job->failure : native->failure);
	} else if (is_same && compare_outputs(&changes, native, job)) {
		changes_print(&changes, false,
			      &results_fail(comparison->results, name,
					    "perf shows it otherwise than on this host")
				       ->detail);
		is_same = false;
	} else if (is_same && score_failures(&job->score)) {
		results_unjudged(comparison->results, name,
				 "perf fails on a function on both hosts");
		is_same = false;
	} else if (is_same) {
		results_pass(comparison->results, name);
	}
	changes_free(&changes);
	return is_same;
}

void perf_compare_host(struct perf_comparison *comparison, const struct jobs *native,
		       const char *host, const struct strvec *command, bool *same)
{
	struct subject subject = subject_of(comparison->options);
	struct jobs jobs = list_jobs(comparison);

	strvec_free(&subject.command);
	strvec_add_all(&subject.command, command);
	subject.in_target_order = comparison->in_target_order;
	subject.may_be_broken = true;
	subject_start(&subject);
	if (subject.version && strcmp(subject.version, comparison->version) != 0 &&
	    !comparison->in_target_order)
		buffer_printf(&comparison->results->closing,
			      "The versions differ: %s has perf %s, and this host %s.\n", host,
			      subject.version, comparison->version);
	if (subject.why_broken)
		results_fail(comparison->results, host, "its perf %s", subject.why_broken);
	else
		outputs_get(&subject, &jobs, 0);
	for (size_t i = 0; i < jobs.count && jobs.items[i].state != JOB_NOT_RUN; i++) {
		char *name = xasprintf("%s/%s%s", host, jobs.items[i].name,
				       comparison->in_target_order ? " in its own byte order" : "");

		same[i] = compare_job(comparison, name, &native->items[i], &jobs.items[i]);
		free(name);
	}
	jobs_free(&jobs);
	subject_free(&subject);
}

void perf_comparison_end(struct perf_comparison *comparison)
{
	free(comparison->version);
}
