/* Which file to read as a listing, and how. */
#ifndef RUNNER_INPUT_LISTING_REQUEST_H
#define RUNNER_INPUT_LISTING_REQUEST_H

#include "core/judge/row_scan.h"
#include "core/model/image.h"
#include "runner/os/strvec.h"

struct module_file {
	struct slice name; /* "[xfs]" */
	const char *path;
};

/* All that this points to must outlive the file. */
struct listing_request {
	const char *path;	  /* NULL or "-" for stdin */
	struct input_file *input; /* if this is open, it is that file, and is taken over; or NULL */
	struct machine machine;	  /* with no arch, the file must tell */
	const char *symbols_path; /* or NULL */
	const char *image_path;	  /* the ELF file that a listing was made from, or NULL */
	bool source;		  /* keep source text; an ELF file is disassembled with it */
	bool any_source;	  /* keep source text if the listing happens to have it */
	struct row_scan *row_scan; /* watches the text on its way to the reader; or NULL */
	struct error *error;	   /* if set, it gets any error, and nothing is printed */

	/* For an ELF file. */
	const char *objdump;	/* NULL for the default */
	const char *debug_dir;	/* NULL for the default, and "" for none */
	const char *debug_path; /* a debug file to try before all others; or NULL */
	bool positions;
	bool reads_dwarf; /* source comes from libdw, not objdump; the next two need that */
	bool inlines;
	const char *source_path; /* where else to look for source files; or NULL */
	bool keep_mangled;
	bool may_lack_bytes;	  /* the caller does not look at the rows' bytes */
	bool demangles_on_demand; /* then only one thread may read the image */
	bool may_put_off_ways_in; /* the image may lack them until a function is read */
	const char *home_path;	  /* where the file stood, if this is a copy; or NULL */
	bool (*is_stopped)(void); /* polled while objdump runs, to end it early; or NULL */
	unsigned int jobs;	  /* how many objdumps, and workers, may run at once; 0 for one */

	/* For a kcore, whose `image_path` is its vmlinux: where its modules' source lines are. */
	const struct module_file *modules;
	size_t module_count;
};

#endif
