/*
 * What each process, and the kernel, had mapped at each moment. Records are in order only for each
 * processor, so all the changes are collected and replayed before any sample is looked up.
 */
#ifndef CORE_RECORDING_PROCESSES_H
#define CORE_RECORDING_PROCESSES_H

#include "core/base/table.h"
#include "core/recording/address_space.h"

/* Stands for a process id, all of which are smaller. */
#define KERNEL_PROCESS UINT64_MAX

struct moment {
	uint64_t time;
	uint64_t record; /* its number in the recording, which settles ties */
};

static inline int moment_compare(struct moment a, struct moment b)
{
	return a.time != b.time ? compare_numbers(a.time, b.time) :
				  compare_numbers(a.record, b.record);
}

struct mapping {
	uint32_t file; /* a number of mapped_files.h, or 0 where something is unmapped */
	uint64_t start;
	uint64_t end;
	uint64_t bias; /* an address less this is the offset in the file */
};

struct change {
	enum change_kind {
		CHANGE_MAP,
		CHANGE_FORK,
		CHANGE_EXEC,
	} kind;
	struct moment moment;
	uint64_t process;
	uint64_t parent;
	struct mapping mapping;
};

/* A zeroed one is ready for changes, which are added to the list in any order. */
struct processes {
	ARRAY_OF(struct change) changes;
	struct table histories;
	struct space_pool pool;
};

/* Call this after the last change. Without `has_times`, their times are dropped. */
void processes_replay(struct processes *processes, bool has_times);
void processes_free(struct processes *processes);

struct address_space *processes_space(const struct processes *processes, uint64_t process,
				      struct moment moment);

/* The mapping that holds the address, or NULL. */
const struct mapping *processes_mapping(const struct processes *processes,
					const struct address_space *space, uint64_t address);

#endif
