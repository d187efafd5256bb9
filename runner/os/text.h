/* Cutting text that is already in memory into lines and quotations. */
#ifndef RUNNER_OS_TEXT_H
#define RUNNER_OS_TEXT_H

#include "core/base/arena.h"
#include "core/base/buffer.h"

/* Removes and returns the first line of a program's output, without its LF. */
struct slice take_line(struct slice *text);
size_t count_lines(struct slice text);

/* The same for a file that is to be copied. The line keeps its ending: LF, CRLF or CR. */
struct slice take_raw_line(struct slice *text);
struct slice without_line_end(struct slice line);

/* Whether the string is not empty, and has only letters, digits and these other characters. */
bool is_made_of(const char *string, const char *others);

/* Adds the text with single blanks. Past `limit` bytes it is cut between characters, with "...". */
void text_add_brief(struct buffer *out, struct slice text, size_t limit);

/* Copies outside text into the arena, cleaned. */
struct slice keep_clean(struct arena *arena, struct slice text);

#endif
