/* Alpha's branch formats. The opcode and the function field decide, whatever the registers. */
#include "arch/alpha/alpha.h"

enum {
	OPCODE_LDQ_U = 0x0b,
	OPCODE_JUMP = 0x1a,
	OPCODE_BR = 0x30, /* the first of the branch format, which takes all from here on */
	OPCODE_BSR = 0x34,

	ZERO_REGISTER = 31,
	OPERATE_UNUSED = 0xe000, /* bits that the register form of the operate format ignores */
	WORD_NOP = 0x47ff041f,	 /* bis zero,zero,zero */
	WORD_FNOP = 0x5fff041f,	 /* cpys $f31,$f31,$f31 */
};

static bool is_nop(uint32_t word)
{
	const bool is_unop =
		bit_field(word, 31, 26) == OPCODE_LDQ_U && bit_field(word, 25, 21) == ZERO_REGISTER;

	return is_unop || (word & ~(uint32_t)OPERATE_UNUSED) == WORD_NOP || word == WORD_FNOP;
}

bool alpha_decode(struct decoder *decoder, struct meaning *meaning)
{
	/* jmp, jsr, ret, jsr_coroutine */
	static const enum kind jump_kinds[] = { KIND_JUMP, KIND_CALL, KIND_RET, KIND_CALL };
	const struct encoding *row = &decoder->row;
	const uint32_t word = (uint32_t)encoding_number(row, 0, 4, ORDER_LITTLE);
	const uint32_t opcode = bit_field(word, 31, 26);
	const uint64_t target = row->address + 4 + 4 * sign_extend(word, 21);

	if (opcode == OPCODE_BSR)
		*meaning = direct_branch(KIND_CALL, false, target);
	else if (opcode >= OPCODE_BR)
		*meaning = direct_branch(KIND_JUMP, opcode != OPCODE_BR, target);
	else if (opcode == OPCODE_JUMP)
		*meaning = computed_branch(jump_kinds[bit_field(word, 15, 14)], false);
	else
		*meaning = no_branch(is_nop(word));
	return row->length == 4;
}

/* A BR that keeps the next row's address in a register is how code finds itself. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	const uint32_t word = (uint32_t)encoding_number(&decoder->row, 0, 4, ORDER_LITTLE);

	(void)meaning, (void)address, (void)is_inside;
	return !bit_field(word, 20, 0) &&
	       (bit_field(word, 31, 26) != 0x30 || bit_field(word, 25, 21) == 31);
}

const struct judge_rules alpha_rules = {
	.counts_from_code = true,
	.trap_names = "callsys",
	.idle_relocations = "HINT|LITUSE|NONE",
	.is_unfilled = is_unfilled,
};
