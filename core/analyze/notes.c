#include "core/analyze/notes.h"

#include "core/analyze/data.h"
#include "core/analyze/flow.h"
#include "core/analyze/jump_table.h"
#include "core/model/naming.h"
#include "core/model/symbol_offset.h"

#include <stdlib.h>

/* Adds one if the row has none. */
static struct reference *reference_of(struct function *function, size_t index)
{
	struct row *row = &function->rows[index];

	if (!row->reference) {
		*LIST_ADD(&function->references) = (struct reference){ 0 };
		row->reference = (uint32_t)function->references.count;
	}
	return &function->references.items[row->reference - 1];
}

static void set_note(struct function *function, size_t row, struct note note)
{
	struct reference *reference = reference_of(function, row);

	if (reference->note) {
		function->notes.items[reference->note - 1] = note;
		return;
	}
	*LIST_ADD(&function->notes) = note;
	reference->note = (uint32_t)function->notes.count;
}

/* Sets one of the note's texts, unless that would be empty. */
#define NOTE_TEXT(function, row, field, slice)                                                     \
	do {                                                                                       \
		struct note changed = *function_note(function, row);                               \
		changed.field = function_keep(function, slice);                                    \
		if (changed.field.length)                                                          \
			set_note(function, row, changed);                                          \
	} while (0)

static struct slice slot_name(const struct image *image, uint64_t address)
{
	const struct slot *slot = image_slot(image, address);

	return slot ? slot->name : (struct slice){ 0 };
}

/* "puts@plt", or as the architecture's linker names its stubs. */
static struct slice stub_name(const struct reference_rules *rules, struct slice name)
{
	if (slice_ends_with(name, "@plt"))
		return symbol_without_version(name);
	return rules->stub_callee ? symbol_without_version(rules->stub_callee(name)) :
				    (struct slice){ 0 };
}

static struct slice callee_of_stub(const struct insn *insn, const struct image *image)
{
	const struct reference_rules *rules = reference_rules_of(insn->function->machine.arch);
	struct slice name =
		insn->place.offset ? (struct slice){ 0 } : stub_name(rules, insn->place.symbol);
	struct symbol_offset resolver;
	uint64_t address = 0;

	/* "*ABS*+0x9e8e0@plt" has the address of an ifunc's resolver. */
	if (slice_starts_with(name, "*ABS*"))
		name = symbol_offset_parse(&resolver, name) ?
			       name_of_address(image, resolver.offset, true) :
			       (struct slice){ 0 };
	else if (insn->place.symbol.length && !slice_starts_with(insn->place.symbol, "."))
		return name;
	if (!name.length && rules->stub_slot && insn->place.has_address &&
	    rules->stub_slot(image, image_section_at(image, insn->place.address),
			     insn->place.address, &address))
		return slot_name(image, address);
	return name;
}

static void note_direct_branch(struct function *function, const struct image *image, size_t row)
{
	const struct reference_rules *rules = reference_rules_of(function->machine.arch);
	const struct insn insn = function_insn(function, row);
	const enum acts_as acts_as =
		rules->thunk && !insn.place.offset ? rules->thunk(&insn) : ACTS_AS_ITSELF;

	if (acts_as)
		set_note(function, row, (struct note){ .acts_as = acts_as });
	else
		NOTE_TEXT(function, row, callee, callee_of_stub(&insn, image));
}

static void note_relocation(struct function *function, const struct row_relocation *relocation)
{
	const struct reference_rules *rules = reference_rules_of(function->machine.arch);
	const struct slice type = function_text(function, relocation->type);
	const struct insn insn = function_insn(function, relocation->row);
	const struct slice symbol = function_text(function, relocation->symbol);

	if (symbol_is_label(function->machine.arch, symbol) || slice_starts_with(symbol, "."))
		return;

	const bool is_slot = insn.relocated && !insn_is_direct(&insn) && !insn.place.offset &&
			     choices_match(rules->slot_relocations, type, ANYWHERE);

	if (is_slot)
		NOTE_TEXT(function, insn.index, slot, symbol_without_version(symbol));
	if (insn.indirect && (is_slot || choices_match(rules->callee_relocations, type, ANYWHERE)))
		NOTE_TEXT(function, insn.index, callee, symbol_without_version(symbol));
}

static void note_static_key(struct function *function, const struct image *image, size_t row)
{
	const struct static_key *key =
		image_static_key(image, function->section_index, function->rows[row].address);

	if (!key)
		return;
	*LIST_ADD(&function->targets) = key->target;
	set_note(function, row,
		 (struct note){ .first_target = (uint32_t)function->targets.count - 1,
				.target_count = 1 });
}

