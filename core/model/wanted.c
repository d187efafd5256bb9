#include "core/model/wanted.h"

#include "core/model/short_name.h"
#include "core/model/symbol_offset.h"

static bool is_in_c_name(char c)
{
	return is_word_character(c) || c == '.' || c == '$';
}

/* What an oops prints before a name: "[ 1.5] RIP: 0010:", "pc : ", " ? " or s390's "(". */
static struct slice without_oops_prefix(struct slice text)
{
	struct slice head = text;

	while (head.length && is_in_c_name(head.text[head.length - 1]))
		head.length--;

	const bool is_prefix =
		(slice_ends_with(head, " ") && !slice_ends_with(head, "operator ")) ||
		(slice_ends_with(head, ":") && !slice_ends_with(head, "::")) ||
		slice_ends_with(head, "(");

	return is_prefix && head.length < text.length ? slice_skip(text, head.length) : text;
}

struct wanted wanted_parse(const char *text)
{
	const size_t shortest_bare_address = 8;
	const struct slice whole = slice_of(text);
	struct slice digits = whole;
	struct symbol_offset place;
	struct wanted wanted = { .name = whole };

	if (!symbol_offset_parse(&place, whole)) {
		const bool is_number = slice_take(&digits, "0x") || is_digit(text[0]) ||
				       whole.length >= shortest_bare_address;

		wanted.has_address = is_number && word_is_hex(digits, &wanted.address);
		return wanted;
	}
	if (place.rest.length && !strchr(" )", place.rest.text[0]))
		return wanted;
	return (struct wanted){ place.size ? without_oops_prefix(place.name) : place.name,
				place.offset, place.size, .has_offset = true };
}

static bool wanted_names(const struct wanted *wanted, struct slice name)
{
	if (symbol_matches(name, wanted->name))
		return true;

	struct buffer brief = { 0 };

	if (name_can_be_shortened(name))
		name_add_short(&brief, name);

	const bool is_named = brief.length && slice_equal(buffer_slice(&brief), wanted->name);

	buffer_free(&brief);
	return is_named;
}

bool wanted_names_symbol(const struct wanted *wanted, const struct symbol *symbol)
{
	return wanted_names(wanted, symbol_shown(symbol)) ||
	       symbol_matches(symbol->name, wanted->name);
}

bool wanted_may_be_made_up(const struct wanted *wanted)
{
	const struct slice name = wanted->name;

	return slice_ends_with(name, "plt") || slice_starts_with(name, ".") ||
	       slice_starts_with(name, "$") || slice_starts_with(name, "__glink") ||
	       slice_is(name, "_PROCEDURE_LINKAGE_TABLE_");
}

/* A kernel takes a size to reach to the next symbol, over padding and not over a label. */
bool wanted_has_size(const struct wanted *wanted, const struct function *function,
		     struct symbol_span symbols, uint64_t start)
{
	const uint64_t size = wanted->size;
	const struct symbol *own = symbols_covering(symbols, start);
	const struct symbol *next = symbols_above(symbols, start);

	return size == function->end - start || (next && size == next->address - start) ||
	       (own && own->address == start && size == own->size);
}

static bool find_name(const struct wanted *wanted, const struct function *function, uint64_t *start)
{
	*start = function->origin;
	if (wanted_names(wanted, function_name(function)))
		return true;
	for (size_t i = 0; i < function->aliases.count; i++) {
		*start = function->origin + function->aliases.items[i].offset;
		if (wanted_names(wanted, function_alias(function, i)))
			return true;
	}
	return false;
}

enum fit wanted_fit(const struct wanted *wanted, const struct function *function,
		    struct symbol_span symbols, uint64_t *start)
{
	if (!find_name(wanted, function, start)) {
		*start = wanted->address;
		return wanted->has_address && function_contains(function, *start) ? FIT_ROW :
										    FIT_NONE;
	}
	if (!wanted->has_offset)
		return FIT_FUNCTION;
	if (wanted->size && !wanted_has_size(wanted, function, symbols, *start))
		return FIT_OTHER_SIZE;
	return function_contains(function, *start + wanted->offset) ? FIT_ROW : FIT_TOO_SHORT;
}
