/* ARCompact and ARCv2 as objdump words them. A branch has a distance, and its target after ';'. */
#include "arch/arc/arc.h"
#include "core/model/arch.h"
#include "core/model/operands.h"

/* The last six are three conditions of extensions, with the dot that some mnemonics give them. */
#define CONDITION "[eq|ne|p|n|c|nc|v|nv|gt|ge|lt|le|hi|ls|pnz|nj|nm|nt|.nj|.nm|.nt]"
#define DELAY "[|.d]"
#define HINT "[|.t|.nt]"

static bool goes_to_blink(const struct insn *insn)
{
	return slice_is(insn->operands, "[blink]");
}

/* "j 0x8040", and not "j [r12]". */
static bool has_target(const struct insn *insn)
{
	return !slice_starts_with(insn->operands, "[");
}

/* "leave_s [r13-r15,blink,pcl]" */
static bool restores_pcl(const struct insn *insn)
{
	return slice_ends_with(insn->operands, "pcl]");
}

/* A jump with .f returns from an interrupt, and is in no entry. */
static const struct mnemonic mnemonics[] = {
	{ "bl[|.d|_s]", KIND_CALL, IN_COMMENT, NULL },
	{ "bl" CONDITION DELAY, KIND_CALL, IN_COMMENT | CONDITIONAL, NULL },
	{ "jl" DELAY, KIND_CALL, 0, has_target },
	{ "jl" CONDITION DELAY, KIND_CALL, CONDITIONAL, has_target },
	{ "jl[|_s]" DELAY, KIND_CALL, INDIRECT, NULL },
	{ "jl" CONDITION DELAY, KIND_CALL, INDIRECT | CONDITIONAL, NULL },
	{ "[jli_s|sjli]", KIND_CALL, INDIRECT, NULL }, /* the operand is an index into a table */

	{ "j[|_s]" DELAY, KIND_RET, 0, goes_to_blink },
	{ "j" CONDITION "[|.d|_s]", KIND_RET, CONDITIONAL, goes_to_blink },
	{ "leave_s", KIND_RET, 0, restores_pcl },

	{ "b[|.d|_s]", KIND_JUMP, IN_COMMENT, NULL },
	{ "b" CONDITION DELAY, KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "b[eq|ne|gt|ge|lt|le|hi|hs|lo|ls]_s", KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "br[eq|ne|lt|ge|lo|hs]" DELAY HINT, KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "br[eq|ne]_s", KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "bbit[0|1]" DELAY HINT, KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "dbnz" DELAY, KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },
	{ "j" DELAY, KIND_JUMP, 0, has_target },
	{ "j" CONDITION DELAY, KIND_JUMP, CONDITIONAL, has_target },
	{ "j[|_s]" DELAY, KIND_JUMP, INDIRECT, NULL },
	{ "j" CONDITION DELAY, KIND_JUMP, INDIRECT | CONDITIONAL, NULL },
	{ "bi[|h]", KIND_JUMP, INDIRECT, NULL },

	/* lp only notes where a loop ends, unless a false condition makes it skip the loop. */
	{ "lp", KIND_OTHER, IN_COMMENT, NULL },
	{ "lp" CONDITION, KIND_JUMP, IN_COMMENT | CONDITIONAL, NULL },

	{ "nop[|_s]", KIND_NOP, 0, NULL },
};

/*
 *	ld	r0,[pcl,0x34]	;8084 <tally>
 *	add	r13,pcl,0xf4d4c	;116f4c <tally>
 *
 * objdump prints such an address for any use of pcl, even "mov r12,pcl".
 */
static struct slice pc_relative_operand(const struct insn *insn)
{
	const struct slice last = operand_at(insn->operands, 2);
	const struct slice memory = operand_at(insn->operands, 1);
	struct slice inside = memory;

	if (slice_is(insn->name, "add") && operand_is(insn, 1, "pcl") && last.length &&
	    !is_letter(last.text[0]))
		return last;
	if (slice_take(&inside, "[pcl,") && inside.length && !is_letter(inside.text[0]) &&
	    !slice_find(insn->name, ".a")) /* which scales the distance, or writes it back */
		return memory;
	return (struct slice){ 0 };
}

/* The operand of "j 0x8040" and "j -32" is the target, and decimal unless it says otherwise. */
static void find_place(struct insn *insn)
{
	struct slice digits = insn->operands;
	const bool negative = slice_take(&digits, "-");
	uint64_t value = 0;

	if (!insn_is_direct(insn) || (insn->flags & IN_COMMENT) || slice_take(&digits, "0x") ||
	    !slice_take_decimal(&digits, &value) || digits.length)
		return;
	insn->place = place_at((uint32_t)(negative ? 0 - value : value));
	insn->replaced = insn->operands;
}

/* A distance counts from the row's 32-bit word, and "jl 0" has an absolute address. */
static bool holds_placeholder(const struct insn *insn)
{
	return insn->place.address == (insn->name.text[0] == 'j' ? 0 : insn->address / 4 * 4);
}

/* The bare name will do for big-endian code too: objdump prints each halfword as a number. */
static const struct arch_alias aliases[] = {
	{ "arc", 32, ORDER_LITTLE },
	{ "arceb", 32, ORDER_BIG },
	{ "elf32-littlearc", 32, ORDER_LITTLE },
	{ "elf32-bigarc", 32, ORDER_BIG },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch arc_arch = {
	.name = "arc",
	.aliases = aliases,
	.elf_machines = { 195, 93 }, /* ARCv2, ARCompact */
	.tools = { .uname = "arc", .own_objdump = "arc-linux-gnu-objdump" },
	.shortest_insn = 2,
	.longest_insn = 8,
	.byte_groups = 1 | 2 | 4,
	.comment_markers = { ";" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.pc_relative_operand = pc_relative_operand,
	.find_place = find_place,
	.holds_placeholder = holds_placeholder,
	.bytes = &arc_bytes,
};
