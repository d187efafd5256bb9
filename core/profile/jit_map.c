#include "core/profile/jit_map.h"

static bool take_hex_word(struct slice *line, uint64_t *value)
{
	struct slice word = slice_take_word(line);

	slice_take(&word, "0x");
	return word_is_hex(word, value);
}

/* A JIT uses its memory again, and the map does not say when each function was there. */
static void drop_overlapping_names(struct symbols *symbols)
{
	struct symbol *furthest = symbols->items;

	for (size_t i = 1; i < symbols->count; i++) {
		struct symbol *symbol = &symbols->items[i];

		if (symbol->address - furthest->address < furthest->size &&
		    !slice_equal(symbol->name, furthest->name))
			symbol->name.length = furthest->name.length = 0;
		if (symbol->address + symbol->size > furthest->address + furthest->size)
			furthest = symbol;
	}
}

/* "7f2c41003a40 1a0 JS:*churn /srv/pump.js:3". Any other line is skipped. */
void jit_map_read(struct symbols *symbols, struct stream stream)
{
	struct input input = { .stream = stream };

	for (struct slice line; input_next(&input, &line, &(struct error){ 0 });) {
		struct symbol symbol = { 0 };

		if (!take_hex_word(&line, &symbol.address) || !take_hex_word(&line, &symbol.size) ||
		    !symbol.size)
			continue;
		symbol.name = slice_trim(line);
		symbols_add(symbols, &symbol);
	}
	input_free(&input);
	symbols_sort(symbols);
	drop_overlapping_names(symbols);
}
