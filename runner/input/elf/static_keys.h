/*
 * A kernel's __jump_table. Each entry has a row, its other path and its key. The first two are
 * 32-bit distances on most architectures, and on the rest, as before Linux 4.20, addresses.
 */
#ifndef RUNNER_INPUT_ELF_STATIC_KEYS_H
#define RUNNER_INPUT_ELF_STATIC_KEYS_H

#include "core/model/image.h"

/* The image must be indexed. */
void image_read_static_keys(struct image *image);

#endif
