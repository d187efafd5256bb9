/*
 * Pairs the rows of two lists, in order: by address where both have addresses, and otherwise by
 * their text. Either way, a row that one list lacks costs that row and shifts no other.
 */
#ifndef RUNNER_JUDGE_ALIGN_H
#define RUNNER_JUDGE_ALIGN_H

#include "core/base/memory.h"

#include <stddef.h>

#define UNPAIRED SIZE_MAX

/* Two indexes, of which one may be UNPAIRED. */
struct index_pair {
	size_t old;
	size_t new;
};

/* It has each row of both lists once. The caller frees the items. */
struct alignment {
	struct index_pair *items;
	size_t count;
	size_t capacity;
};

typedef bool rows_fit(const void *context, size_t old, size_t new);

/* The addresses in an array of structs. */
struct addresses {
	const void *items;
	size_t count;
	size_t item_size;
	size_t offset;
};

#define ADDRESSES_OF(type, items, count)                                                           \
	((struct addresses){ items, count, sizeof(type), offsetof(type, address) })

/*
 * Pairs rows that have one address and fit. Addresses need not rise: they start again in each
 * section of an object file, and a subject may repeat a row. Unpaired rows come lowest first.
 */
struct alignment align_by_address(struct addresses old, struct addresses new, rows_fit *fit,
				  const void *context);

/*
 * Finds the fewest rows to drop, add or change. A changed row is paired with one that it does not
 * fit, so the caller must still compare each pair.
 */
struct alignment align_by_text(size_t old_count, size_t new_count, rows_fit *fit,
			       const void *context);

#endif
