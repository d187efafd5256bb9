/* Alpha as objdump words it. */
#include "arch/alpha/alpha.h"
#include "core/model/arch.h"

/*
 * The last operand of jsr, jcr and jmp is a 14-bit hint for the branch predictor. objdump prints
 * it as an address and names it, but the processor goes where the register says.
 */
static const struct mnemonic mnemonics[] = {
	{ "bsr", KIND_CALL, LINK_FIRST, NULL },
	{ "[jsr|jcr|jsr_coroutine]", KIND_CALL, INDIRECT | FALSE_NAME, NULL },
	{ "ret", KIND_RET, 0, NULL },

	{ "br", KIND_JUMP, 0, NULL },
	{ "b[eq|ne|lt|le|ge|gt|lbc|lbs]", KIND_JUMP, CONDITIONAL, NULL },
	{ "fb[eq|ne|lt|le|ge|gt]", KIND_JUMP, CONDITIONAL, NULL },
	{ "jmp", KIND_JUMP, INDIRECT | FALSE_NAME, NULL },

	{ "[nop|unop|fnop]", KIND_NOP, 0, NULL },

	/* PALcode's own transfers are no part of the architecture, but carry the same hint. */
	{ "hw_[jmp|jsr][|/stall]", KIND_OTHER, FALSE_NAME, NULL },
};

static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	(void)insn;
	(void)place;
	return slice_ends_with(relocation->type, "BRADDR") ||
	       slice_ends_with(relocation->type, "BRSGP");
}

/* A distance counts from the next row. "br gp,4" goes there on purpose, to learn where that is. */
static bool holds_placeholder(const struct insn *insn)
{
	return insn->place.address == insn->address + 4 &&
	       !(slice_is(insn->name, "br") && slice_find(insn->operands, ","));
}

static const struct arch_alias aliases[] = {
	{ "alpha", 64, ORDER_LITTLE },
	{ "elf64-alpha", 64, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch alpha_arch = {
	.name = "alpha",
	.aliases = aliases,
	.elf_machines = { 0x9026 },
	.tools = { .uname = "alpha" },
	.shortest_insn = 4,
	.longest_insn = 4,
	.byte_groups = 1,
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.relocates = relocates,
	.holds_placeholder = holds_placeholder,
	.log = &alpha_log,
	.bytes = &alpha_bytes,
	.references = &alpha_references,
};
