#include "runner/input/elf/positions.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "runner/input/demangle.h"
#include "runner/input/elf/dwarf_units.h"
#include "runner/input/elf/source_files.h"
#include "runner/os/message.h"

#include <dwarf.h>
#include <sys/stat.h>

struct positions {
	struct dwarf_units *units; /* or NULL */
	struct source_files files;
	struct buffer text;
	struct error warning;
	bool has_warned;
	uint32_t last_file, last_line; /* of the row before, in whichever function */
};

/* The state of filling one function. */
struct filler {
	struct positions *positions;
	struct function *function;
	const struct listing_request *wanted;
	struct dwarf_unit *unit;
	uint64_t bias;
	struct table paths; /* by a source file's number: its path in the function's text */
	struct table calls; /* by a call's index in the unit: its number in the function */
};

struct positions *positions_open(const char *path, const struct image *image,
				 const struct elf_request *file, const char *source_path)
{
	struct positions *positions = xcalloc(1, sizeof(*positions));
	struct elf_request request = *file;
	struct stat status;

	request.warning = &positions->warning;
	positions->units = dwarf_units_open(path, image, &request);
	positions->files.built = stat(path, &status) == 0 ? status.st_mtime : 0;
	positions->files.root = source_path;
	return positions;
}

void positions_close(struct positions *positions)
{
	if (!positions)
		return;
	dwarf_units_close(positions->units);
	source_files_free(&positions->files);
	buffer_free(&positions->text);
	free(positions);
}

bool positions_warn(struct positions *positions, const char *name)
{
	if (!positions)
		return false;
	if (error_is_set(&positions->warning))
		complain_about(name, &positions->warning);
	positions->has_warned |=
		error_is_set(&positions->warning) || positions->files.changed.count;
	positions->warning = (struct error){ 0 };
	source_files_warn(&positions->files, name);
	return positions->has_warned;
}

void positions_forget(struct positions *positions)
{
	if (!positions)
		return;
	positions->last_file = positions->last_line = 0;
	source_files_forget(&positions->files);
}

static void *item_for(struct table *table, uint64_t key)
{
	return table_item(table, table_add(table, NUMBERS_KEY(((const uint64_t[]){ key }))));
}

/* Returns 0 if the unit has no such file. */
static uint32_t number_of_file(struct positions *positions, const struct dwarf_unit *unit,
			       uint32_t index)
{
	return index < unit->lines.files.count ?
		       source_file_number(&positions->files, unit->folder,
					  &unit->lines.files.items[index]) :
		       0;
}

static struct span keep_path(struct filler *filler, uint32_t file)
{
	struct span *path = item_for(&filler->paths, file);

	if (!path->length)
		*path = function_keep(filler->function,
				      source_file_path(&filler->positions->files, file));
	return *path;
}

static struct span flush_text(const struct filler *filler)
{
	struct buffer *text = &filler->positions->text;
	const struct span kept = function_keep(filler->function, buffer_slice(text));

	text->length = 0;
	return kept;
}

static uint32_t number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return (uint32_t)number;
}

static const char *text_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Only its mangled name has a C++ or Rust function's namespace and class. */
static struct span keep_callee(const struct filler *filler, Dwarf_Die *die)
{
	const char *mangled = text_of(die, DW_AT_linkage_name);
	char *plain = mangled ? demangle(slice_of(mangled)) : NULL;
	const char *name = plain && filler->wanted->keep_mangled ? mangled : plain;

	if (!name)
		name = text_of(die, DW_AT_name);
	clean_add_name(&filler->positions->text, slice_of(name ? name : "?"));
	free(plain);
	return flush_text(filler);
}

static void add_call(struct filler *filler, Dwarf_Die *die)
{
	struct positions *positions = filler->positions;
	struct inlined_call call = { keep_callee(filler, die),
				     .line = number_of(die, DW_AT_call_line) };
	const uint32_t file =
		number_of_file(positions, filler->unit, number_of(die, DW_AT_call_file));

	call.file = keep_path(filler, file);
	if (filler->wanted->source)
		source_file_add_line(&positions->text, &positions->files, file, call.line);
	call.source = flush_text(filler);
	*LIST_ADD(&filler->function->inlined_calls) = call;
}

