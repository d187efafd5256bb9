/* Compares two readings of the same code, row by row, and says why they differ. */
#ifndef RUNNER_COMPARE_COMPARE_H
#define RUNNER_COMPARE_COMPARE_H

#include "runner/compare/changes.h"
#include "runner/compare/pairs.h"

enum cause cause_of_fault(enum fault fault);

/*
 * Adds the differences between two lists of judged records, and returns how many rows have one.
 * `case_name` is "ARCH/CASE", or NULL outside a corpus.
 */
uint64_t compare_records(struct changes *changes, const char *case_name, const struct records *old,
			 const struct records *new);

/* The same for one pair. */
bool compare_row(struct changes *changes, const char *case_name, struct pair pair);

#endif
