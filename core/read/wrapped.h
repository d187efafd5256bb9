/*
 * Rows that a mailer has broken at a blank, which are joined again:
 *
 *	ffffffff81000003:       74 04                   je
 *	ffffffff81000009 <ladle+0x9>
 *
 * A terminal breaks every long line at one column, even within a word. That is refused.
 */
#ifndef CORE_READ_WRAPPED_H
#define CORE_READ_WRAPPED_H

#include "core/read/line.h"

#define WRAPPED_ROW "this line has been wrapped or cut; put each instruction back on one line"

/* What the lines so far have shown. Zeroed at the start. */
struct wraps {
	bool has_joined;
	bool has_column; /* a row as long as any was followed by text, as if it was broken there */
	size_t column;	 /* the length of that row's text */
	bool is_in_heading; /* the lines of text just above may be the start of one */
};

enum wrap {
	WRAP_NONE,
	WRAP_JOIN,
	WRAP_REFUSE,
};

/*
 * What a line is to the function's last row, right below which it stands. `has_text` tells that
 * there may be source text among the rows, and `margin` is that of the headings.
 */
enum wrap wraps_decide(struct wraps *wraps, const struct function *function,
		       const struct line *line, bool has_text, size_t margin);

/* Takes each line. Returns whether it ends a heading that began on an earlier one. */
bool wraps_end_heading(struct wraps *wraps, const struct line *line);

/* Whether the line is a relocation that has lost its symbol. */
bool wrapped_is_relocation(const struct line *line);

#endif
