/* Compares two readings of the same code, row by row, and says why they differ. */
#ifndef RUNNER_COMPARE_COMPARE_H
#define RUNNER_COMPARE_COMPARE_H

#include "runner/compare/changes.h"
#include "runner/compare/reading.h"

struct side {
	const struct records *records;
	const struct reading *reading; /* of the same listing, for its bytes; or NULL */
	bool is_perf; /* its records name their own faults, and its style is its own */
};

/* The side that is this build's own reading. */
static inline struct side side_of(const struct reading *reading)
{
	return (struct side){ &reading->records, reading, false };
}

/*
 * Adds the differences, and returns how many rows have one. `case_name` is "ARCH/CASE", or NULL
 * outside a corpus. To compare two listings:
 *
 *	if (reading_load(&old, &old_request) && reading_load(&new, &new_request))
 *		compare_sides(&changes, name, side_of(&old), side_of(&new));
 *	changes_print(&changes, false, &report);
 */
uint64_t compare_sides(struct changes *changes, const char *case_name, struct side old,
		       struct side new);

#endif
