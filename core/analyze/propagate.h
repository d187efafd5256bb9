/*
 * Finds the operands of the rows that are wanted. It first works back from them, to learn which
 * registers each block needs and which rows write those. Then it carries only these forward.
 */
#ifndef CORE_ANALYZE_PROPAGATE_H
#define CORE_ANALYZE_PROPAGATE_H

#include "core/analyze/graph.h"

/* What a row means to the registers, as sets of their bits. */
struct row_use {
	uint64_t reads;
	uint64_t writes;
	uint64_t lost_to_call; /* after the row, which is a call or its delay slot */
	bool is_wanted;
	bool is_needed; /* it is wanted, or writes what a needed row reads */
};

struct propagation {
	struct registers registers;
	struct flow_row *rows;
	struct row_use *uses;
	uint64_t followed; /* the other registers are not needed, or never change */
	size_t steps_left; /* 0 once the pass has failed */
	ARRAY_OF(struct value) values;
};

/* `rows` must have the effects. */
void propagation_open(struct propagation *propagation, const struct function *function,
		      const struct image *image, struct flow_row *rows);
void propagation_free(struct propagation *propagation);

/* Returns false if that leaves no steps. */
static inline bool propagation_spend(struct propagation *propagation, size_t steps)
{
	propagation->steps_left -=
		steps < propagation->steps_left ? steps : propagation->steps_left;
	return propagation->steps_left != 0;
}

/* Each of these fills the operands of the rows that it wants, where the graph reaches them. */
void propagate_to_jumps(struct propagation *propagation, const struct graph *graph);
void propagate_to_references(struct propagation *propagation, const struct graph *graph);

/* s390 returns with "br %r14", and may jump through a table in the same way. */
static inline bool may_use_table(const struct row *row, const struct effect *effect)
{
	return (row->kind == KIND_JUMP && row->indirect) ||
	       (row->kind == KIND_RET && effect->operation);
}

#endif
