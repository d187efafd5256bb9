/*
 * What a row does to the registers, in terms that fit every architecture. A row has at most one
 * operand that matters:
 *
 *	base + (index << shift) + displacement, or the memory at that address
 */
#ifndef CORE_MODEL_EFFECT_H
#define CORE_MODEL_EFFECT_H

#include "core/base/bits.h"
#include "core/base/choices.h"
#include "core/model/insn.h"

/* Registers count from 1. 0 is none, or the one that always reads as zero. */
#define REGISTER(number) ((number) + 1)
#define REGISTER_BIT(reg) (UINT64_C(1) << (reg))
#define REGISTER_RANGE(first, last)                                                                \
	(REGISTER_BIT(REGISTER(last) + 1) - REGISTER_BIT(REGISTER(first)))
#define ALL_REGISTERS UINT64_MAX

enum {
	NOT_A_REGISTER = -1,
	REGISTER_FLAGS = REGISTER(32),
	REGISTER_LINK, /* PowerPC's lr and ctr, which are not general registers */
	REGISTER_COUNTER,
	REGISTER_LIMIT,
};

enum operation {
	OPERATION_NONE,
	OPERATION_MOVE,	   /* the result, if any, is the operand; so is a branch's target */
	OPERATION_HIGH,	   /* the same, but a later row adds the address's low part */
	OPERATION_TOP,	   /* the displacement replaces the upper half of the base's 32 bits */
	OPERATION_MASK,	   /* the result is the operand and `limit`, and is then shifted */
	OPERATION_COMPARE, /* the result is how the operand compares, unsigned, with `limit` */
};

/* For which outcomes of such a comparison a conditional branch is taken. */
enum condition {
	CONDITION_OTHER,
	CONDITION_ABOVE,
	CONDITION_NOT_ABOVE,
	CONDITION_BELOW,
	CONDITION_NOT_BELOW,
};

/* A zeroed effect does nothing. The core adds what any call does. */
struct effect {
	enum operation operation;
	uint8_t result;
	uint8_t base;
	uint8_t index;
	uint8_t shift;
	uint8_t index_size; /* only this many bytes of the index count; 0 for all */
	uint8_t size;	    /* of what is read from memory, if that matters */
	bool is_signed;	    /* that part of the index, or what is read */
	bool is_memory;
	bool is_narrow; /* the result has 32 bits on a machine of 64 */
	bool has_displacement;
	bool is_pc_relative; /* the displacement has the row's address in it, so it is an address */
	bool depends_on_address; /* the same words may have another effect in another row */
	bool adds_constants;	 /* an address may be the sum of two known registers */
	bool may_set_pic_base;	 /* if the result comes from the PC, it points at no variable */
	bool is_absolute;	 /* the displacement may be an address by itself */
	bool is_pool;		 /* the memory is a constant among the code */
	bool is_inexact;	 /* the result is right only for a table's index, which is small */
	bool is_padding;	 /* if nothing is seen to reach it, nothing does */
	bool loads_words;	 /* the registers in `clobbers` get whole words of memory */
	uint8_t addend;		 /* a register that is added to the result */
	uint8_t limit_register;	 /* takes the place of `limit` */
	uint64_t displacement;
	uint64_t limit;
	uint64_t immediate; /* another operand, which may be an absolute address */
	uint64_t clobbers;  /* the bits of all other registers that it may write */

	/* Of a branch. */
	enum condition condition;
	uint8_t tested; /* the register that has the comparison's result */
	uint8_t link;	/* has the next row's address, even once a call is back */
	bool has_delay_slot;
	bool may_skip_delay_slot;

	/* In a form: the printed displacement is a signed number of `bits`, and is then shifted. */
	uint8_t bits;
	uint8_t scale;

	/* The core sets this beforehand, as the image has it. */
	uint64_t global_pointer;
};

static inline bool insn_is(const struct insn *insn, const char *mnemonics)
{
	return choices_match(mnemonics, insn->name, WHOLE);
}

static inline bool insn_starts_with(const struct insn *insn, const char *starts)
{
	return choices_match(starts, insn->name, AT_START);
}

#endif
