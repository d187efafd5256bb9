/* Fills an image from an ELF file, or from an archive of them, through libelf and libdw. */
#ifndef RUNNER_INPUT_ELF_ELF_READ_H
#define RUNNER_INPUT_ELF_ELF_READ_H

#include "runner/input/elf/elf_request.h"

/* Adds to the image and indexes it. The caller frees the image whether or not `error` is set. */
bool elf_read_image(struct image *image, const struct elf_request *request, struct error *error);

/* The same for the file at the request's `path`, which may be compressed. */
bool elf_read_path(struct image *image, struct elf_request request, struct error *error);

/* The last step of those, for an indexed image. `has_all_ways` is false if some table of them is
 * lacking. */
void elf_read_ways_in(struct image *image, bool has_all_ways, bool may_put_off);

#endif
