#include "core/profile/location.h"

#include "core/model/symbol_offset.h"

bool slice_take_last_hex(struct slice *text, const char *prefix, uint64_t *value)
{
	struct slice rest = *text;

	while (rest.length && hex_value(rest.text[rest.length - 1]) >= 0)
		rest.length--;
	if (!slice_ends_with(rest, prefix) || !word_is_hex(slice_skip(*text, rest.length), value))
		return false;
	*text = slice_head(rest, rest.length - strlen(prefix));
	return true;
}

static struct slice unless_unknown(struct slice name)
{
	return slice_is(name, "[unknown]") ? (struct slice){ 0 } : name;
}

/* Where the brackets that end the text open. A path may hold more: "(/bin/pump (deleted))". */
static const char *find_opening(struct slice text)
{
	size_t depth = 0;

	for (size_t i = text.length; i--;) {
		depth += text.text[i] == ')';
		if (text.text[i] == '(' && --depth == 0)
			return text.text + i;
	}
	return NULL;
}

bool location_take_dso(struct location *location, struct slice *text)
{
	const char *opening = slice_ends_with(*text, ")") ? find_opening(*text) : NULL;

	if (!opening)
		return false;

	const struct slice before = slice_between(text->text, opening);
	struct slice dso = slice_between(opening + 1, slice_end(*text) - 1);
	struct slice symbol = before;

	/* "drain(int)" has parameters, and a branch's "drain+0x4(/bin/pump)" has no blank. */
	if (!slice_ends_with(before, " ") && !slice_ends_with(before, "\t") &&
	    !slice_starts_with(dso, "/") && !slice_starts_with(dso, "[") &&
	    !location_take_offset(&(struct location){ 0 }, &symbol))
		return false;
	/* -F dsoff prints "(/bin/pump+0x1135)". */
	location_take_offset(&(struct location){ 0 }, &dso);
	location->dso = unless_unknown(dso);
	*text = slice_trim_end(before);
	return true;
}

bool location_take_offset(struct location *location, struct slice *text)
{
	struct symbol_offset place;

	if (!symbol_offset_parse(&place, *text) || place.size || place.rest.length)
		return false;
	*text = place.name;
	location->offset = place.offset;
	location->has_offset = true;
	return true;
}

void location_set_symbol(struct location *location, struct slice symbol)
{
	location->symbol = unless_unknown(slice_trim(symbol));
	if (!location->symbol.length) {
		location->has_offset = false;
		location->offset = 0;
	}
}
