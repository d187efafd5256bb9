/* From the sites that a function owns to its rows' counts, cycles and IPC. */
#include "core/profile/matcher.h"

#include <stdlib.h>

/* The blocks that end at one row. */
struct ending {
	uint64_t runs;
	uint64_t cycles;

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

/* As in perf, a block that starts in another function, or at its own branch, has no IPC. */
static void add_blocks(struct matcher *matcher, uint32_t site, struct ending *endings)
{
	const struct placement *end = &matcher->placements[site];

	for (uint32_t number = profile_site(matcher->profile, site)->first_block; number;) {
		const struct block *block = table_item(&matcher->profile->blocks, number);
		const struct placement *start = &matcher->placements[block->start];

		add_cycles(&matcher->heat.timings[end->row], &endings[end->row], block);
		if (start->owner == end->owner && start->row < end->row)
			keep_longest(&endings[end->row], block, start->row);
		number = block->next;
	}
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

static void fill_timings(struct matcher *matcher, const struct candidate *candidate)
{
	const size_t count = candidate->function->count;
	struct ending *endings = xcalloc(count, sizeof(*endings));

	matcher->heat.timings = xcalloc(count, sizeof(*matcher->heat.timings));
	for (uint32_t site = candidate->first_site; site;
	     site = matcher->placements[site].next_owned)
		add_blocks(matcher, site, endings);
	spread_ipc(&matcher->heat, endings, count);
	free(endings);
}

void matcher_fill_heat(struct matcher *matcher, const struct candidate *candidate)
{
	struct heat *heat = &matcher->heat;
	bool has_blocks = false;

	heat_clear(heat);
	heat->events = matcher->profile->events;
	heat->event_count = matcher->profile->event_count;
	heat->percent_type = matcher->options.percent_type;
	heat->sampled = candidate->first_site != 0;
	heat->counts =
		xcalloc(candidate->function->count, heat->event_count * sizeof(*heat->counts));
	for (uint32_t number = candidate->first_site; number;
	     number = matcher->placements[number].next_owned) {
		const struct site *site = profile_site(matcher->profile, number);
		const size_t row = matcher->placements[number].row;

		count_add(&heat->counts[row * heat->event_count + site->event], site->count);
		count_add(&heat->totals[site->event], site->count);
		has_blocks |= site->first_block != 0;
	}
	if (has_blocks)
		fill_timings(matcher, candidate);
}
