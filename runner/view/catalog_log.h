/* The faults of a kernel's log, each in its whole function if some file has that. */
#ifndef RUNNER_VIEW_CATALOG_LOG_H
#define RUNNER_VIEW_CATALOG_LOG_H

#include "runner/view/catalog_file.h"

/*
 * Adds an entry for each report of the log, which is the first of the files. One that has no code
 * has no function. Returns false, after saying so, if a file is of another build or is unreadable.
 */
bool log_entries_add(struct entries *entries, struct catalog_file *const *files, size_t count);

#endif
