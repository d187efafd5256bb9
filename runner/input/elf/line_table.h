/*
 * One unit's part of .debug_line, in DWARF 2 to 5. libdw would sort all its rows into one list,
 * where those of code that the linker discarded mix with the real ones, and it keeps no checksums.
 */
#ifndef RUNNER_INPUT_ELF_LINE_TABLE_H
#define RUNNER_INPUT_ELF_LINE_TABLE_H

#include "core/base/buffer.h"

enum {
	CHECKSUM_SIZE = 16 /* of MD5 */
};

/* Its texts are borrowed from the sections. */
struct line_file {
	const char *folder;	 /* or NULL */
	const char *name;	 /* NULL where it cannot be read */
	const uint8_t *checksum; /* or NULL */
};

struct line_row {
	uint64_t address;
	uint32_t file; /* an index of `files`, as DW_AT_call_file is; it may be out of range */
	uint32_t line;
};

/* The rows of one run of code. */
struct line_sequence {
	uint64_t start;
	uint64_t end;
	size_t first_row;
	size_t row_count;
};

struct line_table {
	ARRAY_OF(struct line_file) files;
	ARRAY_OF(struct line_row) rows;
	ARRAY_OF(struct line_sequence) sequences; /* by start */
};

struct line_sections {
	struct slice lines;	   /* .debug_line */
	struct slice line_strings; /* .debug_line_str */
	struct slice strings;	   /* .debug_str */
	bool is_big_endian;

	/* Whether the linker kept the code that a sequence claims. */
	bool (*is_kept)(const void *context, uint64_t start, uint64_t end);
	const void *context;
};

/* `folder` is the unit's own. Returns false for a corrupt table, which keeps what came before. */
bool line_table_read(struct line_table *table, const struct line_sections *sections,
		     uint64_t offset, const char *folder);
void line_table_free(struct line_table *table);

/* The row that holds for the address, or NULL. */
const struct line_row *line_table_find(const struct line_table *table, uint64_t address);

#endif
