/*
 * objdump takes one range of addresses, and each run reads all the symbols first. So to list many
 * functions of a large file in one run, it gets a sparse copy in which the other code is zeros,
 * which it passes over. Its text is then cut down to the parts, as if each had had a run.
 */
#ifndef RUNNER_INPUT_ELF_SPARSE_COPY_H
#define RUNNER_INPUT_ELF_SPARSE_COPY_H

#include "core/base/input.h"
#include "runner/input/parts.h"

/* Whether GNU objdump lists a part of this file alike in such a copy. */
bool sparse_copy_is_possible(const struct image *image);

/* The arguments must outlive the copy, and the parts rise. Dies if it cannot be written. */
struct sparse_copy *sparse_copy_open(const char *path, const struct parts *parts);
void sparse_copy_close(struct sparse_copy *sparse);

/* The copy, to run objdump on. */
const char *sparse_copy_path(const struct sparse_copy *sparse);

/* The parts' lines of objdump's text, under the name of the real file. */
struct stream sparse_copy_filter(struct sparse_copy *sparse, struct stream listing);

#endif
