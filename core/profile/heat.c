/* From the sites that a function owns to its rows' counts, cycles and IPC. */
#include "core/profile/heat.h"

#include "core/profile/profile.h"

/* The blocks that end at one row. */
struct ending {
	uint64_t runs;
	uint64_t cycles;
	uint32_t earliest_start; /* no block that ends here can have started above this row */

	/* The longest of them. */
	uint32_t start_row;
	uint64_t longest_runs;
	uint64_t longest_cycles;
};

static void *copy_of(const void *items, size_t size)
{
	return items ? xbytesdup(items, size) : NULL;
}

void heat_copy(struct heat *to, const struct heat *from, size_t rows)
{
	*to = *from;
	to->counts = copy_of(from->counts, rows * from->event_count * sizeof(*from->counts));
	to->timings = copy_of(from->timings, rows * sizeof(*from->timings));
}

void heat_clear(struct heat *heat)
{
	free(heat->counts);
	free(heat->timings);
	*heat = (struct heat){ 0 };
}

static void add_cycles(struct timing *timing, struct ending *ending, const struct block *block)
{
	if (!ending->runs || block->least_cycles < timing->least_cycles)
		timing->least_cycles = block->least_cycles;
	if (block->most_cycles > timing->most_cycles)
		timing->most_cycles = block->most_cycles;
	ending->runs += block->runs;
	ending->cycles += block->cycles;
	timing->cycles = ending->cycles / ending->runs;
}

static void keep_longest(struct ending *ending, const struct block *block, uint32_t start_row)
{
	if (!ending->longest_runs || start_row < ending->start_row) {
		ending->start_row = start_row;
		ending->longest_runs = ending->longest_cycles = 0;
	}
	if (start_row == ending->start_row) {
		ending->longest_runs += block->runs;
		ending->longest_cycles += block->cycles;
	}
}

struct timed_function {
	const struct profile *profile;
	struct timing *timings;
	struct ending *endings;
	struct table rows; /* of the function's sites */
};

static const uint32_t *row_of_site(const struct timed_function *timed, uint32_t site)
{
	const uint32_t key[] = { site };
	const uint32_t number = table_find(&timed->rows, NUMBERS_KEY(key));

	return number ? table_item(&timed->rows, number) : NULL;
}

/*
 * Real branch records have gaps, which give blocks that run backwards or through a jump. As in
 * perf, a block that starts in another function, or at its own branch, has no IPC.
 */
static void add_blocks(const struct timed_function *timed, uint32_t site)
{
	const uint32_t end = *row_of_site(timed, site);
	struct ending *ending = &timed->endings[end];

	for (uint32_t number = profile_site(timed->profile, site)->first_block; number;) {
		const struct block *block = table_item(&timed->profile->blocks, number);
		const uint32_t *start = row_of_site(timed, block->start);

		number = block->next;
		if (start && (*start > end || *start < ending->earliest_start))
			continue;
		add_cycles(&timed->timings[end], ending, block);
		if (start && *start < end)
			keep_longest(ending, block, *start);
	}
}

/* A kernel may have made a nop of a call or a jump. */
static bool always_branches(const struct row *row)
{
	return kind_is_branch(row->kind) && !row->conditional && !row->patched;
}

/* Where blocks overlap, a row shows the one that ends last. One that shows nowhere is left out. */
static void spread_ipc(struct heat *heat, const struct ending *endings, size_t count)
{
	size_t lowest = count; /* of the rows that have an IPC */
	uint64_t instructions = 0;
	uint64_t cycles = 0;
	uint64_t covered = 0;

	for (size_t end = count; end--;) {
		const struct ending *ending = &endings[end];

		if (!ending->longest_runs || ending->start_row >= lowest)
			continue;

		const uint64_t executed = (end - ending->start_row + 1) * ending->longest_runs;
		const uint64_t ipc = scaled_ratio(executed, 100, ending->longest_cycles);

		for (size_t row = ending->start_row; row <= end && row < lowest; row++) {
			heat->timings[row].has_ipc = true;
			heat->timings[row].ipc = ipc;
			covered++;
		}
		lowest = ending->start_row;
		instructions += executed;
		cycles += ending->longest_cycles;
	}
	heat->average_ipc = scaled_ratio(instructions, 100, cycles);
	heat->coverage = (uint32_t)scaled_ratio(covered, 1000, count);
}

static void fill_timings(struct heat *heat, const struct profile *profile,
			 const struct function *function, const struct placed_site *sites,
			 size_t count)
{
	struct timed_function timed = {
		.profile = profile,
		.timings = xcalloc(function->count, sizeof(*timed.timings)),
		.endings = xcalloc(function->count, sizeof(*timed.endings)),
		.rows = { .item_size = sizeof(uint32_t) },
	};

	for (uint32_t row = 1; row < function->count; row++)
		timed.endings[row].earliest_start = always_branches(&function->rows[row - 1]) ?
							    row :
							    timed.endings[row - 1].earliest_start;
	for (size_t i = 0; i < count; i++) {
		const uint32_t key[] = { sites[i].site };
		uint32_t *row = table_item(&timed.rows, table_add(&timed.rows, NUMBERS_KEY(key)));

		*row = (uint32_t)function_row_at(function, sites[i].address);
	}
	for (size_t i = 0; i < count; i++)
		add_blocks(&timed, sites[i].site);
	heat->timings = timed.timings;
	spread_ipc(heat, timed.endings, function->count);
	free(timed.endings);
	table_free(&timed.rows);
}

void heat_fill(struct heat *heat, const struct profile *profile, const struct function *function,
	       const struct placed_site *sites, size_t count)
{
	bool has_blocks = false;

	heat_clear(heat);
	heat->events = profile->events;
	heat->event_count = profile->event_count;
	heat->sampled = count != 0;
	heat->counts = xcalloc(function->count, heat->event_count * sizeof(*heat->counts));
	for (size_t i = 0; i < count; i++) {
		const struct site *site = profile_site(profile, sites[i].site);
		const size_t row = function_row_at(function, sites[i].address);

		count_add(&heat->counts[row * heat->event_count + site->event], site->count);
		count_add(&heat->totals[site->event], site->count);
		has_blocks |= site->first_block != 0;
	}
	if (has_blocks)
		fill_timings(heat, profile, function, sites, count);
}
