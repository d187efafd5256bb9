/* Gives functions their source positions, source text and inlined calls, from DWARF. */
#ifndef RUNNER_INPUT_ELF_POSITIONS_H
#define RUNNER_INPUT_ELF_POSITIONS_H

#include "runner/input/elf/elf_request.h"
#include "runner/input/listing_request.h"

/* As dwarf_units_open(). `wanted` says what to add, and must outlive the result. */
struct positions *positions_open(const char *path, const struct elf_request *file,
				 const struct listing_request *wanted);
void positions_close(struct positions *positions);

/* The function has none yet. */
void positions_add(struct positions *positions, struct function *function);

#endif
