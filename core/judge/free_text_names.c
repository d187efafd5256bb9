#include "core/judge/free_text_names.h"

#include "core/model/operands.h"

#include <inttypes.h>

static bool shows_name(const struct free_text_check *row, struct slice name)
{
	return text_has_operand(row->text, name, row->own.is_direct);
}

static bool shows_offset(const struct free_text_check *row, struct slice symbol, const char *sign,
			 uint64_t offset)
{
	struct buffer name = { 0 };

	buffer_printf(&name, "%.*s%s0x%" PRIx64, SLICE_ARGS(symbol), sign, offset);

	const bool shows = shows_name(row, buffer_slice(&name));

	buffer_free(&name);
	return shows;
}

static enum naming naming_by(const struct free_text_check *row, const struct place *place)
{
	const uint64_t offset = (uint64_t)place->offset;

	if (!place->symbol.length)
		return shows_offset(row, place->symbol, "", place->address) ? NAMING_EXACT :
									      NAMING_NONE;
	/* A negative offset may be "pump-0x100", or objdump's "pump+0xffffffffffffff00". */
	if (shows_offset(row, place->symbol, "+", offset) ||
	    (place->offset < 0 && shows_offset(row, place->symbol, "-", 0 - offset)))
		return NAMING_EXACT;
	if (!shows_name(row, place->symbol))
		return NAMING_NONE;
	/* A nameless function is given its address for a name, and to use that is no fault. */
	return !offset || slice_starts_with(place->symbol, "0x") ? NAMING_EXACT :
								   NAMING_SYMBOL_ALONE;
}

typedef enum naming naming_test(const struct free_text_check *row, const struct place *place);

/* Tries the symbols at the nearest address below, and those of the function that they lie in. */
static enum naming best_symbol(const struct free_text_check *row, struct symbol_span span,
			       uint64_t address, naming_test *test)
{
	enum naming best = NAMING_NONE;
	size_t count = 0;

	COUNT_LEADING(count, span.count, at, span.items[at].address <= address);
	if (!count)
		return best;
	for (const struct symbol *symbol = span.items[count - 1].outer; symbol < span.items + count;
	     symbol++) {
		const enum naming naming =
			test(row, &(struct place){ true, address, symbol->name,
						   (int64_t)(address - symbol->address) });

		if (naming > best)
			best = naming;
	}
	return best;
}

static enum naming naming_with_plt(const struct free_text_check *row, const struct place *place)
{
	struct buffer name = { 0 };

	buffer_printf(&name, "%.*s@plt", SLICE_ARGS(place->symbol));

	const bool shows = !place->offset && shows_name(row, buffer_slice(&name));

	buffer_free(&name);
	return shows ? NAMING_EXACT : NAMING_NONE;
}

/* objdump's "*ABS*+0x9e8e0@plt" is "strlen@plt" if the resolver of strlen is at 9e8e0. */
static bool names_ifunc_stub(const struct free_text_check *row)
{
	const char *start = slice_find(row->own.operands, "<*ABS*+0x");
	struct slice name =
		start ? slice_between(start, slice_end(row->own.operands)) : (struct slice){ 0 };
	uint64_t resolver = 0;

	return slice_take(&name, "<*ABS*+0x") && slice_take_hex(&name, &resolver) &&
	       slice_is(name, "@plt>") &&
	       best_symbol(row, row->input->symbols, resolver, naming_with_plt);
}

/* Tries each name that objdump or the subject has for the address. */
static enum naming best_naming(const struct free_text_check *row, uint64_t address,
			       naming_test *test)
{
	const struct own_reading *own = &row->own;
	struct place places[3] = { own->place, own->in_comment };
	enum naming best = best_symbol(row, row->input->symbols, address, test);
	struct slice span;

	if (best_symbol(row, row->input->debug_symbols, address, test) == NAMING_EXACT ||
	    names_ifunc_stub(row))
		return NAMING_EXACT;
	operands_end_in_address(own->operands, &places[2], &span);
	for (const struct place *place = places; place < places + ARRAY_SIZE(places); place++) {
		/* objdump misprints a few targets, and a subject can only repeat them. */
		if (!place->has_address ||
		    (place->address != address && !(own->is_direct && place->symbol.length)))
			continue;

		const enum naming naming = test(row, place);

		if (naming > best)
			best = naming;
	}
	return best;
}

