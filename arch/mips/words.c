/* MIPS as objdump words it. */
#include "arch/mips/mips.h"
#include "core/model/arch.h"
#include "core/model/distance.h"
#include "core/model/operands.h"

#define AGAINST_ZERO "[eqz|nez|ltz|lez|gez|gtz]"
#define REGION_MASK UINT64_C(0x0fffffff)

/* GNU says "ra", LLVM "$ra", and either can be asked for "$31". */
static bool register_is(const struct insn *insn, size_t index, const char *name, const char *number)
{
	struct slice operand = insn_bare_operand(insn, index);

	return (slice_take(&operand, "$") && slice_is(operand, number)) || slice_is(operand, name);
}

static bool is_zero(const struct insn *insn, size_t index)
{
	return register_is(insn, index, "zero", "0");
}

static bool is_absent_or_0(const struct insn *insn, size_t index)
{
	const struct slice operand = insn_bare_operand(insn, index);
	uint64_t number = 0;

	return !operand.length || (slice_is_distance(operand, &number) && !number);
}

static bool tests_zero(const struct insn *insn)
{
	return is_zero(insn, 0);
}

static bool compares_zeros(const struct insn *insn)
{
	return is_zero(insn, 0) && is_zero(insn, 1);
}

static bool shifts_nothing(const struct insn *insn)
{
	return compares_zeros(insn) && is_absent_or_0(insn, 2);
}

static bool goes_to_ra(const struct insn *insn)
{
	return register_is(insn, 0, "ra", "31") && is_absent_or_0(insn, 1);
}

/* "jalr zero,t9". A lone operand is where to go, and the link is then ra. */
static bool drops_link(const struct insn *insn)
{
	return is_zero(insn, 0) && insn_bare_operand(insn, 1).length;
}

static bool returns(const struct insn *insn)
{
	return is_zero(insn, 0) && register_is(insn, 1, "ra", "31");
}

static const struct mnemonic mnemonics[] = {
	{ "[jr|jr.hb|jrc|jic]", KIND_RET, 0, goes_to_ra },
	{ "jalr[|.hb]", KIND_RET, 0, returns },

	{ "[j|b|bc]", KIND_JUMP, 0, NULL },
	{ "b[eqz|gez]", KIND_JUMP, 0, tests_zero },
	{ "beq", KIND_JUMP, 0, compares_zeros },
	{ "[jr|jr.hb|jrc|jic]", KIND_JUMP, INDIRECT, NULL },
	{ "jalr[|.hb]", KIND_JUMP, INDIRECT, drops_link },

	/* "l" is for branch-likely, and "c" for release 6's compact branches. */
	{ "b[eq|ne][|l|c]", KIND_JUMP, CONDITIONAL, NULL },
	{ "b" AGAINST_ZERO "[|l|c]", KIND_JUMP, CONDITIONAL, NULL },
	{ "b[lt|ge|ltu|geu|ov|nv]c", KIND_JUMP, CONDITIONAL, NULL },
	{ "bc[0|1|2|3][f|t][|l]", KIND_JUMP, CONDITIONAL, NULL },
	{ "bc[1|2][eqz|nez]", KIND_JUMP, CONDITIONAL, NULL },
	{ "bc1any[2|4][f|t]", KIND_JUMP, CONDITIONAL, NULL },
	{ "b[z|nz].[b|h|w|d|v]", KIND_JUMP, CONDITIONAL, NULL },
	{ "bposge[32|32c|64]", KIND_JUMP, CONDITIONAL, NULL },
	{ "bbit[0|1][|32]", KIND_JUMP, CONDITIONAL, NULL },

	{ "[jal|jalx|bal|balc]", KIND_CALL, 0, NULL },
	{ "bgezal", KIND_CALL, 0, tests_zero },
	{ "bltzal", KIND_OTHER, FALSE_NAME, tests_zero }, /* sets ra and never branches */
	{ "b" AGAINST_ZERO "al[|l|c]", KIND_CALL, CONDITIONAL, NULL },
	{ "[jalr|jalr.hb|jalrc|jialc]", KIND_CALL, INDIRECT, NULL },

	/* MIPS16 and microMIPS add these. The bytes do not judge them. */
	{ "jr[|c]addiusp", KIND_RET, 0, NULL },
	{ "jr[|c]16", KIND_RET, 0, goes_to_ra },
	{ "jr[|c]16", KIND_JUMP, INDIRECT, NULL },
	{ "b[|c]16", KIND_JUMP, 0, NULL },
	{ "b[teqz|tnez|eqz16|nez16|eqzc16|nezc16|c1eqzc|c1nezc|c2eqzc|c2nezc]", KIND_JUMP,
	  CONDITIONAL, NULL },
	{ "jals", KIND_CALL, 0, NULL },
	{ "b[gez|ltz]als", KIND_CALL, CONDITIONAL, NULL },
	{ "jalr[s|s.hb|s16|c.hb]", KIND_CALL, INDIRECT, NULL },
	{ "[la|dla|lw|ld]", KIND_OTHER, REFERS, NULL },

	{ "nop", KIND_NOP, 0, NULL },
	{ "sll", KIND_NOP, 0, shifts_nothing },

	{ "[lapc|addiupc|lwpc|lwupc|ldpc]", KIND_OTHER, REFERS, NULL },
	{ "c1", KIND_INVALID, 0, NULL }, /* GNU's word for an FPU operation that it does not know */
};

static bool stays_in_region(const struct insn *insn)
{
	return insn_is_direct(insn) && insn->name.text[0] == 'j';
}

static uint64_t counted_from(const struct insn *insn)
{
	return slice_is(insn->name, "ldpc") ? insn->address & ~UINT64_C(7) : insn->address;
}

