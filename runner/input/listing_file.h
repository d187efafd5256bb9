/* The functions of whatever a user names: a listing, stdin, an ELF file or an archive. */
#ifndef RUNNER_INPUT_LISTING_FILE_H
#define RUNNER_INPUT_LISTING_FILE_H

#include "core/analyze/analyze.h"
#include "core/analyze/listing.h"
#include "runner/input/log_listing.h"
#include "runner/input/parts.h"
#include "runner/input/segments.h"
#include "runner/os/message.h"

/* Returns NULL after printing why not. */
struct listing_file *listing_file_open(const struct listing_request *request);

/* Whether it is a single ELF file, whose symbols tell where its functions are. */
bool listing_file_is_indexed(const struct listing_file *file);

/* Only for such a file: reads it anew. If there are parts, all else may be skipped. */
void listing_file_restart(struct listing_file *file, const struct parts *parts);

/* Only for such a file: gives a function what `wanted` asks for of its source, and no more. */
void listing_file_replace_source(struct listing_file *file, struct function *function,
				 const struct listing_request *wanted);

/* analyze(), which any thread may call, with a warning if that gives up on the registers. */
bool listing_file_analyze(const struct listing_file *file, struct analyzer *analyzer,
			  struct function *function, struct error *error);

/* As listing_next(). NULL at the end or on an error, which listing_file_close() tells apart. */
struct function *listing_file_next(struct listing_file *file);

/* The same before analysis, for a caller that keeps errors apart and hands in the first, if any. */
struct function *listing_file_read(struct listing_file *file, struct error *error);
void listing_file_fail(struct listing_file *file, const struct error *error);

/* For reading further ahead than that does. NULL unless it is a listing in a regular file. */
struct segments *listing_file_segments(struct listing_file *file);

/* In place of listing_file_next(): adds the listing's text, which for an ELF file is objdump's. */
void listing_file_read_text(struct listing_file *file, struct buffer *text);

/* Its name for messages, and its image, which is open as long as the file. */
const char *listing_file_name(const struct listing_file *file);
const struct image *listing_file_image(const struct listing_file *file);

/* NULL unless it is a kernel's log, whose functions are the code that its reports have. */
const struct log_listing *listing_file_log(const struct listing_file *file);

/* What the listing of an ELF file calls it. */
struct slice listing_file_object(const struct listing_file *file);

/* Prints any new warnings of its DWARF and sources. Returns whether some are missing. */
bool listing_file_warn_of_source(struct listing_file *file);

/* Ends the reading. Prints any new error or warning, and returns false after an error. */
bool listing_file_report(struct listing_file *file);

/* The same, and frees the file. */
bool listing_file_close(struct listing_file *file);

/* Adds the tables (image_tables.h) of the request's image. Dies if that cannot be read. */
void listing_image_tables(const struct listing_request *request, struct buffer *tables);

#endif
