/* All that a subject makes of some jobs, and how the outputs of two subjects differ. */
#ifndef RUNNER_COMPARE_OUTPUTS_H
#define RUNNER_COMPARE_OUTPUTS_H

#include "runner/compare/changes.h"
#include "runner/corpus/golden.h"

/* Reads the jobs to compare them, and stops the subject. `flags` is as for subject_read(). */
void outputs_get(struct subject *subject, struct jobs *jobs, unsigned int flags);

/* Adds how two runs of one job differ, and returns whether they do. Both must be done. */
bool compare_outputs(struct changes *changes, const struct job *old, const struct job *new);

/* The same for all that both have done. A view counts only if its default view is the same. */
void compare_all_outputs(struct changes *changes, const struct jobs *old, const struct jobs *new);

/* How many of `jobs` fail in this way where `others` do not, and the first of them. */
size_t failures_count(const struct jobs *jobs, const struct jobs *others, enum job_state state,
		      const struct job **first);

/* Adds "failure: LEAD crashes on 3 inputs" and an example, for each way that `jobs` fail alone. */
void failures_print(struct buffer *out, const char *lead, const struct jobs *jobs,
		    const struct jobs *others);

#endif
