/*
 * The branch formats of ARCompact and ARCv2. An instruction is a run of halfwords, the high one
 * first, and a distance counts from its address rounded down to a word.
 */
#include "arch/arc/arc.h"

enum {
	BLINK = 31,
	LONG_IMMEDIATE = 62, /* in place of a register: the value follows the instruction */
	WORD_NOP = 0x264a7000,
};

/* Bits 23 and 22 of a general operation. */
enum operand_format {
	FORMAT_REGISTER,
	FORMAT_U6,
	FORMAT_S12,
	FORMAT_CONDITIONAL,
};

static bool bit(uint32_t word, unsigned int number)
{
	return word >> number & 1;
}

/* Major opcodes 0 and 1. */
static struct meaning relative_branch(uint32_t word, uint64_t pcl)
{
	const bool links = bit(word, 27);
	const uint32_t low = links ? bit_field(word, 26, 18) << 2 : bit_field(word, 26, 17) << 1;
	const uint32_t distance = bit_field(word, 15, 6) << 11 | low;
	const enum kind kind = links ? KIND_CALL : KIND_JUMP;

	if (links && bit(word, 16)) /* compare or test a bit, and branch */
		return direct_branch(KIND_JUMP, true,
				     pcl + sign_extend(bit_field(word, 15, 15) << 8 |
							       bit_field(word, 23, 17) << 1,
						       9));
	if (bit(word, links ? 17 : 16)) /* four more bits of distance in place of a condition */
		return direct_branch(kind, false,
				     pcl + sign_extend(bit_field(word, 3, 0) << 21 | distance, 25));
	return direct_branch(kind, bit_field(word, 4, 0) != 0, pcl + sign_extend(distance, 21));
}

static uint64_t s12(uint32_t word)
{
	return sign_extend(bit_field(word, 5, 0) << 6 | bit_field(word, 11, 6), 12);
}

static bool has_condition(uint32_t word)
{
	return bit_field(word, 23, 22) == FORMAT_CONDITIONAL && bit_field(word, 4, 0) != 0;
}

static struct meaning absolute_jump(enum kind kind, uint32_t word, uint32_t long_immediate)
{
	const uint32_t format = bit_field(word, 23, 22), operand = bit_field(word, 11, 6);
	const bool conditional = has_condition(word);

	if (format == FORMAT_S12)
		return direct_branch(kind, false, s12(word));
	if (format == FORMAT_U6 || (format == FORMAT_CONDITIONAL && bit(word, 5)))
		return direct_branch(kind, conditional, operand);
	if (operand == LONG_IMMEDIATE)
		return direct_branch(kind, conditional, long_immediate);
	return computed_branch(kind == KIND_JUMP && operand == BLINK ? KIND_RET : kind,
			       conditional);
}

/* Major opcode 4. */
static struct meaning general_operation(uint32_t word, uint32_t long_immediate, uint64_t pcl)
{
	switch (bit_field(word, 21, 16)) {
	case 0x0c: /* dbnz is a compare that sets no flags */
	case 0x0d:
		if (bit(word, 15) || bit_field(word, 23, 22) != FORMAT_S12)
			return no_branch(false);
		return direct_branch(KIND_JUMP, true, pcl + 2 * s12(word));
	case 0x20: /* j, j.d */
	case 0x21:
		return absolute_jump(KIND_JUMP, word, long_immediate);
	case 0x22: /* jl, jl.d */
	case 0x23:
		return absolute_jump(KIND_CALL, word, long_immediate);
	case 0x24: /* bi, bih */
	case 0x25:
		return computed_branch(KIND_JUMP, false);
	case 0x28: /* lp */
		if (!has_condition(word))
			return no_branch(false);
		return direct_branch(KIND_JUMP, true, pcl + (bit_field(word, 11, 6) << 1));
	default:
		return no_branch(word == WORD_NOP);
	}
}

static struct meaning decode_word(uint32_t word, uint32_t long_immediate, uint64_t pcl)
{
	switch (bit_field(word, 31, 27)) {
	case 0:
	case 1:
		return relative_branch(word, pcl);
	case 4:
		return general_operation(word, long_immediate, pcl);
	default:
		return no_branch(false);
	}
}

