/*
 * Checks two of a profile's results without core/profile: each IPC, against the branch stacks in
 * the text of `perf script`, and the order of a summary.
 */
#ifndef RUNNER_JUDGE_FIGURES_H
#define RUNNER_JUDGE_FIGURES_H

#include "runner/judge/records.h"

/*
 * Adds a line to `wrong` for each fault. `records` name the view, whose `output` this is. Unless
 * that is a summary, they were read from its `json` and have their rows of the text.
 */
void figures_check(const struct records *records, struct slice json, struct slice output,
		   struct buffer *wrong);

#endif
