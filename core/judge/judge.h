/* Holds what somebody says of an instruction against what its bytes say. */
#ifndef CORE_JUDGE_JUDGE_H
#define CORE_JUDGE_JUDGE_H

#include "core/judge/bytes.h"

/* Whether the bytes gave a meaning, and why not. */
enum evidence {
	EVIDENCE_FOUND,
	EVIDENCE_NOT_CODE, /* a data or invalid row */
	EVIDENCE_NO_BYTES,
	EVIDENCE_NO_MACHINE, /* the width or the byte order is unknown */
	EVIDENCE_UNDECODED,  /* the bytes are cut short, or in a mode that the decoder lacks */
	EVIDENCE_COUNT,
};

/*
 * Decodes one row. Start each function with `struct decoder decoder = { .machine = ... }` and pass
 * all its rows in order. Of the words, only whether objdump took the row for code is used.
 */
enum evidence judge_decode(struct decoder *decoder, const struct insn *insn, struct meaning *truth);

/* The words' reading in the same form, to judge another subject by where there are no bytes. */
struct meaning meaning_of_insn(const struct insn *insn);

/* In the order in which they are looked for. */
enum fault {
	FAULT_NONE,
	FAULT_KIND,
	FAULT_INDIRECT,
	FAULT_CONDITION,
	FAULT_TARGET,
	FAULT_LOCAL,
	FAULT_ARROW,	       /* see judge_shows_branch() */
	FAULT_OPERANDS,	       /* see judge_keeps_operands() */
	FAULT_UNKNOWN_ADDRESS, /* see judge_has_unknown_address() */
	FAULT_STRAY_ROW,       /* a subject has a row that the listing lacks */
};

const char *fault_name(enum fault fault);

/* Whether the meaning was read right, and the formatted row is at fault. */
static inline bool fault_is_in_text(enum fault fault)
{
	return fault == FAULT_ARROW || fault == FAULT_OPERANDS;
}

/* What a subject says of one row. */
struct claim {
	unsigned int
		kinds; /* 1 << kind, for each kind that it may mean: an arrow tells only so much */
	unsigned int unsaid; /* 1 << fault, for each field below of which it says nothing */
	bool indirect;
	bool conditional;
	bool has_target;
	uint64_t target;
	bool local;
};

struct claim claim_of_insn(const struct insn *insn);

/* The claim that is right about a row of `function`. */
struct claim claim_of_meaning(const struct function *function, const struct meaning *truth);

/* The first thing that is wrong with a claim about `insn`, a row of `function`. */
enum fault judge_claim(const struct function *function, const struct insn *insn,
		       const struct meaning *truth, const struct claim *claim);

/* Whether `truth` is a jump to somewhere in `function`. */
bool judge_is_local(const struct function *function, const struct meaning *truth);

/*
 * Whether `shown`, a row of the default text format, has the arrow that a right claim calls for
 * and, for a local jump, ends in its target's offset.
 */
bool judge_shows_branch(const struct function *function, const struct insn *insn,
			const struct claim *claim, struct slice shown);

/*
 * Whether `shown`, a formatted row, still has the mnemonic and each operand that objdump printed.
 * Only a nop's operands, a direct call's link register and an address with its name may go.
 */
bool judge_keeps_operands(const struct insn *insn, const struct meaning *truth, struct slice shown);

/*
 * Whether objdump names an address among the operands of a row that is no branch by its bytes and
 * is in no row of the mnemonic table. That is how a branch that is new to both readers looks.
 */
bool judge_has_unknown_address(const struct insn *insn, const struct meaning *truth);

#endif
