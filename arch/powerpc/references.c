/* What PowerPC's rows do to its registers. On ppc64, data is reached from the TOC pointer in r2. */
#include "core/model/references.h"
#include "arch/powerpc/powerpc.h"
#include "core/model/distance.h"
#include "core/model/effect_form.h"
#include "core/model/operands.h"

enum {
	TOC = REGISTER(2),
	ENTRY = REGISTER(12),
	PIC_BASE = REGISTER(30),
};

/* LLVM prints a bare number. */
static int read_register(struct slice word)
{
	return register_numbered(word, slice_starts_with(word, "r") ? "r" : "", 32);
}

#define CALL_CLOBBERS (~(REGISTER_RANGE(1, 2) | REGISTER_RANGE(13, 31)))
#define LINK_BIT REGISTER_BIT(REGISTER_LINK)
#define COUNTER_BIT REGISTER_BIT(REGISTER_COUNTER)
#define TEST "[|c|t|f|lt|le|eq|ge|gt|ne|so|ns]"
#define HINT "[|+|-]"

static const struct effect_form forms[] = {
	/* Addresses, and the entries of a table. */
	{ "ld", { RESULT, MEMORY }, { LOADS(8) } },
	{ "lwz", { RESULT, MEMORY }, { LOADS(4) } },
	{ "lwa", { RESULT, MEMORY }, { LOADS_SIGNED(4) } },
	{ "lwzx", { RESULT, BASE_OR_ZERO, INDEX }, { LOADS(4) } },
	{ "lwax", { RESULT, BASE_OR_ZERO, INDEX }, { LOADS_SIGNED(4) } },
	{ "mr", { RESULT, BASE }, { MOVES } },
	{ "li", { RESULT, DISPLACEMENT }, { MOVES } },
	{ "lis", { RESULT, DISPLACEMENT }, { MOVES_HIGH, .scale = 16, .bits = 16 } },
	{ "addi", { RESULT, BASE_OR_ZERO, DISPLACEMENT }, { MOVES } },
	{ "addis",
	  { RESULT, BASE_OR_ZERO, DISPLACEMENT },
	  { MOVES_HIGH, .scale = 16, .bits = 16 } },
	{ "add", { RESULT, BASE, INDEX }, { MOVES } },
	{ "extsw", { RESULT, INDEX }, { SIGN_EXTENDS(4) } },
	{ "sl[d|w]i rldic rlwinm",
	  { RESULT, INDEX, SHIFT, REST_IGNORED },
	  { MOVES, .is_inexact = true } },
	{ "mflr", { RESULT }, { MOVES, .base = REGISTER_LINK } },
	{ "mtlr", { BASE }, { MOVES, .result = REGISTER_LINK } },
	{ "mtctr", { BASE }, { MOVES, .result = REGISTER_COUNTER } },

	/* Branches. */
	{ "bctr", { NO_OPERAND }, { MOVES, .base = REGISTER_COUNTER } },
	{ "bctrl", { NO_OPERAND }, { MOVES, .base = REGISTER_COUNTER, WRITES(LINK_BIT) } },
	{ "bcl", { REST_IGNORED }, { .link = REGISTER_LINK, WRITES(COUNTER_BIT) } },
	{ "b[|t|f|lt|le|eq|ge|gt|ne|so|ns][|a|lr|ctr]" HINT, { REST_IGNORED }, { NOTHING_ELSE } },
	{ "b" TEST "[|lr|ctr][|l][|a]" HINT " bd[nz|z]* mtspr",
	  { REST_IGNORED },
	  { WRITES(LINK_BIT | COUNTER_BIT) } },

	/* Other uses of memory. */
	{ "l[bz|hz|ha|wz|wa|d]", { WRITTEN, MEMORY }, { ACCESSES } },
	{ "l[bz|hz|ha|wz|d]u", { WRITTEN, UPDATED_MEMORY }, { ACCESSES } },
	{ "st[b|h|w|d|fs|fd|mw|xv|xvp|xsd|xssp] l[fs|fd|xv|xvp|xsd|xssp]",
	  { IGNORED, MEMORY },
	  { ACCESSES } },
	{ "st[b|h|w|d|fs|fd]u lf[s|d]u", { IGNORED, UPDATED_MEMORY }, { ACCESSES } },
	{ "l[bz|hz|ha|wz|wa|d]ux", { WRITTEN, WRITTEN, IGNORED }, { NOTHING_ELSE } },
	{ "st[b|h|w|d|fs|fd]ux lf[s|d]ux", { IGNORED, WRITTEN, IGNORED }, { NOTHING_ELSE } },
	{ "l[bz|hz|ha|wz|wa|d]x l[h|w|d]brx l[b|h|w|d]arx",
	  { WRITTEN, REST_IGNORED },
	  { .loads_words = true } },

	/* Of the rest, only what they write matters. */
	{ "add[|c|e|i|ic|is|me|ze][|.] sub[|c|f|fc|fe|fic|fme|fze][|.] neg[|.] mul[l|h][w|d][|u][|.] "
	  "mulli madd[ld|hd|hdu] div[w|d][|e][|u][|.] mod[s|u][w|d] [and|or|xor][|c|i|is][|.] "
	  "[nand|nor|eqv|not|mr][|.] exts[b|h|w][|.] extswsli cnt[l|t]z[w|d][|.] popcnt[b|w|d] cmpb "
	  "bpermd isel[|lt|gt|eq] setb [sl|sr|sra|rotl|rotr|clrl|clrr][w|d][|i][|.] "
	  "rld[ic|icl|icr|imi|cl|cr][|.] rlw[inm|imi|nm][|.] "
	  "mf[cr|ocrf|ctr|xer|spr|tb|msr|vrsave|fprd|fprwz|vrd|vrwz|vsrd|vsrwz|vsrld] v* xsx*",
	  { WRITTEN, REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "cmp[|l][w|d][|i] cr[and|andc|or|orc|xor|nand|nor|eqv|clr|set|not|move] mcrf "
	  "mt[cr|crf|ocrf|xer|vrsave|vscr|fsf|fsfi|fsb0|fsb1|fprd|fprwa|fprwz|vrd|vsrd|vsrdd] "
	  "mffs mfvscr st[b|h|w|d][x|brx|cx.] stf[s|d|iw]x lf[s|d|iwz|iwa]x [l|st]v[x|sl|sr] "
	  "[l|st]x[sdx|sspx|vx|vl|vd2x|vw4x|vdsx] [|i|lw|hw]sync eieio dcb* icbi trap t[w|d]* "
	  "t[begin|end|abort]. f* x[s|v|x]*",
	  { REST_IGNORED },
	  { NOTHING_ELSE } },
	{ "sc scv", { REST_IGNORED }, { WRITES(CALL_CLOBBERS) } },
};

static void amend(const struct insn *insn, struct effect *effect)
{
	effect->may_set_pic_base = insn->function->machine.bits == 32 &&
				   effect->result == PIC_BASE && effect->base == PIC_BASE;
	if (insn->function->machine.bits != 64 || effect->result != TOC)
		return;
	/* "ld r2,24(r1)" brings it back after a call; "addis r2,r12,2" stands where r12 points. */
	if (effect->is_memory && effect->base == REGISTER(1)) {
		*effect = (struct effect){ 0 };
	} else if (effect->operation == OPERATION_HIGH && effect->base == ENTRY) {
		effect->base = 0;
		effect->displacement += insn->address;
		effect->is_pc_relative = true;
	}
}

static const struct effect_syntax syntax = {
	FORMS(forms),
	.read_register = read_register,
	.first_is_no_base = true,
	.amend = amend,
};

/* "[std r2,24(r1);] [addis r12,r2,HIGH;] ld r12,LOW(r12 or r2); mtctr r12" */
static bool stub_slot(const struct image *image, uint32_t section, uint64_t address, uint64_t *slot)
{
	uint64_t word = 0, base = 2, next = 0;

	*slot = image->global_pointer;
	image_read(image, section, address, 4, &word);
	if (word == 0xf8410018 || word == 0xf8410028)
		image_read(image, section, address += 4, 4, &word);
	if (word >> 16 == 0x3d82 || word >> 16 == 0x3d62) {
		base = bit_field(word, 25, 21);
		*slot += sign_extend(word, 16) << 16;
		image_read(image, section, address += 4, 4, &word);
	}
	*slot += sign_extend(word, 16);
	image_read(image, section, address + 4, 4, &next);
	return image->global_pointer && word >> 16 == (0xe980 | base) && next == 0x7d8903a6;
}

/* "0000001b.plt_call.puts@@GLIBC_2.17" */
static struct slice stub_callee(struct slice name)
{
	static const char *const marks[] = { ".plt_call.", ".plt_pic32.", ".plt_call32." };

	for (size_t i = 0; name.length && is_digit(name.text[0]) && i < ARRAY_SIZE(marks); i++) {
		const char *mark = slice_find(name, marks[i]);

		if (mark)
			return slice_between(mark + strlen(marks[i]), slice_end(name));
	}
	return (struct slice){ 0 };
}

/* The linker puts the TOC pointer into the first slot, unless the GOT is empty. */
static uint64_t find_global_pointer(const struct image *image)
{
	const uint64_t got = small_got_address(image);
	const struct slot *first = image_slot(image, got);

	return image->machine.bits == 64 && got && (!first || first->value == got + 0x8000) ?
		       got + 0x8000 :
		       0;
}

const struct reference_rules powerpc_references = {
	.effects = &syntax,
	.find_branches = powerpc_find_branches,
	.call_clobbers = CALL_CLOBBERS,
	.global_register = TOC,
	.find_global_pointer = find_global_pointer,
	.relative_type = 22,
	.irelative_type = 248,
	.stub_slot = stub_slot,
	.stub_callee = stub_callee,
	.idle_relocations = "_REL16|TOCSAVE|PLTSEQ|PCREL_OPT|ENTRY",
	.slot_relocations = "_GOT16|GOT_PCREL|_PLT16",
	.callee_relocations = "PLTCALL",
};
