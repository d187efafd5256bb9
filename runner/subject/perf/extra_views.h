/*
 * The extra views: which functions are shown in each, and the judging of what perf shows. The main
 * views have been held against the bytes by then, so the extra ones are held against those.
 */
#ifndef RUNNER_SUBJECT_PERF_EXTRA_VIEWS_H
#define RUNNER_SUBJECT_PERF_EXTRA_VIEWS_H

#include "runner/subject/perf/runs.h"

/*
 * Chooses among the functions of one input, by their listing alone, so that any two perfs get the
 * same. `only` is a subject's `only_view`.
 */
void extra_choose(struct perf_function *const *functions, size_t count, const char *only);

/* The runs for what was chosen, but for the functions that a main view has failed on. */
struct runs extra_runs(const struct perf_functions *functions);

/* Gives the sink the records of one view. Of a main view, it judges only the columns. */
void extra_judge(const struct perf_function *function, enum perf_view view,
		 const struct record_sink *sink);

#endif
