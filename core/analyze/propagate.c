#include "core/analyze/propagate.h"

enum {
	STEPS_FOR_A_ROW = 256, /* compiled code needs a handful */
};

struct block_state {
	uint64_t needed_in;
	uint64_t needed_out;
	size_t first_value; /* one for each bit of `needed_in` */
	bool has_wanted_row;
	bool is_queued;
	bool has_values;
};

/* One run over one graph. */
struct run {
	struct propagation *propagation;
	const struct graph *graph;
	uint64_t followed;
	struct block_state *states;
	uint64_t *pending; /* a bit for each block whose values have changed */
	size_t pending_count;
};

/* An object has a global pointer too, although only the linker will know where. */
static void pin_global_pointer(struct propagation *propagation, const struct reference_rules *rules)
{
	struct registers *registers = &propagation->registers;
	const bool is_relocatable = registers->function->is_relocatable;

	if (!rules->global_register || !(registers->image->global_pointer || is_relocatable))
		return;
	registers->values[rules->global_register] =
		value_of(VALUE_ADDRESS,
			 is_relocatable ? UINT64_C(1) << 63 : registers->image->global_pointer);
	propagation->followed &= ~REGISTER_BIT(rules->global_register);
}

void propagation_open(struct propagation *propagation, const struct function *function,
		      const struct image *image, struct effect_cache *cache)
{
	propagation->registers.function = function;
	propagation->registers.image = image;
	propagation->followed = FOLLOWED_REGISTERS;
	propagation->steps_left = STEPS_FOR_A_ROW * function->count + 4 * (size_t)TABLE_LIMIT;
	row_uses_open(&propagation->uses, function, image, cache);
	pin_global_pointer(propagation, reference_rules_of(function->machine.arch));
}

void propagation_free(struct propagation *propagation)
{
	free(propagation->uses.items);
	free(propagation->values.items);
}

/* The branch that ends a block, if a bound is needed and its outcome may give one; or NULL. */
static const struct effect *find_test(const struct run *run, const struct block *block,
				      uint64_t needed)
{
	const struct row_uses *uses = &run->propagation->uses;

	if (!(needed & REGISTER_BIT(REGISTER_BOUND)) || block->end == block->first ||
	    !uses->function->rows[block->end - 1].conditional)
		return NULL;
	row_use_at(uses, block->end - 1);
	return uses->rows[block->end - 1].effect.condition ? &uses->rows[block->end - 1].effect :
							     NULL;
}

static bool gives_result(const struct effect *effect, uint64_t needed)
{
	return effect->operation && (needed >> effect->result & 1);
}

/* Marks the block's rows that are needed, and returns what they need from before it. */
static uint64_t work_back(const struct run *run, const struct block *block, uint64_t needed)
{
	struct propagation *propagation = run->propagation;

	for (size_t row = block->end; row-- > block->first;) {
		if (!needed && !propagation->uses.items[row].is_wanted)
			continue;

		struct row_use *use = row_use_at(&propagation->uses, row);

		if (!use->is_wanted && !(use->writes & needed))
			continue;

		const bool is_read =
			use->is_wanted || gives_result(&propagation->uses.rows[row].effect, needed);

		use->is_needed = true;
		needed = (needed & ~use->writes) | (is_read ? use->reads & run->followed : 0);
	}
	return needed;
}

static void find_needs(struct run *run)
{
	const struct graph *graph = run->graph;
	uint32_t *stack = xreallocarray(NULL, graph->blocks.count, sizeof(*stack));
	size_t count = 0;

	for (uint32_t number = 0; number < graph->blocks.count; number++)
		if ((run->states[number].is_queued = run->states[number].has_wanted_row))
			stack[count++] = number;
	while (count) {
		const struct block *block = &graph->blocks.items[stack[--count]];
		struct block_state *state = &run->states[stack[count]];
		const struct effect *test = find_test(run, block, state->needed_out);

		if (test)
			state->needed_out |= REGISTER_BIT(test->tested) & run->followed;
		state->is_queued = false;
		state->needed_in = work_back(run, block, state->needed_out);
		propagation_spend(run->propagation, block->end - block->first);
		for (const struct edge *edge =
			     &graph->edges.items[block->is_entry ? 0 : block->first_in];
		     edge != graph->edges.items; edge = &graph->edges.items[edge->next_in]) {
			struct block_state *before = &run->states[edge->from];

			if (!(state->needed_in & ~before->needed_out) ||
			    !graph->blocks.items[edge->from].is_reached)
				continue;
			before->needed_out |= state->needed_in;
			if (!before->is_queued)
				stack[count++] = edge->from;
			before->is_queued = true;
		}
	}
	free(stack);
}

