/* Runs objdump on the parts of a file, side by side, and reads their listings as one. */
#ifndef RUNNER_INPUT_ELF_OBJDUMP_RUNS_H
#define RUNNER_INPUT_ELF_OBJDUMP_RUNS_H

#include "core/base/input.h"
#include "runner/input/parts.h"
#include "runner/os/child.h"

/* `command` lacks only the file. At most `jobs` run at once. */
struct runs *runs_start(const struct strvec *command, const char *path, const struct image *image,
			const struct parts *parts, unsigned int jobs);

struct stream runs_stream(struct runs *runs);

/* That of the last run, once all have been read; until then NULL. */
const struct outcome *runs_outcome(const struct runs *runs);

/* Stops those that still run, and frees them all. */
void runs_end(struct runs *runs);

#endif
