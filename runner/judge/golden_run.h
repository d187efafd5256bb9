/* The selected cases through a subject and past the judge: what check and bless start from. */
#ifndef RUNNER_JUDGE_GOLDEN_RUN_H
#define RUNNER_JUDGE_GOLDEN_RUN_H

#include "runner/corpus/golden.h"
#include "runner/judge/verify.h"

struct golden_run {
	struct corpus corpus;
	struct goldens goldens;
	struct jobs jobs;     /* one for each golden */
	struct trials trials; /* one for each listing that the subject annotated */
};

/* Dies if the corpus is broken, or the subject would not start. */
void golden_run_take(struct golden_run *run, const struct arguments *arguments,
		     const struct subject *subject, enum corpus_use use);
void golden_run_free(struct golden_run *run);

/*
 * Why the judge rejects this golden's listing, in any view, or NULL; the caller frees it. Adds the
 * findings to `detail`, but only for the default view, so that they are told once.
 */
char *golden_objection(const struct golden_run *run, const struct golden *golden,
		       struct buffer *detail);

#endif
