/* What a profile says of one function, row by row. Formatters take NULL for "no profile". */
#ifndef CORE_PROFILE_HEAT_H
#define CORE_PROFILE_HEAT_H

#include "core/model/insn.h"
#include "core/profile/count.h"

struct profile;

/* From branch stacks. A block runs from one branch's target to the next branch. */
struct timing {
	bool has_ipc;	 /* the row is in a measured block */
	uint64_t ipc;	 /* in hundredths */
	uint64_t cycles; /* the mean of the blocks that end at this row; 0 where none does */
	uint64_t least_cycles;
	uint64_t most_cycles;
};

/* Where a site is in a listing. */
struct placed_site {
	uint32_t section; /* 0 unless the file is relocatable */
	uint64_t address;
	uint32_t site;
};

/* It is valid as long as its function and its profile are. */
struct heat {
	const struct event *events;
	size_t event_count; /* 1 to EVENT_LIMIT, the same for every function */
	enum percent_type percent_type;

	struct slice dso; /* the function's file, where a recording is annotated whole */

	struct count *counts; /* see heat_count() */
	struct count totals[EVENT_LIMIT];
	bool sampled; /* some row has a sample */

	struct timing *timings; /* one for each row; NULL where no block was measured */
	uint64_t average_ipc;	/* in hundredths */
	uint32_t coverage;	/* the rows with an IPC, in tenths of a percent */
};

static inline struct count heat_count(const struct heat *heat, size_t row, size_t event)
{
	return heat->counts[row * heat->event_count + event];
}

/* A row's percent, of the chosen type. Like every percent here, it is in hundredths. */
static inline uint32_t heat_percent(const struct heat *heat, size_t row, size_t event)
{
	const struct count whole = percent_is_global(heat->percent_type) ?
					   heat->events[event].total :
					   heat->totals[event];

	return count_percent(heat_count(heat, row, event), whole, heat->percent_type);
}

/* The function's percent of the whole event. */
static inline uint32_t heat_share(const struct heat *heat, size_t event)
{
	return count_percent(heat->totals[event], heat->events[event].total, heat->percent_type);
}

static inline bool heat_row_is_sampled(const struct heat *heat, size_t row)
{
	for (size_t event = 0; event < heat->event_count; event++)
		if (heat_count(heat, row, event).hits)
			return true;
	return false;
}

/* Where a percent begins to be worth a colour. */
enum {
	PERCENT_WARM = 50,
	PERCENT_HOT = 500,
};

/* Replaces the heat by that of these sites, which must lie in the function. */
void heat_fill(struct heat *heat, const struct profile *profile, const struct function *function,
	       const struct placed_site *sites, size_t count);

/* Copies the counts and timings of so many rows, and borrows the rest. */
void heat_copy(struct heat *to, const struct heat *from, size_t rows);
void heat_clear(struct heat *heat);

#endif
