/* Samples, summed by where they fell. Memory follows the distinct places, not the samples. */
#ifndef CORE_PROFILE_PROFILE_H
#define CORE_PROFILE_PROFILE_H

#include "core/base/table.h"
#include "core/profile/branch_stack.h"
#include "core/profile/count.h"
#include "core/profile/script_line.h"

enum {
	SITE_LIMIT = 4 * 1000 * 1000, /* and as many blocks */
	MAPPINGS_KEPT = 64,	      /* the last to be used, for each file */
};

/* One event's samples at one place. Names are numbers in the profile's tables, or 0. */
struct site {
	uint32_t dso;
	uint32_t symbol;
	uint64_t address;
	uint64_t offset;
	uint64_t file_offset;
	bool has_address;
	bool has_offset;
	bool has_file_offset;
	bool in_chain;
	bool is_inlined;

	bool is_branch; /* a branch's source or target, and not a sample's own address */
	uint8_t event;
	struct count count;
	uint32_t first_block; /* of those that end here */
};

/* The runs of code from one branch's target to the next branch. */
struct block {
	uint32_t start; /* a site, or 0 for a stack's oldest branch */
	uint32_t next;	/* with the same end */
	uint64_t runs;
	uint64_t cycles;
	uint32_t least_cycles;
	uint32_t most_cycles;
};

struct dso {
	struct mapping {
		uint64_t start;
		uint64_t size;
		uint64_t file_offset;
	} mappings[MAPPINGS_KEPT];
	size_t mapping_count;
};

struct profile {
	struct event events[EVENT_LIMIT];
	bool has_branches[EVENT_LIMIT];
	size_t event_count;
	bool was_recorded_with_branches; /* so no branch stack is a call stack */

	struct table event_names;
	struct table dsos;
	struct table symbols;
	struct table sites;
	struct table blocks;
	struct table build_ids; /* by path; each is a slice of `build_id_text` */
	struct arena build_id_text;
};

void profile_start(struct profile *profile);
void profile_free(struct profile *profile);

/* These return false past a limit, and leave the error's line to the caller. */
bool profile_add_sample(struct profile *profile, struct slice event, uint64_t period,
			const struct location *location, struct error *error);
bool profile_add_branches(struct profile *profile, struct slice event,
			  const struct branch_stack *stack, struct error *error);
bool profile_add_mapping(struct profile *profile, const struct mapping_line *mapping,
			 struct error *error);

bool profile_add_build_id(struct profile *profile, struct slice path, struct slice hex,
			  struct error *error);

/* The build id that a dso was recorded with, or an empty one. `*path` is where its file stood. */
struct slice profile_build_id(const struct profile *profile, uint32_t dso, struct slice *path);

static inline const struct site *profile_site(const struct profile *profile, uint32_t number)
{
	return table_item(&profile->sites, number);
}

/* An event with branch stacks counts its branches, and not its samples' own addresses. */
static inline bool profile_counts(const struct profile *profile, const struct site *site)
{
	return site->is_branch == profile->has_branches[site->event];
}

#endif
