/* The source of a running kernel's functions, from the DWARF of its vmlinux and its modules. */
#ifndef RUNNER_INPUT_ELF_LIVE_SOURCE_H
#define RUNNER_INPUT_ELF_LIVE_SOURCE_H

#include "runner/input/elf/elf_request.h"
#include "runner/input/listing_request.h"

/* Start one with the image, its request, and the folder of debug files. */
struct live_source {
	const struct image *image;
	const struct listing_request *request;
	const char *debug_dir;
	struct live_origin *origins; /* a list of those that were needed */
};

/* As positions_add() and positions_forget(). */
void live_source_add(struct live_source *source, struct function *function,
		     const struct listing_request *wanted);
void live_source_forget(struct live_source *source);
void live_source_free(struct live_source *source);

#endif
