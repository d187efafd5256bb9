/* Where the unwinder enters a function, to catch an exception or to clean up: its landing pads. */
#ifndef RUNNER_INPUT_ELF_LANDING_PADS_H
#define RUNNER_INPUT_ELF_LANDING_PADS_H

#include "core/model/image.h"

/* Adds those of one function of a linked file, given its language-specific data area. */
void image_read_landing_pads(struct image *image, uint64_t function, uint64_t area);

/* Adds those that a linked file's .eh_frame does not lead to: an object's, and 32-bit Arm's. */
void image_read_other_landing_pads(struct image *image);

#endif
