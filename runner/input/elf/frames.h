/* The bounds of functions that have no symbol, from the unwinder's table in .eh_frame. */
#ifndef RUNNER_INPUT_ELF_FRAMES_H
#define RUNNER_INPUT_ELF_FRAMES_H

#include "runner/input/elf/member.h"

/* It adds their landing pads too. The image must be indexed. Returns false if that is corrupt. */
bool member_read_frames(const struct member *member);

#endif