/* Takes 1 more than a call's index in the unit, or 0. Returns its number in the function. */
static uint32_t keep_chain(struct filler *filler, size_t call)
{
	struct function *function = filler->function;
	uint32_t first = 0;

	for (uint32_t inner = 0; call; call = filler->unit->calls.items[call - 1].outer) {
		uint32_t *number = item_for(&filler->calls, call);
		const bool is_kept = *number != 0;

		if (!is_kept) {
			add_call(filler, &filler->unit->calls.items[call - 1].die);
			*number = (uint32_t)function->inlined_calls.count;
		}
		*(inner ? &function->inlined_calls.items[inner - 1].outer : &first) = *number;
		inner = *number;
		if (is_kept)
			break;
	}
	return first;
}

/* Sets each row's innermost call, as keep_chain() takes it. */
static void find_calls(const struct filler *filler, size_t *calls)
{
	const struct function *function = filler->function;
	const struct dwarf_ranges *ranges = &filler->unit->call_ranges;
	size_t at = 0;

	dwarf_unit_read_calls(filler->positions->units, filler->unit);
	COUNT_LEADING(at, ranges->count, middle,
		      ranges->items[middle].start < function->origin + filler->bias);
	for (; at < ranges->count && ranges->items[at].start < function->end + filler->bias; at++) {
		const struct dwarf_range *range = &ranges->items[at];

		for (size_t row = function_row_at(function, range->start - filler->bias);
		     row < function->count &&
		     function->rows[row].address + filler->bias < range->end;
		     row++)
			if (function->rows[row].address + filler->bias >= range->start &&
			    calls[row] <= range->owner)
				calls[row] = range->owner + 1;
	}
}

static void add_position(struct filler *filler, uint32_t row, size_t call)
{
	struct positions *positions = filler->positions;
	struct function *function = filler->function;
	const uint64_t address = function->rows[row].address + filler->bias;
	struct dwarf_unit *unit = dwarf_unit_at(positions->units, address);
	const struct line_row *entry = unit ? line_table_find(&unit->lines, address) : NULL;
	const struct position before = function_position(function, row);
	struct position position = { .row = row };
	uint32_t file = 0;

	if (entry && entry->line) {
		file = number_of_file(positions, unit, entry->file);
		position.line = entry->line;
		position.file = keep_path(filler, file);
	}
	position.inlined = keep_chain(filler, call);

	const bool is_new_line =
		position.line != before.line || position.file.start != before.file.start;
	const bool is_padding = !function->name.length && file == positions->last_file &&
				position.line == positions->last_line;

	positions->last_file = file;
	positions->last_line = position.line;
	if (is_new_line && !is_padding && filler->wanted->source) {
		source_file_add_passage(&positions->text, &positions->files, file, position.line);
		position.source = flush_text(filler);
	}
	if (is_new_line || position.inlined != before.inlined)
		*LIST_ADD(&function->positions) = position;
}

void positions_add(struct positions *positions, struct function *function,
		   const struct listing_request *wanted)
{
	positions_add_moved(positions, function, wanted, function->section_index, 0);
}

void positions_add_moved(struct positions *positions, struct function *function,
			 const struct listing_request *wanted, uint32_t section, uint64_t distance)
{
	if (!positions->units)
		return;

	struct filler filler = {
		positions,
		function,
		wanted,
		.bias = dwarf_units_bias(positions->units, section) - distance,
		.paths = { .item_size = sizeof(struct span) },
		.calls = { .item_size = sizeof(uint32_t) },
	};
	size_t *calls = xcalloc(function->count, sizeof(*calls));

	filler.unit = dwarf_unit_at(positions->units, function->start + filler.bias);
	if (filler.unit && wanted->inlines)
		find_calls(&filler, calls);
	for (uint32_t row = 0; row < function->count; row++)
		add_position(&filler, row, calls[row]);
	die_if_out_of_memory();
	free(calls);
	table_free(&filler.paths);
	table_free(&filler.calls);
}
