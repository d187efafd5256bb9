/* What perf must print once one fault is mended, in a form that grep can look for. */
#ifndef RUNNER_SUBJECT_PERF_EXPECTATION_H
#define RUNNER_SUBJECT_PERF_EXPECTATION_H

#include "runner/subject/perf/function.h"

/* The names that stand for perf's arrows, so that a script stays ASCII. By enum arrow. */
struct arrow_name {
	const char *arrow;
	const char *name;
};

extern const struct arrow_name arrow_names[ARROW_BACK + 1];

struct expectation {
	enum perf_view view;
	struct buffer pattern; /* an extended regular expression for one line */
	bool is_forbidden;     /* no line may match it */
	bool keeps_blanks;     /* otherwise a line has single blanks, and none at its ends */
};

/* The row of this record without its fault, in any style that the judge would let pass. */
void expect_no_fault(struct expectation *expectation, const struct perf_function *function,
		     const struct record *record);

/* For a fault of a view: its line is gone, or for a column's, one of the two that disagree. */
void expect_other_lines(struct expectation *expectation, const struct record *record);

/* The row as another perf shows it. Returns false if both show it alike. */
bool expect_same_row(struct expectation *expectation, const struct text_row *own,
		     const struct text_row *other, bool exact);

#endif
