/*
 * Where a kernel or a module goes on after a fault (__ex_table), and after rows that it may have
 * replaced with others (.altinstructions). No jump shows either.
 */
#ifndef RUNNER_INPUT_ELF_KERNEL_TABLES_H
#define RUNNER_INPUT_ELF_KERNEL_TABLES_H

#include "core/model/image.h"

/*
 * Adds them as ways in. The image must have its patch sites. Returns false if it has such a table
 * in a layout that is not known.
 */
bool image_read_kernel_tables(struct image *image);

/* A place in code, which a field of a table gives. */
struct code_place {
	uint32_t section;
	uint64_t address;
};

/*
 * Reads a field that is a 32-bit distance from itself, or else an address. Returns false unless it
 * points at code.
 */
bool image_read_code_place(const struct image *image, uint32_t section, uint64_t field,
			   bool is_relative, struct code_place *place);

#endif
