/* Compares what the linker is to fill into two rows, whose bytes and words may well be equal. */
#ifndef RUNNER_COMPARE_RELOCATIONS_H
#define RUNNER_COMPARE_RELOCATIONS_H

#include "runner/compare/changes.h"
#include "runner/compare/pairs.h"

/* A listing that was made without -r has none at all, which says nothing of where a row points. */
static inline bool both_have_relocations(const struct records *old, const struct records *new)
{
	return old->relocations.count && new->relocations.count;
}

/* The pair has both its rows. The result has no `what` if their relocations agree. */
struct change relocations_compare(const struct records *old, const struct records *new,
				  const struct pair *pair);

/* A copy to quote, which is shown as "mov 0x0,%eax R_386_32 tally". It borrows from `text`. */
struct record record_with_relocations(const struct records *records, const struct record *record,
				      struct buffer *text);

#endif
