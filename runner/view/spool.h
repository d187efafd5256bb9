/* Keeps functions' output in a temporary file, and passes it on hottest first. */
#ifndef RUNNER_VIEW_SPOOL_H
#define RUNNER_VIEW_SPOOL_H

#include "core/base/output.h"
#include "runner/view/entry.h"

/* These die if the file cannot be made, written or read. */
struct spool *spool_open(struct ranking ranking);
void spool_close(struct spool *spool);

/* Starts a function's piece, and returns where to write it. */
struct output *spool_add(struct spool *spool, const struct entry *entry);

/* Functions that are equally hot keep the listing's order. */
void spool_copy(struct spool *spool, struct output *output, const char *separator);

#endif