static void mark_pending(struct run *run, uint32_t number)
{
	const uint64_t bit = UINT64_C(1) << number % 64;

	run->pending_count += !(run->pending[number / 64] & bit);
	run->pending[number / 64] |= bit;
}

static struct value pointer_at(size_t row, uint64_t reg, enum origin origin)
{
	struct value value = unknown_at(row, reg, origin);

	value.is_pointer = true;
	return value;
}

/* Brings the registers, as they are at the end of a block, to one that follows it. */
static void follow_edge(struct run *run, const struct edge *edge, const struct value *bound)
{
	static const struct value no_bound;
	const struct block *block = &run->graph->blocks.items[edge->to];
	const struct value *values = run->propagation->registers.values;
	struct block_state *state = &run->states[edge->to];
	struct value *kept = &run->propagation->values.items[state->first_value];
	/* With one edge, unknown values keep their identity, so a bound on them still holds. */
	const bool is_join = state->has_values && block->source_count > 1;
	const uint64_t below_bound = state->needed_in & (REGISTER_BIT(REGISTER_BOUND) - 1);
	const struct value *kept_bound = state->needed_in & REGISTER_BIT(REGISTER_BOUND) ?
						 &kept[__builtin_popcountll(below_bound)] :
						 &no_bound;
	bool has_changed = !state->has_values;

	FOR_EACH_REGISTER (reg, state->needed_in) {
		struct value *old = kept++;
		const struct value *value = reg == REGISTER_BOUND ? bound : &values[reg];
		struct value met;

		if (state->has_values && value_equal(old, value))
			continue;
		if (is_join) {
			met = registers_meet(
				(struct bounded_value){ old, kept_bound },
				(struct bounded_value){
					value, kept_bound == &no_bound ? kept_bound : bound },
				unknown_at(block->first, reg, ORIGIN_JOIN));
			value = &met;
		}
		has_changed = has_changed || !value_equal(old, value);
		*old = *value;
	}
	state->has_values = true;
	if (has_changed)
		mark_pending(run, edge->to);
}

static void follow_edges(struct run *run, const struct block *block, uint64_t needed)
{
	const struct edge *edges = run->graph->edges.items;
	const struct value *values = run->propagation->registers.values;
	const struct effect *test = find_test(run, block, needed);

	for (const struct edge *edge = &edges[block->first_out]; edge != edges;
	     edge = &edges[edge->next_out]) {
		struct value bound = values[REGISTER_BOUND];

		if (!run->states[edge->to].needed_in || run->graph->blocks.items[edge->to].is_entry)
			continue;
		if (test && edge->side)
			registers_branch(values[test->tested], test->condition,
					 edge->side == SIDE_TAKEN, &bound);
		follow_edge(run, edge, &bound);
		propagation_spend(run->propagation, 1);
	}
}

static struct value evaluate(struct propagation *propagation, size_t index)
{
	const struct registers *registers = &propagation->registers;
	struct flow_row *row = &propagation->uses.rows[index];
	const struct operand operand = registers_evaluate(registers, index, &row->effect);

	if (propagation->uses.items[index].is_wanted) {
		row->operand = operand;
		row->base = registers->values[row->effect.base];
		row->has_constant_base = row->effect.base && value_is_constant(row->base);
	}
	/* In an object, the row that loads from a slot stands for that slot. */
	if (registers->function->is_relocatable && row->effect.is_memory &&
	    function_note(registers->function, index)->slot.length)
		return (struct value){ .source = index, .type = VALUE_UNKNOWN, .from_slot = true };
	return operand.value;
}

/*
 * An unseen way may bring any value to any row. It cannot spoil the high part of an address: the
 * row that adds the low part is of one symbol, so every way to it must bring that symbol's.
 */
static void set_result(const struct run *run, size_t index, uint8_t reg, struct value value)
{
	run->propagation->registers.values[reg] = run->graph->has_unseen_ways && !value.is_high ?
							  unknown_at(index, reg, ORIGIN_ROW) :
							  value;
}

