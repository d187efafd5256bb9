/* Gives the perfs of other hosts the same recordings as this host's, and compares all their text.
 */
#ifndef RUNNER_COMPARE_PERF_HOSTS_H
#define RUNNER_COMPARE_PERF_HOSTS_H

#include "runner/compare/outputs.h"
#include "runner/report/results.h"

struct perf_comparison {
	/* The caller sets these, and zeroes the rest. */
	const struct subject_options *options; /* they name this host's perf */
	const struct goldens *goldens;
	bool in_target_order; /* then only the cases of another order than this host's are run */
	struct results *results;

	char *version;
};

/* Sets `native` to what this host's perf shows from recordings in this host's order. */
void perf_comparison_start(struct perf_comparison *comparison, struct jobs *native);

/* Adds a result for each of those jobs, and sets its flag in `same` if the host agrees. */
void perf_compare_host(struct perf_comparison *comparison, const struct jobs *native,
		       const char *host, const struct strvec *command, bool *same);
void perf_comparison_end(struct perf_comparison *comparison);

#endif