/* Major opcode 15, with nothing in its low five bits. */
static struct meaning short_register_jump(uint32_t half)
{
	const uint32_t operation = bit_field(half, 7, 5), without_operand = bit_field(half, 10, 8);

	if (operation < 4) /* j_s, j_s.d, jl_s, jl_s.d */
		return computed_branch(operation < 2 ? KIND_JUMP : KIND_CALL, false);
	if (operation == 7 && without_operand >= 4) /* jeq_s, jne_s, j_s and j_s.d to blink */
		return computed_branch(KIND_RET, without_operand < 6);
	return no_branch(operation == 7 && without_operand == 0);
}

static struct meaning decode_half(uint32_t half, uint64_t pcl)
{
	const uint32_t variant = bit_field(half, 10, 9);

	switch (bit_field(half, 15, 11)) {
	case 0x0b: /* jli_s; with bit 10, ei_s runs one instruction of a table and goes on */
		return bit(half, 10) ? no_branch(false) : computed_branch(KIND_CALL, false);
	case 0x0f:
		return bit_field(half, 4, 0) ? no_branch(false) : short_register_jump(half);
	case 0x18: /* leave_s, whose bit 10 asks for the return */
		return (half & 0x04e1) == 0x04c0 ? computed_branch(KIND_RET, false) :
						   no_branch(false);
	case 0x1d: /* breq_s, brne_s */
		return direct_branch(KIND_JUMP, true, pcl + 2 * sign_extend(half, 7));
	case 0x1e: /* b_s, beq_s, bne_s; the other conditions take three bits of the distance */
		return direct_branch(KIND_JUMP, variant != 0,
				     pcl + 2 * sign_extend(half, variant == 3 ? 6 : 9));
	case 0x1f: /* bl_s */
		return direct_branch(KIND_CALL, false, pcl + 4 * sign_extend(half, 11));
	default:
		return no_branch(false);
	}
}

/*
 * What these do depends on the core, which a listing does not name: a jump that sets the flags
 * returns from an interrupt only before ARCv2, an extension defines the conditions from 16 on,
 * and ARCv2's sjli is a multiplication on the ARC600.
 */
static bool depends_on_core(uint32_t word)
{
	const bool is_jump = (word & 0xf83c0000) == 0x20200000;
	const bool is_loop = (word & 0xf83f0000) == 0x20280000;
	const bool has_condition_field = (word & 0xf8010000) == 0x00000000 ||
					 (word & 0xf8030000) == 0x08000000 ||
					 ((is_jump || is_loop) && has_condition(word));

	return (is_jump && bit(word, 15)) || (has_condition_field && bit(word, 4)) ||
	       (word & 0xfffff000) == 0x28a08000;
}

static uint32_t word_at(const struct decoder *decoder, size_t offset)
{
	const enum byte_order order = decoder->machine.order;

	return (uint32_t)(encoding_number(&decoder->row, offset, 2, order) << 16 |
			  encoding_number(&decoder->row, offset + 2, 2, order));
}

bool arc_decode(struct decoder *decoder, struct meaning *meaning)
{
	const uint64_t pcl = decoder->row.address & ~UINT64_C(3);
	const uint32_t word = word_at(decoder, 0);

	/* ARCv2 has short forms where ARCompact has long ones, so the row's length decides. */
	if (decoder->row.length == 2)
		*meaning = decode_half(word >> 16, pcl);
	else
		*meaning = decode_word(word, word_at(decoder, 4), pcl);
	return decoder->row.group == 2 && (decoder->row.length == 2 || !depends_on_core(word));
}

/* A distance counts from PCL, and a long immediate is an address. */
static bool is_unfilled(const struct decoder *decoder, const struct meaning *meaning,
			uint64_t address, bool is_inside)
{
	(void)meaning, (void)is_inside;
	return address == (decoder->row.address & ~UINT64_C(3)) ||
	       (!address && decoder->row.length >= 6);
}

const struct judge_rules arc_rules = {
	.trap_names = "rtie",
	.idle_relocations = "NONE",
	.is_unfilled = is_unfilled,
};
