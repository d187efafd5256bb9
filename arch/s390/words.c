/* s390 and z/Architecture as objdump words them. */
#include "arch/s390/s390.h"
#include "core/model/arch.h"
#include "core/model/operands.h"

/* Names for the masks 1 to 14 of the condition code, and for the masks of a comparison. */
#define MASK "[o|h|p|nle|l|m|nhe|lh|ne|nz|e|z|nlh|he|nl|nm|le|nh|np|no]"
#define RELATION "[h|nle|l|nhe|ne|lh|e|nlh|nl|he|nh|le]"
#define COMPARE "c[|l][|g][r|i]"

static bool ends_in_register(const struct insn *insn, const char *name)
{
	return slice_ends_with(insn->operands, name);
}

/* Register 0 in a branch's address field means "do not branch". LLVM 19 prints it as "0". */
static bool goes_nowhere(const struct insn *insn)
{
	return ends_in_register(insn, "%r0") || operand_is(insn, 1, "0") ||
	       slice_is(insn->operands, "0");
}

static bool goes_to_r14(const struct insn *insn)
{
	return ends_in_register(insn, "%r14");
}

/* "bsg %r0,%r14" saves no return address. */
static bool drops_link(const struct insn *insn)
{
	return operand_is(insn, 0, "%r0");
}

static bool mask_is(const struct insn *insn, size_t index, uint64_t used_bits, uint64_t value)
{
	uint64_t mask = 0;

	return operand_number(insn, index, &mask) && (mask & used_bits) == value;
}

static bool never(const struct insn *insn)
{
	return mask_is(insn, 0, 15, 0);
}

/* "crj %r2,%r3,14,401016": a comparison has three outcomes, so the lowest bit is unused. */
static bool compare_never(const struct insn *insn)
{
	return mask_is(insn, 2, 14, 0);
}

static bool compare_always(const struct insn *insn)
{
	return mask_is(insn, 2, 14, 14);
}

static const struct mnemonic mnemonics[] = {
	{ "[bras|brasl]", KIND_CALL, LINK_FIRST, NULL },
	{ "[basr|balr|bassm|bakr|bsm|bctr|bctgr]", KIND_OTHER, 0, goes_nowhere },
	{ "bsa", KIND_RET, 0, goes_nowhere }, /* back to where the last bsa came from */
	{ "bsg", KIND_JUMP, INDIRECT, drops_link },
	{ "[basr|balr|bassm|bas|bal|bakr|bsa|bsg]", KIND_CALL, INDIRECT, NULL },

	/* Branch on condition. The mask is part of the mnemonic, except in some spellings of 0. */
	{ "[nop|nopr|jnop|jgnop]", KIND_NOP, 0, NULL },
	{ "[bc|bcr|bic|brc|brcl]", KIND_NOP, 0, never },
	{ "[j|jg]", KIND_JUMP, 0, NULL },
	{ "[j|jg]" MASK, KIND_JUMP, CONDITIONAL, NULL },
	{ "[b|bi]", KIND_JUMP, INDIRECT, NULL },
	{ "[b|bi]" MASK, KIND_JUMP, CONDITIONAL | INDIRECT, NULL },
	{ "br", KIND_OTHER, 0, goes_nowhere },
	{ "br", KIND_RET, 0, goes_to_r14 },
	{ "[br|bsm]", KIND_JUMP, INDIRECT, NULL },
	{ "b" MASK "r", KIND_OTHER, 0, goes_nowhere },
	{ "b" MASK "r", KIND_RET, CONDITIONAL, goes_to_r14 },
	{ "b" MASK "r", KIND_JUMP, CONDITIONAL | INDIRECT, NULL },

	/* Branch on count and on index. */
	{ "br[ct|ctg|cth|xh|xhg|xle|xlg]", KIND_JUMP, CONDITIONAL, NULL },
	{ "b[ct|ctg|ctr|ctgr|xh|xhg|xle|xleg]", KIND_JUMP, CONDITIONAL | INDIRECT, NULL },

	/* Compare and branch: three operands with a named relation, four with a mask. */
	{ COMPARE "[j|b]", KIND_NOP, 0, compare_never },
	{ COMPARE "j", KIND_JUMP, 0, compare_always },
	{ COMPARE "b", KIND_JUMP, INDIRECT, compare_always },
	{ COMPARE "j", KIND_JUMP, CONDITIONAL, NULL },
	{ COMPARE "b", KIND_JUMP, CONDITIONAL | INDIRECT, NULL },
	{ COMPARE "j" RELATION, KIND_JUMP, CONDITIONAL, NULL },
	{ COMPARE "b" RELATION, KIND_JUMP, CONDITIONAL | INDIRECT, NULL },

	/* Relative long: load, store, compare, and the rest. */
	{ "l[|g|gf|lgf|h|gh|lh|lgh]rl", KIND_OTHER, REFERS, NULL },
	{ "st[|g|h]rl", KIND_OTHER, REFERS, NULL },
	{ "c[|l][|g|gf|h|gh]rl", KIND_OTHER, REFERS, NULL },
	{ "[la|ex|pfd]rl", KIND_OTHER, REFERS, NULL },
};

/* The field counts from the start of the instruction, so a call of drain says "drain+0x2". */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	/* A marker such as R_390_TLS_GDCALL stands at the opcode, and fills nothing. */
	if (!slice_starts_with(relocation->type, "R_") || relocation->address == insn->address)
		return false;
	place->offset = (int64_t)((uint64_t)place->offset - (relocation->address - insn->address));
	return true;
}

static const struct arch_alias aliases[] = {
	{ "s390", 64, ORDER_BIG },	 { "s390x", 64, ORDER_BIG },
	{ "elf64-s390", 64, ORDER_BIG }, { "elf32-s390", 32, ORDER_BIG },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch s390_arch = {
	.name = "s390",
	.aliases = aliases,
	.elf_machines = { 22 },
	.tools = { .uname = "s390x", .llvm_option = "--mcpu=z15" },
	.shortest_insn = 2,
	.longest_insn = 6,
	.byte_groups = 1,
	.comment_markers = { "#" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.relocates = relocates,
	.log = &s390_log,
	.patch_tables = s390_patch_tables,
	.bytes = &s390_bytes,
	.references = &s390_references,
};
