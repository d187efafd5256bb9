/*
 * The code that a kernel rewrites, at boot or later: alternatives, static calls and keys, and the
 * like. A vmlinux or a module lists the sites in tables, whose layouts the descriptor has.
 */
#ifndef CORE_MODEL_PATCH_SITES_H
#define CORE_MODEL_PATCH_SITES_H

#include "core/model/image.h"

/* Each entry starts with the place of its site. */
struct patch_table {
	const char *section; /* how the names of its sections start */
	const char *start;   /* its symbols, where a vmlinux has merged it into another section */
	const char *stop;
	bool is_absolute;    /* the place is an address, and not a 32-bit distance */
	bool is_alternative; /* other code takes its place, which may write any register */

	/* These differ by the kernel's version. With none, the whole table is one site. */
	struct patch_layout {
		uint8_t entry_size;
		uint8_t length_at; /* where a byte has the site's length; or 0 */
		uint8_t length;	   /* where none has; 0 for one row */
	} layouts[4];

	/* In place of the entries: each function that starts with these bytes has a site. */
	const char *entry_code;
};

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

/* Fills the image's `patch_sites`. It must be indexed, and have its static keys. */
void image_find_patch_sites(struct image *image);

/* A site that overlaps so many bytes at an address of a section, or NULL. */
const struct patch_site *image_patch_site(const struct image *image, uint32_t section,
					  uint64_t address, uint64_t size);

#endif
