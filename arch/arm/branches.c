/* Finds Arm's direct branches in raw code. A literal may pass for one, which only costs a name. */
#include "arch/arm/arm.h"

enum {
	BE8_FLAG = 0x00800000, /* in the ELF header: code is little-endian, though data is not */
	ALWAYS = 14,
};

/* Most of A32's words have the condition "always", and few of Thumb's start like that. */
static bool is_a32(const struct code *code, enum byte_order order)
{
	size_t count = 0;

	for (size_t at = 0; at + 4 <= code->size; at += 4)
		count += code_word(code, at, order) >> 28 == ALWAYS;
	return code->address % 4 == 0 && count * 12 > code->size;
}

static void find_in_a32(struct code *code, enum byte_order order)
{
	for (size_t at = 0; at + 4 <= code->size; at += 4) {
		const uint32_t word = code_word(code, at, order);

		if (bit_field(word, 27, 25) == 5 && word >> 28 != 15)
			code_add_branch(code, at, 4,
					bit_field(word, 24, 24) ? BRANCH_CALL :
					word >> 28 == ALWAYS	? BRANCH_JUMP :
								  BRANCH_CONDITIONAL,
					8 + 4 * sign_extend(word, 24));
	}
}

static void read_wide(struct code *code, size_t at, uint32_t first, uint32_t second)
{
	const uint32_t sign = bit_field(first, 10, 10), low = bit_field(second, 10, 0);
	const uint32_t j1 = bit_field(second, 13, 13), j2 = bit_field(second, 11, 11);
	const uint32_t near = sign << 19 | j2 << 18 | j1 << 17 | bit_field(first, 5, 0) << 11 | low;
	const uint32_t far = sign << 23 | (uint32_t)(j1 == sign) << 22 |
			     (uint32_t)(j2 == sign) << 21 | bit_field(first, 9, 0) << 11 | low;

	if (first >> 11 != 0x1e || !(second >> 15))
		return;
	if (bit_field(second, 12, 12))
		code_add_branch(code, at, 4, second >> 14 == 3 ? BRANCH_CALL : BRANCH_JUMP,
				4 + 2 * sign_extend(far, 24));
	else if (second >> 14 == 2 && bit_field(first, 9, 6) < ALWAYS)
		code_add_branch(code, at, 4, BRANCH_CONDITIONAL, 4 + 2 * sign_extend(near, 20));
}

static void find_in_thumb(struct code *code, enum byte_order order)
{
	for (size_t at = 0; at + 2 <= code->size; at += 2) {
		const uint32_t half = code_half(code, at, order);

		if (half >> 11 > 0x1c && at + 4 <= code->size) {
			read_wide(code, at, half, code_half(code, at + 2, order));
			at += 2;
		} else if (half >> 11 == 0x1c) {
			code_add_branch(code, at, 2, BRANCH_JUMP, 4 + 2 * sign_extend(half, 11));
		} else if (half >> 12 == 0xd && bit_field(half, 11, 8) < ALWAYS) {
			code_add_branch(code, at, 2, BRANCH_CONDITIONAL,
					4 + 2 * sign_extend(half, 8));
		} else if ((half & 0xf500) == 0xb100) { /* cbz */
			code_add_branch(
				code, at, 2, BRANCH_CONDITIONAL,
				4 + (bit_field(half, 9, 9) << 6 | bit_field(half, 7, 3) << 1));
		}
	}
}

void arm_find_branches(struct code *code)
{
	const enum byte_order order =
		code->machine.elf_flags & BE8_FLAG ? ORDER_LITTLE : code->machine.order;

	/* Almost any row can write the PC, so all code is taken to have one that does. */
	code_add_branch(code, 0, 0, BRANCH_COMPUTED, 0);
	if (is_a32(code, order))
		find_in_a32(code, order);
	else
		find_in_thumb(code, order);
}
