/* The rows that --hot leaves out. */
#ifndef RUNNER_JUDGE_GAPS_H
#define RUNNER_JUDGE_GAPS_H

#include "core/judge/raw_function.h"
#include "core/judge/record.h"

/*
 * `paired` has a record for each of the function's rows, and an empty one where the subject gave
 * none. `own` has this build's record of each row: the subject has said nothing of a gap's rows, so
 * xanno's reading tells where the blocks are. A valid gap is made of whole blocks, cuts no short
 * loop, and in text has a line with its length. Its rows get the records of `own`, so that the
 * jumps in them count. Any other missing row stays lost, as does one beside which the text
 * announces a gap that is not there.
 */
void gaps_fill(struct record *paired, const struct raw_function *function,
	       const struct record *own);

#endif
