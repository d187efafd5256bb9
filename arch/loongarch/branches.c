/* Finds LoongArch's branches in raw code. */
#include "arch/loongarch/loongarch.h"

void loongarch_find_branches(struct code *code)
{
	for (size_t at = 0; at + 4 <= code->size; at += 4) {
		const uint32_t word = code_word(code, at, ORDER_LITTLE), opcode = word >> 26;
		/* The lowest field has the high bits of a distance that takes more than 16. */
		const uint64_t distance = bit_field(word, 9, 0) << 16 | bit_field(word, 25, 10);

		if (opcode == 0x14 || opcode == 0x15)
			code_add_branch(code, at, 4, opcode == 0x14 ? BRANCH_JUMP : BRANCH_CALL,
					4 * sign_extend(distance, 26));
		else if (opcode == 0x13 && bit_field(word, 4, 0) != 1) /* jirl, unless it calls */
			code_add_branch(
				code, at, 4,
				bit_field(word, 9, 5) == 1 ? BRANCH_LEAVES : BRANCH_COMPUTED, 0);
		else if (opcode >= 0x10 && opcode <= 0x1b && opcode != 0x13)
			code_add_branch(code, at, 4, BRANCH_CONDITIONAL,
					4 * sign_extend(distance, opcode < 0x13 ? 21 : 16));
	}
}
