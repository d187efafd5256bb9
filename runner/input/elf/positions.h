/* Gives functions their source positions, source text and inlined calls, from DWARF. */
#ifndef RUNNER_INPUT_ELF_POSITIONS_H
#define RUNNER_INPUT_ELF_POSITIONS_H

#include "runner/input/elf/elf_request.h"
#include "runner/input/listing_request.h"

/* As dwarf_units_open(). `source_path` is that of a listing_request. */
struct positions *positions_open(const char *path, const struct image *image,
				 const struct elf_request *file, const char *source_path);
void positions_close(struct positions *positions);

/* The function has none yet. `wanted` says what to add. */
void positions_add(struct positions *positions, struct function *function,
		   const struct listing_request *wanted);

/* The same for code that runs so far from where it is in this section of the file. */
void positions_add_moved(struct positions *positions, struct function *function,
			 const struct listing_request *wanted, uint32_t section, uint64_t distance);

/* Forgets which source lines have been added, so that they may lead up to another. Takes NULL. */
void positions_forget(struct positions *positions);

/*
 * Prints what has come up since the last call: DWARF that cannot be used, and source files that
 * have changed. Returns whether any ever did, which then explains why positions or text are
 * missing.
 */
bool positions_warn(struct positions *positions, const char *name);

#endif
