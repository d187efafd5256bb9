#include "runner/view/catalog.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/input/samples_file.h"
#include "runner/os/stdin.h"
#include "runner/view/catalog_log.h"

struct catalog_file *catalog_add(struct catalog *catalog, const struct listing_request *request)
{
	struct catalog_file *file = xcalloc(1, sizeof(*file));

	file->number = (uint32_t)catalog->files.count;
	file->request = *request;
	*LIST_ADD(&catalog->files) = file; /* NOLINT(bugprone-sizeof-expression) */
	return file;
}

void catalog_announce(const struct catalog *catalog, const char *format, ...)
{
	va_list arguments;

	if (!catalog->announce)
		return;
	va_start(arguments, format);

	char *text = xvasprintf(format, arguments);

	va_end(arguments);
	catalog->announce(text);
	free(text);
}

static struct slice short_name_of(const struct catalog_file *file)
{
	return path_base(file->recorded ? file->dso : slice_of(path_label(file->request.path)));
}

bool catalog_open_file(struct catalog *catalog, struct catalog_file *file)
{
	if (file->listing || file->is_unreadable)
		return !file->is_unreadable;
	catalog_announce(catalog, "Reading %.*s", SLICE_ARGS(short_name_of(file)));
	file->listing = listing_file_open(&file->request);
	file->is_unreadable = !file->listing;
	catalog->has_failed |= file->is_unreadable;
	if (file->listing && file->recorded)
		file_samples_open(&file->samples, &catalog->profile, file->listing, file->recorded);
	return !file->is_unreadable;
}

void catalog_explain_report(const struct catalog *catalog, size_t index)
{
	struct error lack = { 0 };

	log_listing_explain(listing_file_log(catalog->files.items[0]->listing), index, &lack);
	complain_about(catalog->name, &lack);
}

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

static void add_unread(struct catalog *catalog, const struct recorded_file *recorded,
		       struct slice name)
{
	struct entry *entry = entries_add_copy(&catalog->unread, &(struct entry){ 0 }, 0);

	entry->file_number = UINT32_MAX;
	entry->order = catalog->unread.count;
	entry->totals = xbytesdup(recorded->totals, sizeof(recorded->totals));
	entry->reason = recorded->reason;
	entry->name = xslicedup(name);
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
	const struct catalog_profile *profile = &catalog->profile;
	const char *dso = profile->view->dso;

	catalog_announce(catalog, "Reading the samples of %s", catalog->name);
	if (!catalog_profile_read_whole(&catalog->profile, &catalog->input))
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
			add_unread(catalog, recorded, name);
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
	return catalog->files.count != 0;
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
	return is_open;
}

bool catalog_report(struct catalog *catalog)
{
	bool fine = !catalog->has_failed;

	for (size_t i = 0; i < catalog->files.count; i++) {
		struct listing_file *listing = catalog->files.items[i]->listing;

		if (!listing)
			continue;
		fine &= listing_file_report(listing);
		catalog->has_warned_of_source |= listing_file_warn_of_source(listing);
	}
	catalog->has_failed = false;
	return fine;
}

bool catalog_report_samples(const struct catalog *catalog)
{
	bool may_have_placed = !catalog->profile.profile.is_recorded;

	for (size_t i = 0; i < catalog->files.count; i++) {
		const struct file_samples *samples = &catalog->files.items[i]->samples;

		file_samples_warn(samples, &catalog->profile);
		may_have_placed = may_have_placed ||
				  (samples->matcher && matcher_may_have_placed(samples->matcher));
	}
	if (catalog->has_patched_sample)
		complain("%s: warning: some samples are on rows that the kernel patches, so other "
			 "code may have run there; perf record --kcore shows what did",
			 path_label(catalog->profile.view->samples_path));
	if (!may_have_placed)
		complain("%s: no sample was placed",
			 path_label(catalog->profile.view->samples_path));
	return may_have_placed;
}

