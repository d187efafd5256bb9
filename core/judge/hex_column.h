/* objdump's column of raw bytes, turned back into bytes. */
#ifndef CORE_JUDGE_HEX_COLUMN_H
#define CORE_JUDGE_HEX_COLUMN_H

#include "core/judge/bytes.h"

/*
 * Reads "48 89 e5", "d65f03c0" or "f000 f800". Each group is a number, which objdump read from
 * memory in `order`. Sets all of `*encoding` but its address. Returns false for a column that is
 * empty, malformed or too long, or that needs a byte order and has none.
 */
bool hex_column_read(struct slice column, enum byte_order order, struct encoding *encoding);

#endif
