#include "core/model/naming.h"

/* Whether the name is only that of a label at the start of the function or variable `best`. */
static bool is_lesser_alias(const struct symbol *best, struct slice name)
{
	const struct symbol *alias = symbol_alias_named(best, name);

	return alias && alias->size != best->size;
}

/* `best` is the symbol that covers the address, or NULL. */
static bool is_sound(const struct place *place, const struct image *image,
		     struct symbol_span symbols, const struct symbol *best)
{
	const uint64_t start = place->address - (uint64_t)place->offset;

	if (symbol_is_marker(place->symbol))
		return !place->offset && (!best || best->is_marker);
	if (best && best->address == start)
		return !is_lesser_alias(best, place->symbol);
	/* objdump also knows labels and PLT stubs, which no table here has. */
	if (!place->offset)
		return true;
	if (image->sections.count || (best && (place->offset < 0 || best->address > start)))
		return false;

	const struct symbol *named = symbols_covering(symbols, start);

	return !named || named->address != start || !named->size;
}

void name_place(struct place *place, const struct image *image, struct symbol_span symbols,
		bool is_code)
{
	const struct symbol *best = symbols_covering(symbols, place->address);

	/* Without a table, "__x86_indirect_thunk_array" is all that is known of its first thunk. */
	if (place->symbol.length && is_sound(place, image, symbols, best) &&
	    !(is_code && best && best->is_marker))
		return;
	*place = place_at(place->address);
	if (best && best->name.length && !(is_code && best->is_marker)) {
		place->symbol = symbol_shown(best);
		place->offset = (int64_t)(place->address - best->address);
	}
}

struct slice name_of_address(const struct image *image, uint64_t address, bool is_ifunc)
{
	const struct symbol_span symbols = image_symbols(image, 0);
	const struct symbol *symbol = symbols_covering(symbols, address);
	const uint32_t section = image_section_at(image, address);

	while (symbol && symbol->is_ifunc != is_ifunc)
		symbol = symbols_next_alias(symbols, symbol);
	/* In a section at 0, such as a kernel's per-CPU one, any small number would find a name. */
	if (!symbol || symbol->address != address ||
	    (image->sections.count && (!section || !image_section(image, section)->address)))
		return (struct slice){ 0 };
	return symbol_without_version(symbol_shown(symbol));
}
