/* Counts of samples, and shares of them in whole numbers, so that every host rounds alike. */
#ifndef CORE_PROFILE_COUNT_H
#define CORE_PROFILE_COUNT_H

#include "core/base/buffer.h"

enum {
	EVENT_LIMIT = 64
};

struct count {
	uint64_t hits;
	uint64_t period;
};

struct event {
	struct slice name;  /* "cycles:u", or empty where the profile does not say */
	struct count total; /* in every program and library */
};

/* In the order of --percent-type's choices. Local is of the function, global of the event. */
enum percent_type {
	PERCENT_LOCAL_PERIOD,
	PERCENT_LOCAL_HITS,
	PERCENT_GLOBAL_PERIOD,
	PERCENT_GLOBAL_HITS,
};

static inline bool percent_is_global(enum percent_type type)
{
	return type == PERCENT_GLOBAL_PERIOD || type == PERCENT_GLOBAL_HITS;
}

/* The half of a count that this type of percent is about. */
static inline uint64_t count_weight(struct count count, enum percent_type type)
{
	return type == PERCENT_LOCAL_HITS || type == PERCENT_GLOBAL_HITS ? count.hits :
									   count.period;
}

/* The reader refuses a profile whose totals overflow, so no part of one does. */
static inline void count_add(struct count *sum, struct count more)
{
	sum->hits += more.hits;
	sum->period += more.period;
}

/* Orders two rows of counts hottest first: by the first event, then by the next. */
int counts_compare(const struct count *a, const struct count *b, size_t event_count,
		   enum percent_type type);

/* part * scale / whole, to the nearest, a tie to the even one; 0 if `whole` is. Saturates. */
uint64_t scaled_ratio(uint64_t part, uint64_t scale, uint64_t whole);

/* In hundredths of a percent: 10000 is all. */
static inline uint32_t count_percent(struct count part, struct count whole, enum percent_type type)
{
	return (uint32_t)scaled_ratio(count_weight(part, type), 10000, count_weight(whole, type));
}

/* 1234 as "12.34", padded on the left with blanks to `width`. */
void buffer_add_hundredths(struct buffer *out, uint64_t hundredths, size_t width);

#endif
