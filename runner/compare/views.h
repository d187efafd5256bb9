/* Compares what a subject with a style of its own shows: its failures, lines and extra views. */
#ifndef RUNNER_COMPARE_VIEWS_H
#define RUNNER_COMPARE_VIEWS_H

#include "runner/compare/changes.h"

/*
 * For a pair of which a side was not shown. The failure counts once for the function, and a fault
 * that it hid is uncovered. Returns whether it added a change.
 */
bool compare_failures(struct changes *changes, const char *case_name, const struct record *old,
		      const struct record *new);

/* The same for a pair that differs only in `text_row.line`. `records` are of either side. */
bool compare_lines(struct changes *changes, const char *case_name, const struct records *records,
		   const struct record *old, const struct record *new);

/* Compares the records that have a `view`, and returns how many changes it added. */
uint64_t compare_views(struct changes *changes, const char *case_name, const struct records *old,
		       const struct records *new);

#endif
