#include "runner/input/elf/dwarf_units.h"

#include "core/base/memory.h"
#include "runner/input/elf/dwarf_file.h"
#include "runner/input/elf/member.h"
#include "runner/os/message.h"

#include <dwarf.h>

enum {
	DEEPEST_SCOPE = 512
};

/* In place of a call's `outer`: it is in a function that the linker discarded. */
#define DISCARDED SIZE_MAX

struct dwarf_units {
	struct dwarf_file *file;
	const struct image *image;
	struct error *warning;
	struct line_sections sections;
	ARRAY_OF(struct dwarf_unit) units;
	struct dwarf_ranges ranges;
};

/*
 * A linker leaves the DWARF of code that it discards, and moves it to address 0 or just below. From
 * there a long function reaches over real ones. Where real code starts at 0, only its end can tell.
 */
static bool is_kept(const void *context, uint64_t start, uint64_t end)
{
	const struct image *image = context;
	const uint32_t section = image_section_at(image, start);

	if (image->is_relocatable)
		return true;
	if (!section || !image_section(image, section)->is_code)
		return false;

	const struct symbol *last =
		start ? NULL : symbols_covering(image_symbols(image, 0), end - 1);

	return start || !image->symbols.count || (last && (!last->size || last->last == end - 1));
}

static void add_ranges(struct dwarf_ranges *ranges, Dwarf_Die *die, size_t owner)
{
	Dwarf_Addr base = 0, start = 0, end = 0;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start < end)
			*LIST_ADD(ranges) = (struct dwarf_range){ start, end, owner };
}

static int compare_ranges(const void *left, const void *right)
{
	const struct dwarf_range *a = left;
	const struct dwarf_range *b = right;

	if (a->start != b->start)
		return compare_numbers(a->start, b->start);
	return a->owner != b->owner ? compare_numbers(a->owner, b->owner) :
				      compare_numbers(a->end, b->end);
}

static void sort_ranges(struct dwarf_ranges *ranges)
{
	if (ranges->count)
		qsort(ranges->items, ranges->count, sizeof(*ranges->items), compare_ranges);
}

/* Neither Go nor clang writes .debug_aranges, which libdw's own look-up needs. */
static void list_units(struct dwarf_units *units, Dwarf *dwarf)
{
	Dwarf_Attribute attribute;
	Dwarf_Die die;

	for (Dwarf_CU *unit = NULL;
	     dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
		if (!die.addr)
			continue;
		add_ranges(&units->ranges, &die, units->units.count);
		*LIST_ADD(&units->units) =
			(struct dwarf_unit){ die, .folder = dwarf_formstring(dwarf_attr(
							  &die, DW_AT_comp_dir, &attribute)) };
	}

	struct dwarf_range *ranges = units->ranges.items;
	const size_t count = units->ranges.count;

	units->ranges.count = 0;
	for (size_t i = 0; i < count; i++)
		if (is_kept(units->image, ranges[i].start, ranges[i].end))
			ranges[units->ranges.count++] = ranges[i];
	sort_ranges(&units->ranges);
}

struct dwarf_units *dwarf_units_open(const char *path, const struct image *image,
				     const struct elf_request *request)
{
	struct dwarf_file *file = dwarf_file_open(path, image, request);

	if (!file)
		return NULL;

	struct dwarf_units *units = xcalloc(1, sizeof(*units));

	*units = (struct dwarf_units){ file, image, .warning = request->warning };
	units->sections = (struct line_sections){
		.lines = section_bytes(file->elf, "debug_line"),
		.line_strings = section_bytes(file->elf, "debug_line_str"),
		.strings = section_bytes(file->elf, "debug_str"),
		.is_big_endian = image->machine.order == ORDER_BIG,
		.is_kept = is_kept,
		.context = image,
	};
	list_units(units, file->dwarf);
	die_if_out_of_memory();
	return units;
}

void dwarf_units_close(struct dwarf_units *units)
{
	if (!units)
		return;
	for (size_t i = 0; i < units->units.count; i++) {
		line_table_free(&units->units.items[i].lines);
		free(units->units.items[i].calls.items);
		free(units->units.items[i].call_ranges.items);
	}
	free(units->units.items);
	free(units->ranges.items);
	dwarf_file_close(units->file);
	free(units);
}

