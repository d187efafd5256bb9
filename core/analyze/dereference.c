#include "core/analyze/dereference.h"

enum {
	USE_DISTANCE = 32 /* rows */
};

static bool has(uint64_t registers, uint8_t reg)
{
	return reg && registers & REGISTER_BIT(reg);
}

/* Whether the row takes one of these registers for the address that it uses or goes to. */
static bool dereferences(const struct row *row, const struct effect *effect, uint64_t holders)
{
	if (!effect->operation || effect->is_absolute)
		return false;
	if (!effect->is_memory)
		return row->indirect && (has(holders, effect->base) || has(holders, effect->index));
	/* Of two registers that are simply added, either may be the pointer. */
	return has(holders, effect->base) && (!effect->index || effect->shift);
}

/* Whether the result is one of these registers, or that and a displacement. */
static bool passes_on(const struct effect *effect, uint64_t holders)
{
	return effect->operation == OPERATION_MOVE && !effect->is_memory && !effect->is_absolute &&
	       !effect->addend && !effect->shift && !(effect->base && effect->index) &&
	       has(holders, effect->base ? effect->base : effect->index);
}

/* Follows the row's result along the path that takes no conditional jump. */
static bool is_dereferenced(const struct row_uses *uses, size_t index)
{
	const struct function *function = uses->function;
	uint64_t holders = REGISTER_BIT(uses->rows[index++].effect.result);

	for (size_t left = USE_DISTANCE; left && holders && index < function->count; left--) {
		const struct row_use *use = row_use_at(uses, index);
		const struct effect *effect = &uses->rows[index].effect;
		const struct row *row = &function->rows[index++];

		if (dereferences(row, effect, holders))
			return true;
		holders = (holders & ~use->writes) |
			  (passes_on(effect, holders) ? REGISTER_BIT(effect->result) : 0);
		if (row->kind == KIND_CALL || !kind_is_branch(row->kind) || row->conditional)
			continue;
		if (!row->local || effect->has_delay_slot)
			break;
		index = row_reference(function, row)->target_row;
	}
	return false;
}

void dereferences_find(const struct row_uses *uses)
{
	for (size_t index = 0; uses->image->is_fixed && index < uses->function->count; index++) {
		struct flow_row *row = &uses->rows[index];
		const struct effect *effect = &row->effect;

		if (!effect->result || effect->operation == OPERATION_COMPARE)
			continue;
		if (row->operand.value.type == VALUE_NUMBER ||
		    (!effect->is_memory && (effect->is_absolute || effect->immediate >> 16)))
			row->is_dereferenced = is_dereferenced(uses, index);
	}
}
