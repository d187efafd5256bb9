/* An object file's relocations, and what a linked file's GOT will hold once it is loaded. */
#ifndef RUNNER_INPUT_ELF_ELF_RELOCATIONS_H
#define RUNNER_INPUT_ELF_ELF_RELOCATIONS_H

#include "runner/input/elf/member.h"

void member_read_relocations(const struct member *member);

/* The image's symbols must be sorted. */
void member_read_slots(const struct member *member);

#endif
