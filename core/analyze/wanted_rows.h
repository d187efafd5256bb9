/* Which rows the pass over registers works from. Each of these marks them, and no others. */
#ifndef CORE_ANALYZE_WANTED_ROWS_H
#define CORE_ANALYZE_WANTED_ROWS_H

#include "core/analyze/propagate.h"

/* The jumps that may go through a table. */
void want_jumps(const struct propagation *propagation);

/* The rows that may complete an address or call one. Returns whether there are any. */
bool want_references(const struct propagation *propagation, const struct graph *graph);

/* Returns false if that would find none on any graph, so that none need be built. */
bool may_want_references(const struct propagation *propagation);

#endif
