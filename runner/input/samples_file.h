/* The profile in whatever a user names: a perf.data file or folder, or perf script's output. */
#ifndef RUNNER_INPUT_SAMPLES_FILE_H
#define RUNNER_INPUT_SAMPLES_FILE_H

#include "core/profile/profile.h"

struct samples_request {
	const char *path; /* "-" for stdin */
	const char *perf; /* to decode a hardware trace; NULL for the default */
};

/* Whether the path, which may be NULL, is of a perf.data file or folder. */
bool is_recording(const char *path);

/* Adds to a started profile. Prints any warning, and returns false after printing an error. */
bool samples_file_read(struct profile *profile, const struct samples_request *request);

#endif
