#include "core/judge/notes.h"

#include "core/judge/places.h"

#include <inttypes.h>

/* As docs/output.md has them. They are not taken from the renderer, which is under test. */
enum {
	LONGEST_STRING = 200,
	SHOWN_OF_STRING = 48,
	SHOWN_OF_TARGETS = 8,
};

bool take_target(struct slice *targets, uint64_t *address)
{
	struct slice rest = slice_trim_start(*targets);

	if (!slice_take(&rest, "\"0x") || !slice_take_hex(&rest, address) ||
	    !slice_take(&rest, "\""))
		return false;
	*targets = slice_trim_start(rest);
	slice_take(targets, ",");
	return true;
}

static bool has_relocation_to(const struct raw_row *row, struct slice name)
{
	struct relocation relocation;

	for (size_t i = 0; raw_row_relocation(row, i, &relocation); i++)
		if (slice_equal(symbol_without_version(relocation.symbol), name))
			return true;
	return false;
}

static bool starts_symbol(const struct image *image, uint64_t address, struct slice name)
{
	const struct symbol *symbol = symbols_covering(image_symbols(image, 0), address);
	const struct symbol *alias = symbol ? symbol_alias_named(symbol, name) : NULL;

	return alias && alias->address == address &&
	       slice_equal(symbol_without_version(symbol_shown(alias)), name);
}

static bool slot_is_right(const struct raw_row *row, const struct image *image,
			  const struct record *record)
{
	const uint64_t address = record->ref.address;
	const struct slot *slot = image_slot(image, address);
	uint64_t word = 0;

	if (!record->ref.has_address)
		return place_is_known(&record->ref) && has_relocation_to(row, record->slot);
	if (slot)
		return slice_equal(slot->name, record->slot);
	return image_read(image, image_section_at(image, address), address,
			  image->machine.bits / 8U, &word) &&
	       starts_symbol(image, word, record->slot);
}

static bool stub_leads_to(const struct image *image, const struct record *record)
{
	struct slice name = record->target.symbol;
	uint64_t resolver = 0;

	if (slice_take(&name, "*ABS*+0x") && slice_take_hex(&name, &resolver) &&
	    starts_symbol(image, resolver, record->callee))
		return true;
	if (name.length && !slice_starts_with(record->target.symbol, "*ABS*") &&
	    name.text[0] != '.') {
		const char *mark = slice_find(name, ".plt_");

		if (mark && (mark = slice_find(slice_between(mark + 1, slice_end(name)), ".")))
			name = slice_between(mark + 1, slice_end(name));
		return (mark || slice_ends_with(name, "@plt")) && !record->target.offset &&
		       slice_equal(symbol_without_version(name), record->callee);
	}
	/* The stub has no name, and the judge does not decode it. */
	for (size_t i = 0; i < image->slots.count; i++)
		if (slice_equal(image->slots.items[i].name, record->callee))
			return true;
	return false;
}

void referents_add(struct referents *referents, const struct record *record)
{
	const uint64_t key[] = { record->ref.address };

	referents->names.item_size = referents->addresses.item_size = sizeof(uint64_t);
	if (record->slot.length)
		table_add(&referents->names, record->slot);
	if (record->ref.has_address)
		*(uint64_t *)table_item(&referents->addresses,
					table_add(&referents->addresses, NUMBERS_KEY(key))) =
			key[0];
}

void referents_free(struct referents *referents)
{
	table_free(&referents->names);
	table_free(&referents->addresses);
}

/* Through a register, it is what some row of the function has named. */
static bool callee_is_right(const struct raw_row *row, const struct image *image,
			    struct referents *referents, const struct record *record)
{
	if (record->kind != KIND_CALL && record->kind != KIND_JUMP)
		return false;
	if (!record->indirect)
		return stub_leads_to(image, record);
	if (record->slot.length)
		return slice_equal(record->slot, record->callee);
	if (table_find(&referents->names, record->callee))
		return true;
	for (uint32_t i = 1; i <= referents->addresses.count; i++)
		if (starts_symbol(image, *(uint64_t *)table_item(&referents->addresses, i),
				  record->callee))
			return table_add(&referents->names, record->callee);
	return has_relocation_to(row, record->callee);
}

static bool string_stands_at(const struct image *image, uint32_t section, uint64_t address,
			     struct slice text)
{
	const uint8_t *bytes = image_bytes(image, section, address, text.length);
	const uint8_t *next = image_bytes(image, section, address + text.length, 1);

	/* One that is cut at the limit ends before its last character, of up to four bytes. */
	return bytes && image_section(image, section)->is_read_only &&
	       text.length <= LONGEST_STRING && !memcmp(bytes, text.text, text.length) &&
	       (!next || !*next || text.length > LONGEST_STRING - 4);
}

