/* An object file's relocations, and what a linked file's GOT will hold once it is loaded. */
#ifndef RUNNER_INPUT_ELF_ELF_RELOCATIONS_H
#define RUNNER_INPUT_ELF_ELF_RELOCATIONS_H

#include "runner/input/elf/member.h"

/* One section of relocations, as it is read. */
struct relocations {
	Elf_Data *data;
	bool has_addends;
	int next;
	GElf_Rela entry;
	size_t symbol;
	uint32_t type;
};

struct relocations relocations_open(Elf_Scn *section, const GElf_Shdr *header);

/* Sets the entry, symbol and type, or returns false after the last. */
bool relocations_next(struct relocations *all);

void member_read_relocations(const struct member *member);

/* The address that a word of a linked file holds once it is loaded, as linked; or 0. */
uint64_t member_read_pointer(const struct member *member, uint64_t address);

/* The image's symbols must be sorted. */
void member_read_slots(const struct member *member);

#endif
