/* What Arm's rows do to its registers. An address is movw and movt, or a literal among the code. */
#include "core/model/references.h"
#include "arch/arm/arm.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

enum {
	PC = REGISTER(15)
};

static int read_register(struct slice word)
{
	const int named = choices_find("sb|sl|fp|ip|sp|lr|pc", word, WHOLE);

	return named >= 0 ? REGISTER(9 + named) : register_numbered(word, "r", 16);
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(4, 11) | REGISTER_NUMBERED(13)))
#define SP_BIT REGISTER_NUMBERED(13)
#define LR_BIT REGISTER_NUMBERED(14)

/* What may follow any mnemonic. A row that has a condition has no known result. */
#define ENDING "[|eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le|al][|.w|.n]"
#define MULTIPLE "[|ia|ib|da|db]"

static const struct effect_form forms[] = {
	/* Addresses. */
	{ "ldr[|.w]", { RESULT, MEMORY, REST_IGNORED }, { LOADS(4), .adds_constants = true } },
	{ "mov[|s|.w]", { RESULT, BASE }, { MOVES } },
	{ "movw", { RESULT, DISPLACEMENT }, { MOVES_HIGH } },
	{ "movt", { RESULT_AND_BASE, DISPLACEMENT }, { .operation = OPERATION_TOP, .scale = 16 } },
	{ "add[|s|.w|w]", { RESULT, BASE, DISPLACEMENT }, { MOVES } },
	{ "add[|s]", { RESULT_AND_BASE, DISPLACEMENT }, { MOVES } },
	{ "add", { RESULT, BASE, INDEX }, { MOVES } },
	{ "add", { RESULT_AND_BASE, INDEX }, { MOVES } },

	/* Branches. */
	{ "bx" ENDING, { BASE }, { MOVES } },
	{ "blx", { BASE }, { MOVES, WRITES(LR_BIT) } },
	{ "bl[|x]" ENDING, { IGNORED }, { WRITES(LR_BIT) } },
	{ "b" ENDING " cb[z|nz] tb[b|h]", { REST_IGNORED }, { NOTHING_ELSE } },

	/* Other uses of memory. A32 names only the first register of a pair. */
	{ "ldr[|b|h|sb|sh|ex|exb|exh]" ENDING " lda[|b|h|ex] v[ld|st]r" ENDING,
	  { WRITTEN, MEMORY, REST_IGNORED },
	  { ACCESSES } },
	{ "str[|b|h]" ENDING " stl[|b|h]", { IGNORED, MEMORY, REST_IGNORED }, { ACCESSES } },
	{ "ldr[d|exd]" ENDING, { WRITTEN_PAIR, WRITTEN, REST_IGNORED }, { .loads_words = true } },
	{ "ldm" MULTIPLE ENDING, { IGNORED, WRITTEN }, { .loads_words = true } },
	{ "pop" ENDING, { WRITTEN }, { WRITES(SP_BIT), .loads_words = true } },
	{ "[push|vpush|vpop]" ENDING, { IGNORED }, { WRITES(SP_BIT) } },

	/* Of the rest, only what they write matters. */
	{ "[add|adc|sub|sbc|rsb|rsc|neg|and|bic|eor|orr|orn|mov|mvn|lsl|lsr|asr|ror|rrx|mul|mla][|s]" ENDING
	  " [addw|subw|movw|movt|adr|mls|sdiv|udiv|clz|rbit|rev|rev16|revsh|bfi|bfc|sbfx|ubfx]" ENDING
	  " [s|u]xt[|a][b|h]" ENDING " strex[|b|h|d]" ENDING " [s|u]sat uadd8 uqsub8 sel vmrs",
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "[s|u][mull|mlal][|s]" ENDING " vmov*",
	  { WRITTEN, WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "mrc" ENDING, { IGNORED, IGNORED, WRITTEN, REST_IGNORED }, { NOTHING_ELSE } },
	{ "[cmp|cmn|tst|teq|strd]" ENDING " stm" MULTIPLE ENDING
	  " it[|t|e][|t|e][|t|e] dmb dsb isb "
	  "pld[|w] udf[|.w] bkpt v[ld|st]m*",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "svc", { IGNORED }, { WRITES(CALL_CLOBBERS) } },
	{ "v*", { ON_VECTORS, WRITTEN, REST_IGNORED }, { NOTHING_ELSE } },
};

/* The PC reads as two instructions ahead, and only Thumb's short rows may add it to a register. */
static void read_pc(const struct insn *insn, struct effect *effect)
{
	const uint8_t other = effect->base == PC ? effect->index : effect->base;

	if (effect->base != PC && effect->index != PC)
		return;
	effect->base = other;
	effect->index = 0;
	effect->is_pc_relative = effect->has_displacement = true;
	effect->is_pool = effect->is_memory && !other;
	effect->displacement =
		other ? insn->address + (insn->size == 2 ? 4 : 8) : insn->place.address;
	if (effect->shift || other == PC || (!other && !insn->place.has_address))
		effect->operation = OPERATION_NONE;
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "s|d|q",
	.amend = read_pc,
};

/* ".word 0x00000004" and "movw r0, #4" hold their addends. */
static bool add_implicit_addend(const struct insn *insn, const struct relocation *relocation,
				int64_t *offset)
{
	const bool is_word = slice_is(relocation->type, "R_ARM_ABS32") && insn_is(insn, ".word");
	uint64_t field = 0;

	if (!(is_word || choices_match("MOVW_ABS|MOVT_ABS", relocation->type, ANYWHERE)) ||
	    !operand_number(insn, !is_word, &field))
		return false;
	*offset = (int64_t)sign_extend(field, is_word ? 32 : 16);
	return true;
}

const struct reference_rules arm_references = {
	.effects = &syntax,
	.find_branches = arm_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.relative_type = 23,
	.irelative_type = 160,
	.add_implicit_addend = add_implicit_addend,
};
