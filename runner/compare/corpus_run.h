/*
 * Runs a subject over the selected cases, and judges it, for check and bless. A subject is held to
 * goldens, which it must match, or else to a baseline of the faults that it is known to have.
 */
#ifndef RUNNER_COMPARE_CORPUS_RUN_H
#define RUNNER_COMPARE_CORPUS_RUN_H

#include "runner/compare/baseline.h"
#include "runner/corpus/golden.h"

struct corpus_run {
	/* The caller sets these two, and zeroes the rest. */
	struct corpus_options corpus_options;
	struct subject_options subject_options;

	struct subject subject;
	struct corpus corpus;
	struct goldens goldens;

	/* With goldens. */
	struct jobs outputs;	  /* one for each golden */
	struct verdict *verdicts; /* the same */

	/* With a baseline. */
	struct jobs listings;	    /* one for each listing */
	struct strvec names;	    /* of those */
	char *baseline_path;	    /* NULL with goldens */
	const char *baseline_label; /* the same, for reports */
	struct baseline old;
	struct baseline now; /* without the listings that the subject does not support */
	struct verdict all;
	struct verdict fresh;	/* only the faults that the old baseline lacks */
	struct verdict excused; /* and apart from those, the ones that its format could not hold */
	struct verdict uncovered; /* and the ones that its crashes hid */
};

/* To read the corpus, a baseline must exist. Dies if the corpus or the subject is broken. */
void corpus_run_start(struct corpus_run *run, enum corpus_use use);
void corpus_run_free(struct corpus_run *run);

/*
 * Why the judge rejects the output for this golden, or NULL; the caller frees it. Adds the findings
 * to `detail`, unless they seem to be those of the view before.
 */
char *golden_objection(const struct corpus_run *run, const struct golden *golden,
		       struct buffer *detail);

/*
 * Adds "build/xanno bless OPTIONS PATTERN" for the same corpus and subject, fit to paste where this
 * run was started. Without a pattern, it has those of this run.
 */
void corpus_run_add_remedy(struct buffer *out, const struct corpus_run *run, const char *pattern,
			   bool prune);

#endif
