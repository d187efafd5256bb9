/* Finds AArch64's branches in raw code. */
#include "arch/arm64/arm64.h"

void arm64_find_branches(struct code *code)
{
	for (size_t at = 0; at + 4 <= code->size; at += 4) {
		const uint32_t word = code_word(code, at, ORDER_LITTLE), top = word >> 24;

		if ((top & 0x1c) != 0x14) /* the group of branches and system instructions */
			continue;
		if (!(top & 0x60))
			code_add_branch(code, at, 4, top >> 7 ? BRANCH_CALL : BRANCH_JUMP,
					4 * sign_extend(word, 26));
		else if (top == 0x54 || (top & 0x7e) == 0x34) /* b.cond, cbz */
			code_add_branch(code, at, 4, BRANCH_CONDITIONAL,
					4 * sign_extend(word >> 5, 19));
		else if ((top & 0x7e) == 0x36 || (top & 0x7e) == 0x74) /* tbz, cbgt */
			code_add_branch(code, at, 4, BRANCH_CONDITIONAL,
					4 * sign_extend(word >> 5, top & 0x40 ? 9 : 14));
		else if (top == 0x55 || (top >> 1 == 0x6b && bit_field(word, 23, 21) != 1))
			code_add_branch(code, at, 4,
					top == 0x55 || bit_field(word, 23, 21) ? BRANCH_LEAVES :
										 BRANCH_COMPUTED,
					0);
		else if (word >> 21 == 0x6a1) /* brk */
			code_add_branch(code, at, 4, BRANCH_TRAP, 0);
	}
}
