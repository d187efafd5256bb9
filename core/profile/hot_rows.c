#include "core/profile/hot_rows.h"

static bool starts_block(const struct function *function, size_t row)
{
	return !row || row == function->count || function->rows[row].labelled ||
	       function->rows[row - 1].kind == KIND_JUMP ||
	       function->rows[row - 1].kind == KIND_RET;
}

static bool runs_on(const struct function *function, size_t row)
{
	const struct row *at = &function->rows[row];

	return (at->kind != KIND_JUMP && at->kind != KIND_RET) || at->conditional;
}

/* Whether control can get from one row to `last` without leaving the rows from `top` to there. */
static bool reaches(const struct function *function, size_t from, size_t top, size_t last)
{
	bool reached[LONGEST_HOT_LOOP] = { false };
	size_t waiting[LONGEST_HOT_LOOP] = { from };
	uint32_t target = 0;

	reached[from - top] = true;
	for (size_t count = 1; count;) {
		const size_t row = waiting[--count];

		if (row < last && runs_on(function, row) && !reached[row + 1 - top])
			reached[(waiting[count++] = row + 1) - top] = true;
		for (size_t cursor = 0; function_next_edge(function, row, &cursor, &target);)
			if (target >= top && target <= last && !reached[target - top])
				reached[(waiting[count++] = target) - top] = true;
	}
	return reached[last - top];
}

/* Widens the rows from `*first` to `*last` to the shortest loop that holds them. A jump back to
 * an epilogue closes none, and nor does one from a cold block that nothing above it runs into. */
static void widen_to_loop(const struct function *function, size_t *first, size_t *last)
{
	const size_t start = *first;
	size_t shortest = LONGEST_HOT_LOOP;

	for (size_t row = *last; row < function->count && row - start < shortest; row++) {
		const struct row *jump = &function->rows[row];
		const size_t top =
			jump->local ? row_reference(function, jump)->target_row : SIZE_MAX;

		if (top <= start && row - top < shortest && reaches(function, start, top, row) &&
		    reaches(function, top, top, row)) {
			shortest = row - top;
			*first = top;
			*last = row;
		}
	}
}

void hot_rows_keep(struct function *function, const struct heat *heat)
{
	bool is_hot = false;

	for (size_t row = 0; row < function->count; row++)
		function->rows[row].hidden = true;
	for (size_t start = 0, row = 0; row < function->count; row++) {
		is_hot |= (heat && heat_row_is_sampled(heat, row)) || function->rows[row].marked;
		if (!starts_block(function, row + 1))
			continue;
		if (is_hot) {
			size_t first = start, last = row;

			widen_to_loop(function, &first, &last);
			while (first <= last)
				function->rows[first++].hidden = false;
		}
		start = row + 1;
		is_hot = false;
	}
}
