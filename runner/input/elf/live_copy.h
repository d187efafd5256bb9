/*
 * objdump would read all of a kcore, and knows nothing of its functions. So it gets an ELF file
 * with a section for each function that is wanted, and no symbols: the image names everything.
 */
#ifndef RUNNER_INPUT_ELF_LIVE_COPY_H
#define RUNNER_INPUT_ELF_LIVE_COPY_H

#include "runner/input/parts.h"

/* No parts stand for all the code. Returns a scratch file, which the caller removes and frees. */
char *live_copy_write(const struct image *image, const struct parts *parts);

#endif
