/* SPARC as objdump words it. */
#include "arch/sparc/sparc.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/references.h"

#define INTEGER "[e|ne|l|le|g|ge|leu|gu|cs|cc|neg|pos|vs|vc]"
#define FLOATING "[e|ne|l|le|g|ge|lg|u|ue|ul|ule|ug|uge|o]"
#define COPROCESSOR "[0|1|2|3|01|02|03|12|13|23|012|013|023|123]"
#define PREDICTION "[|,pt|,pn]"
#define SUFFIXES "[|,a]" PREDICTION

/* "%o7 + 8" is past the call's delay slot, and LLVM's "%i7+12" past a structure's size too. */
static bool returns(const struct insn *insn)
{
	struct slice rest = insn->operands;
	uint64_t offset = 0;

	if (!slice_take(&rest, "%o7") && !slice_take(&rest, "%i7"))
		return false;
	rest = slice_trim_start(rest);
	return slice_take(&rest, "+") && slice_is_distance(slice_trim_start(rest), &offset) &&
	       (offset == 8 || offset == 12);
}

static bool is_computed(const struct insn *insn)
{
	return slice_starts_with(insn->operands, "%");
}

static const struct mnemonic mnemonics[] = {
	{ "call", KIND_CALL, INDIRECT, is_computed },
	{ "call", KIND_CALL, 0, NULL },
	{ "jmpl", KIND_CALL, INDIRECT, NULL },

	/* V9's return has the encoding of V8's rett, and LLVM knows it by that name. */
	{ "[ret|retl]", KIND_RET, 0, NULL },
	{ "[jmp|return|rett]", KIND_RET, 0, returns },
	{ "[jmp|return|rett]", KIND_JUMP, INDIRECT, NULL },

	{ "[|f|c]b[|a]" SUFFIXES, KIND_JUMP, 0, NULL },
	{ "b" INTEGER SUFFIXES, KIND_JUMP, CONDITIONAL, NULL },
	{ "fb" FLOATING SUFFIXES, KIND_JUMP, CONDITIONAL, NULL },
	{ "cb" COPROCESSOR "[|,a]", KIND_JUMP, CONDITIONAL, NULL },
	{ "br[z|nz|lz|lez|gz|gez]" SUFFIXES, KIND_JUMP, CONDITIONAL, NULL },
	{ "c[w|x]b" INTEGER, KIND_JUMP, CONDITIONAL, NULL },

	/* Branch never. With ",a" it still skips its delay slot. */
	{ "[nop|iprefetch]", KIND_NOP, 0, NULL },
	{ "[|f|c]bn" PREDICTION, KIND_NOP, 0, NULL },
	{ "[|f|c]bn,a" PREDICTION, KIND_OTHER, FALSE_NAME, NULL },

	{ "unknown", KIND_INVALID, 0, NULL },
	{ "bra" SUFFIXES, KIND_INVALID, 0, NULL }, /* LLVM's word for a reserved condition */
};

/* The width of the distance in a branch, which shows in the register that it tests. */
static unsigned int distance_bits(const struct insn *insn)
{
	if (slice_starts_with(insn->name, "br"))
		return 16;
	return slice_starts_with(insn->operands, "%") ? 19 : 22;
}

/*
 *	bne	%icc, 524285
 *	call	-64
 *
 * LLVM prints the field itself, in decimal: a call's in bytes, a branch's in words with no sign.
 * GNU prints an address, with a name or else with "0x".
 */
static void find_place(struct insn *insn)
{
	if (!insn->in_table)
		return;

	const struct slice last = insn_last_operand(insn);
	uint64_t distance = 0;

	if (insn_trailing_name(insn).length || slice_starts_with(last, "0x") ||
	    !slice_is_distance(last, &distance))
		return;
	if (!insn_is_direct(insn)) {
		insn->replaced.length = 0;
		return;
	}
	if (insn->kind == KIND_CALL)
		distance = sign_extend(distance, 32);
	else
		distance = 4 * sign_extend(distance, distance_bits(insn));
	insn_set_place(insn, insn_wrap(insn, insn->address + distance));
}

/* The relocation under a call for thread-local storage names the variable, not the callee. */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	(void)insn;
	if (slice_starts_with(relocation->type, "R_SPARC_TLS_"))
		*place = (struct place){ .symbol = slice_of("__tls_get_addr") };
	return slice_starts_with(relocation->type, "R_");
}

static const struct arch_alias aliases[] = {
	{ "sparc", 0, ORDER_BIG },	  { "sparc32", 32, ORDER_BIG },
	{ "sparc64", 64, ORDER_BIG },	  { "sparcv9", 64, ORDER_BIG },
	{ "elf32-sparc", 32, ORDER_BIG }, { "elf64-sparc", 64, ORDER_BIG },
	{ NULL, 0, ORDER_UNKNOWN },
};

static const struct reference_rules references = {
	.relative_type = 22,
	.irelative_type = 249,
	.idle_relocations = "_PC|DISP",
	.slot_relocations = "_GOT1|_GOT22",
};

const struct arch sparc_arch = {
	.name = "sparc",
	.aliases = aliases,
	.elf_machines = { 43, 2, 18 },
	.tools = { .uname = "sparc64" },
	.shortest_insn = 4,
	.longest_insn = 4,
	.byte_groups = 1,
	.comment_markers = { "!" },
	.hex_branches = { "ba", "be" },
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.find_place = find_place,
	.relocates = relocates,
	.log = &sparc_log,
	.bytes = &sparc_bytes,
	.references = &references,
};
