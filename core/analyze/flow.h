/*
 * The pass over registers: what the rows that may name something come to, on every path that leads
 * to them. graph.h has the paths, wanted_rows.h the rows, propagate.h the values, and flow.c finds
 * where the indirect jumps go, on which both depend.
 */
#ifndef CORE_ANALYZE_FLOW_H
#define CORE_ANALYZE_FLOW_H

#include "core/analyze/effect_cache.h"
#include "core/analyze/flow_row.h"

/*
 * Returns one item for each row, which the caller frees; or NULL for an architecture without
 * effects. The function's jumps must be linked. If it is too large or takes too long to settle,
 * this sets its `is_unfollowed` and returns NULL.
 */
struct flow_row *flow_follow(struct function *function, const struct image *image,
			     struct effect_cache *cache);

#endif
