/* Finds Alpha's branches in raw code. */
#include "arch/alpha/alpha.h"

void alpha_find_branches(struct code *code)
{
	for (size_t at = 0; at + 4 <= code->size; at += 4) {
		const uint32_t word = code_word(code, at, ORDER_LITTLE), opcode = word >> 26;

		if (opcode >= 0x30)
			code_add_branch(code, at, 4,
					opcode == 0x30 ? BRANCH_JUMP :
					opcode == 0x34 ? BRANCH_CALL :
							 BRANCH_CONDITIONAL,
					4 + 4 * sign_extend(word, 21));
		else if (opcode == 0x1a && bit_field(word, 15, 14) != 1) /* all but jsr */
			code_add_branch(code, at, 4,
					bit_field(word, 15, 14) ? BRANCH_LEAVES : BRANCH_COMPUTED,
					0);
	}
}
