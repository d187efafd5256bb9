/* What s390's rows do to its registers. They name data themselves, so this is mostly for tables. */
#include "core/model/references.h"
#include "arch/s390/s390.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

static int read_register(struct slice word)
{
	return register_numbered(word, "%r", 16);
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(6, 13) | REGISTER_NUMBERED(15)))

/* The names for the masks of the condition code. */
#define MASK "[|o|h|p|nle|l|m|nhe|lh|ne|nz|e|z|nlh|he|nl|nm|le|nh|np|no]"

static const struct effect_form forms[] = {
	/* Addresses, and the index of a table. */
	{ "lgr", { RESULT, BASE }, { MOVES } },
	{ "larl", { RESULT, PLACE }, { MOVES } },
	{ "la lay", { RESULT, MEMORY }, { MOVES } },
	{ "lghi", { RESULT, DISPLACEMENT }, { MOVES } },
	{ "lhi", { RESULT, DISPLACEMENT }, { MOVES, .is_narrow = true } },
	{ "llgfr", { RESULT, INDEX }, { ZERO_EXTENDS(4) } },
	{ "lr", { RESULT, INDEX }, { ZERO_EXTENDS(4), .is_narrow = true } },
	{ "lgfr", { RESULT, INDEX }, { SIGN_EXTENDS(4) } },
	{ "ll[|g]hr", { RESULT, INDEX }, { ZERO_EXTENDS(2), .is_inexact = true } },
	{ "ll[|g]cr", { RESULT, INDEX }, { ZERO_EXTENDS(1), .is_inexact = true } },
	{ "lg", { RESULT, MEMORY }, { LOADS(8) } },
	{ "lgrl", { RESULT, PLACE }, { LOADS(8) } },
	{ "l llgf", { RESULT, MEMORY }, { LOADS(4) } },
	{ "lgf", { RESULT, MEMORY }, { LOADS_SIGNED(4) } },
	{ "ll[|g]h", { RESULT, MEMORY }, { LOADS(2) } },
	{ "ll[|g]c", { RESULT, MEMORY }, { LOADS(1) } },
	{ "sllg", { RESULT, INDEX, SHIFT }, { MOVES } },
	{ "agr", { RESULT_AND_BASE, INDEX }, { MOVES, SETS_FLAGS } },
	{ "agrk", { RESULT, BASE, INDEX }, { MOVES, SETS_FLAGS } },
	{ "ag", { RESULT_AND_ADDEND, MEMORY }, { LOADS(8), SETS_FLAGS } },
	{ "agf", { RESULT_AND_ADDEND, MEMORY }, { LOADS_SIGNED(4), SETS_FLAGS } },
	{ "ag[h|f]i", { RESULT_AND_BASE, DISPLACEMENT }, { MOVES, SETS_FLAGS } },
	{ "aghik", { RESULT, BASE, DISPLACEMENT }, { MOVES, SETS_FLAGS } },
	{ "a[h|f]i", { RESULT_AND_BASE, DISPLACEMENT }, { MOVES, SETS_FLAGS, .is_narrow = true } },
	{ "ahik", { RESULT, BASE, DISPLACEMENT }, { MOVES, SETS_FLAGS, .is_narrow = true } },
	{ "nilf", { RESULT_AND_BASE, LIMIT }, { MASKS, SETS_FLAGS } },
	{ "risbg[|n][|z]", { RESULT, INDEX, IGNORED, IGNORED, SHIFT }, { MOVES, SETS_FLAGS } },
	{ "risbg[|n][|z]", { RESULT, INDEX, IGNORED, IGNORED }, { MOVES, SETS_FLAGS } },

	/* The check of that index. */
	{ "cl[|g][fi|r]", { BASE, LIMIT }, { COMPARES_TO_FLAGS } },
	{ "cli[|y] cl[h|f|g]hsi", { MEMORY, LIMIT }, { COMPARES_TO_FLAGS, .is_memory = true } },
	{ "cl[|g][i|r]jh", { BASE, LIMIT, IGNORED }, { COMPARES_TO_FLAGS, TAKEN_IF(ABOVE) } },
	{ "cl[|g][i|r]j[le|nh]",
	  { BASE, LIMIT, IGNORED },
	  { COMPARES_TO_FLAGS, TAKEN_IF(NOT_ABOVE) } },
	{ "cl[|g]ijl", { BASE, LIMIT, IGNORED }, { COMPARES_TO_FLAGS, TAKEN_IF(BELOW) } },
	{ "cl[|g]ij[he|nl]", { BASE, LIMIT, IGNORED }, { COMPARES_TO_FLAGS, TAKEN_IF(NOT_BELOW) } },
	{ "j[|g][h|nle] b[h|nle]r", { IGNORED }, { TAKEN_IF(ABOVE) } },
	{ "j[|g][le|nh]", { IGNORED }, { TAKEN_IF(NOT_ABOVE) } },

	/* Other branches. */
	{ "br", { BASE }, { MOVES } },
	{ "b", { MEMORY }, { MOVES } },
	{ "bi", { MEMORY }, { LOADS(8) } },
	{ "basr", { WRITTEN, BASE }, { MOVES } },
	{ "bras[|l] ba[s|l|lr] b[|r]ct* b[|r]x*", { WRITTEN, REST_IGNORED }, { NOTHING_ELSE } },
	{ "[j|jg|b|bi]" MASK " b" MASK "r bcr c[|l][|g][r|i][j|b]" MASK,
	  { REST_IGNORED },
	  { NOTHING_ELSE } },

	/* Other uses of memory. */
	{ "st[|g|h|c|d|e] l[d|e]", { IGNORED, MEMORY }, { ACCESSES } },
	{ "c[|l][|g]", { IGNORED, MEMORY }, { ACCESSES, SETS_FLAGS } },
	{ "l[h|gh|b] ic", { WRITTEN, MEMORY }, { ACCESSES } },
	{ "lt[|g]", { WRITTEN, MEMORY }, { ACCESSES, SETS_FLAGS, .loads_words = true } },
	{ "a s n o", { WRITTEN, MEMORY }, { ACCESSES, SETS_FLAGS } },
	{ "mv[i|hi|ghi|hhi]", { MEMORY, IGNORED }, { ACCESSES } },
	{ "tm oi ni a[|g]si c[|g]hsi", { MEMORY, IGNORED }, { ACCESSES, SETS_FLAGS } },
	{ "lm[|g|y|h]", { WRITTEN, WRITTEN_THROUGH, IGNORED }, { .loads_words = true } },

	/* Of the rest, only what they write matters. */
	{ "st[|h|c|d|e]y st[|g|h]rl strv[|g|h] stoc[|g]" MASK " stm[|g|y|h] stcm[|y|h] mvc mviy "
	  "l[d|e]y ldgr l[d|e|x]r [st|l]am sar [s|st]fpc pfd[|rl] ppa",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "c[|l][|g|gf][|r|rl|y] c[|g][h|f]i c[|l][|g]h[|y|rl] chhsi cl[|g]fi cli[|y] cl[h|f|g]hsi "
	  "clm[|y|h] tm[y|ll|lh|hl|hh] [n|o|x]i[|y] [cl|n|o|x]c al[|g]si",
	  { REST_IGNORED },
	  { SETS_FLAGS } },
	{ "l[|g][|b|h|f][|r|rl|y] ll[|g][c|h|f|t][|r|rl] lgfi l[|l]i[h|l][f|h|l] ii[h|l][f|h|l] icy la[|y] "
	  "lrv[|g|h][|r] loc[|g][|r|hi]" MASK " lgdr ear efpc ipm ecag s[l|r]l[|g|k] rll[|g] "
	  "ms[|g][|f][|r|i|y] m[|g]h[|i|y]",
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "[a|s][|l][|g][|f|h][|r|rk|i|ik|y] alc[|g][|r] slb[|g][|r] [n|o|x][|g][|r|rk|y] "
	  "[n|o|x]i[h|l][f|h|l] l[t|c|n|p][|g|gf][|r] s[l|r]a[|g|k] r[i|n|o|x]sbg[|n][|z] "
	  "icm[|y|h] popcnt cs[|g|y] la[a|al|n|o|x][|g] sel[|g]r" MASK " ms[|g][c|rkc]",
	  { WRITTEN, REST_IGNORED },
	  { SETS_FLAGS } },
	{ "m[|l][|g][|r] mgrk d[|l|lg|sg|sgf][|r] flogr cds[|g|y] s[l|r]d[a|l]",
	  { WRITTEN_PAIR, REST_IGNORED },
	  { SETS_FLAGS } },
	{ "mvcl[|e] clcl[|e] mvst clst srst",
	  { WRITTEN_PAIR, WRITTEN_PAIR, REST_IGNORED },
	  { SETS_FLAGS } },
	{ "stfle", { IGNORED }, { WRITES(REGISTER_NUMBERED(0) | FLAGS_BIT) } },
	{ "svc", { IGNORED }, { WRITES(CALL_CLOBBERS) } },
	{ "*", { ON_VECTORS, WRITTEN, REST_IGNORED }, { SETS_FLAGS } },
};

