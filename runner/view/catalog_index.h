/* Finding and loading single functions. The catalog keeps each entry until it is freed. */
#ifndef RUNNER_VIEW_CATALOG_INDEX_H
#define RUNNER_VIEW_CATALOG_INDEX_H

#include "runner/view/catalog.h"

/* All of these may run objdump, and print what goes wrong in reading. */

/*
 * Loads the functions that --function means by the text, and marks the row that it names, if any.
 * Returns the list, whose `items` the caller frees. It is empty after a message has said why. A
 * file that is not indexed can be searched only once, unless catalog_keep_wanted() has kept it all.
 */
struct entries catalog_find(struct catalog *catalog, const char *text);

/* The first function of this name, in `near` or else in another file; or NULL, with no message. */
struct entry *catalog_find_callee(struct catalog *catalog, const struct entry *near,
				  struct slice name);

/*
 * The function that holds an address of the file that `near` is in, loaded; or NULL. `section` is
 * the name of the one that the address counts from, and is empty in a linked file.
 */
struct entry *catalog_load_at(struct catalog *catalog, const struct entry *near,
			      struct slice section, uint64_t address);

/* Returns whether the entry has its function. */
bool catalog_load(struct catalog *catalog, struct entry *entry);

/* Keeps all that the pass gives (catalog.h), or of an indexed file only what has samples. */
bool catalog_keep_wanted(struct catalog *catalog, bool needs_samples);

/* Adds an entry without rows for each function that an indexed file has a symbol for. */
void catalog_list(struct catalog *catalog);

/* For the entries that are kept, and those to come. */
void catalog_set_percent_type(struct catalog *catalog, enum percent_type type);

/* Gives a loaded entry the source, positions and inlined calls that the margins show. */
void catalog_add_source(struct catalog *catalog, struct entry *entry,
			const struct margins *margins);

#endif
