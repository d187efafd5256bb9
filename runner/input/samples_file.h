/* The profile in whatever a user names: a perf.data file or folder, or perf script's output. */
#ifndef RUNNER_INPUT_SAMPLES_FILE_H
#define RUNNER_INPUT_SAMPLES_FILE_H

#include "core/profile/profile.h"
#include "runner/input/input_file.h"

struct samples_request {
	const char *path;	  /* "-" for stdin */
	const char *perf;	  /* to decode a hardware trace; NULL for the default */
	struct input_file *input; /* the file, if samples_file_open() has opened it; or NULL */
};

/* As input_file_open(), but a folder of perf record's stands for the main file in it. */
bool samples_file_open(struct input_file *input, const char *path, struct error *error);

/* Adds to a started profile. Prints any warning, and returns false after printing an error. */
bool samples_file_read(struct profile *profile, const struct samples_request *request);

#endif
