/* The samples that perf is given in each view, and what it must make of them. */
#ifndef RUNNER_SUBJECT_PERF_RECORDING_H
#define RUNNER_SUBJECT_PERF_RECORDING_H

#include "runner/subject/perf/function.h"

enum {
	GROUP_EVENTS = 2,
	BLOCK_CYCLES = 20, /* that the function's block takes, in the view of cycles */
};

/* A row's samples of one event, in a view that has a margin of its own. */
struct weight {
	uint64_t samples;
	uint64_t period;
	uint32_t percent; /* in hundredths */
};

struct weight recording_weight(const struct perf_function *function, size_t row,
			       unsigned int event);

/* How many samples a run's function has under --stdio, which tells them apart by nothing else. */
static inline size_t recording_sample_count(size_t index)
{
	return SAMPLED_ROWS + index;
}

struct recording_style {
	bool in_target_order; /* otherwise in this host's */
	bool is_of_this_host; /* it says so, whatever the architecture of its code */
};

/* Sets `out` to the perf.data for functions of one architecture. */
void recording_build(struct buffer *out, struct perf_function *const *functions, size_t count,
		     enum perf_view view, struct recording_style style);

/* Writes what `perf record --kcore` puts beside a recording, for a stub, into a folder. */
void recording_write_kcore(const char *folder, const char *stub, const struct binary *binary);

#endif
