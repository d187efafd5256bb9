#include "core/render/lanes.h"

#include "core/model/arch.h"

#include <stdlib.h>

/* Returns how many are used, and puts those in `used`. */
static size_t measure_lines(struct jump_line *lines, struct jump_line **used,
			    const struct function *function)
{
	size_t count = 0;
	uint32_t target = 0;

	for (uint32_t row = 0; row < function->count; row++) {
		for (size_t cursor = 0; function_next_edge(function, row, &cursor, &target);) {
			struct jump_line *line = &lines[target];

			if (!line->used)
				*(used[count++] = line) =
					(struct jump_line){ target, target, 0, true };
			if (row < line->first)
				line->first = row;
			if (row > line->last)
				line->last = row;
		}
	}
	return count;
}

/* Of lines that end in one row, the inner one comes first, and else the one that arrives there. */
static int compare_lines(const void *left, const void *right)
{
	const struct jump_line *a = *(struct jump_line *const *)left;
	const struct jump_line *b = *(struct jump_line *const *)right;
	int order = compare_numbers(a->last, b->last);

	if (!order)
		order = compare_numbers(b->first, a->first);
	return order ? order : (a < b) - (a > b);
}

/*
 * Lines come in the order of their last rows, so only the latest in each lane can be in the way
 * of this one, or inside it.
 */
static void place(struct lanes *lanes, struct jump_line *latest, struct jump_line *line)
{
	size_t lane = lanes->count;

	while (lane && latest[lane - 1].first < line->first)
		lane--;
	while (lane < lanes->count && latest[lane].last >= line->first)
		lane++;
	if (lane == LANE_LIMIT)
		lane--;
	if (lane == lanes->count)
		lanes->count++;
	line->lane = (uint16_t)lane;
	latest[lane] = *line;
}

void lanes_assign(struct lanes *lanes, const struct function *function)
{
	struct jump_line latest[LANE_LIMIT] = { 0 };

	*lanes = (struct lanes){ xcalloc(function->count, sizeof(*lanes->lines)), 0 };

	struct jump_line **used = xcalloc(function->count, sizeof(struct jump_line *));
	const size_t count = measure_lines(lanes->lines, used, function);

	if (count)
		qsort(used, count, sizeof(struct jump_line *), compare_lines);
	for (size_t i = 0; i < count; i++)
		place(lanes, latest, used[i]);
	free(used);
}

void lanes_free(struct lanes *lanes)
{
	free(lanes->lines);
	*lanes = (struct lanes){ 0 };
}

bool row_fuses_with_next(const struct function *function, size_t row)
{
	const struct arch *arch = function->machine.arch;

	if (!arch->fuses || row + 1 >= function->count)
		return false;

	const struct insn first = function_insn(function, row);
	const struct insn jump = function_insn(function, row + 1);

	return jump.kind == KIND_JUMP && jump.conditional &&
	       (!first.size || jump.address - first.address == first.size) &&
	       arch->fuses(&first, &jump);
}