uint64_t dwarf_units_bias(const struct dwarf_units *units, uint32_t section)
{
	return units->file->addresses ? units->file->addresses[section] : 0;
}

static void read_lines(const struct dwarf_units *units, struct dwarf_unit *unit)
{
	Dwarf_Attribute attribute;
	Dwarf_Word offset = 0;

	unit->has_lines = true;
	if (dwarf_formudata(dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute), &offset) == 0 &&
	    !line_table_read(&unit->lines, &units->sections, offset, unit->folder))
		error_set(units->warning, 0, "warning: a table of source lines is corrupt");
}

struct dwarf_unit *dwarf_unit_at(const struct dwarf_units *units, uint64_t address)
{
	const struct dwarf_range *ranges = units->ranges.items;
	size_t count = 0;

	COUNT_LEADING(count, units->ranges.count, at, ranges[at].start <= address);
	/* Each unit that had a copy of an inline function claims the one that was kept. */
	while (count > 1 && ranges[count - 2].start == ranges[count - 1].start &&
	       address < ranges[count - 2].end)
		count--;
	if (!count || address >= ranges[count - 1].end)
		return NULL;

	struct dwarf_unit *unit = &units->units.items[ranges[count - 1].owner];

	if (!unit->has_lines)
		read_lines(units, unit);
	return unit;
}

/* With -gsplit-dwarf the unit is only a skeleton, and its entries stand in another file. */
static bool find_entries(const struct dwarf_units *units, struct dwarf_unit *unit, Dwarf_Die *top)
{
	Dwarf_Attribute attribute;
	uint8_t type = 0;

	dwarf_cu_info(unit->die.cu, NULL, &type, NULL, top, NULL, NULL, NULL);
	if (type != DW_UT_skeleton)
		*top = unit->die;
	if (top->addr)
		return true;

	const char *name = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_dwo_name, &attribute));

	if (!name)
		name = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_GNU_dwo_name, &attribute));
	return error_set(
		units->warning, 0,
		"warning: its inlined calls are in split DWARF, and libdw cannot find or read "
		"%s; put that beside the file (a .dwp takes libdw 0.191)",
		name ? name : "a .dwo file");
}

/* gold leaves a discarded function at its offset in its section, so its lines must agree too. */
static bool is_discarded(const struct dwarf_units *units, const struct dwarf_unit *unit,
			 Dwarf_Die *function)
{
	Dwarf_Addr base = 0, start = 0, end = 0;

	return dwarf_ranges(function, 0, &base, &start, &end) <= 0 ||
	       !is_kept(units->image, start, end) || !line_table_find(&unit->lines, end - 1);
}

void dwarf_unit_read_calls(const struct dwarf_units *units, struct dwarf_unit *unit)
{
	Dwarf_Die top = { 0 };
	struct dwarf_call path[DEEPEST_SCOPE]; /* from the unit down to the entry at hand */
	size_t depth = 0;

	if (unit->has_calls)
		return;
	unit->has_calls = true;
	if (!find_entries(units, unit, &top))
		return;
	path[0].outer = 0;
	for (bool has_entry = dwarf_child(&top, &path[0].die) == 0; has_entry;) {
		Dwarf_Die *die = &path[depth].die;
		size_t outer = path[depth].outer;

		if (dwarf_tag(die) == DW_TAG_subprogram)
			outer = is_discarded(units, unit, die) ? DISCARDED : 0;
		if (dwarf_tag(die) == DW_TAG_inlined_subroutine && outer != DISCARDED) {
			add_ranges(&unit->call_ranges, die, unit->calls.count);
			*LIST_ADD(&unit->calls) = path[depth];
			outer = unit->calls.count;
		}
		if (depth + 1 < DEEPEST_SCOPE && dwarf_child(die, &path[depth + 1].die) == 0) {
			path[++depth].outer = outer;
			continue;
		}
		while (!(has_entry = dwarf_siblingof(&path[depth].die, &path[depth].die) == 0) &&
		       depth)
			depth--;
	}
	sort_ranges(&unit->call_ranges);
}
