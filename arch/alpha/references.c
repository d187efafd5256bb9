/* What Alpha's rows do to its registers. Data is reached from gp, or through a slot of the GOT. */
#include "core/model/references.h"
#include "arch/alpha/alpha.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

enum {
	T12 = REGISTER(27),
	GP = REGISTER(29),
};

static int read_register(struct slice word)
{
	return slice_is(word, "zero") ?
		       0 :
		       register_named(word,
				      "v0|t0|t1|t2|t3|t4|t5|t6|t7|s0|s1|s2|s3|s4|s5|fp|a0|a1|a2|"
				      "a3|a4|a5|t8|t9|t10|t11|ra|t12|at|gp|sp");
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(9, 15) | REGISTER_RANGE(29, 30)))

static const struct effect_form forms[] = {
	/* Addresses, and the index of a table. */
	{ "ldah", { RESULT, MEMORY }, { MOVES_HIGH, .scale = 16 } },
	{ "lda", { RESULT, MEMORY }, { MOVES } },
	{ "lda", { RESULT, DISPLACEMENT }, { MOVES } },
	{ "ldq", { RESULT, MEMORY }, { LOADS(8) } },
	{ "ldl", { RESULT, MEMORY }, { LOADS_SIGNED(4) } },
	{ "mov", { BASE, RESULT }, { MOVES } },
	{ "mov", { DISPLACEMENT, RESULT }, { MOVES } },
	{ "sextl", { INDEX, RESULT }, { SIGN_EXTENDS(4) } },
	{ "addq", { BASE, INDEX, RESULT }, { MOVES } },
	{ "s4addq", { INDEX, BASE, RESULT }, { MOVES, .shift = 2 } },
	{ "s4addq", { INDEX, DISPLACEMENT, RESULT }, { MOVES, .shift = 2 } },
	{ "addl", { BASE, DISPLACEMENT, RESULT }, { MOVES, .is_narrow = true } },
	{ "subl", { BASE, NEGATED_DISPLACEMENT, RESULT }, { MOVES, .is_narrow = true } },
	{ "addq", { BASE, DISPLACEMENT, RESULT }, { MOVES } },
	{ "subq", { BASE, NEGATED_DISPLACEMENT, RESULT }, { MOVES } },
	{ "and zapnot", { BASE, LIMIT, RESULT }, { MASKS } },

	/* The check of that index, and other branches. amend() adds their link registers. */
	{ "cmpule", { BASE, LIMIT, RESULT }, { COMPARES } },
	{ "beq", { BASE, IGNORED }, { TAKEN_IF(ABOVE) } },
	{ "bne", { BASE, IGNORED }, { TAKEN_IF(NOT_ABOVE) } },
	{ "jmp jsr", { IGNORED, MEMORY, IGNORED }, { MOVES } },
	{ "jmp", { MEMORY, REST_IGNORED }, { MOVES } },
	{ "[|f]b[eq|ne|lt|le|ge|gt] blb[c|s] br bsr jsr ret", { REST_IGNORED }, { NOTHING_ELSE } },

	/* Other uses of memory. */
	{ "ld[bu|wu|l_l|q_l|q_u|s|t|f|g|l|q|a|ah] st[l|q]_c", { WRITTEN, MEMORY }, { ACCESSES } },
	{ "st[b|w|l|q|q_u|s|t|f|g]", { IGNORED, MEMORY }, { ACCESSES } },

	/* Of the rest, only what they write matters. */
	{ "[|s4|s8][add|sub][l|q][|/v] [mul|neg][l|q][|/v] umulh and[|not] or[|not] xor eqv not bic "
	  "bis clr mov s[ll|rl|ra] sext[b|w|l] zap[|not] [ext|ins|msk][b|w|l|q][l|h] ct[lz|tz|pop] "
	  "cmov[eq|ne|lt|le|ge|gt|lbc|lbs] cmp[eq|lt|le|ult|ule|bge] amask implver rpcc",
	  { LAST_WRITTEN },
	  { NOTHING_ELSE } },
	{ "mb wmb trapb excb wh64 bugchk gentrap", { REST_IGNORED }, { NOTHING_ELSE } },
	{ "rduniq", { NO_OPERAND }, { WRITES(REGISTER_NUMBERED(0)) } },
	{ "callsys", { NO_OPERAND }, { WRITES(CALL_CLOBBERS) } },
	{ "*", { ON_VECTORS, LAST_WRITTEN }, { NOTHING_ELSE } },
};

static void amend(const struct insn *insn, struct effect *effect)
{
	if (kind_is_branch(insn->kind)) {
		const int first = read_register(operand_at(insn->operands, 0));

		effect->tested = effect->base;
		effect->link = !insn->conditional && first > 0 ? (uint8_t)first : 0;
	}
	/* zapnot's mask has a bit for each byte. */
	if (insn_is(insn, "zapnot"))
		effect->limit = effect->limit == 0xf ? UINT32_MAX :
				effect->limit == 3   ? UINT16_MAX :
						       UINT64_MAX;
	/* "ldah gp,2(t12)" stands where t12 points. */
	if (effect->operation == OPERATION_HIGH && effect->result == GP && effect->base == T12) {
		effect->base = 0;
		effect->displacement += insn->address;
		effect->is_pc_relative = true;
	}
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "$f",
	.amend = amend,
};

/* No table has it, so it is what every "ldah gp,HIGH(t12); lda gp,LOW(gp)" agrees on. */
static uint64_t find_global_pointer(const struct image *image)
{
	const uint32_t text = image_find_section(image, 0, slice_of(".text"), 0);
	const struct section *section = text ? image_section(image, text) : NULL;
	const uint8_t *code =
		text ? image_bytes(image, text, section->address, (size_t)section->size) : NULL;
	uint64_t found = 0;

	for (uint64_t offset = 0; code && offset + 8 <= section->size; offset += 4) {
		const uint64_t pair = chunk_load((const char *)code + offset);
		const uint64_t gp = section->address + offset + (sign_extend(pair, 16) << 16) +
				    sign_extend(pair >> 32, 16);

		if ((pair & UINT64_C(0xffff0000ffff0000)) != UINT64_C(0x23bd000027bb0000))
			continue;
		if (found && found != gp)
			return 0;
		found = gp;
	}
	return found;
}

const struct reference_rules alpha_references = {
	.effects = &syntax,
	.find_branches = alpha_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.global_register = GP,
	.find_global_pointer = find_global_pointer,
	.relative_type = 27,
	.relocated_branch_bias = 4,
	.has_bare_types = true,
	.idle_relocations = "GPDISP|LITUSE",
	.slot_relocations = "LITERAL",
	.callee_relocations = "HINT",
};
