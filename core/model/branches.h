/*
 * An architecture's quick search of raw code for its branches. It lets the pass over registers know
 * of jumps from code that is not being disassembled. The judge's decoders share nothing with it.
 */
#ifndef CORE_MODEL_BRANCHES_H
#define CORE_MODEL_BRANCHES_H

#include "core/base/bits.h"
#include "core/base/memory.h"
#include "core/model/bounds.h"

enum branch_kind {
	/* These have a target. */
	BRANCH_JUMP,
	BRANCH_CONDITIONAL,
	BRANCH_CALL,

	BRANCH_COMPUTED, /* a jump to where a register says, as a switch has */
	BRANCH_LEAVES,	 /* a return, or a jump through a pointer in memory */
	BRANCH_TRAP,
};

struct code_branch {
	uint64_t address;
	uint64_t target;
	uint32_t size; /* with its delay slot */
	enum branch_kind kind;
	bool is_absolute; /* it holds the low bits of its target, and no distance */
};

/* The bytes of one function, or of the code between two. */
struct code {
	struct machine machine;
	uint64_t address;
	const uint8_t *bytes;
	size_t size;

	ARRAY_OF(struct code_branch) branches;
	bool is_unread; /* it may be in an instruction set that the search does not know */
};

/* Ranges of addresses in a linked file. They rise, and none overlaps another. */
struct targets {
	const struct bounds *items;
	size_t count;
};

/* Whether any address from `first` to `last` is in one of them. */
static inline bool targets_overlap(struct targets targets, uint64_t first, uint64_t last)
{
	const struct bounds *below = targets.items;

	/* This runs for each branch of a file, so it has no branch that could be mispredicted. */
	for (size_t count = targets.count; count > 1; count -= count / 2)
		below += below[count / 2].start <= last ? count / 2 : 0;
	return targets.count && below->start <= last && below->end - 1 >= first;
}

/* `distance` is from the branch's first byte. */
static inline void code_add_branch(struct code *code, size_t at, size_t size, enum branch_kind kind,
				   uint64_t distance)
{
	const uint64_t mask = code->machine.bits == 32 ? UINT32_MAX : UINT64_MAX;

	*LIST_ADD(&code->branches) =
		(struct code_branch){ code->address + at, (code->address + at + distance) & mask,
				      (uint32_t)size, .kind = kind };
}

static inline uint32_t code_half(const struct code *code, size_t at, enum byte_order order)
{
	const uint32_t first = code->bytes[at], second = code->bytes[at + 1];

	return order == ORDER_BIG ? first << 8 | second : second << 8 | first;
}

static inline uint32_t code_word(const struct code *code, size_t at, enum byte_order order)
{
	const uint32_t first = code_half(code, at, order), second = code_half(code, at + 2, order);

	return order == ORDER_BIG ? first << 16 | second : second << 16 | first;
}

#endif
