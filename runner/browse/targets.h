/* Where a function opens, and where a row leads: its target, its callee, or its table's cases. */
#ifndef RUNNER_BROWSE_TARGETS_H
#define RUNNER_BROWSE_TARGETS_H

#include "runner/view/catalog_index.h"

/* A row of a loaded function; `entry` is NULL for nowhere. */
struct spot {
	struct entry *entry;
	size_t row;
};

/* The marked row, or else the hottest for the event, or else the first. `entry` may be NULL. */
struct spot spot_opening(struct entry *entry, size_t event);

/* The same for the hottest function that --function means by the text. Prints why if none. */
struct spot spot_find(struct catalog *catalog, const char *text, size_t event);

size_t spot_target_count(struct spot from);

/* Loads the function that it is in. Prints why if that is nowhere. */
struct spot spot_target(struct catalog *catalog, struct spot from, size_t nth);

#endif
