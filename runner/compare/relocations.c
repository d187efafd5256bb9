#include "runner/compare/relocations.h"

#include "core/judge/places.h"
#include "runner/os/text.h"

/* Two objdumps may demangle one symbol in two ways, or one of them not at all. */
static bool is_demangled(struct slice symbol)
{
	return slice_find(symbol, "::") || slice_find(symbol, "(") || slice_find(symbol, " ");
}

/* Where GNU has a line for each part, LLVM has "R_MIPS_26/R_MIPS_NONE/R_MIPS_NONE" or "Unknown". */
static bool may_be_several(const struct raw_relocation *relocation)
{
	return slice_is(relocation->type, "Unknown") || slice_find(relocation->type, "/");
}

static bool same_type(const struct raw_relocation *old, const struct raw_relocation *new)
{
	return may_be_several(old) != may_be_several(new) || slice_equal(old->type, new->type);
}

static struct change change_of(bool is_certain, const char *what)
{
	return (struct change){ is_certain ? CAUSE_TARGET : CAUSE_SYMBOL, TREND_UNKNOWN, what,
				false };
}

struct change relocations_compare(const struct records *old, const struct records *new,
				  const struct pair *pair)
{
	const struct raw_relocation *was, *is;
	const size_t old_count = records_relocations(old, pair->old, &was);
	const size_t new_count = records_relocations(new, pair->new, &is);

	for (size_t i = 0; i < old_count && i < new_count; i++) {
		if (!slice_equal(was[i].symbol, is[i].symbol))
			return change_of(!is_demangled(was[i].symbol) &&
						 !is_demangled(is[i].symbol),
					 "relocated to another symbol");
		if (was[i].addend != is[i].addend)
			return change_of(true, "relocated with another addend");
		if (!same_type(&was[i], &is[i]))
			return change_of(true, "another type of relocation");
	}
	if (old_count == new_count ||
	    (old_count && new_count && may_be_several(was) != may_be_several(is)))
		return (struct change){ 0 };
	return change_of(both_have_relocations(old, new),
			 old_count < new_count ? "relocation gained" : "relocation lost");
}

struct record record_with_relocations(const struct records *records, const struct record *record,
				      struct buffer *text)
{
	const struct raw_relocation *relocation;
	struct record quoted = *record;

	text_add_brief(text, record->words, SIZE_MAX);
	for (size_t left = records_relocations(records, record, &relocation); left;
	     left--, relocation++) {
		buffer_printf(text, " %.*s ", SLICE_ARGS(relocation->type));
		spell_place(text, &(struct place){ .symbol = relocation->symbol,
						   .offset = relocation->addend });
	}
	quoted.text_row.text = quoted.text_row.line = buffer_slice(text);
	return quoted;
}
