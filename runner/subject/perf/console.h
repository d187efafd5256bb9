/* What a program has drawn on a terminal of the type "linux", in the C locale. */
#ifndef RUNNER_SUBJECT_PERF_CONSOLE_H
#define RUNNER_SUBJECT_PERF_CONSOLE_H

#include "core/base/buffer.h"

#define CONSOLE_TYPE "linux"

struct console {
	size_t height, width;
	char *cells; /* a byte for each; the top bit marks the set of lines and arrows */
	size_t row, column;
	size_t top, bottom; /* the rows that scroll, with both ends */
	bool draws_lines;
};

struct console console_new(size_t height, size_t width);

/* Takes a program's output. Returns how many bytes at its end wait for the rest of a sequence. */
size_t console_draw(struct console *screen, struct slice output);

/* Adds the first `width` columns of each row as a line of UTF-8, without colours or end blanks. */
void console_print(const struct console *screen, size_t width, struct buffer *out);
void console_free(struct console *screen);

#endif
