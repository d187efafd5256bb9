/*
 * For the judge: whether two disassemblers' spellings of a row mean the same, in AT&T syntax.
 *
 *	objdump:   cmpl   $0xffffffff,0x0(%rax,%rbx,1)
 *	capstone:  cmpl   $-1, (%rax, %rbx)
 */
#include "arch/x86/x86.h"

#include "core/judge/own_reading.h"
#include "core/judge/raw_row.h"

/* The starts of mnemonics that mean the same. Some spell an immediate as a part of the name. */
static const char *const synonyms[] = {
	"sal|shl",     "fwait|wait",   "ud2",	       "xlat",		"movd|movq",
	"vmovd|vmovq", "movabs|mov",   "cmp",	       "vcmp",		"vpcmp",
	"vpcom",       "pclmul",       "vpclmul",      "fcomip|fcompi", "fucomip|fucompi",
	"fst|fnst",    "fsave|fnsave", "fclex|fnclex", "finit|fninit",	"icebp|int1",
};

/* Their operands are implied, or may stand in either order. */
static const char free_operands[] = "xchg|test|xlat|monitor|mwait|invlpga|vmrun|vmload|vmsave";

static const char repeatable[] = "movs|stos|lods|scas|cmps|ins|outs";

/* What a disassembler may leave out: a default segment, no index at all, the top of the stack. */
static const char implied_registers[] = "%ds|%es|%riz|%eiz|%st";

/* A register or a number. */
struct term {
	struct slice name; /* empty for a number */
	uint64_t value;
	bool is_immediate;
	bool is_implied; /* a scale of 1, or a displacement of 0 */
};

static bool take_term(struct slice *text, struct term *term)
{
	while (text->length) {
		*term = (struct term){ .is_immediate = slice_take(text, "$") };

		const bool is_negative = slice_take(text, "-");
		const char *start = text->text;
		const bool is_register = slice_take(text, "%");
		struct slice word = slice_take_token(text);

		if (is_register) {
			term->name = slice_between(start, text->text);
			term->is_implied = choices_match(implied_registers, term->name, WHOLE);
			return true;
		}
		if (!word.length) {
			*text = slice_skip(*text, text->length > 0);
		} else if (slice_take_number(&word, &term->value) && !word.length) {
			term->value = is_negative ? 0 - term->value : term->value;
			term->is_implied = !term->is_immediate &&
					   term->value == (slice_starts_with(*text, ")") ? 1 : 0);
			return true;
		}
	}
	return false;
}

/* A negative number may be written in the width of its operand. */
static bool is_same(const struct term *a, const struct term *b)
{
	if (a->name.length || b->name.length)
		return slice_equal(a->name, b->name);
	for (unsigned int bits = 8; a->is_immediate == b->is_immediate && bits <= 64; bits *= 2)
		if (sign_extend(a->value, bits) == sign_extend(b->value, bits) &&
		    (a->value == sign_extend(a->value, bits) || !(a->value >> (bits - 1) >> 1)) &&
		    (b->value == sign_extend(b->value, bits) || !(b->value >> (bits - 1) >> 1)))
			return true;
	return false;
}

/* Removes from `text` all up to the term, or returns false and leaves it alone. */
static bool take_up_to(struct slice *text, const struct term *wanted)
{
	struct slice rest = *text;

	for (struct term term; take_term(&rest, &term);) {
		if (is_same(&term, wanted)) {
			*text = rest;
			return true;
		}
	}
	return false;
}

static bool keeps_terms(const struct own_reading *own, struct slice wanted, struct slice *text,
			bool is_renamed)
{
	const bool is_free = choices_match(free_operands, own->name, AT_START);
	const bool is_shift = choices_match("sa|sh|ro|rc", own->name, AT_START);

	for (struct term term; take_term(&wanted, &term);) {
		struct slice anywhere = *text;

		if (term.is_implied ||
		    (term.is_immediate && (is_renamed || (is_shift && term.value == 1))))
			continue;
		if (!take_up_to(is_free ? &anywhere : text, &term))
			return is_free && !choices_match("xchg|test", own->name, AT_START);
	}
	return true;
}

/* "movl" and "mov" */
static bool adds_only_a_size(struct slice longer, struct slice shorter)
{
	if (!slice_has_prefix(longer, shorter) || longer.length > shorter.length + 2)
		return false;
	for (size_t i = shorter.length; i < longer.length; i++)
		if (!strchr("bwlqstxyz", longer.text[i]))
			return false;
	return true;
}

static bool are_synonyms(struct slice a, struct slice b)
{
	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (choices_match(synonyms[i], a, AT_START) &&
		    choices_match(synonyms[i], b, AT_START))
			return true;
	return false;
}

static bool keeps(const struct own_reading *own, struct slice before, struct slice after,
		  struct slice text)
{
	const struct slice prefixes = slice_between(own->mnemonic.text, own->name.text);
	struct slice name = own->name;
	bool is_named = false, is_renamed = false;

	/* A hint for the branch predictor: "jne,pt". */
	name.length -= slice_find(name, ",p") ? strlen(",pt") : 0;
	if ((slice_find(prefixes, "lock") && !slice_find(text, "lock")) ||
	    (slice_find(prefixes, "rep") && choices_match(repeatable, name, AT_START) &&
	     !slice_find(text, "rep")))
		return false;
	while (!is_named && text.length) {
		const struct slice word = slice_take_word(&text);

		is_named = adds_only_a_size(word, name) || adds_only_a_size(name, word);
		is_renamed = !is_named && are_synonyms(word, name);
		is_named |= is_renamed;
	}
	return is_named && keeps_terms(own, before, &text, is_renamed) &&
	       keeps_terms(own, after, &text, is_renamed);
}

static bool has_att_syntax(const struct raw_function *function)
{
	for (size_t i = 0; i < function->count; i++)
		if (choices_match(" %|\t%|,%|(%", raw_row_of(function, i).text, ANYWHERE))
			return true;
	return false;
}

const struct respelling x86_respelling = { has_att_syntax, keeps };
