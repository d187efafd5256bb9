/* Gives another host's perf the same recordings as this host's, and compares all their text. */
#ifndef RUNNER_COMPARE_PERF_HOSTS_H
#define RUNNER_COMPARE_PERF_HOSTS_H

#include "runner/compare/outputs.h"
#include "runner/report/results.h"

/* Keeps only the jobs whose code has another byte order than this host. */
void jobs_keep_other_order(struct jobs *jobs);

/*
 * Runs the host's perf on the jobs that this host's has done, and adds a result for each. Sets a
 * job's flag in `same` if the two agree.
 */
void perf_compare_host(struct results *results, const struct jobs *native, const char *host,
		       struct subject *perf, bool *same);

#endif
