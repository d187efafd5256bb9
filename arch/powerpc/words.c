/* PowerPC as objdump words it. */
#include "arch/powerpc/powerpc.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"

/* After "b" come the test, the register to go to, "l" to link, "a" for absolute, and a hint. */
#define TEST "[c|t|f|lt|le|eq|ge|gt|ne|so|ns|dnz|dnzt|dnzf|dz|dzt|dzf]"
#define HINT "[|+|-]"

/* "bc 20,lt,10000010": with these two bits, the first operand asks for no test at all. */
static bool always(const struct insn *insn)
{
	uint64_t options = 0;

	return operand_number(insn, 0, &options) && (options & 20) == 20;
}

/* "bcl 20,4*cr7+so,10000008 <pump+0x8>" to the next row is how code finds its own address. */
static bool reads_own_address(const struct insn *insn)
{
	struct place place;
	struct slice span;

	return operand_is(insn, 0, "20") &&
	       (operand_is(insn, 1, "31") || operand_is(insn, 1, "4*cr7+so")) &&
	       operands_end_in_address(insn->operands, &place, &span) &&
	       place.address == insn->address + 4;
}

static bool changes_nothing(const struct insn *insn)
{
	return slice_is(insn->operands, "r0,r0,0");
}

static const struct mnemonic mnemonics[] = {
	{ "bcl" HINT, KIND_JUMP, 0, reads_own_address },
	{ "bl[|a]", KIND_CALL, 0, NULL },
	{ "bcl[|a]" HINT, KIND_CALL, 0, always },
	{ "b" TEST "l[|a]" HINT, KIND_CALL, CONDITIONAL, NULL },
	{ "b[lr|ctr|tar]l", KIND_CALL, INDIRECT, NULL },
	{ "bc[lr|ctr|tar]l" HINT, KIND_CALL, INDIRECT, always },
	{ "b" TEST "[lr|ctr|tar]l" HINT, KIND_CALL, CONDITIONAL | INDIRECT, NULL },

	{ "blr", KIND_RET, 0, NULL },
	{ "bclr" HINT, KIND_RET, 0, always },
	{ "b" TEST "lr" HINT, KIND_RET, CONDITIONAL, NULL },

	{ "b[|a]", KIND_JUMP, 0, NULL },
	{ "bc[|a]" HINT, KIND_JUMP, 0, always },
	{ "b" TEST "[|a]" HINT, KIND_JUMP, CONDITIONAL, NULL },
	{ "b[ctr|tar]", KIND_JUMP, INDIRECT, NULL },
	{ "bc[ctr|tar]" HINT, KIND_JUMP, INDIRECT, always },
	{ "b" TEST "[ctr|tar]" HINT, KIND_JUMP, CONDITIONAL | INDIRECT, NULL },

	{ "[nop|pnop]", KIND_NOP, 0, NULL },
	{ "ori", KIND_NOP, 0, changes_nothing },
};

/*
 *	pld	r3,16		# 10000020 <tally>
 *	paddi	r3,0,16,1	# 10000020 <tally>
 *
 * paddis adds the upper half of a distance, which GNU's comment leaves out.
 */
static struct slice pc_relative_operand(const struct insn *insn)
{
	if (slice_is(insn->name, "paddis"))
		return (struct slice){ 0 };
	return operand_at(insn->operands, slice_is(insn->name, "paddi") ? 2 : 1);
}

/* Types are named after their field's width. R_PPC64_TLSGD and the like only mark a row. */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	const struct slice type = relocation->type;

	(void)insn;
	if (slice_is(type, "R_PPC_PLTREL24"))
		place->offset = 0; /* the addend tells the linker where r30 points */
	return slice_find(type, "14") || slice_find(type, "24") || slice_find(type, "34");
}

static bool is_absolute(const struct insn *insn)
{
	return insn_is_direct(insn) &&
	       (slice_ends_with(insn->name, "a") || slice_ends_with(insn->name, "a+") ||
		slice_ends_with(insn->name, "a-"));
}

/*
 *	ba	fffffff0 <pump+0xeffffff0>	GNU prints and names 32 bits
 *	ba	67108848			LLVM 14 prints the field, in decimal
 *
 * The processor extends the sign of an absolute address.
 */
static void read_absolute(struct insn *insn)
{
	const struct slice last = insn_last_operand(insn);
	const bool has_long_field = slice_is(insn->name, "ba") || slice_is(insn->name, "bla");
	uint64_t field = insn->place.address;

	if (!insn_trailing_name(insn).length)
		slice_is_distance(last, &field);

	const uint64_t address = sign_extend(field, has_long_field ? 26 : 16);

	if (insn->place.address != address &&
	    (insn->function->machine.bits == 64 || !insn->place.symbol.length)) {
		insn_set_place(insn, address);
		insn->place = place_at(address);
	}
}

/*
 *	plwz 9, 130688(0), 1
 *	paddi 9, 0, 130596, 1
 *
 * The last operand makes it PC-relative. LLVM prints the distance, and no address.
 */
static void read_prefixed(struct insn *insn)
{
	const struct slice operand = pc_relative_operand(insn);
	const bool adds = slice_is(insn->name, "paddi");
	struct slice rest = operand;
	uint64_t distance = 0;

	if (!operand_is(insn, adds ? 3 : 2, "1") || !slice_take_distance(&rest, &distance) ||
	    !slice_is(rest, adds ? "" : "(0)"))
		return;
	insn->place = place_at(insn->address + distance);
	insn->replaced = operand;
}

static void find_place(struct insn *insn)
{
	if (is_absolute(insn) && insn->operands.length)
		read_absolute(insn);
	else if (!insn->place.has_address && slice_starts_with(insn->name, "p"))
		read_prefixed(insn);
	insn->place.address = insn_wrap(insn, insn->place.address);
}

/* In ELFv1 the code of "Lookup" is headed ".Lookup", and only ".L2" and ".L.Lookup" are labels. */
static bool names_function(const struct machine *machine, struct slice name)
{
	return machine->bits != 32 && machine->order != ORDER_LITTLE && slice_take(&name, ".L") &&
	       name.length && !is_digit(name.text[0]) && name.text[0] != '.';
}

static const struct arch_alias aliases[] = {
	{ "powerpc", 0, ORDER_UNKNOWN },    { "ppc", 32, ORDER_BIG },
	{ "ppcle", 32, ORDER_LITTLE },	    { "ppc64", 64, ORDER_BIG },
	{ "powerpc64", 64, ORDER_BIG },	    { "ppc64le", 64, ORDER_LITTLE },
	{ "ppc64el", 64, ORDER_LITTLE },    { "powerpc64le", 64, ORDER_LITTLE },
	{ "elf32-powerpc", 32, ORDER_BIG }, { "elf32-powerpcle", 32, ORDER_LITTLE },
	{ "elf64-powerpc", 64, ORDER_BIG }, { "elf64-powerpcle", 64, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch powerpc_arch = {
	.name = "powerpc",
	.aliases = aliases,
	.elf_machines = { 21, 20 },
	.descriptor_section = ".opd",
	.names_function = names_function,
	.tools = { .uname = "ppc64le" },
	.shortest_insn = 4,
	.longest_insn = 8,
	.byte_groups = 1,
	.comment_markers = { "#" },
	.hex_branches = { "ba" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.hooks_need_all_rows = true,
	.pc_relative_operand = pc_relative_operand,
	.find_place = find_place,
	.relocates = relocates,
	.log = &powerpc_log,
	.bytes = &powerpc_bytes,
	.references = &powerpc_references,
};
