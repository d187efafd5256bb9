/* LoongArch as objdump words it. */
#include "arch/loongarch/loongarch.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/symbols.h"

static bool is_zero(const struct insn *insn, size_t index)
{
	return operand_is(insn, index, "$zero") || operand_is(insn, index, "$r0");
}

static bool ends_in_0(const struct insn *insn)
{
	uint64_t number = 0;

	return operand_number(insn, 2, &number) && !number;
}

static bool drops_link(const struct insn *insn)
{
	return is_zero(insn, 0);
}

/* "jirl $zero, $ra, 0" */
static bool returns(const struct insn *insn)
{
	return drops_link(insn) && (operand_is(insn, 1, "$ra") || operand_is(insn, 1, "$r1")) &&
	       ends_in_0(insn);
}

static bool changes_nothing(const struct insn *insn)
{
	return is_zero(insn, 0) && is_zero(insn, 1) && ends_in_0(insn);
}

static const struct mnemonic mnemonics[] = {
	{ "ret", KIND_RET, 0, NULL },
	{ "jirl", KIND_RET, 0, returns },

	{ "b", KIND_JUMP, IN_COMMENT, NULL },
	{ "b[eq|ne|lt|ge|ltu|geu|eqz|nez|ltz|lez|gez|gtz|ceqz|cnez]", KIND_JUMP,
	  CONDITIONAL | IN_COMMENT, NULL },
	{ "[jr|jiscr0]", KIND_JUMP, INDIRECT, NULL },
	{ "jirl", KIND_JUMP, INDIRECT, drops_link },

	{ "bl", KIND_CALL, IN_COMMENT, NULL },
	{ "[jirl|jiscr1]", KIND_CALL, INDIRECT, NULL },

	{ "nop", KIND_NOP, 0, NULL },
	{ "andi", KIND_NOP, 0, changes_nothing },
};

/*
 *	blt	$zero, $t0, -4(0x3fffc)	# 120000600 <pump>
 *	blt	$zero, $t0, -4 <pump>
 *	pcaddi	$a0, -2(0xffffe)
 *
 * Both print a distance: a branch's in bytes, and pcaddi's in words. For a branch, GNU adds the
 * address in a comment, and LLVM only its name.
 */
static void find_place(struct insn *insn)
{
	uint64_t distance = 0;

	if (insn_is_direct(insn) && !insn->place.has_address) {
		if (slice_is_distance(insn_last_operand(insn), &distance))
			insn_set_place(insn, insn_wrap(insn, insn->address + distance));
	} else if (slice_is(insn->name, "pcaddi")) {
		struct slice last = insn_last_operand(insn);

		if (slice_take_distance(&last, &distance))
			insn_set_place(insn, insn_wrap(insn, insn->address + 4 * distance));
	}
}

/*
 *	0:	beqz	$a0, 20	# 14 <.L3>
 *			0: R_LARCH_B21	.L3
 *
 * The linker may shorten code, so even a jump within a function has a relocation. GNU's assembler
 * fills in the distance to a label of the same section, and leaves any other 0.
 */
static bool is_filled_in(const struct insn *insn, const struct relocation *relocation)
{
	if (slice_equal(relocation->symbol, function_section(insn->function)))
		return insn->place.address == (uint64_t)relocation->addend;
	return symbol_is_label(insn->function->machine.arch, relocation->symbol) &&
	       insn->place.address != insn->address;
}

/* R_LARCH_B16, B21 and B26, or in the first ABI the push that starts a computation on a stack. */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	(void)place;
	if (slice_starts_with(relocation->type, "R_LARCH_B"))
		return !is_filled_in(insn, relocation);
	return slice_ends_with(relocation->type, "_PCREL20_S2") ||
	       slice_starts_with(relocation->type, "R_LARCH_SOP_PUSH_");
}

/* GNU prints a word that it cannot decode as a bare number: "0x70000400". */
static void correct_kind(struct insn *insn)
{
	if (slice_starts_with(insn->name, "0x"))
		insn->kind = KIND_INVALID;
}

static const struct arch_alias aliases[] = {
	{ "loongarch", 64, ORDER_LITTLE },
	{ "loongarch64", 64, ORDER_LITTLE },
	{ "loong64", 64, ORDER_LITTLE },
	{ "loongarch32", 32, ORDER_LITTLE },
	{ "elf64-loongarch", 64, ORDER_LITTLE },
	{ "elf32-loongarch", 32, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch loongarch_arch = {
	.name = "loongarch",
	.aliases = aliases,
	.elf_machines = { 258 },
	.tools = { .uname = "loongarch64", .own_objdump = "loongarch64-linux-gnu-objdump" },
	.shortest_insn = 4,
	.longest_insn = 4,
	.byte_groups = 1 | 4,
	.comment_markers = { "#" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.hooks_need_all_rows = true,
	.correct_kind = correct_kind,
	.find_place = find_place,
	.relocates = relocates,
	.log = &loongarch_log,
	.bytes = &loongarch_bytes,
	.references = &loongarch_references,
};
