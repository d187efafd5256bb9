/* The matcher's state, for the files that implement match.h. */
#ifndef CORE_PROFILE_MATCHER_H
#define CORE_PROFILE_MATCHER_H

#include "core/profile/match.h"

/* The smallest page of any architecture. */
enum {
	PAGE_BYTES = 4096
};

/* What the user should hear of a site, in the order of the warnings. */
enum trouble {
	TROUBLE_NONE,
	TROUBLE_OTHER_FILE,
	TROUBLE_NOT_LISTED,
	TROUBLE_NO_SYMBOL,
	TROUBLE_NO_FILE,
	TROUBLE_NO_OFFSET,
	TROUBLE_NO_ADDRESS,
	TROUBLE_OUTSIDE,
	TROUBLE_NO_CODE,
	TROUBLE_SEVERAL_FILES,
	TROUBLE_SEVERAL_FUNCTIONS,
	TROUBLE_MOVED, /* this and the rest have an owner */
	TROUBLE_INSIDE_ROW,
	TROUBLE_ANY_FILE,
	TROUBLE_INLINED,
	TROUBLE_TWINS,
	TROUBLE_CHAIN, /* a site may have this and another */
	TROUBLE_COUNT,
};

/* Which function a site went to, or why it went to none. */
struct placement {
	uint32_t group; /* or 0 */
	uint32_t next_in_group;
	uint32_t owner; /* a function's order, from 1; or 0 */
	uint32_t next_owned;
	struct placed_site place;
	bool is_in_stub; /* it was placed by objdump's name for one, and has no owner */
	enum trouble trouble;
};

/* The sites that perf puts in one function. */
struct group {
	uint32_t dso;
	struct slice name;
	uint32_t stem;
	bool is_inlined;
	bool has_offsets;
	bool has_start;
	bool start_is_linked; /* it is an address of the ELF file, and not only of some process */
	uint64_t start;

	uint32_t first_site;
	uint32_t next_with_stem;
	uint32_t next_open;
	uint32_t next_on_page;
	uint32_t next_alike; /* with the same stem and place in a page */
	uint32_t next_at_start;
	uint32_t owner;
	uint32_t namesakes;	/* functions that have its name, and no better evidence */
	uint32_t last_namesake; /* so that one with several names counts once */
};

/* The groups whose names have one key (name_set_key()). */
struct stem {
	uint32_t first;
	/* Those that fit the file and that one more namesake would affect, by their `has_start`. */
	uint32_t first_open[2];
};

/* One name of the function at hand, and where it stands. */
struct entry_point {
	struct slice name;
	uint32_t stem; /* 0 if the profile has none like it */
	uint64_t address;
};

struct dso_state {
	bool fits; /* the listing's current file */
	bool ever_fitted;
	bool has_sure_match;
	bool is_shifted;   /* it ran at other addresses than the listing's */
	bool ran_in_place; /* some function ran at the listing's very address */
};

/* A function that is offered, and the sites that it has so far. */
struct candidate {
	const struct function *function; /* NULL for one that only the image's symbols tell of */
	const struct symbol *symbol;	 /* of such a one, if it has any */
	bool is_named;
	bool is_relocatable;
	uint32_t section; /* 0 unless it is relocatable */
	uint64_t origin;
	uint64_t start;
	uint64_t end;

	uint32_t order;
	uint32_t first_site;
	uint32_t dso;
	bool has_several_dsos;
	bool is_sure; /* some group's name and start agree with it */
};

struct held_function {
	struct function *function; /* a copy, or NULL as in the candidate */
	struct candidate candidate;
};

struct matcher {
	const struct profile *profile;
	struct match_options options;

	bool is_placed; /* `by_address` then has the sites of all functions, and no others */
	ARRAY_OF(struct placed_site) by_address;
	ARRAY_OF(struct placed_site) owned; /* by the function at hand */
	ARRAY_OF(uint32_t) outside_code; /* the sites whose offsets are in no code of the image */
	struct heat heat;

	/* The rest is for matching by name. */
	struct placement *placements; /* by site; NULL where they go by their offsets */
	struct dso_state *dsos;	      /* by dso; 0 is the unknown one, which fits any file */
	struct table groups;
	struct table stems;
	struct table shifts; /* how far from the listing a dso surely ran, by the dso and that */
	struct buffer key;
	ARRAY_OF(struct entry_point) entries;
	bool has_mangled_entry;
	bool has_scoped_group; /* some name has "::" */
	bool has_inlined_group;
	struct {
		uint32_t first;
		uint32_t count;
	} pages[PAGE_BYTES];
	struct table alike;	   /* the first group, by its stem and place in a page */
	struct table starts;	   /* the same by its start */
	ARRAY_OF(uint32_t) nearby; /* the groups that may be aliases of the function at hand */

	uint32_t offered;
	bool has_sure_match;
	struct buffer object; /* that `dsos` were last fitted to */
	bool has_object;

	ARRAY_OF(struct held_function) held;
	size_t released;
};

static inline struct group *matcher_group(const struct matcher *matcher, uint32_t number)
{
	return number ? table_item(&matcher->groups, number) : NULL;
}

/* match_index.c */
void matcher_index(struct matcher *matcher);
void matcher_sort_addresses(struct matcher *matcher);
void matcher_fit_dsos(struct matcher *matcher, struct slice object);
void matcher_list_entries(struct matcher *matcher, const struct candidate *candidate);

/* The sites of `by_address` that lie in the function. Returns how many, and the first. */
size_t matcher_sites_in(const struct matcher *matcher, const struct candidate *candidate,
			const struct placed_site **first);

/* match_names.c. The first returns false if it has held the function back for the second. */
bool matcher_consider(struct matcher *matcher, struct candidate *candidate);
const struct candidate *matcher_settle_next(struct matcher *matcher);

/* match_image.c. The second sets `owned`. */
void matcher_place_offsets(struct matcher *matcher);
void matcher_collect_placed(struct matcher *matcher, const struct candidate *candidate);

#endif
