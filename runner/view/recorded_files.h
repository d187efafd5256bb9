/* The files that a profile has samples in, and what there is of each on this machine. */
#ifndef RUNNER_VIEW_RECORDED_FILES_H
#define RUNNER_VIEW_RECORDED_FILES_H

#include "core/model/image.h"
#include "runner/view/file_search.h"

struct recorded_file {
	uint32_t dso;
	struct count totals[EVENT_LIMIT];
	uint64_t hits;	    /* of all events */
	char *path;	    /* to read its code from, or NULL */
	const char *reason; /* why that is NULL */
	bool is_live;	  /* the recording's kcore has its code, and then neither of those counts */
	char *home_path;  /* where it stood when it ran */
	char *debug_path; /* or NULL */
	char *names_path; /* without a `path`: a kernel's kallsyms or a JIT's map; or NULL */
};

struct recorded_files {
	struct recorded_file *items; /* those with the most samples first */
	size_t count;
	size_t capacity;
};

/* Looks for each. Returns false after printing an error. */
bool recorded_files_find(struct recorded_files *files, const struct profile *profile,
			 const struct search_options *options);

/* Tells of those that are missing, and of those that may be other builds. */
void recorded_files_warn(const struct recorded_files *files, const struct profile *profile,
			 const char *recording);
void recorded_files_free(struct recorded_files *files);

/* Names the sites of a file that has no `path`, as far as its `names_path` can. */
void recorded_file_name_sites(const struct recorded_file *file, struct profile *profile);

/* The one file that --samples is for. */
struct sampled_file {
	const struct image *image; /* may be empty */
	const char *path;
	const char *name;      /* that of --dso, or NULL */
	const char *recording; /* for messages */
};

/*
 * Sets `*dso` to the one that is this very file. If there is none it sets 0, and gives a
 * recording's samples their names, to be matched by those. Returns false, after printing why, if
 * the profile knows the file by another build id.
 */
bool recorded_build_find(struct profile *profile, const struct sampled_file *file,
			 const struct search_options *options, uint32_t *dso);

#endif
