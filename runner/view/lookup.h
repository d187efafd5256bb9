/* The search for what --function asks for, and what to say if that is not found. */
#ifndef RUNNER_VIEW_LOOKUP_H
#define RUNNER_VIEW_LOOKUP_H

#include "runner/input/parts.h"
#include "runner/view/entry.h"

/* The texts must outlive the lookup. */
struct lookup *lookup_open(const struct strvec *texts);
void lookup_close(struct lookup *lookup);

/*
 * Whether an ELF file may have anything that was asked for, so that objdump is worth running. If
 * so, fills the empty parts with where that is, or with none if only the whole listing can tell.
 */
bool lookup_in_image(struct lookup *lookup, const struct image *image, struct parts *parts);

/* Marks the rows that were asked for. Returns whether the function was. */
bool lookup_in_function(struct lookup *lookup, struct function *function,
			const struct image *image);

/* Notes code that cannot be read (unread.h), as the reason why its name was not found. */
void lookup_in_unread(struct lookup *lookup, const struct entry *entry);

/* Prints any warnings. Returns false after saying what was not found. */
bool lookup_report(const struct lookup *lookup, const char *file_name);

#endif
