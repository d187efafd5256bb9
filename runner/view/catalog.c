#include "runner/view/catalog.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/os/stdin.h"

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

struct slice catalog_file_dso(const struct catalog_file *file, uint32_t section)
{
	const struct image *image = file->listing ? listing_file_image(file->listing) : NULL;

	return image && image->is_live && file->recorded ? live_kernel_dso(image, section) :
							   file->dso;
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

/* Leaves those that may be among the hottest. Returns the coldest, or NULL if too few. */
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
	const unsigned int most = file->request.jobs > 1 ? file->request.jobs : 0;
	unsigned int running = 0;

	for (size_t i = file->number + 1; i < catalog->files.count && running < most; i++) {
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

	if (symbol && symbol_shown(symbol).length)
		catalog_announce(catalog, "Disassembling %.*s in %.*s",
				 SLICE_ARGS(slice_cut(symbol_shown(symbol), 40)), SLICE_ARGS(name));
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
	const struct slice dso = catalog_file_dso(file, function->section_index);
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
	/* A recording's files share their addresses, and the cache names each copy "elf". */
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

	return dso && !dso_fit(slice_of(dso), catalog_file_dso(file, function->section_index));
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
