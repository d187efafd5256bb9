#include "runner/judge/gaps.h"

#include "core/base/memory.h"

/* As docs/profiles.md has it. It is not taken from the code that is under test. */
enum {
	LONGEST_LOOP = 48
};

static bool may_run_on(const struct record *record)
{
	return record->conditional || (record->kind != KIND_JUMP && record->kind != KIND_RET);
}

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

/*
 * Whether the rows that are shown from `end` on close a short loop that starts in the gap and runs
 * straight into them, with no other loop around its last block. --hot keeps such a loop whole.
 */
static bool cuts_a_loop(const struct record *paired, const struct raw_function *function,
			const struct record *own, size_t start, size_t end)
{
	size_t straight = end; /* from here to the row at hand, each row may run on into the next */
	bool is_cut = false, runs_on = true;

	while (straight > start && may_run_on(&own[straight - 1]))
		straight--;
	for (size_t row = end; row < function->count && paired[row].fields; row++) {
		const size_t top = own[row].local ?
					   raw_row_at(function, own[row].target.address).index :
					   SIZE_MAX;

		if (is_cut && top <= row)
			return false;
		is_cut |= runs_on && top >= straight && top < end && row - top < LONGEST_LOOP;
		runs_on &= may_run_on(&own[row]);
	}
	return is_cut;
}

void gaps_fill(struct record *paired, const struct raw_function *function, const struct record *own)
{
	const size_t count = function->count;
	bool *starts_block = find_block_starts(function, own);

	for (size_t start = 0, end = 0; end <= count && end - start < count; end++) {
		if (end < count && !paired[end].fields)
			continue;

		const bool is_right = is_announced(paired, count, start, end);

		if (is_right && starts_block[start] && starts_block[end] &&
		    (start == end || !cuts_a_loop(paired, function, own, start, end)))
			memcpy(paired + start, own + start, (end - start) * sizeof(*paired));
		else if (!is_right && start == end)
			paired[end - (end == count)].fields = 0;
		start = end + 1;
	}
	free(starts_block);
}
