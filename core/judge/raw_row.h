/* What the judge reads from objdump's words by itself. */
#ifndef CORE_JUDGE_RAW_ROW_H
#define CORE_JUDGE_RAW_ROW_H

#include "core/base/choices.h"
#include "core/judge/raw_function.h"

/* KIND_DATA or KIND_INVALID where objdump says so, and otherwise KIND_OTHER. */
enum kind raw_row_kind(const struct raw_row *row);

/* Whether objdump decoded only a part of the row, as in "call (bad)". */
bool raw_row_is_doubtful(const struct raw_row *row);

/* Whether objdump prints this address in the row: as a number of its own, or before a name. */
bool words_have_address(struct slice text, uint64_t address);

/* Removes all up to the end of the next number, in decimal or with "0x", and keeps its sign. */
bool words_take_number(struct slice *text, uint64_t *number);

/* The name in "401008 <pump+0x8>" for this address, with its offset and all that follows it. */
struct slice words_name_at(struct slice text, uint64_t address);

/* Whether the text has some address with a name. */
bool words_have_named_address(struct slice text);

/* The length of the comment marker that the text starts with, or 0. */
size_t comment_marker_length(struct slice text);

/* How many operands the text has. A name, from '<' on, and "[pc, #8]" each belong to one. */
size_t count_operands(struct slice text);

#endif