static void set_ref(struct function *function, size_t row, struct place place)
{
	const struct span symbol = function_keep(function, place.symbol);
	struct reference *reference = reference_of(function, row);

	reference->has_address = true;
	reference->address = place.address;
	reference->symbol = symbol;
	reference->offset = place.offset;
	function->rows[row].keeps_operands = true;
}

static struct slice callee_in_register(const struct function *function, const struct image *image,
				       struct value target)
{
	if (target.from_slot && function->is_relocatable)
		return function_text(function,
				     function_note(function, (size_t)target.source)->slot);
	if (target.from_slot)
		return slot_name(image, target.source);
	if (value_is_constant(target) && !target.is_high &&
	    (target.type == VALUE_ADDRESS || image->is_fixed))
		return name_of_address(image, target.number, false);
	return (struct slice){ 0 };
}

static void note_indirect_branch(struct function *function, const struct image *image, size_t row,
				 const struct flow_row *found)
{
	struct note note = *function_note(function, row);

	note.first_target = (uint32_t)function->targets.count;
	if (function->rows[row].kind == KIND_JUMP)
		note.target_count =
			jump_table_read(function, image, &found->operand.value, found->next_table);
	if (!note.callee.length && found->effect.is_memory)
		note.callee = note.slot;
	else if (!note.callee.length)
		note.callee = function_keep(
			function, callee_in_register(function, image, found->operand.value));
	if (note.target_count || note.callee.length)
		set_note(function, row, note);
}

static const struct flow_row *found_of(const struct flow_row *flow, size_t row)
{
	return flow ? &flow[row] : &unread_row;
}

/* A jump table's first entry, such as 0x2c64, may spell a few letters. */
static bool may_be_jump_table(const struct function *function, const struct image *image,
			      uint32_t section, uint64_t address)
{
	uint64_t entry = 0;

	if (function->is_relocatable || address % 4 ||
	    !image_read(image, section, address, 4, &entry) ||
	    !(function_contains(function, entry) || function_contains(function, address + entry)))
		return false;
	for (const struct row *row = function->rows; row < function->rows + function->count; row++)
		if (row->kind == KIND_JUMP && row->indirect)
			return true;
	return false;
}

static void note_data(struct function *function, const struct image *image,
		      const struct flow_row *flow, size_t row)
{
	const struct flow_row *found = found_of(flow, row);
	const struct insn insn = function_insn(function, row);
	const uint32_t section = insn.place.has_address ?
					 image_section_at(image, insn.place.address) :
					 insn.place_section;
	/* "movq $TEXT,8(%rsp)" uses memory, but not the text's. */
	const bool may_be_text =
		!found->effect.is_memory ||
		(insn.place.has_address ?
			 found->effect.immediate == insn.place.address :
			 section && slice_find(image_section(image, section)->name, ".str"));

	if (function_note(function, row)->slot.length || !place_is_known(&insn.place))
		return;
	if (insn.place.has_address && image_slot(image, insn.place.address))
		NOTE_TEXT(function, row, slot, slot_name(image, insn.place.address));
	else if (flow && data_is_literal_address(function, image, flow, row))
		NOTE_TEXT(function, row, slot,
			  name_of_address(image, found->operand.value.number, false));
	else if (may_be_text && !may_be_jump_table(function, image, section, insn.place.address))
		NOTE_TEXT(function, row, string, data_string(image, section, insn.place.address));
}

static void note_from_image(struct function *function, const struct image *image,
			    struct effect_cache *cache)
{
	struct flow_row *flow = flow_follow(function, image, cache);

	for (size_t index = 0; index < function->count; index++) {
		const struct row *row = &function->rows[index];
		struct place place;

		if (!row->indirect &&
		    (kind_is_branch(row->kind) ||
		     (!row->reference && !found_of(flow, index)->effect.operation &&
		      !found_of(flow, index)->effect.immediate)))
			continue;
		if (!row->reference && !function->is_relocatable && flow &&
		    data_find(function, image, flow, index, &place))
			set_ref(function, index, place);
		if (row->reference)
			note_data(function, image, flow, index);
		if (row->indirect)
			note_indirect_branch(function, image, index, found_of(flow, index));
	}
	free(flow);
}

void notes_add_to_row(struct function *function, const struct image *image, size_t index)
{
	const struct row *row = &function->rows[index];

	if (row->reference && !row->indirect && (row->kind == KIND_CALL || row->kind == KIND_JUMP))
		note_direct_branch(function, image, index);
	else if (row->kind == KIND_NOP && image->static_keys.count)
		note_static_key(function, image, index);
}

void notes_add(struct function *function, const struct image *image, struct effect_cache *cache)
{
	for (size_t i = 0; i < function->relocations.count; i++)
		note_relocation(function, &function->relocations.items[i]);
	if (function->has_image)
		note_from_image(function, image, cache);
}
