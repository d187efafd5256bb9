/* A function's rows, spelt so that they read the same wherever it is linked. */
#ifndef RUNNER_COMPARE_NORMALIZE_H
#define RUNNER_COMPARE_NORMALIZE_H

#include "core/model/image.h"

/* In a line's text, this stands for the next of its `targets`. No clean text has it. */
#define LABEL_MARK '\001'

/* A row, or the label above one. */
struct normalized_line {
	char *text;		  /* NULL for a label */
	ARRAY_OF(size_t) targets; /* rows */
	size_t row;
};

struct normalized {
	ARRAY_OF(struct normalized_line) lines;
	size_t row_count;
	size_t nameless_count; /* of rows whose address has no name, and is left out */
	size_t unread_count;   /* of jumps that may go through a table, where none was found */
};

void normalize_function(struct normalized *normalized, const struct function *function,
			const struct image *image);
void normalized_free(struct normalized *normalized);

#endif
