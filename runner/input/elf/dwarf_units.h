/* Which unit and inlined call hold an address, by the DWARF of a file or of its debug file. */
#ifndef RUNNER_INPUT_ELF_DWARF_UNITS_H
#define RUNNER_INPUT_ELF_DWARF_UNITS_H

#include "runner/input/elf/elf_request.h"
#include "runner/input/elf/line_table.h"

#include <elfutils/libdw.h>

/* The code of one unit or inlined call, or a part of it. */
struct dwarf_range {
	uint64_t start;
	uint64_t end;
	size_t owner; /* its index among the units or the unit's calls */
};

struct dwarf_ranges {
	struct dwarf_range *items; /* by start, and then by owner */
	size_t count;
	size_t capacity;
};

struct dwarf_call {
	Dwarf_Die die;
	size_t outer; /* 1 more than the index of the call around it, which is lower; or 0 */
};

struct dwarf_unit {
	Dwarf_Die die;
	const char *folder; /* that the compiler ran in, or NULL */

	/* Set by dwarf_unit_at(). */
	bool has_lines;
	struct line_table lines;

	/* Set by dwarf_unit_read_calls(). */
	bool has_calls;
	ARRAY_OF(struct dwarf_call) calls;
	struct dwarf_ranges call_ranges;
};

/* As dwarf_file_open(). The image and the request's `warning` must outlive the result. */
struct dwarf_units *dwarf_units_open(const char *path, const struct image *image,
				     const struct elf_request *request);
void dwarf_units_close(struct dwarf_units *units);

/* What to add to an address of this section to get DWARF's. It is 0 in a linked file. */
uint64_t dwarf_units_bias(const struct dwarf_units *units, uint32_t section);

/* The unit that holds DWARF's address, with its lines; or NULL. */
struct dwarf_unit *dwarf_unit_at(const struct dwarf_units *units, uint64_t address);
void dwarf_unit_read_calls(const struct dwarf_units *units, struct dwarf_unit *unit);

#endif
