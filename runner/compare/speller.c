#include "runner/compare/speller.h"

#include "core/analyze/data.h"
#include "core/analyze/jump_table.h"
#include "core/base/choices.h"
#include "core/model/naming.h"
#include "core/render/cells.h"

#include <inttypes.h>

void add_label(struct speller *speller, struct normalized_line *line, uint64_t address)
{
	const struct function *function = &speller->function;
	const size_t row = *LIST_ADD(&line->targets) = function_row_at(function, address);

	buffer_add_char(&speller->text, LABEL_MARK);
	if (function->rows[row].address != address)
		buffer_printf(&speller->text, "+%" PRIx64, address - function->rows[row].address);
}

uint32_t section_of_place(const struct speller *speller, const struct insn *insn)
{
	if (insn->relocated)
		return insn->place_section;
	return insn->place.has_address ? image_section_at(speller->image, insn->place.address) : 0;
}

void leave_out(struct speller *speller)
{
	buffer_add_string(&speller->text, LEFT_OUT);
	speller->normalized->nameless_count++;
}

void add_whole_string(struct speller *speller, uint32_t section, uint64_t address)
{
	const struct section *holder = image_section(speller->image, section);
	const char *start = (const char *)image_bytes(speller->image, section, address, 1);
	const size_t left = (size_t)(holder->address + holder->size - address);

	cell_add_string(&speller->text, (struct slice){ start, strnlen(start, left) }, SIZE_MAX);
}

/* A word of a table of values: a string, a name, or else its bytes. Returns its size. */
static uint64_t add_table_word(struct speller *speller, uint32_t section, uint64_t address,
			       uint64_t left)
{
	const struct image *image = speller->image;
	const unsigned int size = left < image->machine.bits / 8U ? 1 : image->machine.bits / 8U;
	const struct image_relocation *relocation = NULL;
	uint64_t word = 0;

	image_read(image, section, address, size, &word);

	uint32_t target_section = image->is_relocatable ? 0 : image_section_at(image, word);
	const uint64_t target = image_relocations(image, section, address, size, &relocation) ?
					relocation->target + word :
					word;

	if (relocation)
		target_section = relocation->target_section;
	if (target_section && data_string(image, target_section, target).length)
		add_whole_string(speller, target_section, target);
	else if (target_section && !relocation && name_of_address(image, target, false).length)
		buffer_add(&speller->text, name_of_address(image, target, false));
	else if (!image_section(image, section)->is_read_only && !word)
		leave_out(speller); /* the linker or the loader fills it in */
	else
		buffer_printf(&speller->text, "0x%" PRIx64, word);
	return size;
}

bool add_switch_values(struct speller *speller, uint32_t section, uint64_t address)
{
	const struct symbol *table =
		section ? symbols_covering(image_symbols(speller->image, section), address) : NULL;

	if (!table || !choices_match("CSWTCH.|switch.table.", table->name, ANYWHERE) ||
	    !image_bytes(speller->image, section, table->address, (size_t)table->size))
		return false;
	buffer_add_char(&speller->text, '{');
	for (uint64_t at = 0; at < table->size;) {
		buffer_add_string(&speller->text, at ? ", " : "");
		at += add_table_word(speller, section, table->address + at, table->size - at);
	}
	buffer_printf(&speller->text, "}+%" PRIu64, address - table->address);
	return true;
}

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

/* Where the next data that some row points at starts, counted as `table` is; or 0. */
static uint64_t next_place(const struct speller *speller, const struct insn *insn, uint64_t table)
{
	const struct function *function = &speller->function;
	uint64_t room = 0;

	for (size_t i = 0; i < function->references.count; i++) {
		const struct reference *other = &function->references.items[i];
		const uint64_t distance = other->address - insn->place.address;

		if (other->section == insn->place_section && other->address > insn->place.address &&
		    (!room || distance < room))
			room = distance;
	}
	return room ? table + room : 0;
}

/* In an object file, each entry has a relocation. */
static uint16_t most_entries(const struct speller *speller, const struct insn *insn, uint8_t size)
{
	const struct image_relocation *relocation = NULL;
	uint16_t count = 0;

	while (insn->relocated && count < TABLE_LIMIT &&
	       image_relocations(speller->image, insn->place_section,
				 insn->place.address + (uint64_t)count * size, 1, &relocation))
		count++;
	return insn->relocated ? count : TABLE_LIMIT;
}

/*
 * annotate shows a table only if it is certain. Here a wrong guess can only add a difference, so
 * data that reads as cases of this function counts as a table. This tries each usual form of entry,
 * and leaves the best at the end of the function's targets. Returns how many cases that has.
 */
static size_t guess_table(struct speller *speller, const struct insn *insn)
{
	struct function *function = &speller->function;
	const uint32_t section = section_of_place(speller, insn);
	const uint64_t table =
		insn->place.address + (insn->relocated ? (uint64_t)section << SECTION_SHIFT : 0);
	const size_t first = function->targets.count;
	size_t most = 0;

	if (!section || image_section(speller->image, section)->is_code)
		return 0;

	const uint64_t end = next_place(speller, insn, table);

	for (unsigned int form = 0; form < 4; form++) {
		const uint8_t size = form & 2 ? 8 : 4;
		const struct value entry = { .number = form & 1 ? 0 : table,
					     .table = table,
					     .entries = most_entries(speller, insn, size),
					     .entry_size = size,
					     .is_signed = !(form & 1) };
		size_t count = jump_table_read_in_order(function, speller->image, &entry, end);

		while (count &&
		       !function_contains(function,
					  function->targets.items[first + most + count - 1]))
			count--;
		if (count > most && count > 1) {
			memmove(&function->targets.items[first],
				&function->targets.items[first + most], count * sizeof(uint64_t));
			most = count;
		}
		function->targets.count = first + most;
	}
	return most;
}

static bool is_unread_jump(const struct function *function, size_t row)
{
	const struct note *note = function_note(function, row);

	return function->rows[row].kind == KIND_JUMP && function->rows[row].indirect &&
	       !note->target_count && !note->callee.length;
}

/* A jump gets the tables that the rows since the last such jump point at; the last gets the rest.
 */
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
		const struct insn insn = function_insn(function, speller->searched_rows);
		const size_t found =
			insn.place.address == last_table ? 0 : guess_table(speller, &insn);

		last_table = found ? insn.place.address : last_table;
		count += found;
	}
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
		count = guess_tables(speller, insn->index);
		speller->normalized->nameless_count += !count;
	}
	if (count) {
		buffer_add_string(&speller->text, insn->kind == KIND_NOP ? "  # or" : "  # to");
		add_targets(speller, line, first, count);
	}
	return count > 0;
}
