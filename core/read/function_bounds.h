/* Where a function starts and ends, and what it is called, by its heading and the symbols. */
#ifndef CORE_READ_FUNCTION_BOUNDS_H
#define CORE_READ_FUNCTION_BOUNDS_H

#include "core/model/image.h"
#include "core/read/preamble.h"

struct function_bounds {
	uint64_t last; /* a row above this address is in another function */
	bool sized;    /* a symbol's size gave `last`, so headings up to there are only labels */
};

/*
 * Of the preamble's headings, the one that this row stands under; or NULL. `follows` tells that
 * the row before leads to it, in which case a heading for another address was source text.
 */
const struct heading *bounds_find_heading(const struct preamble *preamble, const struct arch *arch,
					  uint64_t address, bool follows);

/* Whether a heading (or NULL) and the row under it start another function. */
bool bounds_end_before(const struct function_bounds *bounds, const struct machine *machine,
		       const struct heading *heading, uint64_t address);

/* Sets the name, origin and start of a function that has its machine and section, and no rows. */
void bounds_open(struct function_bounds *bounds, struct function *function,
		 const struct image *image, const struct heading *heading, uint64_t address);

/* Adds the names of the headings for this address as aliases. */
void bounds_add_aliases(struct function *function, const struct preamble *preamble,
			uint64_t address);

/* Sets the function's end. `next` is where code goes on, if the last row leads there; else 0. */
void bounds_close(const struct function_bounds *bounds, struct function *function, uint64_t next,
		  bool has_gap);

#endif
