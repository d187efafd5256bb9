/* Writes the least perf.data that perf accepts, in either byte order, for any architecture. */
#ifndef RUNNER_SUBJECT_PERF_DATA_H
#define RUNNER_SUBJECT_PERF_DATA_H

#include "core/base/buffer.h"
#include "core/model/machine.h"

/*
 * No process has an id from here on. perf looks for a mapped file in the mount namespace of any
 * process that has the mapping's id, so use these.
 */
#define UNUSED_PID (UINT32_C(1) << 23)

/* A file that a process has mapped as code, or the kernel's text. */
struct data_mapping {
	uint32_t pid;
	uint64_t start;
	uint64_t length;
	uint64_t file_offset;
	const char *path; /* absolute, or from --symfs on */
};

struct data_branch {
	uint64_t from;
	uint64_t to;
	uint16_t cycles; /* since the branch before it; 0 for unknown */
};

struct data_sample {
	uint32_t pid;
	uint64_t address;
	uint64_t period;
	const struct data_branch *branches; /* the newest first */
	size_t branch_count;
	unsigned int event; /* its index in the group */
};

struct perf_data {
	const char *uname; /* without it, perf takes the samples for the host's */
	const struct data_mapping *mappings;
	size_t mapping_count;
	const struct data_sample *samples;
	size_t sample_count;

	/* These may be left zero. */
	enum byte_order order;	  /* unknown for this host's */
	unsigned int event_count; /* more than one make a group, which cycles lead */
	const char *cpuid;	  /* "GenuineIntel,6,85,4" */
	bool is_of_kernel;	  /* the mappings and samples are */
};

/* Sets `out` to the file. Its event is cycles, with branch stacks if any sample has one. */
void perf_data_build(struct buffer *out, const struct perf_data *data);

void data_store(char *at, uint64_t value, size_t size, bool is_big_endian);

/* The mapping that a loader makes for `size` bytes of code. The caller adds the pid and path. */
struct data_mapping data_map_segment(uint64_t address, uint64_t file_offset, uint64_t size);

#endif