static void apply_row(const struct run *run, size_t index, uint64_t live)
{
	struct propagation *propagation = run->propagation;
	const struct row *row = &propagation->registers.function->rows[index];
	const struct row_use *use = &propagation->uses.items[index];
	const struct effect *effect = &propagation->uses.rows[index].effect;
	const struct value result = effect->operation ?
					    evaluate(propagation, index) :
					    unknown_at(index, effect->result, ORIGIN_ROW);
	struct value *values = propagation->registers.values;

	FOR_EACH_REGISTER (reg, use->writes & live) {
		values[reg] = unknown_at(index, reg, use->ends_call ? ORIGIN_CALL : ORIGIN_ROW);
		values[reg].is_pointer = use->ends_call || effect->loads_words;
	}
	if (live & ~(use->ends_call ? propagation->uses.call_clobbers : 0) &
	    REGISTER_BIT(effect->result))
		set_result(run, index, effect->result, result);
	/* Code that has found its own address goes on to add a distance to it. */
	if (live & REGISTER_BIT(effect->link))
		values[effect->link] = (struct value){ row->address + row->size,
						       .type = VALUE_ADDRESS, .is_high = true };
}

static void load_entry(const struct run *run, const struct block *block, uint64_t needed)
{
	struct registers *registers = &run->propagation->registers;
	const struct function *function = registers->function;
	const uint8_t own = reference_rules_of(function->machine.arch)->entry_register;

	FOR_EACH_REGISTER (reg, needed)
		registers->values[reg] = pointer_at(block->first, reg, ORIGIN_JOIN);
	if (!own || block->first || block->first_in)
		return;

	const struct symbol *symbol =
		symbols_covering(image_symbols(registers->image, 0), function->start);

	if (symbol && symbol->address == function->rows[0].address)
		registers->values[own] =
			(struct value){ symbol->address, .type = VALUE_ADDRESS, .is_high = true };
}

static void follow_block(struct run *run, uint32_t number)
{
	struct propagation *propagation = run->propagation;
	const struct block *block = &run->graph->blocks.items[number];
	const struct block_state *state = &run->states[number];
	const struct value *kept = &propagation->values.items[state->first_value];
	uint64_t live = state->needed_out;

	if (block->is_entry)
		load_entry(run, block, state->needed_in);
	FOR_EACH_REGISTER (reg, block->is_entry ? 0 : state->needed_in)
		propagation->registers.values[reg] = *kept++;
	for (size_t row = block->first; row < block->end; row++)
		live |= propagation->uses.items[row].is_needed ?
				propagation->uses.items[row].reads :
				0;
	for (size_t row = block->first; row < block->end; row++)
		if (propagation->uses.items[row].is_needed)
			apply_row(run, row, live & run->followed);
	propagation_spend(propagation, block->end - block->first);
	if (state->needed_out)
		follow_edges(run, block, state->needed_out);
}

/* Takes the blocks in the order of their rows, round and round, until none has new values. */
static void carry_forward(struct run *run)
{
	struct propagation *propagation = run->propagation;
	const size_t count = run->graph->blocks.count, words = count / 64 + 1;
	size_t value_count = 1;

	run->pending = xcalloc(words, sizeof(*run->pending));
	for (uint32_t number = 0; number < count; number++) {
		struct block_state *state = &run->states[number];

		state->first_value = value_count;
		if (state->needed_in && !run->graph->blocks.items[number].is_entry)
			value_count += (size_t)__builtin_popcountll(state->needed_in);
		else if (state->needed_out || state->has_wanted_row)
			mark_pending(run, number);
	}
	if (value_count > propagation->values.capacity)
		propagation->values.items = xreallocarray(
			propagation->values.items, propagation->values.capacity = value_count,
			sizeof(struct value));
	for (size_t next = 0; run->pending_count && propagation_spend(propagation, 1);) {
		const uint64_t ahead = run->pending[next / 64] >> next % 64;

		if (!ahead) {
			next = (next / 64 + 1) % words * 64;
			continue;
		}
		next += (size_t)__builtin_ctzll(ahead);
		run->pending[next / 64] &= ~(UINT64_C(1) << next % 64);
		run->pending_count--;
		follow_block(run, (uint32_t)next++);
	}
	free(run->pending);
}

void propagate(struct propagation *propagation, const struct graph *graph, bool with_bounds)
{
	struct run run = { propagation, graph,
			   propagation->followed & ~(with_bounds ? 0 : BOUND_BITS),
			   .states = xcalloc(graph->blocks.count, sizeof(*run.states)) };

	propagation->registers.values[REGISTER_BOUND] = (struct value){ 0 };
	for (size_t row = 0; row < graph->function->count; row++) {
		struct row_use *use = &propagation->uses.items[row];

		use->is_needed = false;
		if (use->is_wanted && graph->blocks.items[graph->rows[row].block].is_reached)
			run.states[graph->rows[row].block].has_wanted_row = true;
	}
	if (propagation_spend(propagation, graph->function->count + graph->edges.count)) {
		find_needs(&run);
		carry_forward(&run);
	}
	free(run.states);
}
