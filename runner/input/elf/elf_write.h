/* Writes the least ELF executable that objdump and perf accept, for any machine. */
#ifndef RUNNER_INPUT_ELF_ELF_WRITE_H
#define RUNNER_INPUT_ELF_ELF_WRITE_H

#include "core/base/error.h"
#include "core/judge/sweep.h"

struct elf_spec_symbol {
	struct slice name;
	uint64_t address;
	uint64_t size;
	bool is_label; /* local and of no type, as "$t" is; otherwise a global function */
	uint8_t other; /* st_other */
};

struct elf_spec_code {
	uint64_t address;
	const void *bytes;
	uint64_t size;
};

/* One executable segment that holds .text, and a symbol table. */
struct elf_spec {
	uint16_t elf_machine;
	uint8_t bits; /* 32 or 64 */
	enum byte_order order;
	uint32_t flags;

	uint64_t address;
	const void *code; /* NULL for zeros */
	uint64_t size;

	const struct elf_spec_symbol *symbols; /* in any order */
	size_t symbol_count;
	struct sweep_section extra; /* optional; not loaded */

	/* Further sections, all named .text, for objdump alone: no segment holds them. */
	const struct elf_spec_code *more_code;
	size_t more_code_count;
	uint8_t osabi;
};

/* Where .text starts in the file. The segment starts on the page boundary at or before it. */
uint64_t elf_spec_text_offset(const struct elf_spec *spec);

/* Creates or replaces `path`. */
bool elf_write(const char *path, const struct elf_spec *spec, struct error *error);

#endif
