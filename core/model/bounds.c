#include "core/model/bounds.h"

struct bounds image_function_at(const struct image *image, uint32_t section, uint64_t address)
{
	const struct symbol_span symbols = image_symbols(image, section);
	const struct symbol *above = symbols_above(symbols, address);
	const size_t below = above ? (size_t)(above - symbols.items) : symbols.count;
	const struct symbol *outer = below ? symbols.items[below - 1].outer : NULL;
	const uint64_t first = image_section(image, section)->address;
	const uint64_t last = first + (image_section(image, section)->size - 1);
	uint64_t from = outer ? outer->address : first;
	uint64_t to = above ? above->address - 1 : last;

	if (outer && outer->size && address <= outer->last)
		to = outer->last;
	else if (outer && outer->size)
		from = outer->last + 1;
	return (struct bounds){ section, from > first ? from : first, (to < last ? to : last) + 1 };
}

uint32_t image_code_section_of(const struct image *image, const struct symbol *symbol)
{
	const uint32_t index =
		symbol->section ? symbol->section : image_section_at(image, symbol->address);
	const struct section *section = index ? image_section(image, index) : NULL;

	return section && section->is_code && symbol->address - section->address < section->size ?
		       index :
		       0;
}
