/* What the judges of one function's extra view share. */
#ifndef RUNNER_SUBJECT_PERF_VIEW_CHECK_H
#define RUNNER_SUBJECT_PERF_VIEW_CHECK_H

#include "runner/subject/perf/columns.h"
#include "runner/subject/perf/function.h"

#define NO_ROW SIZE_MAX

/* A line of a main view, and the same of the extra one. */
struct line_pair {
	size_t row; /* NO_ROW for source */
	struct slice main;
	struct slice line;
	bool is_unlisted; /* an instruction that is no row, as when a library parts "lock incl" */
};

struct line_pairs {
	struct line_pair *items;
	size_t count;
	size_t capacity;
};

struct view_check {
	const struct perf_function *function;
	enum perf_view view;
	const struct record_sink *sink;
	struct line_pairs lines;
	ARRAY_OF(uint64_t) reported; /* a row has each cause once */
};

/* Whether the main view shows a local jump with the target that its bytes have. */
bool record_jumps_as_shown(const struct record *record);

/* The lines of the main view that this one is like, with no `line` yet. Free the items. */
struct line_pairs main_lines(const struct perf_function *function, enum perf_view view);

/* Reports that a line is wrong, and what would be right. */
PRINTF_LIKE(5, 6)
void view_fault(struct view_check *check, size_t row, enum fault fault, struct slice line,
		const char *format, ...);

/* Reports each column that does not line up among the lines, or with a heading, if any. */
void view_check_columns(struct view_check *check, struct slice heading);

#endif
