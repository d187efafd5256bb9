#include "runner/input/elf/dwarf_units.h"
#include "runner/os/message.h"

#include "core/base/memory.h"
#include "runner/input/elf/debug_file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

enum {
	DEEPEST_SCOPE = 512
};

struct dwarf_units {
	Dwfl *session;
	Elf *placed; /* a relocatable file, whose sections libdwfl has given addresses; or NULL */
	ARRAY_OF(struct dwarf_unit) units;
	struct dwarf_ranges ranges;
};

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
	sort_ranges(&units->ranges);
}

/* libdwfl's own search would ask debuginfod. */
static int find_no_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			const char *file, const char *link, GElf_Word checksum, char **found)
{
	(void)module, (void)data, (void)name, (void)base;
	(void)file, (void)link, (void)checksum, (void)found;
	return -1;
}

/* libdw's own handler exits with the status that means a difference. */
__attribute__((noreturn)) static void die_in_libdw(void)
{
	die_out_of_memory();
}

struct dwarf_units *dwarf_units_open(const char *path, const struct elf_request *request)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_no_file,
						  .section_address = dwfl_offline_section_address };
	struct dwarf_units *units = xcalloc(1, sizeof(*units));
	char *holder = dwarf_file_find(path, request);
	Dwarf_Addr bias = 0;
	GElf_Ehdr header;

	units->session = must(dwfl_begin(&callbacks));

	Dwfl_Module *module =
		holder ? dwfl_report_offline(units->session, holder, holder, -1) : NULL;

	dwfl_report_end(units->session, NULL, NULL);
	free(holder);

	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);

	die_if_out_of_memory();
	if (!dwarf) {
		dwarf_units_close(units);
		return NULL;
	}
	dwarf_new_oom_handler(dwarf, die_in_libdw);
	if (gelf_getehdr(dwarf_getelf(dwarf), &header) && header.e_type == ET_REL)
		units->placed = dwarf_getelf(dwarf);
	list_units(units, dwarf);
	die_if_out_of_memory();
	return units;
}

void dwarf_units_close(struct dwarf_units *units)
{
	if (!units)
		return;
	for (size_t i = 0; i < units->units.count; i++) {
		free(units->units.items[i].calls.items);
		free(units->units.items[i].call_ranges.items);
	}
	free(units->units.items);
	free(units->ranges.items);
	dwfl_end(units->session);
	free(units);
}

uint64_t dwarf_units_bias(const struct dwarf_units *units, uint32_t section)
{
	GElf_Shdr header;

	return units->placed && gelf_getshdr(elf_getscn(units->placed, section), &header) ?
		       header.sh_addr :
		       0;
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
	return count && address < ranges[count - 1].end ?
		       &units->units.items[ranges[count - 1].owner] :
		       NULL;
}

void dwarf_unit_read_calls(struct dwarf_unit *unit)
{
	struct dwarf_call path[DEEPEST_SCOPE]; /* from the unit down to the entry at hand */
	size_t depth = 0;

	if (unit->has_calls)
		return;
	unit->has_calls = true;
	path[0].outer = 0;
	for (bool has_entry = dwarf_child(&unit->die, &path[0].die) == 0; has_entry;) {
		Dwarf_Die *die = &path[depth].die;
		size_t outer = path[depth].outer;

		if (dwarf_tag(die) == DW_TAG_subprogram)
			outer = 0;
		if (dwarf_tag(die) == DW_TAG_inlined_subroutine) {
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
