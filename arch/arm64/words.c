/* AArch64 as objdump words it. */
#include "arch/arm64/arm64.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"

/* GNU says cs and cc where LLVM says hs and lo. */
#define CONDITION "[eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le]"
#define AUTHENTICATED "[|aa|ab|aaz|abz]"

/* "hint #0x0" is how -M no-aliases spells nop. */
static bool is_hint_zero(const struct insn *insn)
{
	uint64_t number = 0;

	return operand_number(insn, 0, &number) && !number;
}

static const struct mnemonic mnemonics[] = {
	{ "bl", KIND_CALL, 0, NULL },
	{ "blr" AUTHENTICATED, KIND_CALL, INDIRECT, NULL },
	{ "ret[|aa|ab|aasppcr|absppcr]", KIND_RET, 0, NULL },
	/* The label of these is where the return address was signed. */
	{ "ret[aa|ab]sppc", KIND_RET, REFERS, NULL },

	{ "b", KIND_JUMP, 0, NULL },
	{ "[b|bc].[al|nv]", KIND_JUMP, 0, NULL }, /* both mean "always" */
	{ "[b|bc]." CONDITION, KIND_JUMP, CONDITIONAL, NULL },
	{ "[cb|tb][z|nz]", KIND_JUMP, CONDITIONAL, NULL },
	{ "cb[|b|h][eq|ne|gt|ge|lt|le|hi|hs|lo|ls]", KIND_JUMP, CONDITIONAL, NULL },
	{ "br" AUTHENTICATED, KIND_JUMP, INDIRECT, NULL },

	{ "nop", KIND_NOP, 0, NULL },
	{ "hint", KIND_NOP, 0, is_hint_zero },

	{ "[adr|ldr|ldrsw|prfm|autiasppc|autibsppc]", KIND_OTHER, REFERS, NULL },
	/* objdump names whatever lies at the start of the page, not the object that is meant. */
	{ "adrp", KIND_OTHER, FALSE_NAME, NULL },
};

/* "adr x2, #-16": LLVM 14 prints a distance. */
static void find_place(struct insn *insn)
{
	uint64_t distance = 0;

	if (insn->place.has_address || !slice_is(insn->name, "adr"))
		return;

	struct slice last = insn_last_operand(insn);

	if (slice_take(&last, "#") && slice_is_distance(last, &distance))
		insn_set_place(insn, insn->address + distance);
}

/* GNU prints the address of the relocation's symbol, in whichever section, so the bytes tell. */
static bool holds_placeholder(const struct insn *insn)
{
	struct slice bytes = insn->bytes;
	uint64_t word = 0;

	if (bytes.length != 8 || !slice_take_hex(&bytes, &word))
		return insn->place.address == insn->address ||
		       (!bytes.length && insn_may_lead_to_other_section(insn));
	if (slice_is(insn->name, "b") || slice_is(insn->name, "bl"))
		return !(word & 0x3ffffff);
	if (slice_is(insn->name, "adr"))
		return !(word & 0x60ffffe0);
	return !(word & (slice_starts_with(insn->name, "tb") ? 0x7ffe0 : 0xffffe0));
}

/* Instructions are little-endian even where data is not. */
static const struct arch_alias aliases[] = {
	{ "arm64", 64, ORDER_LITTLE },
	{ "aarch64", 64, ORDER_LITTLE },
	{ "elf64-littleaarch64", 64, ORDER_LITTLE },
	{ "elf64-bigaarch64", 64, ORDER_LITTLE },
	{ "elf64-aarch64", 64, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch arm64_arch = {
	.name = "arm64",
	.aliases = aliases,
	.elf_machines = { 183 },
	.tools = { .uname = "aarch64",
		   .objdump_names_placeholders = true,
		   .llvm_option = "--mattr=+v8.8a",
		   .llvm_option_until = 14,
		   .llvm_printed_distances = true },
	.shortest_insn = 4,
	.longest_insn = 4,
	.byte_groups = 1 | 2 | 4,
	.comment_markers = { "//", ";" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.find_place = find_place,
	.holds_placeholder = holds_placeholder,
	.log = &arm64_log,
	.patch_tables = arm64_patch_tables,
	.bytes = &arm64_bytes,
	.references = &arm64_references,
};
