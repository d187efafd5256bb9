/* The bounds of functions that have no symbol, from the unwinder's table in .eh_frame. */
#ifndef RUNNER_INPUT_ELF_FRAMES_H
#define RUNNER_INPUT_ELF_FRAMES_H

#include "runner/input/elf/member.h"

/* The image must be indexed. */
void member_read_frames(const struct member *member);

#endif
