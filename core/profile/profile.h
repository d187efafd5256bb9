/* Samples, summed by where they fell. Memory follows the distinct places, not the samples. */
#ifndef CORE_PROFILE_PROFILE_H
#define CORE_PROFILE_PROFILE_H

#include "core/base/table.h"
#include "core/profile/count.h"

#define KERNEL_DSO "[kernel.kallsyms]"

enum {
	SITE_LIMIT = 4 * 1000 * 1000 /* and as many blocks */
};

/* It also says what a site's `file_offset` counts from. Text has only files. */
enum dso_kind {
	DSO_FILE,	/* the start of the file */
	DSO_VDSO,	/* the same */
	DSO_KERNEL,	/* the symbol that `anchor` names */
	DSO_MODULE,	/* its first section of code, once the kernel has laid those out */
	DSO_JIT,	/* address 0 */
	DSO_BPF,	/* the start of the program */
	DSO_TRAMPOLINE, /* the start of this code, which the kernel made for ftrace or kprobes */
	DSO_GUEST,	/* these two have no offsets */
	DSO_UNMAPPED,
};

/* perf's word for whatever holds code: a program, a library, the kernel. One build has one. */
struct dso {
	struct slice name; /* clean: "/bin/pump", "[xfs]" */
	struct slice path; /* where it stood when it ran; not clean */
	enum dso_kind kind;
	struct slice build_id; /* in hex; or empty */
	struct slice anchor;   /* "_text"; empty if the kernel's address was hidden from perf */
	uint64_t address;      /* where a BPF program or a trampoline started */

	/* Why the file at its path may be another. A dso with a build id has neither. */
	bool shares_path;
	bool was_deleted;

	uint32_t last_site; /* the profile sets this */
};

/* One event's samples at one place. Names are numbers in the profile's tables, or 0. */
struct site {
	uint32_t dso;
	uint32_t symbol;
	uint64_t address; /* in a recording, that of the first sample at this offset */
	uint64_t offset;  /* from the symbol */
	uint64_t file_offset;
	bool has_address;
	bool has_offset;
	bool has_file_offset;
	bool in_chain;
	bool is_inlined;
	uint8_t event;

	/* The profile sets these. */
	bool is_branch; /* a branch's source or target, and not a sample's own address */
	struct count count;
	uint32_t first_block;	  /* of those that end here */
	uint32_t previous_in_dso; /* or 0 */
};

struct taken_branch {
	struct site from;
	struct site to;
	uint32_t cycles; /* since the branch before it; 0 where the processor does not count */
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

struct profile {
	struct event events[EVENT_LIMIT];
	bool has_branches[EVENT_LIMIT];
	size_t event_count;
	bool is_recorded;	 /* it is from a perf.data file, and not from text */
	struct slice os_release; /* of the kernel that it was recorded on; or empty; not clean */

	struct table event_names;
	struct table dsos;
	struct table symbols;
	struct table sites;
	struct table blocks;
	struct arena text;
};

void profile_start(struct profile *profile);
void profile_free(struct profile *profile);

/* Returns the number of the one that is like this, after adding a copy if there is none. */
uint32_t profile_add_dso(struct profile *profile, const struct dso *dso);

/* These return false past a limit, and leave the error's line to the caller. */
bool profile_find_event(struct profile *profile, struct slice name, uint8_t *event,
			struct error *error);
bool profile_add_sample(struct profile *profile, const struct site *site, uint64_t period,
			struct error *error);

/* The newest branch is first. Without every kind, what lies between two is no block. */
bool profile_add_branches(struct profile *profile, uint8_t event,
			  const struct taken_branch *branches, size_t count, bool has_every_kind,
			  struct error *error);

/* After the last sample: gives each event the new number that `places` has for it. */
void profile_move_events(struct profile *profile, const uint8_t *places);

/* Number 0 is for the samples of text that names no file. */
static inline const struct dso *profile_dso(const struct profile *profile, uint32_t number)
{
	static const struct dso unnamed;

	return number ? table_item(&profile->dsos, number) : &unnamed;
}

static inline bool dso_is_in_kernel(const struct dso *dso)
{
	return dso->kind == DSO_KERNEL || dso->kind == DSO_MODULE || dso->kind == DSO_BPF ||
	       dso->kind == DSO_TRAMPOLINE;
}

static inline const struct site *profile_site(const struct profile *profile, uint32_t number)
{
	return table_item(&profile->sites, number);
}

/* An event with branch stacks counts its branches, and not its samples' own addresses. */
static inline bool profile_counts(const struct profile *profile, const struct site *site)
{
	return site->is_branch == profile->has_branches[site->event];
}

/* The dso's next site that counts, or 0 after the last. Give 0 for the first. */
uint32_t profile_next_site(const struct profile *profile, uint32_t dso, uint32_t site);

#endif
