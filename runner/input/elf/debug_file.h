/* The symbols that a stripped file keeps elsewhere: in a debug file, or as MiniDebugInfo. */
#ifndef RUNNER_INPUT_ELF_DEBUG_FILE_H
#define RUNNER_INPUT_ELF_DEBUG_FILE_H

#include "runner/input/elf/member.h"

/* Its bytes, or none. */
struct slice build_id_of(Elf *elf);

/* Where a debug file with a build id of these bytes stands. The caller frees it. */
char *debug_path_by_id(const char *debug_dir, struct slice id);

void member_read_debug_symbols(const struct member *member);

/* The path, or that of its debug file, whichever has the line table; or NULL. Free it. */
char *dwarf_file_find(const char *path, const struct elf_request *request);

#endif
