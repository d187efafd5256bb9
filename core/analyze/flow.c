#include "core/analyze/flow.h"

#include "core/analyze/dereference.h"
#include "core/analyze/jump_table.h"
#include "core/analyze/wanted_rows.h"

enum {
	FLOW_ROW_LIMIT = 256 * 1024
};

/* An indirect jump. */
struct jump {
	size_t row;
	struct value linked; /* the table whose cases the graph has, if any */
	bool takes_pointer;  /* it leaves the function, unless that is the address of a label */
};

struct flow {
	struct function *function;
	const struct image *image;
	struct flow_row *rows;
	struct graph graph;
	struct propagation propagation;
	ARRAY_OF(struct jump) jumps;
};

static void find_jumps(struct flow *flow)
{
	for (size_t row = 0; row < flow->function->count; row++)
		if (flow->propagation.uses.items[row].is_notable &&
		    may_use_table(&flow->function->rows[row], &flow->rows[row].effect))
			LIST_ADD(&flow->jumps)->row = row;
}

/* Gives the graph an edge to each row that the table may lead to. */
static bool link_table(struct flow *flow, struct jump *jump, const struct value *target)
{
	struct function *function = flow->function;
	const size_t first = function->targets.count;
	const uint32_t entries = jump_table_read_most(function, flow->image, target);

	for (size_t i = first; i < function->targets.count; i++)
		if (function_contains(function, function->targets.items[i]))
			graph_add_case(&flow->graph, jump->row,
				       function_row_at(function, function->targets.items[i]));
	function->targets.count = first;
	if (entries)
		jump->linked = *target;
	propagation_spend(&flow->propagation, entries);
	return entries != 0;
}

/* Returns whether the graph has gained a way. */
static bool link_jump(struct flow *flow, struct jump *jump)
{
	const struct value *target = &flow->rows[jump->row].operand.value;

	if (target->from_slot || value_same_table(target, &jump->linked))
		return false;
	if (target->table && link_table(flow, jump, target))
		return true;
	if (flow->function->rows[jump->row].kind == KIND_RET ||
	    (value_is_constant(*target) && !function_contains(flow->function, target->number)))
		return false;
	jump->takes_pointer = target->is_pointer;
	if (!jump->takes_pointer)
		graph_add_unseen_jump(&flow->graph, jump->row);
	return !jump->takes_pointer;
}

/* Where a jump lands is an unseen way once any is, since its table then depends on that one. */
static bool link_jumps(struct flow *flow)
{
	struct graph *graph = &flow->graph;
	const bool had_unseen_ways = graph->has_unseen_ways;
	bool has_changed = false;

	if (!flow->jumps.count)
		return false;
	want_jumps(&flow->propagation);
	propagate(&flow->propagation, graph, true);
	for (size_t i = 0; i < flow->jumps.count && flow->propagation.steps_left; i++) {
		struct jump *jump = &flow->jumps.items[i];
		const struct graph_row *row = &graph->rows[jump->row];

		if (graph->blocks.items[row->block].is_reached && !row->goes_unseen &&
		    !(had_unseen_ways && (jump->linked.table || jump->takes_pointer)))
			has_changed |= link_jump(flow, jump);
	}
	return has_changed;
}

/* Returns whether there were any, whose pointers must then be taken to lead to any row. */
static bool distrust_pointers(struct flow *flow)
{
	bool has_changed = false;

	for (size_t i = 0; i < flow->jumps.count; i++) {
		struct jump *jump = &flow->jumps.items[i];

		if (jump->takes_pointer)
			graph_add_unseen_jump(&flow->graph, jump->row);
		has_changed |= jump->takes_pointer;
		jump->takes_pointer = false;
	}
	return has_changed;
}

/* In an object, only a relocation makes a number an address. */
static uint64_t absolute_address(const struct flow *flow, size_t row)
{
	const struct function *function = flow->function;

	if (!function->is_relocatable)
		return flow->rows[row].effect.immediate;
	if (!function->rows[row].keeps_operands)
		return 0;

	const struct reference *place = row_reference(function, &function->rows[row]);

	return place->section == function->section_index ? place->address : 0;
}

