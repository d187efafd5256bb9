/* Reads what `perf annotate` prints, in either view, whatever the widths of its columns. */
#ifndef RUNNER_SUBJECT_PERF_OUTPUT_H
#define RUNNER_SUBJECT_PERF_OUTPUT_H

#include "runner/subject/perf/function.h"

/* One function. */
struct block {
	struct slice heading;
	struct slice name; /* under --stdio2 */
	struct slice path;
	uint64_t sample_count; /* under --stdio, which gives no name */
	struct slice lines;
};

/* A line that is not blank. */
struct printed_line {
	struct slice whole;
	struct slice text;   /* after the columns that the others here come from */
	struct slice source; /* the line's text if it is taken for source */
	uint32_t percent;    /* in hundredths */

	/* Only --stdio tells a row from source. */
	bool is_row;
	uint64_t address;
	size_t indent; /* the blanks after the address */
	bool has_number;
	uint64_t number; /* of a source line */
};

struct printed_lines {
	struct printed_line *items;
	size_t count;
	size_t capacity;
};

/* Removes the next function from the front of the output. */
bool output_take_block(struct slice *output, enum perf_view view, struct block *block);

/* Adds its heading and title, without the counts and the path, which vary from run to run. */
void block_add_heading(struct buffer *out, const struct block *block);

/* Takes "12.50", in hundredths. */
bool output_take_percent(struct slice *line, uint32_t *percent);

/* The lines borrow from the text. The caller frees the items. */
struct printed_lines output_lines(struct slice text, enum perf_view view);

#endif
