#include "core/read/symbol_text.h"

/* Addresses and sizes are padded to 8 or 16 digits, which tells them from a type like "b". */
static bool take_number(struct slice *line, uint64_t *value)
{
	struct slice rest = *line;
	struct slice word = slice_take_word(&rest);

	slice_take(&word, "0x");
	if (word.length < 2 || !slice_take_hex(&word, value) || word.length)
		return false;
	*line = rest;
	return true;
}

/* kallsyms adds "\t[module]". C++ has "f[abi:cxx11]" and "f() [clone .cold]", which stay. */
static struct slice without_module(struct slice name, struct slice *module)
{
	struct slice rest = name;
	const struct slice first = slice_take_word(&rest);
	const struct slice second = slice_take_word(&rest);

	if (rest.length || !slice_starts_with(second, "[") || !slice_ends_with(second, "]"))
		return name;
	*module = second;
	return first;
}

/* A module's symbols stand together. Past the limit, they count as the kernel's. */
static uint16_t module_number(struct symbols *symbols, struct slice module)
{
	const size_t count = symbols->modules.count;

	if (!module.length || count == UINT16_MAX)
		return 0;
	if (!count || !slice_equal(symbols->modules.items[count - 1], module))
		*LIST_ADD(&symbols->modules) = symbols_keep_name(symbols, module);
	return (uint16_t)symbols->modules.count;
}

/*
 *	ffffffff997eb7a0 T _raw_spin_lock_irqsave
 *	ffffffffc0a01000 t nf_hook	[nf_tables]
 *	0000000000401000 000000000000002a W tank::pump(int, int)
 *
 * Returns the type letter, or 0 if what follows the address makes no sense.
 */
static char parse_symbol(struct symbols *symbols, struct slice rest, struct symbol *symbol)
{
	struct slice module = { 0 };

	take_number(&rest, &symbol->size);

	const struct slice type = slice_take_word(&rest);

	symbol->name = without_module(slice_trim(rest), &module);
	symbol->module = module_number(symbols, module);
	if (type.length != 1)
		return '\0';

	const char letter = type.text[0];

	if (strchr("VvWw", letter))
		symbol->binding = BINDING_WEAK;
	else
		symbol->binding = letter >= 'a' ? BINDING_LOCAL : BINDING_GLOBAL;
	/* Strings have no symbols, and lie between those of other read-only data. */
	symbol->reach = letter == 'r' || letter == 'R';
	symbol->is_text = strchr("TtWw", letter) != NULL;
	return letter;
}

/* Absolute, undefined, common and debugging symbols are numbers, not places. */
static bool names_code_or_data(const struct arch *const *registry, char type, struct slice name)
{
	for (; *registry; registry++)
		if (symbol_is_label(*registry, name))
			return false;
	return name.length && !strchr("AaNnUC-", type);
}

bool symbols_read_text(struct symbols *symbols, const struct arch *const *registry,
		       struct stream stream, struct error *error)
{
	struct input input = { .stream = stream };
	struct slice line;
	uint64_t count = 0;
	bool all_zero = true;

	while (!error_is_set(error) && input_next(&input, &line, error)) {
		struct symbol symbol = { 0 };

		/* Undefined symbols, file names and shell prompts have no address. */
		line = input_unquote(line);
		if (!take_number(&line, &symbol.address))
			continue;

		const char type = parse_symbol(symbols, line, &symbol);

		count++;
		all_zero &= symbol.address == 0;
		if (!type)
			error_set(error, input.line_number,
				  "expected ADDRESS [SIZE] TYPE NAME, as nm prints them");
		else if (names_code_or_data(registry, type, symbol.name))
			symbols_add(symbols, &symbol);
	}
	input_free(&input);
	if (!count)
		error_set(error, 0, "no symbols here; give the text of nm, System.map or kallsyms");
	if (count > 1 && all_zero)
		error_set(error, 0, "every address is 0; read /proc/kallsyms as root");
	return !error_is_set(error);
}
