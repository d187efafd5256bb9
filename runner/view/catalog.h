/*
 * The files that a command has open, their profile, and their functions. An ELF file is indexed by
 * its symbols, so that any of its functions can be disassembled alone, at any time. A listing or an
 * archive is read once, from its start to its end.
 *
 * This header has the files, and a pass over the functions that are wanted of them, which keeps
 * none. catalog_index.h finds, loads and keeps single functions.
 */
#ifndef RUNNER_VIEW_CATALOG_H
#define RUNNER_VIEW_CATALOG_H

#include "runner/view/catalog_file.h"
#include "runner/view/lookup.h"

/* Start one with its name for messages, or with catalog_open(). */
struct catalog {
	const char *name;
	/* Optional. It is told what is being read, before anything that may take long. */
	void (*announce)(const char *text);

	struct input_file input; /* what the user named, until its reader takes it over */
	ARRAY_OF(struct catalog_file *) files;
	bool has_profile;
	struct catalog_profile profile;
	struct ranking ranking;
	struct entries unread;	   /* of a recording (unread.h); they have no `file` */
	bool has_patched_sample;   /* some function that was read has one on a patched row */
	bool has_failed;	   /* since the last report */
	bool has_warned_of_source; /* a report has told why some source or position is missing */

	/* Where the first file is a kernel's log: see catalog_log.h. A pass over it gives these. */
	struct entries reports;
	size_t next_report;

	/* The state of a pass. */
	size_t current;
	bool has_started, has_ended; /* reading the current file */
	struct entry entry;
	struct function function;
	struct heat heat;

	/* What catalog_index.h keeps. */
	struct entries entries;
	struct table entry_by_start;
};

/*
 * Opens what a view of the request's file takes: that file and any profile, or a recording, which
 * becomes the view's `samples_path`. `perf` may be NULL. The view must outlive the catalog. Dies on
 * options that conflict, and returns false after printing any other error.
 */
bool catalog_open(struct catalog *catalog, struct view *view, const struct listing_request *request,
		  const char *perf);

/* Adds a file, which is opened when it is first needed. */
struct catalog_file *catalog_add(struct catalog *catalog, const struct listing_request *request);

/* The recording's name for what holds a section of the file, or an empty one. */
struct slice catalog_file_dso(const struct catalog_file *file, uint32_t section);

/* Returns false if it is unreadable. The first call prints why. */
bool catalog_open_file(struct catalog *catalog, struct catalog_file *file);

/* Tells the catalog's `announce`, if it has one. */
PRINTF_LIKE(2, 3) void catalog_announce(const struct catalog *catalog, const char *format, ...);

/* Prints what went wrong in reading since the last call, and returns false after any error. */
bool catalog_report(struct catalog *catalog);

/*
 * After a pass over the sampled functions: tells of the samples that none of them took. Returns
 * false after an error, which it is if those are all that a recording has.
 */
bool catalog_report_samples(const struct catalog *catalog);

/* Prints why one of `reports` has no function. */
void catalog_explain_report(const struct catalog *catalog, size_t index);
void catalog_free(struct catalog *catalog);

/* How many of the first files are shown unasked. A log's images are shown only at its faults. */
static inline size_t catalog_shown_files(const struct catalog *catalog)
{
	return catalog->reports.count ? 1 : catalog->files.count;
}

/* These choose what the next pass reads. It may give other functions too. */
void catalog_want_all(struct catalog *catalog);
void catalog_want_named(struct catalog *catalog, struct catalog_file *file, struct lookup *lookup);

/* The functions with samples; unless `top` is 0, those that may be among the `top` hottest. */
void catalog_want_sampled(struct catalog *catalog, size_t top);

/*
 * The pass's next function, analysed and with its heat; or NULL at its end. The caller may change
 * it, and it is valid until the next call.
 */
struct entry *catalog_next(struct catalog *catalog);

#endif
