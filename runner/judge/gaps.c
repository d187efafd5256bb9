#include "runner/judge/gaps.h"

#include "core/base/memory.h"
#include "core/render/json.h"

static bool is_between_blocks(const struct records *own, size_t row)
{
	return !row || row == own->count || own->items[row].jump_sources ||
	       own->items[row - 1].kind == KIND_JUMP || own->items[row - 1].kind == KIND_RET;
}

/* Whether the rows from `start` to before `end`, which may be none, are rightly missing. */
static bool is_valid_gap(const struct record *paired, const struct function *function,
			 const struct records *own, size_t start, size_t end)
{
	const struct record *beside = &paired[end < function->count ? end : start - 1];
	const uint64_t announced =
		end < function->count ? beside->text_row.gap : beside->text_row.gap_after;

	if (beside->fields & FIELD_TEXT && announced != end - start)
		return false;
	/* A jump into the middle of a row starts a block too. */
	return start == end || ((is_between_blocks(own, start) || function->rows[start].labelled) &&
				(is_between_blocks(own, end) || function->rows[end].labelled));
}

void gaps_fill(struct record *paired, const struct function *function, struct records *own)
{
	struct output json = { 0 };

	own->count = 0;
	json_write(&json, function, NULL);
	records_add_json(own, buffer_slice(&json.buffer), &(struct error){ 0 });
	buffer_free(&json.buffer);
	for (size_t start = 0, end = 0; own->count == function->count && end <= own->count; end++) {
		if (end < own->count && !paired[end].fields)
			continue;
		if (end - start == own->count)
			return;
		if (is_valid_gap(paired, function, own, start, end))
			memcpy(paired + start, own->items + start, (end - start) * sizeof(*paired));
		else if (start == end)
			paired[end - (end == own->count)].fields = 0;
		start = end + 1;
	}
}
