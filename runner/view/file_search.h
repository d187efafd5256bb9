/* Looks for the very build that a recording has samples in, where perf would look. */
#ifndef RUNNER_VIEW_FILE_SEARCH_H
#define RUNNER_VIEW_FILE_SEARCH_H

#include "core/profile/profile.h"
#include "runner/os/strvec.h"

/* All that this points to must outlive the search. */
struct search_options {
	const char *debug_dir;	     /* as in a listing_request */
	const char *symfs;	     /* or NULL */
	const struct strvec *images; /* the files of --image; or NULL */
};

struct file_search *file_search_open(const struct profile *profile,
				     const struct search_options *options);
void file_search_close(struct file_search *search);

/* Returns the path of an ELF file with the dso's code, or NULL. The caller frees it. */
char *file_search_code(struct file_search *search, const struct dso *dso, bool *is_rebuilt);

/* The same for its debug file, and for a JIT's map or the kallsyms in perf's cache. */
char *file_search_debug_file(const struct file_search *search, const struct dso *dso);
char *file_search_names(const struct file_search *search, const struct dso *dso);

/* The same for where the dso's path leads on this machine, whether or not anything is there. */
char *file_search_home(const struct file_search *search, const struct dso *dso);

/* Prints an error, and returns false, if a file of --image was that of no dso. */
bool file_search_check_images(const struct file_search *search);

#endif
