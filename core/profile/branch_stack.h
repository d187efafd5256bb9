/* The branches that `perf script -F brstack` or `brstacksym` adds to a line, newest first. */
#ifndef CORE_PROFILE_BRANCH_STACK_H
#define CORE_PROFILE_BRANCH_STACK_H

#include "core/profile/location.h"

struct branch {
	struct location from;
	struct location to;
	uint32_t cycles; /* since the branch before it; 0 where the processor does not count */
	bool has_prediction;
};

/* A zeroed one is empty and ready. Its slices are parts of the line. */
struct branch_stack {
	struct branch *items;
	size_t count;
	size_t capacity;
	struct slice head; /* what stands before the first branch's offset or address */
};

/* Returns whether the line has any branches. */
bool branch_stack_parse(struct branch_stack *stack, struct slice line);

/*
 * `brstackoff` looks like `brstack`, and mixes addresses with offsets in files. This tells it by a
 * number at which that file's code cannot have run, given where the sample itself fell.
 */
bool branch_stack_has_file_offsets(const struct branch_stack *stack, const struct location *sample);

/* `--call-graph lbr` records the open calls, and asks for neither predictions nor cycles. */
bool branch_stack_is_of_calls(const struct branch_stack *stack);

void branch_stack_free(struct branch_stack *stack);

#endif