/* The address inside the function that a row puts in a register or in memory, or 0. */
static uint64_t label_taken(const struct flow *flow, size_t row)
{
	const struct function *function = flow->function;
	const struct effect *effect = &flow->rows[row].effect;
	const struct value *value = &flow->rows[row].operand.value;
	uint64_t address = absolute_address(flow, row);

	if (effect->operation == OPERATION_HIGH || value->is_high)
		return 0;
	if (effect->result && value_is_constant(*value))
		address = value->number;
	else if (effect->is_pc_relative && !effect->is_memory)
		address = effect->displacement;
	return address != function->start && function_contains(function, address) ? address : 0;
}

/* A table's entries count from a label, which is taken for nothing else. */
static bool is_base_of_table(struct flow *flow, uint64_t label)
{
	propagation_spend(&flow->propagation, flow->jumps.count);
	for (size_t i = 0; i < flow->jumps.count; i++)
		if (flow->jumps.items[i].linked.number == label)
			return true;
	return false;
}

/*
 * Any code may go to a label whose address is taken, as __builtin_longjmp() does. The function's
 * own jumps may add a distance to it first. Returns whether the graph has gained a way.
 */
static bool link_labels(struct flow *flow)
{
	bool has_label = false, has_changed = false;

	for (size_t row = 0; row < flow->function->count && flow->propagation.steps_left; row++) {
		const uint64_t label =
			flow->propagation.uses.items[row].is_read ? label_taken(flow, row) : 0;

		if (!label || is_base_of_table(flow, label))
			continue;
		has_changed |= graph_add_entry(&flow->graph, label);
		has_label = true;
	}
	return (has_label && distrust_pointers(flow)) || has_changed;
}

/* Returns whether the graph has gained a way, so that all must be done again. */
static bool follow_once(struct flow *flow)
{
	struct graph *graph = &flow->graph;

	graph_build(graph);
	if (link_jumps(flow))
		return true;
	if (graph_adopt_orphans(graph)) {
		/* A jump's target may have been computed, and have waited on the stack. */
		if (!graph->has_unseen_ways)
			distrust_pointers(flow);
		return true;
	}
	if (want_references(&flow->propagation, graph))
		propagate(&flow->propagation, graph, false);
	return link_labels(flow);
}

/* Gives each jump what the graph knows of it, and the start of the next table after its own. */
static void finish_jumps(struct flow *flow)
{
	uint64_t *starts = xcalloc(flow->jumps.count, sizeof(*starts));

	for (size_t i = 0; i < flow->jumps.count; i++)
		starts[i] = flow->jumps.items[i].linked.entries == 1 ?
				    0 :
				    flow->jumps.items[i].linked.table;
	qsort(starts, flow->jumps.count, sizeof(*starts), compare_numbers_at);
	for (size_t i = 0; i < flow->jumps.count; i++) {
		struct flow_row *row = &flow->rows[flow->jumps.items[i].row];
		size_t below = 0;

		COUNT_LEADING(below, flow->jumps.count, at, starts[at] <= row->operand.value.table);
		row->goes_unseen = flow->graph.rows[flow->jumps.items[i].row].goes_unseen;
		row->next_table = below < flow->jumps.count ? starts[below] : 0;
	}
	free(starts);
}

/* One row over and over, as between a kernel's sections, has nothing to name. */
static bool is_padding(const struct function *function)
{
	const struct slice first = function_text(function, function->rows->text);
	size_t row = 1;

	while (row < function->count &&
	       slice_equal(function_text(function, function->rows[row].text), first))
		row++;
	return row == function->count;
}

struct flow_row *flow_follow(struct function *function, const struct image *image,
			     struct effect_cache *cache)
{
	struct flow flow = { .function = function, .image = image };

	if (!reference_rules_of(function->machine.arch)->effects)
		return NULL;
	if (function->count > FLOW_ROW_LIMIT) {
		function->is_unfollowed = !is_padding(function);
		return NULL;
	}
	propagation_open(&flow.propagation, function, image, cache);
	flow.rows = flow.propagation.uses.rows;
	find_jumps(&flow);
	if (flow.jumps.count || may_want_references(&flow.propagation)) {
		graph_open(&flow.graph, function, image, flow.rows);
		while (follow_once(&flow) && propagation_spend(&flow.propagation, function->count))
			continue;
	}
	if (flow.jumps.count)
		finish_jumps(&flow);
	dereferences_find(&flow.propagation.uses);
	function->is_unfollowed = !flow.propagation.steps_left;
	propagation_free(&flow.propagation);
	graph_free(&flow.graph);
	free(flow.jumps.items);
	if (!function->is_unfollowed)
		return flow.rows;
	free(flow.rows);
	return NULL;
}
