#include "core/read/function_bounds.h"

#include "core/model/naming.h"
#include "core/model/operands.h"

const struct heading *bounds_find_heading(const struct preamble *preamble, const struct arch *arch,
					  uint64_t address, bool follows)
{
	const struct heading *best = NULL;

	/* The nearest at or below; of several for one address, the first that is no label. */
	for (size_t i = 0; i < preamble->heading_count; i++) {
		const struct heading *heading = &preamble->headings[i];

		if (heading->address > address ||
		    (heading->address < address && follows && !preamble->has_gap))
			continue;
		if (!best || heading->address > best->address ||
		    (heading->address == best->address && symbol_is_label(arch, best->name)))
			best = heading;
	}
	return best;
}

static bool is_label(const struct machine *machine, struct slice name)
{
	const struct arch *arch = machine->arch;

	return symbol_is_label(arch, name) &&
	       !(arch->names_function && arch->names_function(machine, name));
}

bool bounds_end_before(const struct function_bounds *bounds, const struct machine *machine,
		       const struct heading *heading, uint64_t address)
{
	return address > bounds->last ||
	       (heading && !bounds->sized && !is_label(machine, heading->name));
}

/* In a stripped file, objdump names all the code after the last stub: "<free@plt+0x20>". */
static bool is_past_stub(const struct function *function, const struct place *heading)
{
	const int64_t longest_stub = 32;
	const struct slice section = function_section(function);

	return heading->offset && symbol_is_stub(heading->symbol) &&
	       (heading->offset >= longest_stub || (section.length && !slice_find(section, "plt")));
}

/* "<pump+0x4>" heads an excerpt of pump; "<pump-0x10>" and "<.text>" head code with no symbol. */
static void open_by_heading(struct function *function, const struct image *image,
			    struct symbol_span symbols, const struct heading *heading)
{
	struct place place = place_at(heading->address);
	const struct slice name = place.symbol = symbol_split_offset(heading->name, &place.offset);

	function->origin = function->start = heading->address;
	if (place.offset < 0 || (uint64_t)place.offset > heading->address ||
	    is_label(&function->machine, name) ||
	    symbol_is_section(name, function_section(function)) || is_past_stub(function, &place))
		return;
	if (symbols.count)
		name_place(&place, image, symbols, true);
	if (place.symbol.text != name.text)
		return;
	function->name = function_keep(function, name);
	function->origin -= (uint64_t)place.offset;
}

void bounds_open(struct function_bounds *bounds, struct function *function,
		 const struct image *image, const struct heading *heading, uint64_t address)
{
	const struct symbol_span symbols = image_symbols(image, function->section_index);
	const struct symbol *symbol = symbols_covering(symbols, address);
	const struct symbol *above = symbols_above(symbols, address);

	function->origin = function->start = address;
	if (heading)
		open_by_heading(function, image, symbols, heading);
	if (symbol)
		symbol = symbol->is_marker ? NULL : symbol->outer;

	const bool is_named_by_heading = function->name.length != 0;

	if (!is_named_by_heading && symbol) {
		function->name = function_keep(function, symbol_shown(symbol));
		function->origin = symbol->address;
		if (function->start < function->origin)
			function->start = function->origin;
	}
	if (symbol && symbol->address != function->origin)
		symbol = NULL;
	for (const struct symbol *alias = symbol;
	     alias && alias < symbols.items + symbols.count && alias->outer == symbol; alias++) {
		if (alias->name.length)
			function_add_label(function, alias->name, alias->address);
		if (!slice_equal(symbol_shown(alias), alias->name) &&
		    !slice_equal(symbol_shown(alias), function_name(function)))
			function_add_label(function, symbol_shown(alias), alias->address);
	}

	/* A frame table's range may hold several PLT stubs, so there a heading still counts. */
	bounds->sized = symbol && symbol->size && symbol->name.length;
	bounds->last = UINT64_MAX;
	if (symbol && symbol->size)
		bounds->last = symbol->last;
	else if (above && (!is_named_by_heading || !above->is_marker))
		bounds->last = above->address - 1;
}

void bounds_add_aliases(struct function *function, const struct preamble *preamble,
			uint64_t address)
{
	for (size_t i = 0; i < preamble->heading_count; i++) {
		const struct heading *heading = &preamble->headings[i];

		if (heading->address == address &&
		    !symbol_is_label(function->machine.arch, heading->name) &&
		    !slice_equal(heading->name, function_name(function)))
			function_add_label(function, heading->name, address);
	}
}

void bounds_close(const struct function_bounds *bounds, struct function *function, uint64_t next,
		  bool has_gap)
{
	struct row *last = &function->rows[function->count - 1];

	if (!last->size && next && !has_gap)
		last->size = (uint32_t)(next - last->address);
	function->end =
		last->address + (last->size ? last->size : function->machine.arch->shortest_insn);
	if (!has_gap)
		return;
	if (bounds->sized && bounds->last >= function->end && (!next || bounds->last < next))
		function->end = bounds->last + 1;
	else if (next > function->end)
		function->end = bounds->last < next ? bounds->last + 1 : next;
}
