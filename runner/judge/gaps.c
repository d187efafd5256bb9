#include "runner/judge/gaps.h"

#include "core/base/memory.h"

/* For each row, and for the function's end, whether a block starts there. Free the result. */
static bool *find_block_starts(const struct raw_function *function, const struct record *own)
{
	bool *starts = xcalloc(function->count + 1, sizeof(*starts));

	starts[0] = starts[function->count] = true;
	for (size_t row = 0; row < function->count; row++) {
		starts[row] |= own[row].jump_sources > 0;
		starts[row + 1] |= own[row].kind == KIND_JUMP || own[row].kind == KIND_RET;
		/* A jump into the middle of a row starts a block too. */
		if (own[row].local)
			starts[raw_row_at(function, own[row].target.address).index] = true;
	}
	return starts;
}

/* Whether the text, if there is any, gives the length of the gap from `start` to before `end`. */
static bool is_announced(const struct record *paired, size_t count, size_t start, size_t end)
{
	const struct record *beside = &paired[end < count ? end : start - 1];

	return !(beside->fields & FIELD_TEXT) ||
	       (end < count ? beside->text_row.gap : beside->text_row.gap_after) == end - start;
}

void gaps_fill(struct record *paired, const struct raw_function *function, const struct record *own)
{
	const size_t count = function->count;
	bool *starts_block = find_block_starts(function, own);

	for (size_t start = 0, end = 0; end <= count && end - start < count; end++) {
		if (end < count && !paired[end].fields)
			continue;

		const bool is_right = is_announced(paired, count, start, end);

		if (is_right && starts_block[start] && starts_block[end])
			memcpy(paired + start, own + start, (end - start) * sizeof(*paired));
		else if (!is_right && start == end)
			paired[end - (end == count)].fields = 0;
		start = end + 1;
	}
	free(starts_block);
}
