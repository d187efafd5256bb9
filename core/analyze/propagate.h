/*
 * Finds the operands of the rows that are wanted. It first works back from them, to learn which
 * registers each block needs and which rows write those. Then it carries only these forward.
 */
#ifndef CORE_ANALYZE_PROPAGATE_H
#define CORE_ANALYZE_PROPAGATE_H

#include "core/analyze/graph.h"
#include "core/analyze/row_use.h"

struct propagation {
	struct registers registers;
	struct row_uses uses;
	uint64_t followed; /* the other registers are not needed, or never change */
	size_t steps_left; /* 0 once the pass has failed */
	ARRAY_OF(struct value) values;
};

/* It must be zeroed. The caller frees `uses.rows`. */
void propagation_open(struct propagation *propagation, const struct function *function,
		      const struct image *image, struct effect_cache *cache);
void propagation_free(struct propagation *propagation);

/* Returns false if that leaves no steps. */
static inline bool propagation_spend(struct propagation *propagation, size_t steps)
{
	propagation->steps_left -=
		steps < propagation->steps_left ? steps : propagation->steps_left;
	return propagation->steps_left != 0;
}

/* Fills the operands of the rows that are wanted (wanted_rows.h). Only jumps need `with_bounds`. */
void propagate(struct propagation *propagation, const struct graph *graph, bool with_bounds);

#endif
