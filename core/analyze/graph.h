/*
 * A function's rows as blocks, with every way from one into another and from outside. It may have
 * ways that the program never takes, and lacks none.
 */
#ifndef CORE_ANALYZE_GRAPH_H
#define CORE_ANALYZE_GRAPH_H

#include "core/analyze/flow_row.h"

enum side {
	SIDE_NONE,
	SIDE_TAKEN,
	SIDE_NOT_TAKEN,
};

/* Edges count from 1, and each is in two lists, which end with 0. */
struct edge {
	uint32_t from; /* blocks */
	uint32_t to;
	uint32_t next_out;
	uint32_t next_in;
	enum side side; /* of the branch that ends `from` */
};

struct block {
	uint32_t first; /* rows */
	uint32_t end;
	uint32_t first_out;
	uint32_t first_in;
	uint32_t source_count; /* of the edges that lead here from blocks that are reached */
	bool is_entry;	       /* code that is not in the graph may come here, with any values */
	bool is_reached;
};

/* What is known of a row's place in the graph. */
struct graph_row {
	uint32_t block;
	bool starts_block;
	bool is_entry;
	bool is_orphan;	  /* no edge leads here, so an unseen way must */
	bool goes_unseen; /* it is an indirect jump that may land on any row */
};

/* An edge from an indirect jump. */
struct table_edge {
	uint32_t jump;
	uint32_t target;
};

/*
 * An unseen way may lead to any row. The last block has no rows and stands for all such ways; its
 * edges go to the rows that no other way is sure to reach.
 */
struct graph {
	const struct function *function;
	const struct image *image;
	const struct flow_row *found;
	struct graph_row *rows;
	ARRAY_OF(struct table_edge) table_edges;
	bool has_unseen_ways;
	bool has_foreign_ways; /* some of those start outside the function */

	/* graph_build() makes these from the above. */
	ARRAY_OF(struct block) blocks;
	ARRAY_OF(struct edge) edges;
	ARRAY_OF(uint32_t) stack;
};

/* Finds the ways that the rows' words and the image tell. `found` must have the effects. */
void graph_open(struct graph *graph, const struct function *function, const struct image *image,
		const struct flow_row *found);
void graph_free(struct graph *graph);

/* Call graph_build() after these. The first returns false if that was an entry already. */
bool graph_add_entry(struct graph *graph, uint64_t address);
void graph_add_case(struct graph *graph, size_t jump, size_t target);
void graph_add_unseen_jump(struct graph *graph, size_t jump);

void graph_build(struct graph *graph);

/* Marks the first rows of code that nothing reaches. Returns whether there were any. */
bool graph_adopt_orphans(struct graph *graph);

#endif
