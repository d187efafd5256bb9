/*
 * A function's rows as the pass over registers sees them. Reading a row's words costs more than all
 * else that is done with it, so most are read only once a value is seen to pass them.
 */
#ifndef CORE_ANALYZE_ROW_USE_H
#define CORE_ANALYZE_ROW_USE_H

#include "core/analyze/effect_cache.h"
#include "core/analyze/flow_row.h"

/* What a row means to the registers, as sets of their bits. */
struct row_use {
	uint64_t reads;
	uint64_t writes;
	bool is_read;	 /* the other fields are set, and so is the row's effect */
	bool is_notable; /* it may make an address by itself, or is an indirect branch */
	bool ends_call;	 /* it is a call, or the delay slot of one */
	bool is_wanted;	 /* its operand is */
	bool is_needed;	 /* it is wanted, or writes what a needed row reads */
};

struct row_uses {
	const struct function *function;
	const struct image *image;
	struct effect_cache *cache;
	uint64_t call_clobbers;
	struct flow_row *rows;
	struct row_use *items;
};

#define BOUND_BITS (REGISTER_BIT(REGISTER_BOUND) | REGISTER_BIT(REGISTER_MEMORY))

/* Reads the notable rows. The caller frees `rows` and `items`. */
void row_uses_open(struct row_uses *uses, const struct function *function,
		   const struct image *image, struct effect_cache *cache);

void row_uses_read(const struct row_uses *uses, size_t index);

static inline struct row_use *row_use_at(const struct row_uses *uses, size_t row)
{
	if (!uses->items[row].is_read)
		row_uses_read(uses, row);
	return &uses->items[row];
}

/* s390 returns with "br %r14", and may jump through a table in the same way. */
static inline bool may_use_table(const struct row *row, const struct effect *effect)
{
	return (row->kind == KIND_JUMP && row->indirect &&
		!(effect->is_pc_relative && effect->is_memory && !effect->base)) ||
	       (row->kind == KIND_RET && effect->operation);
}

#endif
