/*
 * Gives each function its samples. Those of a recording go by their offsets in the file that ran.
 * The rest of this is for the text of perf script, and for code that comes without that file.
 *
 * A program is loaded at a whole number of pages, so a sample is surely a function's when the file,
 * the name and the start's place within its page agree; that also tells overloads and static
 * functions apart. A function that may own samples on less evidence is held back until the listing
 * has ended, and gets them if no other matches as well.
 */
#ifndef CORE_PROFILE_MATCH_H
#define CORE_PROFILE_MATCH_H

#include "core/model/image.h"
#include "core/profile/heat.h"
#include "core/profile/profile.h"

/* All that these point to must outlive the matcher. */
struct match_options {
	struct slice dso;	   /* overrules the listing's name for its file; or empty */
	struct slice real_path;	   /* another name for that file; or empty */
	uint32_t same_build;	   /* overrules both: the dso that is this very build; or 0 */
	bool is_one_of_many;	   /* the other files are annotated too, and need no warning */
	const struct image *image; /* of the listing, and may be empty */
	/* Returns a name demangled, for the matcher to free, or NULL. This may be NULL too. */
	char *(*demangle)(struct slice name);
	bool is_partial; /* the listing may leave out functions that were not asked for */
};

/* Valid until the next call. */
struct match {
	const struct function *function;
	const struct heat *heat;
	uint32_t order; /* the function's place in the listing */
};

struct matcher *matcher_open(const struct profile *profile, const struct match_options *options);
void matcher_close(struct matcher *matcher);

/* Code of an image that has samples: one function, or a run of PLT stubs. */
struct hot_range {
	uint32_t section;
	uint64_t start;
	uint64_t end;
	const struct count *totals; /* one for each event; NULL for stubs that were not counted */
	bool has_stubs;
};

typedef void hot_range_visitor(void *context, const struct hot_range *range);

/*
 * Optional, before the first offer: places the samples by an ELF file's symbols alone. After that
 * any function may be offered, in any order and as often as is needed, and none is held back.
 * `object` is the listing's name for the file.
 */
void matcher_place(struct matcher *matcher, struct slice object, hot_range_visitor *visit,
		   void *context);

/* Offer every function in turn. Returns false for one that is held back. */
bool matcher_offer(struct matcher *matcher, const struct function *function, struct match *match);

/* After the last offer: the next function that was held back, or false. */
bool matcher_release(struct matcher *matcher, struct match *match);

/* After the last release: false if no sample is in the file, as far as that was read. */
bool matcher_may_have_placed(const struct matcher *matcher);

/* After the last release: the next warning, or false. Start with `*cursor` at 0. */
bool matcher_warning(const struct matcher *matcher, unsigned int *cursor, struct error *warning);

#endif
