/* Reading operands and addresses as objdump prints them. Mnemonic tables test rows with these. */
#ifndef CORE_MODEL_OPERANDS_H
#define CORE_MODEL_OPERANDS_H

#include "core/model/insn.h"

/* The operand at `index`, counted by commas outside brackets, or an empty slice. */
struct slice operand_at(struct slice operands, size_t index);

enum {
	OPERAND_LIMIT = 8
};

struct operand_list {
	struct slice items[OPERAND_LIMIT];
	size_t count;
};

/* All of them at once, up to the limit. */
void operands_split(struct slice text, struct operand_list *operands);

/* Whether an operand is this text, and whether it is a number ("14", "0xe", "#14"). */
bool operand_is(const struct insn *insn, size_t index, const char *text);
bool operand_number(const struct insn *insn, size_t index, uint64_t *value);

/*
 * Whether the last operand is an address: "401008 <pump+0x8>", "0x401008 <pump+0x8>" or either
 * without its name. If so, sets `*place`, and `*span` to the whole of that operand.
 */
bool operands_end_in_address(struct slice operands, struct place *place, struct slice *span);

/* A test for table entries: the last operand is an address. */
bool insn_ends_in_address(const struct insn *insn);

/* Whether the row's comment is an address, as in "# 402000 <tally>". */
bool insn_comment_address(const struct insn *insn, struct place *place);

/* Splits "pump+0x8" or "drain-0x4". A name with no such ending has the offset 0. */
struct slice symbol_split_offset(struct slice text, int64_t *offset);

/* The text without the " (File Offset: 0x1000)" that -F puts after an address. */
struct slice without_file_offset(struct slice text);

#endif
