/* Finds PowerPC's branches in raw code. */
#include "arch/powerpc/powerpc.h"

enum {
	LINKS = 1,
	IS_ABSOLUTE = 2,
	LONGEST_TRACEBACK = 24, /* bytes */
};

static void add_direct(struct code *code, size_t at, uint32_t word)
{
	const bool is_conditional = word >> 26 == 16;
	const uint64_t field = sign_extend(word & ~UINT32_C(3), is_conditional ? 16 : 26);

	/* "bcl 20,31,.+4" only finds out where it is. */
	if (word & LINKS && field == 4)
		return;
	code_add_branch(code, at, 4,
			is_conditional ? BRANCH_CONDITIONAL :
			word & LINKS   ? BRANCH_CALL :
					 BRANCH_JUMP,
			word & IS_ABSOLUTE ? field - (code->address + at) : field);
}

void powerpc_find_branches(struct code *code)
{
	for (size_t at = 0; at + 4 <= code->size; at += 4) {
		const uint32_t word = code_word(code, at, code->machine.order), opcode = word >> 26;
		const uint32_t extended = bit_field(word, 10, 1);

		if (opcode == 16 || opcode == 18) {
			add_direct(code, at, word);
		} else if (opcode == 19 && !(word & LINKS) &&
			   (extended == 16 || extended == 528 || extended == 560)) {
			code_add_branch(code, at, 4,
					extended == 16 ? BRANCH_LEAVES : BRANCH_COMPUTED, 0);
		} else if (opcode == 1) {
			at += 4; /* a prefix */
		} else if (!word && code->size - at <= LONGEST_TRACEBACK) {
			/* A function's traceback table starts with a word that is illegal. */
			code_add_branch(code, at, code->size - at, BRANCH_TRAP, 0);
		}
	}
}
