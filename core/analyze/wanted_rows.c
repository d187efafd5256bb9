#include "core/analyze/wanted_rows.h"

/* A walk along one path, with the registers that may be constant there. */
struct walk {
	const struct row_uses *uses;
	uint64_t pinned; /* the global pointer */
	uint64_t constants;
	bool has_wanted;
};

void want_jumps(const struct propagation *propagation)
{
	const struct row_uses *uses = &propagation->uses;

	for (size_t row = 0; row < uses->function->count; row++)
		uses->items[row].is_wanted =
			uses->items[row].is_notable &&
			may_use_table(&uses->function->rows[row], &uses->rows[row].effect);
}

/* What is loaded from a slot counts as a constant too, since it names a callee. */
static bool may_give_constant(const struct walk *walk, size_t row, uint64_t constants)
{
	const struct row_uses *uses = walk->uses;
	const struct effect *effect = &uses->rows[row].effect;

	if (uses->function->rows[row].relocated)
		return true;
	if (effect->operation == OPERATION_COMPARE ||
	    (uses->items[row].reads & FOLLOWED_REGISTERS & ~BOUND_BITS & ~constants))
		return false;
	if (effect->is_memory && !effect->base && !effect->is_pool)
		return image_slot(uses->image, effect->displacement) != NULL;
	return effect->base || effect->index || effect->is_pc_relative ||
	       effect->operation == OPERATION_HIGH || effect->displacement >= TABLE_LIMIT;
}

static void walk_row(struct walk *walk, size_t index)
{
	struct row_use *use = row_use_at(walk->uses, index);
	const struct effect *effect = &walk->uses->rows[index].effect;
	const struct row *row = &walk->uses->function->rows[index];
	const uint64_t constants = walk->constants | walk->pinned;

	walk->constants = (walk->constants & ~use->writes) | REGISTER_BIT(effect->link);
	if (effect->operation && !may_use_table(row, effect)) {
		use->is_wanted = effect->is_pool || effect->operation == OPERATION_HIGH ||
				 (constants >> effect->base & 1) ||
				 (row->indirect && constants >> effect->index & 1);
		walk->has_wanted |= use->is_wanted;
		if (effect->result && may_give_constant(walk, index, constants))
			walk->constants |= REGISTER_BIT(effect->result);
	}
	walk->constants &= FOLLOWED_REGISTERS;
}

static inline bool matters(const struct walk *walk, size_t row)
{
	return walk->constants || walk->uses->items[row].is_notable;
}

static struct walk start_walk(const struct propagation *propagation)
{
	const struct row_uses *uses = &propagation->uses;
	const uint8_t own = reference_rules_of(uses->function->machine.arch)->entry_register;

	return (struct walk){ uses, FOLLOWED_REGISTERS & ~propagation->followed,
			      .constants = own ? REGISTER_BIT(own) : 0 };
}

/* Most constants are arguments, which the next call ends before any jump can carry them off. */
bool may_want_references(const struct propagation *propagation)
{
	const struct function *function = propagation->uses.function;
	struct walk walk = start_walk(propagation);

	for (size_t index = 0; index < function->count; index++) {
		const struct row *row = &function->rows[index];

		if (!matters(&walk, index))
			continue;
		walk_row(&walk, index);
		if (walk.has_wanted ||
		    (walk.constants && (row->local || (row->kind == KIND_NOP && row->reference))))
			return true;
		if (row->kind == KIND_RET && !row->conditional &&
		    !walk.uses->rows[index].effect.has_delay_slot)
			walk.constants = 0;
	}
	return false;
}

/* A register is constant on all paths only if it may be so on any one, so the first will do. */
bool want_references(const struct propagation *propagation, const struct graph *graph)
{
	const size_t count = graph->blocks.count;
	struct path {
		uint32_t block;
		uint64_t constants;
	} *stack = xreallocarray(NULL, count, sizeof(*stack));
	bool *is_seen = xcalloc(count, sizeof(*is_seen));
	struct walk walk = start_walk(propagation);
	size_t depth = 0;

	for (size_t row = 0; row < graph->function->count; row++)
		walk.uses->items[row].is_wanted = false;
	for (uint32_t number = 0; number < count; number++) {
		is_seen[number] = graph->blocks.items[number].is_entry;
		if (is_seen[number])
			stack[depth++] = (struct path){ number, walk.constants };
	}
	while (depth) {
		const struct block *block = &graph->blocks.items[stack[--depth].block];

		walk.constants = stack[depth].constants;
		for (size_t row = block->first; row < block->end; row++)
			if (matters(&walk, row))
				walk_row(&walk, row);
		for (const struct edge *edge = &graph->edges.items[block->first_out];
		     edge != graph->edges.items; edge = &graph->edges.items[edge->next_out]) {
			if (!is_seen[edge->to])
				stack[depth++] = (struct path){ edge->to, walk.constants };
			is_seen[edge->to] = true;
		}
	}
	free(is_seen);
	free(stack);
	return walk.has_wanted;
}
