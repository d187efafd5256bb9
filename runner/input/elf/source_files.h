/* The source files that DWARF names, each read once, when its text is first wanted. */
#ifndef RUNNER_INPUT_ELF_SOURCE_FILES_H
#define RUNNER_INPUT_ELF_SOURCE_FILES_H

#include "core/base/table.h"
#include "runner/input/elf/line_table.h"
#include "runner/os/strvec.h"

#include <time.h>

/* Start one as `{ root, built }`. Files are numbered from 1. */
struct source_files {
	const char *root; /* of --source-path, or NULL */
	time_t built;	  /* when the ELF file was written, or 0 */
	struct table table;
	struct strvec changed; /* the paths whose checksum is not DWARF's; they are not shown */
	struct strvec newer;   /* those that have no checksum, and were written after the build */
};

/* `folder` is the one that the compiler ran in, or NULL. Returns 0 for a file without a name. */
uint32_t source_file_number(struct source_files *files, const char *folder,
			    const struct line_file *named);

/* Its path as DWARF has it, cleaned; empty for number 0. */
struct slice source_file_path(const struct source_files *files, uint32_t number);

/* Adds the line, cleaned and ending in LF, if the file can be read and has it. */
void source_file_add_line(struct buffer *out, struct source_files *files, uint32_t number,
			  uint32_t line);

/* The same after the few lines that lead up to it, as far as they have not been added before. */
void source_file_add_passage(struct buffer *out, struct source_files *files, uint32_t number,
			     uint32_t line);

/* Tells of the changed and the newer files that were read since the last call. */
void source_files_warn(struct source_files *files, const char *name);

/* Forgets which passages have been added. */
void source_files_forget(struct source_files *files);
void source_files_free(struct source_files *files);

#endif
