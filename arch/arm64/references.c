/* What AArch64's rows do to its registers. An address is a page from adrp, and 12 bits more. */
#include "core/model/references.h"
#include "arch/arm64/arm64.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

static int read_register(struct slice word)
{
	if (slice_is(word, "sp"))
		return REGISTER(31);
	if (slice_is(word, "xzr") || slice_is(word, "wzr"))
		return 0;
	return register_numbered(word, slice_starts_with(word, "w") ? "w" : "x", 31);
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(19, 29) | REGISTER_NUMBERED(31)))
#define ORDERING "[|a|l|al][|b|h]"

static const struct effect_form forms[] = {
	/* Addresses, and the index of a table. */
	{ "adrp", { RESULT, PLACE }, { MOVES_HIGH } },
	{ "adr", { RESULT, PLACE }, { MOVES } },
	{ "mov", { RESULT, BASE }, { MOVES } },
	{ "mov", { RESULT, DISPLACEMENT }, { MOVES } },
	{ "add", { RESULT, BASE, DISPLACEMENT }, { MOVES } },
	{ "add", { RESULT, BASE, INDEX }, { MOVES } },
	{ "add", { RESULT, BASE, INDEX, EXTENSION }, { MOVES } },
	{ "sub", { RESULT, BASE, NEGATED_DISPLACEMENT }, { MOVES } },
	{ "sxtw", { RESULT, INDEX }, { SIGN_EXTENDS(4) } },
	{ "and", { RESULT, BASE, LIMIT }, { MASKS } },
	{ "ld[|u]r", { RESULT, MEMORY, REST_IGNORED }, { LOADS(8) } },
	{ "ld[|u]rb", { RESULT, MEMORY, REST_IGNORED }, { LOADS(1) } },
	{ "ld[|u]rh", { RESULT, MEMORY, REST_IGNORED }, { LOADS(2) } },
	{ "ldrsw", { RESULT, MEMORY, REST_IGNORED }, { LOADS_SIGNED(4) } },
	{ "ldr[|sw]", { WRITTEN, PLACE }, { ACCESSES } },

	/* The check of that index, and other branches. */
	{ "cmp", { BASE, LIMIT }, { COMPARES_TO_FLAGS } },
	{ "b.hi", { IGNORED }, { TAKEN_IF(ABOVE) } },
	{ "b.ls", { IGNORED }, { TAKEN_IF(NOT_ABOVE) } },
	{ "b.[cc|lo]", { IGNORED }, { TAKEN_IF(BELOW) } },
	{ "b.[cs|hs]", { IGNORED }, { TAKEN_IF(NOT_BELOW) } },
	{ "br[|aa|ab][|z]", { BASE, REST_IGNORED }, { MOVES } },
	{ "blr[|aa|ab][|z]", { BASE, REST_IGNORED }, { MOVES, WRITES(REGISTER_NUMBERED(30)) } },
	{ "b b.* bc.* [cb|tb][z|nz] ret[|aa|ab]", { REST_IGNORED }, { NOTHING_ELSE } },

	/* Other uses of memory. */
	{ "ld[|u|t|a|ap|x|ax]r[|b|h|sb|sh|sw] ldapur[|b|h|sb|sh|sw] ldg",
	  { WRITTEN, MEMORY, REST_IGNORED },
	  { ACCESSES, .loads_words = true } },
	{ "ld[|n|x|ax]p ldpsw",
	  { WRITTEN, WRITTEN, MEMORY, REST_IGNORED },
	  { ACCESSES, .loads_words = true } },
	{ "st[|u|t|l|lu]r[|b|h] st[|z][|2]g st[add|clr|eor|set][|l][|b|h] prf[|u]m",
	  { IGNORED, MEMORY, REST_IGNORED },
	  { ACCESSES } },
	{ "st[|n]p", { IGNORED, IGNORED, MEMORY, REST_IGNORED }, { ACCESSES } },
	{ "st[|l]xr[|b|h] cas" ORDERING, { WRITTEN, IGNORED, MEMORY }, { ACCESSES } },
	{ "st[|l]xp", { WRITTEN, IGNORED, IGNORED, MEMORY }, { ACCESSES } },
	{ "[swp|ldadd|ldclr|ldeor|ldset|ldsmax|ldsmin|ldumax|ldumin]" ORDERING,
	  { IGNORED, WRITTEN, MEMORY },
	  { ACCESSES } },
	{ "[ld|st][1|2|3|4][|r]", { IGNORED, MEMORY, REST_IGNORED }, { ACCESSES } },

	/* Of the rest, only what they write matters. */
	{ "add adc sub sbc neg ngc and bic orr orn eor eon mvn mov[|k|n|z] [lsl|lsr|asr|ror] extr "
	  "[|s|u]bf[i|iz|x|xil|m] bfc [s|u]xt[b|h|w] cl[z|s] rbit rev[|16|32|64] [s|u]div mul "
	  "m[add|sub|neg] [s|u]m[addl|subl|negl|ull|ulh] cs[el|et|etm|inc|inv|neg] c[inc|inv|neg] "
	  "crc32* mrs adr[|p] cnt[b|h|w|d] irg gmi fmov movi [pac|aut][i|d][|z][a|b] xpac[i|d]",
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "[add|adc|sub|sbc|neg|ngc|and|bic]s", { WRITTEN, REST_IGNORED }, { SETS_FLAGS } },
	{ "[|c]cm[p|n] tst msr", { REST_IGNORED }, { SETS_FLAGS } },
	{ "bti dmb dsb isb sb csdb [|p]ssbb yield wf[e|i] sev[|l] clrex dc ic tlbi at brk udf",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "bl [pac|aut]i[a|b][sp|z] xpaclri", { REST_IGNORED }, { WRITES(REGISTER_NUMBERED(30)) } },
	/* LLVM 14 prints "hint #25" for paciasp. The rows of that space write only these. */
	{ "hint", { IGNORED }, { WRITES(REGISTER_RANGE(16, 17) | REGISTER_NUMBERED(30)) } },
	{ "svc", { IGNORED }, { WRITES(CALL_CLOBBERS) } },
	{ "*", { ON_VECTORS, WRITTEN, REST_IGNORED }, { SETS_FLAGS } },
};

