/* Pairs the rows of two readings of the same code. */
#ifndef RUNNER_COMPARE_PAIRS_H
#define RUNNER_COMPARE_PAIRS_H

#include "runner/judge/records.h"

/* One side is NULL for a row that only the other has. */
struct pair {
	const struct record *old;
	const struct record *new;
	bool split; /* one side gave its prefixes rows of their own, which are left out */
};

struct pairs {
	struct pair *items;
	size_t count;
	size_t capacity;
};

/* By address, and where addresses repeat by section. The caller frees the items. */
struct pairs pair_records(const struct records *old, const struct records *new);

#endif
