/* The functions of whatever a user names: a listing, stdin, an ELF file or an archive. */
#ifndef RUNNER_INPUT_LISTING_FILE_H
#define RUNNER_INPUT_LISTING_FILE_H

#include "core/analyze/listing.h"
#include "core/judge/row_scan.h"
#include "runner/os/message.h"
#include "runner/os/strvec.h"

/* All that this points to must outlive the file. */
struct listing_request {
	const char *path;	   /* NULL or "-" for stdin */
	struct machine machine;	   /* with no arch, the file must tell */
	const char *symbols_path;  /* or NULL */
	const char *image_path;	   /* the ELF file that a listing was made from, or NULL */
	bool source;		   /* keep source text; an ELF file is disassembled with it */
	bool any_source;	   /* keep source text if the listing happens to have it */
	struct row_scan *row_scan; /* watches the text on its way to the reader; or NULL */
	struct error *error;	   /* if set, it gets any error, and nothing is printed */

	/* For an ELF file. */
	const char *objdump;		      /* NULL for the default */
	const struct strvec *objdump_options; /* or NULL */
	const char *debug_dir;		      /* NULL for the default, and "" for none */
	bool positions;
	bool reads_dwarf; /* source comes from libdw, not objdump; the next two need that */
	bool inlines;
	const char *source_path; /* where else to look for source files; or NULL */
	bool keep_mangled;
	const struct strvec *functions; /* if any, objdump may skip all others; or NULL */
	/* If there are any when the first function is read, objdump may skip all else; or NULL. */
	const struct parts *parts;
	const char *home_path; /* where the file stood, if this is a copy; or NULL */
	unsigned int jobs;     /* how many objdumps, and workers, may run at once; 0 for one */
};

/* Returns NULL after printing why not. */
struct listing_file *listing_file_open(const struct listing_request *request);

/* As listing_next(). NULL at the end or on an error, which listing_file_close() tells apart. */
struct function *listing_file_next(struct listing_file *file);

/* The same before analysis, for a caller that keeps errors apart and hands in the first, if any. */
struct function *listing_file_read(struct listing_file *file, struct error *error);
void listing_file_fail(struct listing_file *file, const struct error *error);

/* In place of listing_file_next(): adds the listing's text, which for an ELF file is objdump's. */
void listing_file_read_text(struct listing_file *file, struct buffer *text);

/* Its name for messages, and its image, which is open as long as the file. */
const char *listing_file_name(const struct listing_file *file);
const struct image *listing_file_image(const struct listing_file *file);

/* What the listing of an ELF file calls it. */
struct slice listing_file_object(const struct listing_file *file);

/* Prints the error or warning, if there was one, and returns false after an error. */
bool listing_file_close(struct listing_file *file);

/* Adds the tables (image_tables.h) of the request's image. Dies if that cannot be read. */
void listing_image_tables(const struct listing_request *request, struct buffer *tables);

#endif
