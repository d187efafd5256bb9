/* Pairs what a subject says with the rows of the listing, and puts each record before the judge. */
#ifndef RUNNER_JUDGE_VERIFY_H
#define RUNNER_JUDGE_VERIFY_H

#include "core/judge/free_text.h"
#include "core/judge/judge.h"
#include "runner/judge/listing_visit.h"
#include "runner/judge/trace_check.h"
#include "runner/judge/verdict.h"

/* Where judged records go. Any of these may be NULL. */
struct record_sink {
	const char *listing; /* its name in the verdict's examples */
	struct verdict *verdict;
	struct score *score;
	struct records *records; /* gets a copy of each that the subject gave */

	/* Optional. Sees each record. */
	void (*observe)(void *context, const struct record *record);
	void *context;

	struct trace_check *trace; /* each record is first held against it */
};

void sink_add(const struct record_sink *sink, const struct record *record);

/* Judges what this build writes for an analysed function, as JSON and as text. */
void verify_function(const struct record_sink *sink, const struct function *function,
		     const struct image *image);

/*
 * Judges the records of a whole listing, or with NULL this build's own reading. A row without a
 * record is a fault, and so is a record without a row. `error` is as for listing_visit().
 */
bool verify_listing(const struct record_sink *sink, const struct listing_request *request,
		    const struct records *records, struct error *error);

/*
 * Judges the output of `annotate` with these arguments, which end in the listing. `json` is that of
 * the same with --format=json. Returns false if either is not in its format, or the listing cannot
 * be read. A summary has no rows, so only its order is judged.
 */
bool verify_view(const struct record_sink *sink, const struct strvec *argv, struct slice output,
		 struct slice json, struct error *error);

/* A row as a subject showed it, and any fault that was found beside its text. */
struct free_text_row {
	struct text_row text_row;
	enum fault fault; /* counts only if the text has none */
	struct slice quote;
	struct slice right;
};

/* A function as a subject showed it, in a style of its own. */
struct free_text_function {
	struct function function;
	struct free_text_row *rows; /* one for each of the function's */
	struct subject_input input;
	enum fault failure;	/* if the function was not shown */
	struct slice reason;	/* "crashed: Segmentation fault" */
	struct slice backtrace; /* of a crash; a record has it in `text_row.quote` */
	bool is_other_dialect;
};

void verify_free_text(const struct record_sink *sink, const struct free_text_function *annotation);

#endif
