/*
 * Rows that a mailer has broken at a blank:
 *
 *	ffffffff81000003:       74 04                   je
 *	ffffffff81000009 <ladle+0x9>
 */
#ifndef CORE_READ_WRAPPED_H
#define CORE_READ_WRAPPED_H

#include "core/read/line.h"

#define WRAPPED_ROW "this line has been wrapped or cut; put each instruction back on one line"

/* Whether the line can only be the rest of the function's last row. */
bool wrapped_is_rest(const struct function *function, const struct line *line);

/* Whether the line is a relocation that has lost its symbol. */
bool wrapped_is_relocation(const struct line *line);

#endif
