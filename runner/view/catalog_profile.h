/* A catalog's profile: reading it, and fitting it to each of the catalog's files. */
#ifndef RUNNER_VIEW_CATALOG_PROFILE_H
#define RUNNER_VIEW_CATALOG_PROFILE_H

#include "core/profile/match.h"
#include "runner/input/input_file.h"
#include "runner/input/listing_file.h"
#include "runner/view/entry.h"
#include "runner/view/live_kernel.h"
#include "runner/view/recorded_files.h"
#include "runner/view/view.h"

/* Start one with its view, whose `samples_path` it is read from, perf and the search. */
struct catalog_profile {
	const struct view *view;
	const char *perf; /* NULL for the default */
	struct search_options search;

	struct profile profile;
	struct recorded_files recorded; /* empty unless a recording is shown whole */
	struct live_kernel live_kernel;
	uint32_t same_build; /* otherwise the dso that has the one file's build id, or 0 */
};

/* These return false after printing why not. The second also finds the files with samples. */
bool catalog_profile_read_for(struct catalog_profile *profile, const struct listing_file *listing);
bool catalog_profile_read_whole(struct catalog_profile *profile, struct input_file *input);
void catalog_profile_free(struct catalog_profile *profile);

/* The profile's part in one file. A zeroed one is that of no profile. */
struct file_samples {
	struct matcher *matcher;
	char *real_path;
	struct entries sampled; /* of an indexed file: the bounds and totals of what has samples */
};

/* `recorded` is the file's place in a recording that is shown whole, or NULL. */
void file_samples_open(struct file_samples *samples, const struct catalog_profile *profile,
		       const struct listing_file *listing, const struct recorded_file *recorded);
void file_samples_close(struct file_samples *samples);

/* Once the sampled functions have been read: tells of the samples that none of them took. */
void file_samples_warn(const struct file_samples *samples, const struct catalog_profile *profile);

#endif
