/* Where the columns of perf's lines stand, in any view. */
#ifndef RUNNER_SUBJECT_PERF_COLUMNS_H
#define RUNNER_SUBJECT_PERF_COLUMNS_H

#include "core/base/slice.h"
#include "runner/subject/perf/view.h"

/* From left to right. */
enum column {
	COLUMN_PERCENT,
	COLUMN_SECOND_PERCENT,
	COLUMN_PERIOD,
	COLUMN_SAMPLES,
	COLUMN_IPC,
	COLUMN_CYCLES,
	COLUMN_RULE, /* the ":" of --stdio and the "│" of the TUI */
	COLUMN_JUMPS,
	COLUMN_LABEL, /* or the address */
	COLUMN_MNEMONIC,
	COLUMN_OPERANDS,
	COLUMN_COUNT,
};

struct cell {
	struct slice text; /* empty if the line has none */
	size_t start, end; /* counted in characters */
	bool is_title;	   /* as "Percent" is, in a first line that has no figure */
};

struct cells {
	struct cell of[COLUMN_COUNT];
	struct slice text; /* from the arrow on */
	bool has_stray_figure;
};

struct cells cells_read(struct slice line, enum perf_view view);

/* Figures and labels line up by their ends, and words by their starts. */
static inline size_t cell_edge(const struct cells *cells, enum column column)
{
	return column < COLUMN_MNEMONIC ? cells->of[column].end : cells->of[column].start;
}

size_t count_characters(struct slice text);

/* For two lines that differ only in blanks: the first column that has moved, or NULL. */
const char *column_moved(const char *view, struct slice old, struct slice new);

#endif
