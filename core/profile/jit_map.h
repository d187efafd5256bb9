/* Reads /tmp/perf-PID.map, in which a JIT lists the functions that it has made. */
#ifndef CORE_PROFILE_JIT_MAP_H
#define CORE_PROFILE_JIT_MAP_H

#include "core/base/input.h"
#include "core/profile/profile.h"

/*
 * Names the dso's sites. A JIT uses its memory again, and the map does not say when, so a place
 * that has held two functions is called "churn or pump".
 */
void jit_map_name_sites(struct profile *profile, uint32_t dso, struct stream map);

#endif
