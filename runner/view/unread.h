/* Code that has samples and cannot be read, such as a JIT's or a missing file's. */
#ifndef RUNNER_VIEW_UNREAD_H
#define RUNNER_VIEW_UNREAD_H

#include "runner/view/entry.h"
#include "runner/view/recorded_files.h"

/* Adds an entry for each function that is known by name, and one for the rest of the file. */
void unread_add_file(struct entries *unread, struct profile *profile,
		     const struct recorded_file *file);

/* Such an entry's totals and file, as the formats take them. */
struct heat unread_heat(const struct entry *entry, const struct profile *profile,
			enum percent_type type);

#endif
