/* An ELF file while its tables are read into an image. */
#ifndef RUNNER_INPUT_ELF_MEMBER_H
#define RUNNER_INPUT_ELF_MEMBER_H

#include "runner/input/elf/elf_request.h"

#include <gelf.h>

/* One ELF file: the whole input, a member of an archive, or a debug file. */
struct member {
	struct image *image;
	const struct elf_request *request;
	uint32_t number; /* among the archive's ELF members */

	Elf *elf;
	GElf_Ehdr header;
	const struct arch *arch;
	size_t sections_before; /* how many the image had */
	bool is_debug_file;	/* the image has its symbols, and another file's sections */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `section` */
#define FOR_EACH_SECTION(elf, section, header)                                                     \
	for (Elf_Scn *section = NULL; gelf_getshdr((section) = elf_nextscn(elf, section), header);)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool section_has_relocations(const GElf_Shdr *header)
{
	return header->sh_type == SHT_RELA || header->sh_type == SHT_REL;
}

/* It is empty if it cannot be read. */
struct slice section_name(Elf *elf, const GElf_Shdr *header);

/* The bytes of the first section that has any and ends in this name, but for its relocations. */
struct slice section_bytes(Elf *elf, const char *ending);

/* The image's index for one of the member's sections, or 0 unless that is part of the program. */
uint32_t member_section(const struct member *member, size_t elf_index);

void member_add_symbol(const struct member *member, struct symbol symbol);

#endif
