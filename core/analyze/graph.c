#include "core/analyze/graph.h"

bool graph_add_entry(struct graph *graph, uint64_t address)
{
	const struct function *function = graph->function;
	size_t row = function_row_at(function, address);

	/* The rest of a row is another instruction, which no listing shows. */
	row += function->rows[row].address != address;
	if (row == function->count || graph->rows[row].is_entry)
		return false;
	return graph->rows[row].starts_block = graph->rows[row].is_entry = true;
}

/* Whether the function is only an excerpt of the one that the image has. */
static bool is_excerpt(const struct function *function, const struct image *image)
{
	const struct symbol *symbol =
		symbols_covering(image_symbols(image, function->section_index), function->start);

	return symbol && symbol->outer->size &&
	       (symbol->outer->address < function->start || symbol->outer->last >= function->end);
}

static void add_ways_in(struct graph *graph)
{
	const struct function *function = graph->function;
	const struct image *image = graph->image;
	const struct way_in *way = NULL;

	/* A listing that comes alone gets no notes from the pass, so a guess does no harm there. */
	graph->has_foreign_ways =
		function->has_image && (!image->knows_ways_in || is_excerpt(function, image));
	for (size_t left = image_ways_in(image, function->section_index, function->start,
					 function->end - function->start, &way);
	     left; left--, way++) {
		if (way->kind == WAY_ANYWHERE)
			graph->has_foreign_ways = true;
		else if (way->kind != WAY_JUMP || !function_contains(function, way->from))
			graph_add_entry(graph, way->address);
	}
	graph->has_unseen_ways = graph->has_foreign_ways;
	graph_add_entry(graph, function->rows[0].address);
}

/* Whether the row after a branch, or after its delay slot, may come next. */
static bool goes_on(const struct graph *graph, const struct row *row)
{
	const struct function *function = graph->function;
	const struct reference *target = direct_target(function, row);

	if (row->conditional || !kind_is_branch(row->kind))
		return true;
	if (row->kind == KIND_CALL)
		return !target || !image_never_returns(graph->image, target->address);
	/* The kernel may turn the jump of a static key into a nop. */
	return graph->image->static_keys.count &&
	       image_static_key(graph->image, function->section_index, row->address);
}

static void start_block(struct graph *graph, size_t row)
{
	if (row < graph->function->count)
		graph->rows[row].starts_block = true;
}

static bool is_filler(const struct graph *graph, size_t row)
{
	const enum kind kind = graph->function->rows[row].kind;

	return !kind_is_code(kind) || kind == KIND_NOP || graph->found[row].effect.is_padding;
}

static void mark_branch(struct graph *graph, size_t index)
{
	const struct function *function = graph->function;
	const struct row *row = &function->rows[index];
	const struct effect *effect = &graph->found[index].effect;
	const struct reference *target = direct_target(function, row);
	const size_t next = index + 1 + effect->has_delay_slot;
	uint32_t landing = 0;

	start_block(graph, next);
	if (effect->may_skip_delay_slot)
		start_block(graph, index + 1);
	for (size_t cursor = 0; function_next_edge(function, index, &cursor, &landing);)
		start_block(graph, landing);
	if (!target || !function_contains(function, target->address))
		return;
	if (row->local ? function->rows[target->target_row].address != target->address :
			 row_calls_out(function, row))
		graph_add_entry(graph, target->address);
}

void graph_open(struct graph *graph, const struct function *function, const struct image *image,
		const struct flow_row *found)
{
	*graph = (struct graph){ function, image, found,
				 .rows = xcalloc(function->count, sizeof(*graph->rows)) };
	add_ways_in(graph);
	for (size_t index = 0; index < function->count; index++) {
		const struct row *row = &function->rows[index];

		if (kind_is_branch(row->kind) || (row->kind == KIND_NOP && row->reference))
			mark_branch(graph, index);
		/* Where code follows padding or data, it may be an orphan. */
		else if (is_filler(graph, index) && graph->rows[index].starts_block)
			start_block(graph, index + 1);
	}
}

void graph_free(struct graph *graph)
{
	free(graph->rows);
	free(graph->table_edges.items);
	free(graph->blocks.items);
	free(graph->edges.items);
	free(graph->stack.items);
}

void graph_add_case(struct graph *graph, size_t jump, size_t target)
{
	*LIST_ADD(&graph->table_edges) = (struct table_edge){ (uint32_t)jump, (uint32_t)target };
	start_block(graph, target);
}

void graph_add_unseen_jump(struct graph *graph, size_t jump)
{
	graph->rows[jump].goes_unseen = graph->has_unseen_ways = true;
}

static uint32_t unseen_block(const struct graph *graph)
{
	return (uint32_t)graph->blocks.count - 1;
}

static void add_edge(struct graph *graph, uint32_t from, uint32_t to, enum side side)
{
	struct block *blocks = graph->blocks.items;

	*LIST_ADD(&graph->edges) =
		(struct edge){ from, to, blocks[from].first_out, blocks[to].first_in, side };
	blocks[from].first_out = blocks[to].first_in = (uint32_t)graph->edges.count - 1;
}

static void add_edge_to_row(struct graph *graph, uint32_t from, size_t row, enum side side)
{
	if (row < graph->function->count)
		add_edge(graph, from, graph->rows[row].block, side);
}

/* The block that a branch leaves from is that of its delay slot. */
static uint32_t block_of_branch(const struct graph *graph, size_t row)
{
	return graph->rows[row + graph->found[row].effect.has_delay_slot].block;
}

