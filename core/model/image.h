/*
 * What is known of a file besides its listing. The runner fills an image from an ELF file, from
 * --symbols or from both, and keeps it for as long as the listing is read. A zeroed image is empty,
 * and stands for a listing that comes alone.
 */
#ifndef CORE_MODEL_IMAGE_H
#define CORE_MODEL_IMAGE_H

#include "core/model/symbols.h"

/* Sections are known by an index, from 1, which runs on through the members of an archive. */
struct section {
	struct slice name; /* clean; empty for one that is not loaded, such as .symtab */
	uint32_t member;   /* which ELF file of an archive, from 0 */
	uint64_t address;
	uint64_t size;
	uint64_t alignment;
	uint64_t file_offset;
	const uint8_t *bytes; /* borrowed from the open file; NULL if that holds none */
	bool is_code;	      /* it is executable, and has bytes */
	bool is_read_only;
	bool is_mapped; /* in a linked file, its addresses are its own: it is loaded, and no TLS */
};

/* A relocation of an object file, whose symbol is defined in the same file. */
struct image_relocation {
	uint32_t section; /* where it applies */
	uint64_t address;
	uint32_t target_section; /* where the symbol and the addend point */
	uint64_t target;
	uint64_t symbol_address;
	bool names_label; /* the symbol is a local label, such as ".L2" */
};

/* A word of a linked file's GOT or TOC. */
struct slot {
	uint64_t address;
	uint64_t value;
	bool has_value;	   /* no other file can change what it points at */
	struct slice name; /* of what it points at, without a version; or empty */
};

/* A nop that the kernel turns into a jump when a static key flips. */
struct static_key {
	uint32_t section; /* as a symbol's */
	uint64_t address;
	uint64_t target; /* in the same section */
};

/* See patch_sites.h. */
struct patch_site {
	uint32_t section; /* as a symbol's */
	uint32_t size;
	uint64_t address;
	bool is_alternative;
};

enum way_kind {
	WAY_JUMP,      /* from `from`, in the same section */
	WAY_ROW,       /* from elsewhere: a landing pad, a kernel's fixup, or a label in data */
	WAY_ANYWHERE,  /* other code may land on any row of the function that starts here */
	WAY_COLD_PART, /* a compiler has split the code that starts here off its function */
};

/* A way into code that the function's own rows do not show. */
struct way_in {
	uint32_t section; /* as a symbol's */
	enum way_kind kind;
	uint64_t address;
	uint64_t from;
};

struct image {
	struct machine machine; /* with no arch unless an ELF file tells it */
	uint16_t elf_machine;
	bool is_relocatable; /* an object file, a kernel module or an archive */
	bool is_archive;
	bool has_other_members;	 /* an archive's, which are no ELF files */
	bool has_data_in_code;	 /* by its symbols, which objdump goes by too */
	bool is_fixed;		 /* linked at the addresses that it runs at */
	bool calls_clobber_all;	 /* as in Go, which saves no register for a caller */
	uint64_t global_pointer; /* what the GOT or TOC is reached from, if it has just one; or 0 */
	bool is_live;	/* its code is a running kernel's; a module's section has that one's name */
	uint64_t slide; /* how far from its vmlinux's addresses such a kernel ran */
	bool has_load_bias;
	uint64_t load_bias;    /* a linked file's code address, less its offset in the file */
	struct slice build_id; /* in hex; or empty */

	struct symbols symbols;
	ARRAY_OF(struct section) sections;
	ARRAY_OF(struct image_relocation) relocations; /* by section and address */
	ARRAY_OF(struct slot) slots;		       /* by address */
	ARRAY_OF(struct static_key) static_keys;
	ARRAY_OF(struct patch_site) patch_sites; /* in order, and none overlaps another */
	/* In a linked file's code, if it has kept its relocations; sorted. */
	ARRAY_OF(uint64_t) relocated_fields;

	/* Set by image_find_ways_in() (core/analyze/ways_in.h). */
	bool ways_in_are_put_off; /* it has only those that its format tells; see lazy_ways.h */
	bool knows_ways_in;	  /* there are no others */
	ARRAY_OF(struct way_in) ways_in;
	ARRAY_OF(uint64_t) noreturn_functions; /* the starts of those that never return; sorted */

	/* Set by image_index(). */
	const struct section **by_name;
	const struct section **by_address;

	/* Optional. image_free() calls this, to close what the sections borrow their bytes from. */
	void (*close)(void *files);
	void *files;
};

/* Call this after anything is added, and before any look-up. */
void image_index(struct image *image);
void image_free(struct image *image);

static inline const struct section *image_section(const struct image *image, uint32_t index)
{
	return &image->sections.items[index - 1];
}

static inline bool image_is_empty(const struct image *image)
{
	return !image->sections.count && !image->symbols.count;
}

bool image_has_code(const struct image *image);

/* A member's first section of this name whose index is above `after`; or 0. */
uint32_t image_find_section(const struct image *image, uint32_t member, struct slice name,
			    uint32_t after);

/* The section of a linked file that holds the address, or 0. */
uint32_t image_section_at(const struct image *image, uint64_t address);

/* Whether another section of the same member has this one's name. */
bool image_section_has_namesake(const struct image *image, uint32_t index);

/* The symbols for the addresses of a section: its own, or else those of the whole file. */
struct symbol_span image_symbols(const struct image *image, uint32_t section);

/* The `size` bytes at an address of a section, or NULL if it does not hold them all. */
const uint8_t *image_bytes(const struct image *image, uint32_t section, uint64_t address,
			   size_t size);

/* Reads a number of at most 8 bytes there, in the file's byte order. */
bool image_read(const struct image *image, uint32_t section, uint64_t address, size_t size,
		uint64_t *number);

/* These return NULL if there is none at the address. */
const struct slot *image_slot(const struct image *image, uint64_t address);
const struct static_key *image_static_key(const struct image *image, uint32_t section,
					  uint64_t address);

/* Call this after adding a member's relocations, which start at number `first`. */
void image_sort_relocations(struct image *image, size_t first);

/* The section's relocations in the `size` bytes at an address. Returns how many, and the first. */
size_t image_relocations(const struct image *image, uint32_t section, uint64_t address,
			 uint64_t size, const struct image_relocation **first);

/* Where a relocation of a word points, with the addend that some architectures keep in the word. */
uint64_t image_relocation_target(const struct image *image,
				 const struct image_relocation *relocation);

/* The result is valid until the next is added. Sort them before any look-up. */
struct way_in *image_add_way_in(struct image *image, uint32_t section, uint64_t address,
				enum way_kind kind);
void image_sort_ways_in(struct image *image);

/* The ways into the `size` bytes at an address. Returns how many, and the first. */
size_t image_ways_in(const struct image *image, uint32_t section, uint64_t address, uint64_t size,
		     const struct way_in **first);

bool image_never_returns(const struct image *image, uint64_t function);
bool image_has_relocated_field(const struct image *image, uint64_t address, uint64_t size);

#endif