/* "risbg %r1,%r2,29,188,3" rotates %r2 by 3 and takes bits 29 to 60; the 128 zeros the rest. */
static void read_rotation(const struct insn *insn, struct effect *effect)
{
	uint64_t first = 0, last = 0;

	operand_number(insn, 2, &first);
	operand_number(insn, 3, &last);

	const bool zeros_rest = last & 128 || slice_ends_with(insn->name, "z");

	last &= 63;
	if (!zeros_rest || last + effect->shift != 63 || first > last || (last - first + 1) % 8 ||
	    last - first > 31)
		effect->operation = OPERATION_NONE;
	else
		effect->index_size = (uint8_t)((last - first + 1) / 8);
	if (zeros_rest && last + effect->shift == 63 && first <= last && last - first < 7) {
		effect->operation = OPERATION_MASK;
		effect->limit = (UINT64_C(2) << (last - first)) - 1;
	}
}

static void amend(const struct insn *insn, struct effect *effect)
{
	if (!effect->operation && place_is_known(&insn->place) && !insn_is_direct(insn))
		effect->is_memory = true;
	effect->tested = REGISTER_FLAGS;
	if (effect->operation && insn_starts_with(insn, "risbg"))
		read_rotation(insn, effect);
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "%f|%v",
	.first_is_no_base = true,
	.amend = amend,
};

