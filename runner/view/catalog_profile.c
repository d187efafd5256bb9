#include "runner/view/catalog_profile.h"

#include "core/base/memory.h"
#include "runner/input/demangle.h"
#include "runner/input/samples_file.h"
#include "runner/os/stdin.h"

static bool read_profile(struct catalog_profile *profile, struct input_file *input)
{
	return samples_file_read(&profile->profile, profile->view->samples_path, input,
				 profile->perf);
}

bool catalog_profile_read_for(struct catalog_profile *profile, const struct listing_file *listing)
{
	const struct view *view = profile->view;
	const struct sampled_file file = {
		.image = listing_file_image(listing),
		.path = view_image_path(view) ? view_image_path(view) : listing_file_name(listing),
		.name = view->dso,
		.recording = path_label(view->samples_path),
	};

	return read_profile(profile, NULL) &&
	       recorded_build_find(&profile->profile, &file, &profile->search,
				   &profile->same_build);
}

bool catalog_profile_read_whole(struct catalog_profile *profile, struct input_file *input)
{
	return read_profile(profile, input) &&
	       recorded_files_find(&profile->recorded, &profile->profile, &profile->search);
}

void catalog_profile_free(struct catalog_profile *profile)
{
	live_kernel_free(&profile->live_kernel);
	recorded_files_free(&profile->recorded);
	profile_free(&profile->profile);
}

struct sampled_search {
	const struct profile *profile;
	struct entries *found;
};

static void add_sampled(void *context, const struct hot_range *range)
{
	const struct sampled_search *search = context;
	const struct profile *profile = search->profile;
	struct count totals[EVENT_LIMIT];

	/* Stubs that were not counted may have any number of samples. */
	for (size_t event = 0; event < profile->event_count; event++)
		totals[event] = range->totals ? range->totals[event] : profile->events[event].total;
	entries_add_copy(search->found,
			 &(struct entry){ .bounds = { range->section, range->start, range->end },
					  .has_stubs = range->has_stubs,
					  .totals = totals },
			 profile->event_count);
}

void file_samples_open(struct file_samples *samples, const struct catalog_profile *profile,
		       const struct listing_file *listing, const struct recorded_file *recorded)
{
	const struct view *view = profile->view;
	const struct image *image = listing_file_image(listing);

	if (image->has_load_bias)
		samples->real_path = realpath(listing_file_name(listing), NULL);

	const struct match_options options = {
		.dso = slice_of(view->dso ? view->dso : ""),
		.real_path = slice_of(samples->real_path ? samples->real_path : ""),
		.same_build = recorded ? recorded->dso : profile->same_build,
		.is_one_of_many = recorded != NULL,
		.image = image,
		.demangle = demangle,
		.is_partial = view->functions.count != 0,
	};

	samples->matcher = matcher_open(&profile->profile, &options);
	if (listing_file_is_indexed(listing))
		matcher_place(samples->matcher, listing_file_object(listing), add_sampled,
			      &(struct sampled_search){ &profile->profile, &samples->sampled });
}

void file_samples_close(struct file_samples *samples)
{
	matcher_close(samples->matcher);
	free(samples->real_path);
	entries_free(&samples->sampled);
}

void file_samples_warn(const struct file_samples *samples, const struct catalog_profile *profile)
{
	struct error warning;

	for (unsigned int cursor = 0;
	     samples->matcher && matcher_warning(samples->matcher, &cursor, &warning);)
		complain_about(path_label(profile->view->samples_path), &warning);
}