static void link_block(struct graph *graph, uint32_t number)
{
	const struct function *function = graph->function;
	const struct block block = graph->blocks.items[number];
	const size_t last = block.end - 1;
	const size_t index = last - (last && graph->found[last - 1].effect.has_delay_slot);
	const struct row *row = &function->rows[index];
	const struct effect *effect = &graph->found[index].effect;
	uint32_t landing = 0;

	/* The delay slot is a block of its own, which has the branch's edges. */
	if (index == last && effect->has_delay_slot) {
		add_edge_to_row(graph, number, index + 1, SIDE_NONE);
		if (effect->may_skip_delay_slot)
			add_edge_to_row(graph, number, index + 2, SIDE_NONE);
		return;
	}
	for (size_t cursor = 0;
	     row->reference && function_next_edge(function, index, &cursor, &landing);)
		add_edge_to_row(graph, number, landing, SIDE_TAKEN);
	if (graph->rows[index].goes_unseen)
		add_edge(graph, number, unseen_block(graph), SIDE_NONE);
	if (index < block.first || goes_on(graph, row))
		add_edge_to_row(graph, number, block.end, SIDE_NOT_TAKEN);
}

static void reach(struct graph *graph, uint32_t number)
{
	struct block *blocks = graph->blocks.items;

	blocks[number].is_reached = true;
	for (*LIST_ADD(&graph->stack) = number; graph->stack.count;) {
		const struct block *block = &blocks[graph->stack.items[--graph->stack.count]];

		for (uint32_t edge = block->first_out; edge;
		     edge = graph->edges.items[edge].next_out) {
			const uint32_t to = graph->edges.items[edge].to;

			blocks[to].source_count++;
			if (!blocks[to].is_reached)
				*LIST_ADD(&graph->stack) = to;
			blocks[to].is_reached = true;
		}
	}
}

static bool follows_call(const struct graph *graph, size_t row)
{
	const size_t back = row > 1 && graph->found[row - 2].effect.has_delay_slot ? 2 : 1;

	return row && row_calls_out(graph->function, &graph->function->rows[row - back]);
}

/* Nothing shows that a call returns, so the row after it may have an unseen way in and no other. */
static bool follows_only_call(const struct graph *graph, const struct block *block)
{
	const struct edge *edge = &graph->edges.items[block->first_in];

	return block->first_in && !edge->next_in && edge->side == SIDE_NOT_TAKEN &&
	       follows_call(graph, block->first);
}

/* In nameless code of no known size, an orphan may be the start of another function. */
static bool has_known_size(const struct graph *graph)
{
	const struct function *function = graph->function;
	const struct symbol *symbol = symbols_covering(
		image_symbols(graph->image, function->section_index), function->start);

	return function->name.length || (symbol && symbol->size);
}

static void link_other_ways(struct graph *graph, uint32_t number)
{
	struct block *block = &graph->blocks.items[number];
	const bool is_orphan = graph->rows[block->first].is_orphan;

	if (graph->has_unseen_ways && (is_orphan || follows_only_call(graph, block)))
		add_edge(graph, unseen_block(graph), number, SIDE_NONE);
	/* The compiler did not know that the callee never returns, and kept the code after it. */
	if (is_orphan && follows_call(graph, block->first))
		add_edge(graph, number - 1, number, SIDE_NONE);
	else
		block->is_entry |= is_orphan && (!graph->has_unseen_ways || !has_known_size(graph));
}

void graph_build(struct graph *graph)
{
	const uint32_t count = (uint32_t)graph->function->count;

	graph->blocks.count = graph->edges.count = 0;
	for (uint32_t row = 0; row < count; row++) {
		if (graph->rows[row].starts_block)
			*LIST_ADD(&graph->blocks) =
				(struct block){ row, .is_entry = graph->rows[row].is_entry };
		graph->blocks.items[graph->blocks.count - 1].end = row + 1;
		graph->rows[row].block = (uint32_t)graph->blocks.count - 1;
	}
	*LIST_ADD(&graph->blocks) =
		(struct block){ count, count, .is_entry = graph->has_foreign_ways };
	*LIST_ADD(&graph->edges) = (struct edge){ 0 };
	for (uint32_t number = 0; number < unseen_block(graph); number++)
		link_block(graph, number);
	for (size_t i = 0; i < graph->table_edges.count; i++)
		add_edge_to_row(graph, block_of_branch(graph, graph->table_edges.items[i].jump),
				graph->table_edges.items[i].target, SIDE_NONE);
	for (uint32_t number = 0; number < unseen_block(graph); number++)
		link_other_ways(graph, number);
	for (uint32_t number = 0; number < graph->blocks.count; number++)
		if (graph->blocks.items[number].is_entry && !graph->blocks.items[number].is_reached)
			reach(graph, number);
}

bool graph_adopt_orphans(struct graph *graph)
{
	bool has_orphans = false;

	for (uint32_t number = 0; number < unseen_block(graph); number++) {
		const struct block *block = &graph->blocks.items[number];

		if (block->is_reached || is_filler(graph, block->first))
			continue;
		/* The only unseen way may start in the orphan itself. */
		graph->rows[block->first].is_entry = graph->rows[block->first].is_orphan;
		has_orphans = graph->rows[block->first].is_orphan = true;
		reach(graph, number);
	}
	return has_orphans;
}
