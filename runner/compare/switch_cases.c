#include "runner/compare/switch_cases.h"

#include "core/analyze/jump_table.h"
#include "core/model/naming.h"
#include "core/render/cells.h"

/* Adds `count` of the function's targets, from number `first` on. */
static void add_targets(struct speller *speller, struct normalized_line *line, size_t first,
			size_t count)
{
	const struct function *function = &speller->function;
	const struct symbol_span symbols = image_symbols(speller->image, function->section_index);

	for (size_t i = first; i < first + count; i++) {
		struct place place = place_at(function->targets.items[i]);

		buffer_add_char(&speller->text, ' ');
		name_place(&place, speller->image, symbols, true);
		if (function_contains(function, place.address))
			add_label(speller, line, place.address);
		else if (place.symbol.length && place.address != function->end)
			cell_add_place(&speller->text, &place);
		else
			leave_out(speller);
	}
}

/* A section and an address in it. */
struct data {
	uint32_t section;
	uint64_t address;
};

/* What a row points at; or if that is a slot, what the slot does. */
static struct data data_of_row(const struct speller *speller, size_t row)
{
	const struct image *image = speller->image;
	const struct insn insn = function_insn(&speller->function, row);
	const struct data data = { section_of_place(speller, &insn), insn.place.address };
	const struct slot *slot = image_slot(image, data.address);
	const struct image_relocation *pointer = NULL;
	struct guess guess;

	if (guess_address(speller, &insn, &guess))
		return (struct data){ image_section_at(image, guess.address), guess.address };
	if (slot && slot->has_value)
		return (struct data){ image_section_at(image, slot->value), slot->value };
	if (data.section && slice_is(image_section(image, data.section)->name, ".toc") &&
	    image_relocations(image, data.section, data.address, 1, &pointer))
		return (struct data){ pointer->target_section, pointer->target };
	return data;
}

/* How many entries may fit before the next data that a row points at. */
static uint16_t most_entries(const struct speller *speller, struct data table, uint8_t size)
{
	const struct function *function = &speller->function;
	const struct image_relocation *relocation = NULL;
	uint64_t most = TABLE_LIMIT, count = 0;

	for (size_t i = 0; i < function->references.count; i++) {
		const struct reference *other = &function->references.items[i];

		if ((!function->is_relocatable || other->section == table.section) &&
		    other->address > table.address &&
		    (other->address - table.address) / size < most)
			most = (other->address - table.address) / size;
	}
	/* In an object file, each entry has a relocation. */
	while (function->is_relocatable && count < most &&
	       image_relocations(speller->image, table.section, table.address + count * size, 1,
				 &relocation))
		count++;
	return (uint16_t)(function->is_relocatable ? count : most);
}

/* Appends the cases, up to the last that is in the function. Returns how many. */
static size_t read_own_cases(struct speller *speller, const struct value *entry,
			     uint64_t next_table)
{
	struct function *function = &speller->function;
	const size_t first = function->targets.count;
	size_t count = jump_table_read_in_order(function, speller->image, entry, next_table);

	while (count && !function_contains(function, function->targets.items[first + count - 1]))
		count--;
	function->targets.count = first + count;
	return count;
}

/* Tries each usual form of entry, and appends the cases of the best. Returns how many. */
static size_t guess_table(struct speller *speller, struct data data)
{
	struct function *function = &speller->function;
	const uint64_t table =
		data.address +
		(function->is_relocatable ? (uint64_t)data.section << SECTION_SHIFT : 0);
	const struct value forms[] = {
		{ .number = table, .entry_size = 4, .is_signed = true },
		{ .entry_size = 4 },
		{ .number = speller->image->global_pointer, .entry_size = 4, .is_signed = true },
		{ .number = table, .entry_size = 8 },
		{ .entry_size = 8 },
	};
	const size_t first = function->targets.count;
	struct value best = { 0 };

	if (!speller->has_indirect_jump || !data.section ||
	    image_section(speller->image, data.section)->is_code)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct value entry = forms[i];

		/* Most data fails at once, which spares the search for its end. */
		entry.table = table;
		entry.entries = 2;

		const size_t count = jump_table_read_in_order(function, speller->image, &entry, 0);

		function->targets.count = first;
		if (count < 2)
			continue;
		entry.entries = most_entries(speller, data, entry.entry_size);
		entry.entries = (uint16_t)read_own_cases(speller, &entry, 0);
		function->targets.count = first;
		if (entry.entries > 1 && entry.entries > best.entries)
			best = entry;
	}
	return read_own_cases(speller, &best, 0);
}

