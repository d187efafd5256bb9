/* An ELF file's symbol tables. */
#ifndef RUNNER_INPUT_ELF_ELF_SYMBOLS_H
#define RUNNER_INPUT_ELF_ELF_SYMBOLS_H

#include "runner/input/elf/member.h"

struct symbol_table {
	Elf_Data *entries;
	Elf_Data *extended_indexes; /* or NULL */
	size_t strings;
};

struct symbol_entry {
	GElf_Sym elf;
	const char *name; /* NULL where it cannot be read */
	uint32_t section; /* in the image; 0 unless it is defined in a loaded one */
};

struct symbol_table symbol_table_open(const struct member *member, size_t elf_index);

/* Returns false past the table's end. */
bool symbol_table_get(const struct member *member, const struct symbol_table *table, size_t number,
		      struct symbol_entry *entry);

/* Adds the symbols to the image. Returns false if a table cannot be read. */
bool member_read_symbols(const struct member *member);

#endif
