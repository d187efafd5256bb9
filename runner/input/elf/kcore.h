/*
 * The image of a running kernel, from a copy of /proc/kcore and that boot's kallsyms. It has the
 * addresses at which the code ran, and a section for the kernel, each module and each BPF program.
 */
#ifndef RUNNER_INPUT_ELF_KCORE_H
#define RUNNER_INPUT_ELF_KCORE_H

#include "core/model/image.h"

/*
 * The image has the symbols of kallsyms, and nothing else. `vmlinux` is the kernel's own file,
 * which adds its names, sizes and data; or NULL.
 */
bool kcore_read_image(struct image *image, int fd, const char *vmlinux, struct error *error);

#endif
