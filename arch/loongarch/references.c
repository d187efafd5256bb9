/* What LoongArch's rows do to its registers. An address is 20 bits from the PC, and 12 more. */
#include "core/model/references.h"
#include "arch/loongarch/loongarch.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

static int read_register(struct slice word)
{
	if (!slice_take(&word, "$"))
		return NOT_A_REGISTER;

	const int named =
		register_named(slice_is(word, "x") ? slice_of("r21") : word,
			       "zero|ra|tp|sp|a0|a1|a2|a3|a4|a5|a6|a7|t0|t1|t2|t3|t4|t5|t6|t7|"
			       "t8|r21|fp|s0|s1|s2|s3|s4|s5|s6|s7|s8");

	return named == REGISTER(0) ? 0 : named;
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(2, 3) | REGISTER_RANGE(21, 31)))
#define WIDTH ".[b|bu|h|hu|w|wu|d|du]"

static const struct effect_form forms[] = {
	/* Addresses, and the entries of a table. */
	{ "pcalau12i pcaddu12i",
	  { RESULT, DISPLACEMENT },
	  { MOVES_HIGH, .is_pc_relative = true, .scale = 12, .bits = 20 } },
	{ "addi.d", { RESULT, BASE, DISPLACEMENT }, { MOVES } },
	{ "move", { RESULT, BASE }, { MOVES } },
	{ "add.d", { RESULT, BASE, INDEX }, { MOVES } },
	{ "slli.d", { RESULT, INDEX, SHIFT }, { MOVES } },
	{ "alsl.d", { RESULT, INDEX, BASE, SHIFT }, { MOVES } },
	{ "ld[|ptr].d", { RESULT, BASE, DISPLACEMENT }, { LOADS(8) } },
	{ "ld[|ptr].w", { RESULT, BASE, DISPLACEMENT }, { LOADS_SIGNED(4) } },
	{ "ldx.d", { RESULT, BASE, INDEX }, { LOADS(8) } },
	{ "ldx.w", { RESULT, BASE, INDEX }, { LOADS_SIGNED(4) } },

	/* Branches. */
	{ "jirl", { WRITTEN, BASE, DISPLACEMENT }, { MOVES } },
	{ "jr", { BASE }, { MOVES } },
	{ "bl", { REST_IGNORED }, { WRITES(REGISTER_NUMBERED(1)) } },
	{ "b[|eq|ne|lt|ge|ltu|geu|eqz|nez|ltz|lez|gez|gtz|ceqz|cnez] ret",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },

	/* Other uses of memory. */
	{ "ld" WIDTH, { WRITTEN, BASE, DISPLACEMENT }, { ACCESSES } },
	{ "st[|ptr]" WIDTH " f[ld|st].[s|d] [|x]v[ld|st]",
	  { IGNORED, BASE, DISPLACEMENT },
	  { ACCESSES } },

	/* Of the rest, only what they write matters. */
	{ "[add|addi|sub|mul|mulh|div|mod|alsl|ldx|ll|sc|li|clz|clo|ctz|cto]" WIDTH " mulw.d.w[|u] "
	  "[sll|srl|sra|rotr][|i].[w|d] [and|or|xor][|i] [andn|orn|nor] slt[|u][|i] mask[eqz|nez] "
	  "bstr[pick|ins].[w|d] ext.w.[b|h] revb.* bitrev.* lu[12i.w|32i.d|52i.d] addu16i.d "
	  "pcadd[i|u18i] am[swap|add|and|or|xor|max|min][|_db]" WIDTH,
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "stx" WIDTH " [d|i]bar preld break", { REST_IGNORED }, { NOTHING_ELSE } },
	{ "syscall", { IGNORED }, { WRITES(CALL_CLOBBERS) } },
	{ "*", { ON_VECTORS, WRITTEN, REST_IGNORED }, { NOTHING_ELSE } },
};

static void amend(const struct insn *insn, struct effect *effect)
{
	if (effect->is_pc_relative)
		effect->displacement +=
			insn_is(insn, "pcalau12i") ? insn->address / 4096 * 4096 : insn->address;
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "$fa|$ft|$fs|$fcc|$vr|$xr",
	.amend = amend,
};

const struct reference_rules loongarch_references = {
	.effects = &syntax,
	.find_branches = loongarch_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.relative_type = 3,
	.irelative_type = 12,
	.idle_relocations = "_SOP_|MARK_",
	.slot_relocations = "GOT_PC",
};
