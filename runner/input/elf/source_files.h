/* The source files that DWARF names, each read once, when its text is first wanted. */
#ifndef RUNNER_INPUT_ELF_SOURCE_FILES_H
#define RUNNER_INPUT_ELF_SOURCE_FILES_H

#include "core/base/buffer.h"
#include "core/base/table.h"

/* Start one as `{ .root = ... }`. Files are numbered from 1. */
struct source_files {
	const char *root; /* of --source-path, or NULL */
	struct table table;
};

/* `folder` is the one that the compiler ran in, or NULL. Returns 0 if `name` is NULL. */
uint32_t source_file_number(struct source_files *files, const char *folder, const char *name);

/* Its path as DWARF has it, cleaned; empty for number 0. */
struct slice source_file_path(const struct source_files *files, uint32_t number);

/* Adds the line, cleaned and ending in LF, if the file can be read and has it. */
void source_file_add_line(struct buffer *out, struct source_files *files, uint32_t number,
			  uint32_t line);

/* The same after the few lines that lead up to it, as far as they have not been added before. */
void source_file_add_passage(struct buffer *out, struct source_files *files, uint32_t number,
			     uint32_t line);

/* Forgets which passages have been added. */
void source_files_forget(struct source_files *files);
void source_files_free(struct source_files *files);

#endif
