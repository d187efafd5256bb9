/* Fills a catalog from what the user names: one file, a kernel's log or a recording. */
#include "runner/view/catalog.h"

#include "core/profile/names.h"
#include "runner/input/samples_file.h"
#include "runner/os/stdin.h"
#include "runner/view/catalog_log.h"
#include "runner/view/unread.h"

static bool open_log(struct catalog *catalog, struct listing_request request)
{
	const struct view *view = catalog->profile.view;

	if (view->samples_path)
		usage_error("--samples is not for a kernel's log");
	request.image_path = request.symbols_path = NULL;
	request.machine = (struct machine){ 0 };
	request.input = NULL;
	for (size_t i = 0; i < view->image_paths.count; i++) {
		request.path = view->image_paths.items[i];

		struct catalog_file *file = catalog_add(catalog, &request);

		if (!catalog_open_file(catalog, file))
			return false;
		if (!listing_file_is_indexed(file->listing))
			die("--image %s: this is no single ELF file", request.path);
	}
	catalog->has_failed |=
		!log_entries_add(&catalog->reports, catalog->files.items, catalog->files.count);
	for (size_t i = 0; i < catalog->reports.count; i++)
		if (catalog->reports.items[i]->function)
			return true;
	for (size_t i = 0; i < catalog->reports.count; i++)
		catalog_explain_report(catalog, i);
	return false;
}

static bool open_one_file(struct catalog *catalog, const struct listing_request *request)
{
	const struct view *view = catalog->profile.view;
	struct catalog_file *file = catalog_add(catalog, request);

	if (!catalog_open_file(catalog, file))
		return false;
	if (listing_file_log(file->listing))
		return open_log(catalog, *request);
	if (view->hot && !view->samples_path)
		usage_error("--hot needs a profile from --samples");
	if (view->samples_path) {
		catalog_announce(catalog, "Reading the samples of %s",
				 path_label(view->samples_path));
		if (!catalog_profile_read_for(&catalog->profile, file->listing))
			return false;
		file_samples_open(&file->samples, &catalog->profile, file->listing, NULL);
	}
	if (view->margins.inlines && !listing_file_is_indexed(file->listing))
		complain(
			"%s: warning: --inlines takes an ELF file, and not a listing or an archive",
			catalog->name);
	return true;
}

/* A --kcore folder has the code of the kernel, its modules and its BPF programs, in one file. */
static bool open_live_kernel(struct catalog *catalog, struct listing_request request)
{
	struct catalog_profile *profile = &catalog->profile;
	struct live_kernel *kernel = &profile->live_kernel;

	if (!live_kernel_find(kernel, catalog->name, &profile->profile, &profile->recorded,
			      &request))
		return true;

	struct catalog_file *file = catalog_add(catalog, &request);

	file->recorded = &kernel->all;
	file->dso = slice_of(KERNEL_DSO);
	if (!catalog_open_file(catalog, file))
		return false;
	live_kernel_take_files(kernel, listing_file_image(file->listing), &profile->profile,
			       &profile->recorded);
	return true;
}

static bool open_recording(struct catalog *catalog, struct listing_request request)
{
	struct catalog_profile *profile = &catalog->profile;
	const char *dso = profile->view->dso;

	catalog_announce(catalog, "Reading the samples of %s", catalog->name);
	if (!catalog_profile_read_whole(profile, &catalog->input))
		return false;
	request.input = NULL;
	request.image_path = NULL;
	if (!open_live_kernel(catalog, request))
		return false;
	recorded_files_warn(&profile->recorded, &profile->profile, catalog->name);
	for (size_t i = 0; i < profile->recorded.count; i++) {
		const struct recorded_file *recorded = &profile->recorded.items[i];
		const struct slice name = profile_dso(&profile->profile, recorded->dso)->name;

		if (recorded->is_live || (dso && !dso_fit(slice_of(dso), name)))
			continue;
		if (!recorded->path) {
			unread_add_file(&catalog->unread, &profile->profile, recorded);
			continue;
		}
		request.debug_path = recorded->debug_path;
		request.path = recorded->path;
		request.home_path = recorded->home_path;

		struct catalog_file *file = catalog_add(catalog, &request);

		file->recorded = recorded;
		file->dso = name;
	}
	if (!catalog->files.count)
		complain("%s: no file with samples was found%s; give the files with --image, or "
			 "their machine's root with --symfs",
			 catalog->name, dso ? " that fits --dso" : "");
	catalog->has_failed |= !catalog->files.count;
	return true;
}

static void check_options(const struct view *view, bool is_whole)
{
	if (is_whole && (view->samples_path || view->symbols_path))
		usage_error("--samples and --symbols are for one file, and not for a "
			    "perf.data file as FILE");
	if (view->needs_samples && !view->samples_path && !is_whole)
		usage_error("--%s needs a profile from --samples", view->needs_samples);
	if ((view->summary || view->hot) && view_is_page(view))
		usage_error("--%s is written as text or JSON, not as a page",
			    view->summary ? "summary" : "hot");
}

static bool open_input(struct catalog *catalog, const struct view *view,
		       const struct listing_request *request)
{
	struct error error = { 0 };

	if (view->samples_path && path_is_stdin(view->samples_path) && path_is_stdin(request->path))
		usage_error("the samples and the listing cannot both come from stdin");
	catalog->name = path_label(request->path);
	if (samples_file_open(&catalog->input, request->path,
			      request->error ? request->error : &error))
		return true;
	if (!request->error)
		complain_about(catalog->name, &error);
	return false;
}

bool catalog_open(struct catalog *catalog, struct view *view, const struct listing_request *request,
		  const char *perf)
{
	if (!open_input(catalog, view, request))
		return false;

	const bool is_whole = input_file_is_recording(&catalog->input);
	struct listing_request filled = *request;

	check_options(view, is_whole);
	if (is_whole)
		view->samples_path = request->path ? request->path : "-";
	view->margins.line_numbers |= view->margins.inlines;
	filled.input = &catalog->input;
	filled.reads_dwarf = filled.may_put_off_ways_in = true;
	filled.demangles_on_demand = view->samples_path != NULL; /* a profile has no workers */
	filled.inlines = view->margins.inlines;
	filled.source_path = view->source_path;
	filled.symbols_path = view->symbols_path;
	filled.image_path = view_image_path(view);
	filled.source = view->margins.source;
	filled.any_source |= view_is_page(view);
	filled.positions |= view_wants_positions(view);
	catalog->has_profile = view->samples_path != NULL;
	catalog->profile =
		(struct catalog_profile){ view, perf,
					  .search = { request->debug_dir, view->symfs,
						      is_whole ? &view->image_paths : NULL } };

	const bool is_open =
		is_whole ? open_recording(catalog, filled) : open_one_file(catalog, &filled);

	catalog->ranking =
		(struct ranking){ 0, catalog->profile.profile.event_count, view->percent_type };
	entries_sort(&catalog->unread, catalog->ranking);
	return is_open;
}
