/* Finds MIPS's branches in raw code. */
#include "arch/mips/mips.h"

enum {
	RA = 31,
	COMPRESSED_FLAGS = 0x06000000, /* in the ELF header: MIPS16 or microMIPS */
};

static bool is_release_6(const struct machine *machine)
{
	return machine->elf_flags >> 28 >= 9;
}

/* The width of a conditional branch's distance, or 0 for any other row. */
static unsigned int distance_bits(const struct machine *machine, uint32_t word)
{
	const uint32_t opcode = word >> 26, first = bit_field(word, 25, 21);

	if ((opcode & 0x2c) == 0x04 || (opcode == 1 && !(bit_field(word, 20, 16) & 0x0c)))
		return 16;
	if (opcode == 0x11) /* on the floating-point unit's conditions, or a vector's */
		return (first >= 8 && first <= 15) || first >= 24 ? 16 : 0;
	if (!is_release_6(machine))
		return 0;
	if (opcode == 0x36 || opcode == 0x3e)
		return first ? 21 : 0;
	return opcode == 0x08 || opcode == 0x18 ? 16 : 0;
}

static void read_row(struct code *code, size_t at, uint32_t word)
{
	const uint32_t opcode = word >> 26;
	const unsigned int bits = distance_bits(&code->machine, word);
	const uint64_t address = code->address + at;
	const uint64_t region = (address + 4) & ~UINT64_C(0x0fffffff);
	const bool is_compact = is_release_6(&code->machine) && opcode >= 0x32;

	if (bits) /* "b" compares zero with itself, and "bal" tests it */
		code_add_branch(code, at, 8,
				word >> 16 == 0x1000 ? BRANCH_JUMP :
				word >> 16 == 0x0411 ? BRANCH_CALL :
						       BRANCH_CONDITIONAL,
				4 + 4 * sign_extend(word, bits));
	else if (opcode == 2 || opcode == 3)
		code_add_branch(code, at, 8, opcode == 2 ? BRANCH_JUMP : BRANCH_CALL,
				(region | 4 * bit_field(word, 25, 0)) - address);
	else if (is_compact && (opcode == 0x32 || opcode == 0x3a))
		code_add_branch(code, at, 4, opcode == 0x32 ? BRANCH_JUMP : BRANCH_CALL,
				4 + 4 * sign_extend(word, 26));
	else if (is_compact && opcode == 0x36) /* jic */
		code_add_branch(code, at, 4,
				bit_field(word, 20, 16) == RA ? BRANCH_LEAVES : BRANCH_COMPUTED, 0);
	else if (!opcode && (word & 0xf83e) == 0x08) /* jr, and jalr without a link */
		code_add_branch(code, at, 8,
				bit_field(word, 25, 21) == RA ? BRANCH_LEAVES : BRANCH_COMPUTED, 0);
	if (opcode == 2 || opcode == 3)
		code->branches.items[code->branches.count - 1].is_absolute = true;
}

void mips_find_branches(struct code *code)
{
	code->is_unread = (code->machine.elf_flags & COMPRESSED_FLAGS) != 0;
	for (size_t at = 0; !code->is_unread && at + 4 <= code->size; at += 4)
		read_row(code, at, code_word(code, at, code->machine.order));
}