/* Whether the row ends as a disassembler prints a target: "401020 <drain>". */
static bool ends_in_named_address(const struct free_text_check *row, uint64_t address)
{
	struct place place;
	struct slice span;

	return operands_end_in_address(row->text, &place, &span) && place.symbol.length &&
	       place.address == address;
}

enum naming naming_of(const struct free_text_check *row, uint64_t address)
{
	uint64_t number;

	if ((text_ends_in_number(row->text, &number) && number == address) ||
	    (row->input->is_bytes_only && ends_in_named_address(row, address)))
		return NAMING_EXACT;
	return best_naming(row, address, naming_by);
}

bool has_symbol_for(const struct free_text_check *row, uint64_t address)
{
	const struct symbol *symbol = symbols_covering(row->input->symbols, address);

	return symbol && (symbol->size || symbol->address == address) &&
	       !slice_starts_with(symbol->name, "0x");
}

bool names_pointer(const struct free_text_check *row)
{
	struct slice operand = row->own.operands;
	uint64_t slot = 0;

	return slice_take(&operand, "*0x") && slice_take_hex(&operand, &slot) && !operand.length &&
	       best_symbol(row, row->input->symbols, slot, naming_by) == NAMING_EXACT;
}

static enum naming naming_anywhere(const struct free_text_check *row, const struct place *place)
{
	if (!place->symbol.length ||
	    symbol_is_no_name(row->raw.function->machine.arch, place->symbol))
		return NAMING_NONE;
	for (struct slice rest = row->text; rest.length; rest = slice_skip(rest, 1))
		if (rest.text[0] == '<' && slice_has_prefix(slice_skip(rest, 1), place->symbol))
			return NAMING_EXACT;
	return naming_by(row, place);
}

/* Whether the subject had a name for an address that the row points at. */
static bool subject_had_name(const struct free_text_check *row, const struct place *printed)
{
	const struct own_reading *own = &row->own;

	/* Only the disassembler can tell that a bare number in another row is an address. */
	if (has_symbol_for(row, printed->address))
		return meaning_is_direct(&row->meaning) || own->place.symbol.length;
	if (row->input->is_bytes_only || !printed->symbol.length || !own->place.symbol.length ||
	    symbol_is_section(printed->symbol, row->raw.function->section))
		return false;
	/* objdump also names what lies far past a symbol. A stub has none for data. */
	return !printed->offset ||
	       (row->input->is_real_file ?
			symbols_covering(row->input->symbols, printed->address) != NULL :
			!meaning_is_direct(&row->meaning));
}

enum fault judge_names(const struct free_text_check *row)
{
	const struct own_reading *own = &row->own;
	const bool is_direct = meaning_is_direct(&row->meaning);
	const uint64_t address = is_direct ? row->meaning.target : own->place.address;
	struct place printed = own->in_comment;
	struct slice span;
	uint64_t number = 0;

	if (row->input->is_bytes_only && is_direct)
		printed = place_at(address);
	else if (!printed.has_address)
		operands_end_in_address(own->operands, &printed, &span);
	/* Where objdump prints a distance and no name, the subject was given no place at all. */
	if (!printed.has_address || row->meaning.kind == KIND_NOP ||
	    (printed.address != address && !(row->is_local && printed.symbol.length)) ||
	    !(is_direct || own->place.has_address))
		return FAULT_NONE;
	if (arrow_is_local(row->arrow))
		return !row->is_local || (text_ends_in_number(row->text, &number) &&
					  number == address - row->raw.function->start) ?
			       FAULT_NONE :
			       FAULT_RAW_TARGET;
	if (row->is_local || !subject_had_name(row, &printed))
		return FAULT_NONE;
	if (is_direct && ends_in_named_address(row, address))
		return FAULT_RAW_TARGET;
	return best_naming(row, address, naming_anywhere) ? FAULT_NONE : FAULT_LOST_NAME;
}
