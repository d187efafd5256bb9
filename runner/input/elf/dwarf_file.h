/* An ELF file's DWARF, ready for libdw: found, unpacked, relocated and joined with dwz's. */
#ifndef RUNNER_INPUT_ELF_DWARF_FILE_H
#define RUNNER_INPUT_ELF_DWARF_FILE_H

#include "runner/input/elf/elf_request.h"

#include <elfutils/libdw.h>

struct dwarf_file {
	Dwarf *dwarf;
	uint64_t *addresses; /* of an object's sections in the DWARF, by index; otherwise NULL */

	int fd; /* libdw looks for split units beside it */
	Elf *elf;
	ARRAY_OF(void *) unpacked;
	struct dwarf_file *shared; /* what dwz moved out of it; or NULL */
};

/*
 * `path` is the image's own file, and the request says where its debug file may be. Returns NULL if
 * there is no DWARF. The request's `warning` tells of any that is there and cannot be used.
 */
struct dwarf_file *dwarf_file_open(const char *path, const struct image *image,
				   const struct elf_request *request);
void dwarf_file_close(struct dwarf_file *file);

#endif