static void amend(const struct insn *insn, struct effect *effect)
{
	effect->tested = REGISTER_FLAGS;
	effect->is_narrow = slice_starts_with(insn->operands, "w");
	if (effect->is_narrow && effect->size == 8)
		effect->size = 4;
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.vector_prefixes = "v|q|d|s|h|b|z|p",
	.amend = amend,
};

/* "[bti c;] adrp x16, PAGE; ldr x17, [x16, #LOW]; add x16, x16, #LOW" */
static bool stub_slot(const struct image *image, uint32_t section, uint64_t address, uint64_t *slot)
{
	uint64_t page = 0, load = 0;

	if (image->machine.order != ORDER_LITTLE || !image_read(image, section, address, 4, &page))
		return false;
	if (page == 0xd503245f)
		image_read(image, section, address += 4, 4, &page);
	image_read(image, section, address + 4, 4, &load);
	*slot = address / 4096 * 4096 +
		(sign_extend(bit_field(page, 23, 5) << 2 | bit_field(page, 30, 29), 21) << 12) +
		(uint64_t)bit_field(load, 21, 10) * 8;
	return (page & 0x9f00001f) == 0x90000010 && (load & 0xffc003ff) == 0xf9400211;
}

const struct reference_rules arm64_references = {
	.effects = &syntax,
	.find_branches = arm64_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.has_few_constants = true,
	.relative_type = 1027,
	.irelative_type = 1032,
	.stub_slot = stub_slot,
	.idle_relocations = "TLSDESC_CALL",
	.slot_relocations = "_GOT_|GOTPAGE",
};
