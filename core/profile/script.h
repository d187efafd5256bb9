/* Reads the output of `perf script`. docs/profiles.md says which forms, and the limits. */
#ifndef CORE_PROFILE_SCRIPT_H
#define CORE_PROFILE_SCRIPT_H

#include "core/base/input.h"
#include "core/profile/profile.h"

/*
 * Adds to a started profile. Text without a sample is an error. `warning` is set where lines were
 * skipped, or read by a guess.
 */
bool profile_read_script(struct profile *profile, struct stream stream, struct error *warning,
			 struct error *error);

#endif