/*
 * "b 24 <pump+0x38>" could be either tool's. LLVM prints single bytes, "$ra", a blank after a
 * comma, and "0x" before a named address.
 */
static enum tool tool_of(const struct insn *insn)
{
	if (insn->kind == KIND_DATA)
		return TOOL_UNKNOWN;
	if (insn->bytes.length > 2)
		return insn->bytes.text[2] == ' ' ? TOOL_LLVM : TOOL_GNU;

	const struct slice first = insn_bare_operand(insn, 0);

	if (slice_is(first, "$ra") ||
	    slice_starts_with(slice_skip(insn->operands, first.length), ", ") ||
	    (slice_starts_with(first, "0x") && insn_trailing_name(insn).length))
		return TOOL_LLVM;
	return TOOL_UNKNOWN;
}

/*
 *	jal	0x1010 <drain>		only the low 28 bits
 *	bnez	$4, 0x401000 <pump>	the low 32 bits of an address in LLVM 19
 *	bnez	$4, -8 <pump>		a distance in LLVM 14
 *	beqz16	$4, 0x400ffe <fill+0xe>	two bytes short, as if counted from the row itself
 *	lwpc	$4, -0x10 <source.o>	a distance, under a false name
 *	addiu	$2, $2, 0x24 <pump>	any last immediate is named, as if it were that of a j
 */
static void find_llvm_place(struct insn *insn)
{
	const struct slice last = insn_last_operand(insn);
	const bool is_hex = slice_starts_with(last, "0x");
	uint64_t number = 0;
	const bool is_number = slice_is_distance(last, &number);

	if (is_number && stays_in_region(insn)) {
		insn_set_place(insn, ((insn->address + 4) & ~REGION_MASK) | number);
	} else if (is_number && (insn->flags & REFERS)) {
		insn_set_place(insn, insn_wrap(insn, counted_from(insn) + number));
		insn->place = place_at(insn->place.address);
	} else if (!insn_is_direct(insn)) {
		insn->replaced = insn_trailing_name(insn);
	} else if (is_number) {
		const uint64_t distance = is_hex ? sign_extend(number - insn->address, 32) : number;
		const uint64_t shortfall = slice_ends_with(insn->name, "16") ? 2 : 0;

		insn_set_place(insn, insn_wrap(insn, insn->address + distance + shortfall));
		if (shortfall) /* the name is that of the wrong address */
			insn->place = place_at(insn->place.address);
	}
}

/*
 * The 32-bit ABI keeps the addend in the instruction, where it shows in the printed address.
 * In the 64-bit one, LLVM joins a row's three types: "R_MIPS_26/R_MIPS_NONE/R_MIPS_NONE".
 *
 *	1c:	j	78 <pump+0x2c>		R_MIPS_26 .text
 *
 * The field of j is absolute, so it has a relocation even within its function.
 */
static bool relocates(const struct insn *insn, const struct relocation *relocation,
		      struct place *place)
{
	const uint64_t printed = insn->place.address;
	const uint64_t in_place = stays_in_region(insn) ?
					  printed & REGION_MASK :
					  sign_extend(printed - counted_from(insn), 32);
	const uint64_t target = (uint64_t)place->offset + in_place;

	place->offset = (int64_t)target;
	if (insn->kind == KIND_JUMP &&
	    slice_equal(place->symbol, function_section(insn->function)) &&
	    function_contains(insn->function, target))
		*place = function_place(insn->function, target);
	return slice_find(relocation->type, "_26") || slice_find(relocation->type, "_PC");
}

/* The field of j and jal is an address, which only the linker can know. */
static bool holds_placeholder(const struct insn *insn)
{
	return (stays_in_region(insn) &&
		(insn->function->is_relocatable || !insn->place.address)) ||
	       insn->place.address == insn->address;
}

/* LLVM's format names do not give the byte order. */
static const struct arch_alias aliases[] = {
	{ "mips", 0, ORDER_UNKNOWN },
	{ "mipseb", 32, ORDER_BIG },
	{ "mipsel", 32, ORDER_LITTLE },
	{ "mips64", 64, ORDER_UNKNOWN },
	{ "mips64eb", 64, ORDER_BIG },
	{ "mips64el", 64, ORDER_LITTLE },
	{ "elf32-mips", 32, ORDER_UNKNOWN },
	{ "elf64-mips", 64, ORDER_UNKNOWN },
	{ "elf32-bigmips", 32, ORDER_BIG },
	{ "elf32-littlemips", 32, ORDER_LITTLE },
	{ "elf32-tradbigmips", 32, ORDER_BIG },
	{ "elf32-tradlittlemips", 32, ORDER_LITTLE },
	{ "elf32-ntradbigmips", 32, ORDER_BIG },
	{ "elf32-ntradlittlemips", 32, ORDER_LITTLE },
	{ "elf64-bigmips", 64, ORDER_BIG },
	{ "elf64-littlemips", 64, ORDER_LITTLE },
	{ "elf64-tradbigmips", 64, ORDER_BIG },
	{ "elf64-tradlittlemips", 64, ORDER_LITTLE },
	{ NULL, 0, ORDER_UNKNOWN },
};

const struct arch mips_arch = {
	.name = "mips",
	.aliases = aliases,
	.elf_machines = { 8 },
	.tools = { .uname = "mips64" },
	.shortest_insn = 2, /* in MIPS16 and microMIPS */
	.longest_insn = 4,
	.byte_groups = 1 | 2 | 4,
	.mnemonics = mnemonics,
	.mnemonic_count = ARRAY_SIZE(mnemonics),
	.tool_of = tool_of,
	.find_llvm_place = find_llvm_place,
	.relocates = relocates,
	.holds_placeholder = holds_placeholder,
	.log = &mips_log,
	.bytes = &mips_bytes,
	.references = &mips_references,
};
