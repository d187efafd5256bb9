/* One function of a catalog, with or without its rows; and the order of such by heat. */
#ifndef RUNNER_VIEW_ENTRY_H
#define RUNNER_VIEW_ENTRY_H

#include "core/model/bounds.h"
#include "core/profile/heat.h"

struct entry {
	struct catalog_file *file;
	uint32_t file_number; /* this and `order` decide among equally hot entries */
	uint64_t order;	      /* it rises through the file's listing */
	struct bounds bounds;
	bool has_stubs;	      /* it may be many PLT stubs, which only objdump can tell apart */
	struct count *totals; /* one for each event; NULL without samples */

	struct function *function; /* NULL until it is loaded */
	struct heat *heat;	   /* NULL until then, and without a profile */

	/* Only for code that cannot be read (unread.h). */
	const char *reason;
	struct slice dso; /* empty if the entry is not one function, and has the file's name */

	/* Only for those that the catalog keeps. */
	char *name;
	unsigned int source_read; /* catalog_add_source()'s record of what the function has */
};

/* A zeroed list is empty. */
struct entries {
	struct entry **items;
	size_t count;
	size_t capacity;
};

/* Fills an entry that owns nothing with copies of all but the name. */
void entry_copy(struct entry *to, const struct entry *from, size_t event_count);

void entries_add(struct entries *entries, struct entry *entry);

/* These add a zeroed entry or a copy, for entries_cut() or entries_free() to free. */
struct entry *entries_add_new(struct entries *entries);
struct entry *entries_add_copy(struct entries *entries, const struct entry *entry,
			       size_t event_count);

/* Frees all but the first `count` entries. The second frees them all, and the list. */
void entries_cut(struct entries *entries, size_t count);
void entries_free(struct entries *entries);

/* The events that decide, from `first_event` up to `event_count`, and which of their counts. */
struct ranking {
	size_t first_event;
	size_t event_count;
	enum percent_type percent_type;
};

/* Puts the hottest first, and those that are equally hot in the order of their listings. */
void entries_sort(struct entries *entries, struct ranking ranking);

#endif