bool starts_jump_table(struct speller *speller, uint32_t section, uint64_t address)
{
	const size_t count = guess_table(speller, (struct data){ section, address });

	speller->function.targets.count -= count;
	return count > 0;
}

static bool is_unread_jump(const struct function *function, size_t row)
{
	const struct note *note = function_note(function, row);

	return function->rows[row].kind == KIND_JUMP && function->rows[row].indirect &&
	       !note->target_count && !note->callee.length;
}

/* A jump gets the tables that the rows since the last such jump point at, and the last the rest. */
static size_t guess_tables(struct speller *speller, size_t jump)
{
	const struct function *function = &speller->function;
	size_t end = jump + 1, count = 0;
	uint64_t last_table = UINT64_MAX;

	while (end < function->count && !is_unread_jump(function, end))
		end++;
	if (end < function->count)
		end = jump + 1;
	for (; speller->searched_rows < end; speller->searched_rows++) {
		const struct data data = data_of_row(speller, speller->searched_rows);
		const size_t found = data.address == last_table ? 0 : guess_table(speller, data);

		last_table = found ? data.address : last_table;
		count += found;
	}
	return count;
}

/* Whether more than a delay slot follows a jump or a return, and no direct jump leads there. */
static bool has_unreached_code(const struct function *function)
{
	bool is_reached = true;
	size_t unreached_count = 0;

	for (const struct row *row = function->rows; row < function->rows + function->count;
	     row++) {
		is_reached |= row->labelled;
		if (is_reached)
			unreached_count = 0;
		else if (kind_is_code(row->kind) && row->kind != KIND_NOP && unreached_count++)
			return true;
		if ((row->kind == KIND_JUMP || row->kind == KIND_RET) && !row->conditional)
			is_reached = false;
	}
	return false;
}

/* Otherwise the jump is a tail call, or its table stands after it and is compared as rows. */
static bool may_hide_table(const struct speller *speller, size_t jump)
{
	const struct function *function = &speller->function;
	const struct flow_row *flow = speller->flow ? &speller->flow[jump] : NULL;
	size_t next = jump + 1;

	while (next < function->count && function->rows[next].kind == KIND_NOP)
		next++;
	if (next < function->count && function->rows[next].kind == KIND_DATA)
		return false;
	if (!flow)
		return has_unreached_code(function);
	return flow->goes_unseen ||
	       (flow->operand.value.table && !flow->operand.value.from_slot &&
		flow->operand.value.entries != 1 && !speller->image->sections.count);
}

static size_t read_unsure_cases(struct speller *speller, size_t jump)
{
	const struct flow_row *flow = speller->flow ? &speller->flow[jump] : &unread_row;
	struct value entry = flow->operand.value;

	entry.entries = entry.entries ? entry.entries : TABLE_LIMIT;

	size_t count = guess_tables(speller, jump);

	if (!count)
		count = read_own_cases(speller, &entry, flow->next_table);
	if (!count && may_hide_table(speller, jump))
		speller->normalized->unread_count++;
	else if (!count)
		speller->normalized->nameless_count++;
	return count;
}

bool add_cases(struct speller *speller, struct normalized_line *line, const struct insn *insn)
{
	struct function *function = &speller->function;
	const struct note *note = function_note(function, insn->index);
	size_t first = function->targets.count, count = 0;

	if (note->target_count && insn->kind == KIND_JUMP && speller->flow) {
		const struct flow_row *flow = &speller->flow[insn->index];

		count = jump_table_read_in_order(function, speller->image, &flow->operand.value,
						 flow->next_table);
	} else if (note->target_count) {
		first = note->first_target;
		count = note->target_count;
	} else if (is_unread_jump(function, insn->index)) {
		count = read_unsure_cases(speller, insn->index);
	}
	if (count) {
		buffer_add_string(&speller->text, insn->kind == KIND_NOP ? "  # or" : "  # to");
		add_targets(speller, line, first, count);
	}
	return count > 0;
}
