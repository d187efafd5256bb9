/*
 * A row as the listing has it. This is all that the judge sees of a row: nothing here comes from
 * analysis, so a fault of the parser cannot hide itself.
 */
#ifndef CORE_JUDGE_RAW_ROW_H
#define CORE_JUDGE_RAW_ROW_H

#include "core/base/choices.h"
#include "core/judge/bytes.h"

struct raw_row {
	const struct function *function; /* only its raw rows, bounds and names may be used */
	size_t index;
	uint64_t address;
	struct slice bytes;
	struct slice text;
	const struct judge_rules *rules;
};

struct raw_row raw_row_of(const struct function *function, size_t index);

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
