/* Reads /tmp/perf-PID.map, in which a JIT lists the functions that it has made. */
#ifndef CORE_PROFILE_JIT_MAP_H
#define CORE_PROFILE_JIT_MAP_H

#include "core/base/input.h"
#include "core/model/symbols.h"

/* Fills an empty table, and sorts it. Code whose place another function has had gets no name. */
void jit_map_read(struct symbols *symbols, struct stream stream);

#endif
