/* What MIPS's rows do to its registers. PIC code calls through t9, which it loads from the GOT. */
#include "core/model/references.h"
#include "arch/mips/mips.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

enum {
	T9 = REGISTER(25),
	GP = REGISTER(28),
};

/* The 64-bit ABIs have a4 to a7 and no t4 to t7. Only telling them apart matters here. */
static int read_register(struct slice word)
{
	const int numbered = register_numbered(word, "$", 32);

	if (numbered != NOT_A_REGISTER)
		return numbered == REGISTER(0) ? 0 : numbered;
	slice_take(&word, "$");

	const int extra = choices_find("a4|a5|a6|a7", word, WHOLE);
	const int named =
		register_named(slice_is(word, "fp") ? slice_of("s8") : word,
			       "zero|at|v0|v1|a0|a1|a2|a3|t0|t1|t2|t3|t4|t5|t6|t7|s0|s1|s2|s3|"
			       "s4|s5|s6|s7|t8|t9|k0|k1|gp|sp|s8|ra");

	return extra >= 0 ? REGISTER(12 + extra) : named == REGISTER(0) ? 0 : named;
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(16, 23) | REGISTER_RANGE(28, 30)))
#define RA_BIT REGISTER_NUMBERED(31)
#define AGAINST_ZERO "[eqz|nez|ltz|lez|gez|gtz]"

static const struct effect_form forms[] = {
	/* Addresses, and the entries of a table. */
	{ "lw", { RESULT, MEMORY }, { LOADS_SIGNED(4) } },
	{ "ld", { RESULT, MEMORY }, { LOADS(8) } },
	{ "move", { RESULT, BASE }, { MOVES } },
	{ "addiu daddiu", { RESULT, BASE, DISPLACEMENT }, { MOVES } },
	{ "addu daddu", { RESULT, BASE, INDEX }, { MOVES, .adds_constants = true } },
	{ "lui", { RESULT, DISPLACEMENT }, { MOVES_HIGH, .scale = 16, .bits = 16 } },
	{ "dsll", { RESULT, INDEX, SHIFT }, { MOVES_HIGH } },
	{ "dsll32", { RESULT, INDEX, SHIFT }, { MOVES_HIGH, .shift = 32 } },
	{ "sll", { RESULT, INDEX, SHIFT }, { MOVES, .is_inexact = true } },

	/* Branches. */
	{ "jr[|c|.hb]", { BASE }, { MOVES } },
	{ "jalr[|c|.hb]", { BASE }, { MOVES, WRITES(RA_BIT) } },
	{ "jalr[|c|.hb]", { WRITTEN, BASE }, { MOVES } },
	{ "jal[|x] bal[|c] b" AGAINST_ZERO "al[|l|c]", { REST_IGNORED }, { WRITES(RA_BIT) } },
	{ "j b bc b[eq|ne|lt|ge|ltu|geu|ov|nv][|l|c] b" AGAINST_ZERO "[|l|c] bc1[f|t|eqz|nez][|l]",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },

	/* Other uses of memory. */
	{ "l[b|h|w][|u] l[w|d][l|r] ld ll[|d] sc[|d]", { WRITTEN, MEMORY }, { ACCESSES } },
	{ "s[b|h|w|d] s[w|d][l|r] [l|s][w|d]c1 pref", { IGNORED, MEMORY }, { ACCESSES } },

	/* Of the rest, only what they write matters. */
	{ "[|d]mult[|u] m[add|sub][|u] mt[hi|lo] [|d]mtc1 mthc1 ctc1 t[eq|ne|lt|ltu|ge|geu] break "
	  "sync ehb ssnop pause",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "[|d]add[|i][|u] [|d][sub|neg][|u] [and|or|xor][|i] nor not li [|d]aui move "
	  "[|d][sll|srl|sra|ror|rotr][|v|32] slt[|i][|u] [|d][mul|muh|div|mod][|u] [|d]cl[z|o] "
	  "[|d][ext|ins][|m|u] se[b|h] wsbh dsbh dshd [|d]lsa mov[n|z|f|t] sel[eqz|nez] mf[hi|lo] "
	  "cfc1 rdhwr",
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "syscall", { REST_IGNORED }, { WRITES(CALL_CLOBBERS) } },
	{ "*", { ON_VECTORS, WRITTEN, REST_IGNORED }, { NOTHING_ELSE } },
};

/* Release 6's compact branches end in c, and the older likely ones in l. */
static void amend(const struct insn *insn, struct effect *effect)
{
	effect->has_delay_slot = kind_is_branch(insn->kind) && !slice_ends_with(insn->name, "c");
	effect->may_skip_delay_slot = insn->conditional && slice_ends_with(insn->name, "l");
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "$f|$w",
	.amend = amend,
};

static bool field_of(const struct insn *insn, uint64_t *field)
{
	struct slice last = insn_last_operand(insn);

	return slice_take_distance(&last, field);
}

/* The 32-bit ABI splits an addend over two rows. It is taken only if the high half is 0. */
static bool add_implicit_addend(const struct insn *insn, const struct relocation *relocation,
				int64_t *offset)
{
	const struct function *function = insn->function;
	uint64_t field = 0, high = 0;
	struct relocation above;

	if (!field_of(insn, &field))
		return false;
	*offset = (int64_t)((uint64_t)*offset + field);
	if (function->machine.bits == 64)
		return !slice_find(relocation->type, "GPREL16");
	if (choices_match("HI16|GOT16", relocation->type, AT_END))
		return !field && !slice_starts_with(relocation->symbol, ".") &&
		       slice_ends_with(relocation->type, "GOT16");
	if (!slice_ends_with(relocation->type, "LO16"))
		return true;
	for (size_t row = insn->index; row-- && insn->index - row < 256;) {
		if (function_relocation(function, row, 0, &above) &&
		    slice_equal(above.symbol, relocation->symbol) &&
		    choices_match("HI16|GOT16", above.type, AT_END)) {
			const struct insn first = function_insn(function, row);

			return field_of(&first, &high) && !high;
		}
	}
	return false;
}

static uint64_t find_global_pointer(const struct image *image)
{
	const uint64_t got = small_got_address(image),
		       named = symbols_address_of(&image->symbols, "_gp");

	return !got ? 0 : named ? named : got + 0x7ff0;
}

const struct reference_rules mips_references = {
	.effects = &syntax,
	.find_branches = mips_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.entry_register = T9,
	.global_register = GP,
	.find_global_pointer = find_global_pointer,
	.idle_relocations = "_PC|_26|_SUB",
	.slot_relocations = "CALL16|GOT16|GOT_DISP",
	.callee_relocations = "JALR",
	.add_implicit_addend = add_implicit_addend,
};