static bool string_is_right(const struct raw_row *row, const struct image *image,
			    const struct record *record)
{
	const struct place *ref = &record->ref;
	const struct image_relocation *found = NULL;

	if (ref->has_address)
		return string_stands_at(image, image_section_at(image, ref->address), ref->address,
					record->string);
	for (size_t left = image_relocations(image, row->function->section_index, row->address,
					     row->size + 1U, &found);
	     left && ref->symbol.length; left--, found++) {
		const struct symbol_span symbols =
			symbols_in(&image->symbols, found->target_section);
		const struct symbol *near = symbols_covering(symbols, found->target);
		const size_t first = near ? (size_t)(near - symbols.items) : 0;

		/* The name is the relocation's own, or that of a symbol in its section. */
		if (string_stands_at(image, found->target_section,
				     found->symbol_address + (uint64_t)ref->offset, record->string))
			return true;
		for (size_t i = 0; i < symbols.count; i++) {
			const struct symbol *symbol = &symbols.items[(first + i) % symbols.count];

			if (slice_equal(symbol_shown(symbol), ref->symbol) &&
			    string_stands_at(image, found->target_section,
					     symbol->address + (uint64_t)ref->offset,
					     record->string))
				return true;
		}
	}
	return false;
}

static bool acts_rightly(const struct raw_row *row, const struct record *record)
{
	const struct slice name = record->target.symbol;
	const bool returns = choices_match(row->rules->return_thunks, name, ANYWHERE) &&
			     record->kind == KIND_JUMP;

	if (!meaning_is_direct(&record->meaning) || record->target.offset ||
	    !choices_match(row->rules->thunks, name, ANYWHERE))
		return false;
	return slice_is(record->acts_as, returns		   ? "ret" :
					 record->kind == KIND_CALL ? "indirect-call" :
								     "indirect-jump");
}

/* The judge does not find a jump's table. Its cases must rise, and be rows or other code. */
static bool targets_are_right(const struct raw_row *row, const struct image *image,
			      const struct record *record)
{
	const struct raw_function *function = row->function;
	const struct static_key *key =
		image_static_key(image, function->section_index, row->address);
	struct slice rest = record->targets;
	uint64_t target = 0;

	if (record->kind == KIND_NOP)
		return key && take_target(&rest, &target) && target == key->target && !rest.length;
	for (uint64_t least = 0; take_target(&rest, &target); least = target + 1) {
		const uint32_t section = function->is_relocatable ? function->section_index :
								    image_section_at(image, target);

		if (target < least || !image_bytes(image, section, target, 0) ||
		    !image_section(image, section)->is_code ||
		    (raw_function_contains(function, target) &&
		     raw_row_at(function, target).address != target))
			return false;
	}
	return record->kind == KIND_JUMP && record->indirect;
}

enum fault judge_note(const struct raw_row *row, const struct image *image,
		      struct referents *referents, const struct record *record)
{
	if ((record->slot.length && !slot_is_right(row, image, record)) ||
	    (record->callee.length && !callee_is_right(row, image, referents, record)) ||
	    (record->string.length && !string_is_right(row, image, record)))
		return FAULT_WRONG_NAME;
	if (record->acts_as.length && !acts_rightly(row, record))
		return FAULT_KIND;
	return record->targets.length && !targets_are_right(row, image, record) ? FAULT_TARGET :
										  FAULT_NONE;
}

static void spell_string(struct buffer *out, struct slice text)
{
	size_t at = 0;

	buffer_add_char(out, '"');
	for (; at < text.length && (at < SHOWN_OF_STRING || is_utf8_continuation(text.text[at]));
	     at++) {
		const char c = text.text[at];

		if (c == '"' || c == '\\' || c == '\n' || c == '\t' || c == '\r')
			buffer_printf(out, "\\%c",
				      c == '\n' ? 'n' :
				      c == '\t' ? 't' :
				      c == '\r' ? 'r' :
						  c);
		else
			buffer_printf(out, (uint8_t)c < ' ' ? "\\%03o" : "%c", (uint8_t)c);
	}
	buffer_printf(out, "\"%s", at < text.length ? "..." : "");
}

static void spell_targets(struct buffer *out, const struct raw_function *function,
			  struct slice targets, bool full_addresses)
{
	uint64_t target = 0;

	for (size_t i = 0; i < SHOWN_OF_TARGETS && take_target(&targets, &target); i++)
		if (raw_function_contains(function, target))
			buffer_printf(out, " %" PRIx64,
				      full_addresses ? target : target - function->origin);
		else
			buffer_printf(out, " 0x%" PRIx64, target);
	buffer_add_string(out, take_target(&targets, &target) ? " ..." : "");
}

void spell_note(struct buffer *out, const struct raw_row *row, const struct record *record,
		bool shows_place, bool full_addresses)
{
	const struct place *place = record_place(record);
	const struct slice name = record->callee.length ? record->callee : record->slot;

	if (record->acts_as.length || !row->function->has_image) {
		buffer_add(out, slice_is(record->acts_as, "ret") ? (struct slice){ 0 } :
								   record->acts_as);
	} else if (record->targets.length) {
		buffer_add_string(out, record->kind == KIND_NOP ? "or" : "to");
		spell_targets(out, row->function, record->targets, full_addresses);
	} else if (name.length) {
		if (!shows_place || place->offset ||
		    !slice_equal(symbol_without_version(place->symbol), name))
			buffer_printf(out, "%s%.*s", record->callee.length ? "" : "&",
				      SLICE_ARGS(name));
	} else if (record->string.length) {
		spell_string(out, record->string);
	} else if (!shows_place && place->symbol.length) {
		spell_place(out, place);
	}
}
