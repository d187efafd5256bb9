/* Fills in the addresses and offsets that an object file's DWARF leaves to the linker. */
#ifndef RUNNER_INPUT_ELF_DWARF_RELOCATIONS_H
#define RUNNER_INPUT_ELF_DWARF_RELOCATIONS_H

#include "runner/input/elf/member.h"

/*
 * Changes the member's debug sections in place, so they must be writable and not compressed.
 * `addresses` has one for each section of the image, after a 0 for those that are not loaded.
 * Returns false if the machine's relocations are not known.
 */
bool member_relocate_dwarf(const struct member *member, const uint64_t *addresses);

#endif
