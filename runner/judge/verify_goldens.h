/* The judge's part in check and bless. */
#ifndef RUNNER_JUDGE_VERIFY_GOLDENS_H
#define RUNNER_JUDGE_VERIFY_GOLDENS_H

#include "runner/corpus/golden.h"
#include "runner/judge/verify.h"

/* Adds and runs a trial for each listing that the subject annotated; see goldens_annotate(). */
void goldens_verify(struct trials *trials, const struct corpus *corpus,
		    const struct goldens *goldens, const struct subject *subject,
		    const struct jobs *jobs);

/*
 * Why the judge rejects this golden's listing, in any view, or NULL; the caller frees it. Adds the
 * findings to `detail`, but only for the default view, so that they are told once.
 */
char *golden_objection(const struct trials *trials, const struct golden *golden,
		       struct buffer *detail);

#endif
