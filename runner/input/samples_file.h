/* The profile in whatever a user names: a perf.data file or folder, or perf script's output. */
#ifndef RUNNER_INPUT_SAMPLES_FILE_H
#define RUNNER_INPUT_SAMPLES_FILE_H

#include "core/profile/profile.h"
#include "runner/input/input_file.h"

/* As input_file_open(), but a folder of perf record's stands for the main file in it. */
bool samples_file_open(struct input_file *input, const char *path, struct error *error);

/*
 * Starts the profile, and fills it from `input`, or from `path` if that is NULL. `perf` decodes a
 * hardware trace, and may be NULL. Prints any warning, and returns false after printing an error.
 */
bool samples_file_read(struct profile *profile, const char *path, struct input_file *input,
		       const char *perf);

#endif
