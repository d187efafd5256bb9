/* What the pass over registers (flow.h) has found of one row. */
#ifndef CORE_ANALYZE_FLOW_ROW_H
#define CORE_ANALYZE_FLOW_ROW_H

#include "core/analyze/registers.h"

struct flow_row {
	struct effect effect; /* zeroed for a row that no address comes near */
	/* Unknown unless the row may complete an address, or is an indirect branch. */
	struct operand operand;
	struct value base; /* what its base register held, if `has_constant_base` */
	bool has_constant_base;
	bool is_dereferenced; /* its result is a number that a later row uses as an address */

	/* Of an indirect jump. */
	bool goes_unseen;    /* it may land on any row */
	uint64_t next_table; /* where the function's next table starts, or 0 */
};

extern const struct flow_row unread_row;

/* Where a direct branch leads, if that address is known; or NULL. */
static inline const struct reference *direct_target(const struct function *function,
						    const struct row *row)
{
	const struct reference *target = row_reference(function, row);

	return target && target->has_address && !row->indirect ? target : NULL;
}

/* "bcl 20,31,.+4" and "call .+5" only find out where they are. */
static inline bool row_calls_out(const struct function *function, const struct row *row)
{
	const struct reference *target = direct_target(function, row);

	return row->kind == KIND_CALL && (!target || target->address != row->address + row->size);
}

#endif