void catalog_free(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->files.count; i++) {
		struct catalog_file *file = catalog->files.items[i];

		if (file->listing)
			listing_file_close(file->listing);
		file_samples_close(&file->samples);
		free(file->parts.items);
		free(file);
	}
	free(catalog->files.items);
	function_free(&catalog->function);
	entries_free(&catalog->entries);
	entries_free(&catalog->unread);
	input_file_close(&catalog->input);
	entries_free(&catalog->reports);
	table_free(&catalog->entry_by_start);
	catalog_profile_free(&catalog->profile);
}

void catalog_want_all(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog_shown_files(catalog); i++)
		catalog->files.items[i]->is_wanted =
			catalog_open_file(catalog, catalog->files.items[i]);
}

void catalog_want_named(struct catalog *catalog, struct catalog_file *file, struct lookup *lookup)
{
	if (!catalog_open_file(catalog, file))
		return;

	const struct image *image = listing_file_image(file->listing);

	file->is_wanted = !image->sections.count || (file->request.image_path && !image->is_live) ||
			  lookup_in_image(lookup, image, &file->parts);
}

/* Leaves those that may be among the hottest. Returns the coldest that counts, or NULL if all do.
 */
static const struct entry *keep_hottest(struct entries *entries, struct ranking ranking, size_t top)
{
	size_t functions = 0, kept = 0;

	entries_sort(entries, ranking);
	/* Stubs share an entry, so none of them need be as hot as it is. */
	while (kept < entries->count && functions < top)
		functions += !entries->items[kept++]->has_stubs;
	entries->count = kept;
	return functions == top ? entries->items[kept - 1] : NULL;
}

void catalog_want_sampled(struct catalog *catalog, size_t top)
{
	const struct ranking by = catalog->ranking;
	const struct entry *coldest = NULL;
	struct entries wanted = { 0 };

	for (size_t i = 0; i < catalog->files.count; i++) {
		struct catalog_file *file = catalog->files.items[i];

		if ((coldest && counts_compare(coldest->totals, file->recorded->totals,
					       by.event_count, by.percent_type) < 0) ||
		    !catalog_open_file(catalog, file))
			continue;
		file->is_wanted = !listing_file_is_indexed(file->listing);
		for (size_t at = 0; at < file->samples.sampled.count; at++) {
			struct entry *entry = file->samples.sampled.items[at];

			entry->file = file;
			entry->file_number = file->number;
			entry->order = entry->bounds.section;
			entries_add(&wanted, entry);
		}
		if (top)
			coldest = keep_hottest(&wanted, by, top);
	}
	for (size_t i = 0; i < wanted.count; i++) {
		wanted.items[i]->file->is_wanted = true;
		*LIST_ADD(&wanted.items[i]->file->parts) = wanted.items[i]->bounds;
	}
	free(wanted.items);
}

static void restart(struct catalog_file *file)
{
	if (!file->has_restarted)
		listing_file_restart(file->listing, &file->parts);
	file->has_restarted = true;
}

/* The next files' objdumps read their symbols while this one is analysed. */
static void start_ahead(struct catalog *catalog, const struct catalog_file *file)
{
	unsigned int running = 1;

	for (size_t i = file->number + 1; i < catalog->files.count && running < file->request.jobs;
	     i++) {
		struct catalog_file *next = catalog->files.items[i];

		if (next->is_wanted && next->parts.count &&
		    listing_file_is_indexed(next->listing)) {
			restart(next);
			running++;
		}
	}
}

static void start_file(struct catalog *catalog, struct catalog_file *file)
{
	const struct image *image = listing_file_image(file->listing);
	const struct slice name = short_name_of(file);

	catalog->has_started = true;
	if (!listing_file_is_indexed(file->listing))
		return;
	restart(file);
	start_ahead(catalog, file);

	const struct bounds *part = file->parts.items;
	const struct symbol *symbol =
		file->parts.count == 1 ?
			symbols_covering(image_symbols(image, part->section), part->start) :
			NULL;

	if (symbol && symbol->shown.length)
		catalog_announce(catalog, "Disassembling %.*s in %.*s",
				 SLICE_ARGS(slice_cut(symbol->shown, 40)), SLICE_ARGS(name));
	else if (file->parts.count > 1)
		catalog_announce(catalog, "Disassembling %zu functions of %.*s", file->parts.count,
				 SLICE_ARGS(name));
	else
		catalog_announce(catalog, "Disassembling %s%.*s",
				 file->parts.count ? "nameless code in " : "all of ",
				 SLICE_ARGS(name));
}

