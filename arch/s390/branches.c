/* Finds s390's branches in raw code. */
#include "arch/s390/s390.h"

static enum branch_kind kind_of_mask(uint32_t mask)
{
	return mask == 15 ? BRANCH_JUMP : BRANCH_CONDITIONAL;
}

/* Whether the second opcode of a row that starts with 0xec is that of a relative branch. */
static bool compares_and_jumps(uint8_t last)
{
	return (last & 0xde) == 0x44 || (last & 0xfe) == 0x76 || (last & 0xfc) == 0x7c;
}

static void read_row(struct code *code, size_t at, size_t size)
{
	const uint8_t first = code->bytes[at], last = code->bytes[at + size - 1];
	const uint32_t mask = code->bytes[at + 1] >> 4, second = code->bytes[at + 1] & 15;
	const bool is_long = first == 0xc0 || first == 0xcc;
	const uint64_t distance =
		size == 2 ? 0 :
		is_long	  ? 2 * sign_extend(code_word(code, at + 2, ORDER_BIG), 32) :
			    2 * sign_extend(code_half(code, at + 2, ORDER_BIG), 16);

	if ((first == 0xa7 || first == 0xc0) && second == 4 && mask) /* brc, brcl */
		code_add_branch(code, at, size, kind_of_mask(mask), distance);
	else if ((first == 0xa7 || first == 0xc0) && second == 5) /* bras, brasl */
		code_add_branch(code, at, size, BRANCH_CALL, distance);
	else if ((first == 0xa7 && second >> 1 == 3) || (first == 0xcc && second == 6) ||
		 first >> 1 == 0x42 || (first == 0xec && compares_and_jumps(last)))
		code_add_branch(code, at, size, BRANCH_CONDITIONAL, distance);
	else if (first == 0x07 && mask && second) /* bcr */
		code_add_branch(code, at, size, second == 14 ? BRANCH_LEAVES : BRANCH_COMPUTED, 0);
	else if (first == 0x47 && mask) /* bc */
		code_add_branch(code, at, size, BRANCH_COMPUTED, 0);
	else if ((first == 0xe3 && last == 0x47) || (first == 0xec && last >= 0xe4) ||
		 first == 0x0b || (first == 0xc6 && !second)) /* bic, crb, bsm; exrl runs any row */
		code_add_branch(code, at, size, BRANCH_LEAVES, 0);
}

void s390_find_branches(struct code *code)
{
	for (size_t at = 0, size = 0; at < code->size; at += size) {
		size = s390_length(code->bytes[at]);
		if (size <= code->size - at)
			read_row(code, at, size);
	}
}