/* "larl %r1,SLOT; lg %r1,0(%r1); br %r1" */
static bool stub_slot(const struct image *image, uint32_t section, uint64_t address, uint64_t *slot)
{
	uint64_t first = 0, rest = 0;

	image_read(image, section, address, 6, &first);
	image_read(image, section, address + 6, 8, &rest);
	*slot = address + 2 * sign_extend(first, 32);
	return first >> 32 == 0xc010 && rest == UINT64_C(0xe3101000000407f1);
}

/* "jg __s390_indirect_jump_r14"; without execute-relative, "__s390_indirect_jump_r14use_r1". */
static enum acts_as find_thunk(const struct insn *insn)
{
	struct slice name = insn->place.symbol;

	if (!slice_take(&name, "__s390_indirect_jump_r") &&
	    !slice_take(&name, "__s390x_indirect_jump_r"))
		return ACTS_AS_ITSELF;
	if (insn->kind == KIND_CALL)
		return ACTS_AS_INDIRECT_CALL;
	return slice_starts_with(name, "14") ? ACTS_AS_RET : ACTS_AS_INDIRECT_JUMP;
}

const struct reference_rules s390_references = {
	.effects = &syntax,
	.find_branches = s390_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.has_few_constants = true,
	.relative_type = 12,
	.irelative_type = 61,
	.stub_slot = stub_slot,
	.idle_relocations = "CALL|TLS_LOAD|DBL|PC",
	.slot_relocations = "GOTENT",
	.thunk = find_thunk,
};
