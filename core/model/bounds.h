/* Where an image's functions start and end, by its symbols alone and before any disassembly. */
#ifndef CORE_MODEL_BOUNDS_H
#define CORE_MODEL_BOUNDS_H

#include "core/model/image.h"

struct bounds {
	uint32_t section; /* its index in the image, in a linked file too */
	uint64_t start;
	uint64_t end; /* excluded; 0 at the very top of the address space */
};

static inline bool bounds_contain(struct bounds bounds, uint64_t address)
{
	return address - bounds.start < bounds.end - bounds.start;
}

/*
 * The function at an address, which must lie in the section; or else the nameless code between two
 * functions. objdump has names of its own for PLT stubs, so one result may hold many of those.
 */
struct bounds image_function_at(const struct image *image, uint32_t section, uint64_t address);

/* The section of code that the symbol lies in, or 0. */
uint32_t image_code_section_of(const struct image *image, const struct symbol *symbol);

#endif