/* Sets the catalog's entry. `function` is the match's, as one that may be changed. */
static struct entry *describe(struct catalog *catalog, struct catalog_file *file,
			      struct function *function, const struct match *match)
{
	const struct image *image = listing_file_image(file->listing);
	const struct slice dso =
		image->is_live && file->recorded ? live_kernel_dso(image, function) : file->dso;
	struct entry *entry = &catalog->entry;

	*entry = (struct entry){
		file,
		file->number,
		listing_file_is_indexed(file->listing) ? function->section_index : match->order,
		{ function->section_index, function->start, function->end },
		.function = function,
	};
	/* A recording's vdso was copied from memory, so the kernel has patched it already. */
	for (size_t row = 0; slice_starts_with(dso, "[vdso") && row < function->count; row++)
		function->rows[row].patched = false;
	if (match->heat) {
		catalog->heat = *match->heat;
		catalog->heat.dso = dso;
		catalog->heat.percent_type = catalog->ranking.percent_type;
		entry->heat = &catalog->heat;
		entry->totals = catalog->heat.sampled ? catalog->heat.totals : NULL;
		for (size_t row = 0; entry->totals && row < function->count; row++)
			catalog->has_patched_sample |= function->rows[row].patched &&
						       heat_row_is_sampled(entry->heat, row);
	}
	/* A recording's files share their addresses, and a copy in the cache has no telling name.
	 */
	if (file->recorded) {
		function->object = function_keep(function, dso);
		function->addresses_repeat = true;
	}
	return entry;
}

static struct entry *next_report(struct catalog *catalog)
{
	while (catalog->next_report < catalog->reports.count)
		if (catalog->reports.items[catalog->next_report++]->function)
			return catalog->reports.items[catalog->next_report - 1];
	return NULL;
}

/* A recording's other files are left out whole, but its kcore has the code of many. */
static bool is_of_other_dso(const struct catalog *catalog, const struct catalog_file *file,
			    const struct function *function)
{
	const struct image *image = listing_file_image(file->listing);
	const char *dso = image->is_live && file->recorded ? catalog->profile.view->dso : NULL;

	return dso && !dso_fit(slice_of(dso), live_kernel_dso(image, function));
}

static struct entry *next_in_file(struct catalog *catalog, struct catalog_file *file)
{
	struct matcher *matcher = file->samples.matcher;
	struct match match = { .order = (uint32_t)catalog->entry.order + 1 };

	if (listing_file_log(file->listing))
		return next_report(catalog);
	if (!catalog->has_started)
		start_file(catalog, file);
	while (!catalog->has_ended) {
		struct function *function = listing_file_next(file->listing);

		catalog->has_ended = !function;
		if (function && is_of_other_dso(catalog, file, function))
			continue;
		if (function && (!matcher || matcher_offer(matcher, function, &match)))
			return describe(catalog, file, function, &match);
	}
	if (!matcher || !matcher_release(matcher, &match))
		return NULL;
	function_free(&catalog->function);
	function_copy(&catalog->function, match.function);
	return describe(catalog, file, &catalog->function, &match);
}

struct entry *catalog_next(struct catalog *catalog)
{
	for (; catalog->current < catalog->files.count; catalog->current++) {
		struct catalog_file *file = catalog->files.items[catalog->current];
		struct entry *entry =
			file->is_wanted && !file->is_spent ? next_in_file(catalog, file) : NULL;

		if (entry)
			return entry;
		file->is_spent |= file->is_wanted && !listing_file_is_indexed(file->listing);
		file->is_wanted = catalog->has_started = catalog->has_ended = false;
		file->has_restarted = false;
		file->parts.count = 0;
	}
	catalog->current = 0;
	return NULL;
}
