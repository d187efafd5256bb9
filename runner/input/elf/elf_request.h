/* Which ELF file to read, and where its debug file may be. */
#ifndef RUNNER_INPUT_ELF_ELF_REQUEST_H
#define RUNNER_INPUT_ELF_ELF_REQUEST_H

#include "core/model/image.h"

#define DEFAULT_DEBUG_DIR "/usr/lib/debug"

struct elf_request {
	int fd;
	const char *path;	/* a thin archive's members and a debug file are found from here */
	const char *debug_dir;	/* NULL or "" to read no separate debug file */
	const char *debug_path; /* as in a listing_request */
	bool demangle;
	bool demangles_on_demand; /* these two as in a listing_request */
	bool may_put_off_ways_in;

	/*
	 * If this is set, functions without a symbol are found too, and the GOT and static keys are
	 * read. It gets the first fault of those tables, which the image then does without.
	 */
	struct error *warning;
};

#endif
