/*
 * Follows constants over a function's jumps. A register keeps its value where all paths agree on
 * it, and loses it at a call unless the callee must save it.
 */
#ifndef CORE_ANALYZE_FLOW_H
#define CORE_ANALYZE_FLOW_H

#include "core/analyze/effect_cache.h"
#include "core/analyze/registers.h"

/* What the pass has found of one row. */
struct flow_row {
	struct effect effect;
	struct operand operand;
	struct value base; /* what its base register held, if `has_constant_base` */
	bool has_constant_base;
	bool is_reached;
};

/*
 * Returns one item for each row, which the caller frees. Returns NULL for an architecture without
 * effects, and for a function that takes too long to settle. The function's jumps must be linked.
 */
struct flow_row *flow_follow(struct function *function, const struct image *image,
			     struct effect_cache *cache);

#endif
