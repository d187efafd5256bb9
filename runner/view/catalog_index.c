#include "runner/view/catalog_index.h"

#include "core/base/memory.h"
#include "core/render/cells.h"

enum {
	READ_POSITIONS = 1,
	READ_SOURCE = 2,
	READ_INLINES = 4,
};

static unsigned int source_read_for(const struct listing_request *request)
{
	return (request->positions || request->source ? READ_POSITIONS : 0) |
	       (request->source ? READ_SOURCE : 0) | (request->inlines ? READ_INLINES : 0);
}

/* Where the catalog has an indexed file's entry for this start. It holds NULL at first. */
static struct entry **slot_of(struct catalog *catalog, const struct catalog_file *file,
			      struct bounds bounds)
{
	const uint64_t key[] = { file->number, bounds.section, bounds.start };

	catalog->entry_by_start.item_size = sizeof(struct entry *);
	return table_item(&catalog->entry_by_start,
			  table_add(&catalog->entry_by_start, NUMBERS_KEY(key)));
}

static void set_name(struct entry *entry, struct slice name)
{
	struct buffer title = { 0 };

	cell_add_place(&title, &(struct place){ true, entry->bounds.start, name, 0 });
	entry->name = xslicedup(buffer_slice(&title));
	buffer_free(&title);
}

/* Copies what a pass gave into a new entry, or into the one that has waited for it. */
static struct entry *keep(struct catalog *catalog, const struct entry *read)
{
	struct entry *unindexed = NULL;
	const bool is_fault = read->function->report.number != 0;
	struct entry **slot = listing_file_is_indexed(read->file->listing) && !is_fault ?
				      slot_of(catalog, read->file, read->bounds) :
				      &unindexed;

	if (!*slot)
		*slot = entries_add_new(&catalog->entries);

	struct entry *entry = *slot;

	if (entry->function)
		return entry;
	free(entry->name);
	entry_copy(entry, read, catalog->ranking.event_count);
	set_name(entry, is_fault ? function_text(entry->function, entry->function->report.place) :
				   function_name(entry->function));
	entry->source_read = source_read_for(&entry->file->request);
	return entry;
}

bool catalog_keep_wanted(struct catalog *catalog, bool needs_samples)
{
	for (const struct entry *read; (read = catalog_next(catalog));)
		if (!needs_samples || read->totals || read->function->report.number ||
		    !listing_file_is_indexed(read->file->listing))
			keep(catalog, read);
	return catalog_report(catalog);
}

static void list_file(struct catalog *catalog, struct catalog_file *file)
{
	const struct image *image = listing_file_image(file->listing);

	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];
		const uint32_t section = image_code_section_of(image, symbol);

		if (!section || symbol->outer != symbol ||
		    (symbol->section && !symbol->name.length))
			continue;

		const struct entry listed = { file, file->number, section,
					      .bounds = image_function_at(image, section,
									  symbol->address) };
		struct entry **slot = slot_of(catalog, file, listed.bounds);

		if (*slot)
			continue;
		*slot = entries_add_copy(&catalog->entries, &listed, 0);
		set_name(*slot, symbol_shown(symbol));
	}
}

void catalog_list(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->files.count; i++) {
		struct catalog_file *file = catalog->files.items[i];

		if (!file->is_listed && catalog_open_file(catalog, file) &&
		    listing_file_is_indexed(file->listing))
			list_file(catalog, file);
		file->is_listed = true;
	}
	catalog_report(catalog);
}

/* Returns false after an error. */
static bool load_bounds(struct catalog *catalog, struct catalog_file *file, struct bounds bounds)
{
	file->is_wanted = true;
	*LIST_ADD(&file->parts) = bounds;
	for (const struct entry *read; (read = catalog_next(catalog));)
		if (read->bounds.section == bounds.section &&
		    bounds_contain(bounds, read->bounds.start))
			keep(catalog, read);
	return catalog_report(catalog);
}

bool catalog_load(struct catalog *catalog, struct entry *entry)
{
	if (!entry->function && load_bounds(catalog, entry->file, entry->bounds) &&
	    !entry->function)
		complain("%s: no instruction starts at %s", catalog->name, entry->name);
	return entry->function != NULL;
}

/* One listing may be of several files. */
static bool are_of_one_file(const struct entry *a, const struct entry *b)
{
	return a->file == b->file &&
	       slice_equal(function_object(a->function), function_object(b->function));
}

static struct entry *loaded_at(const struct catalog *catalog, const struct entry *near,
			       struct slice section, uint64_t address)
{
	for (size_t i = 0; i < catalog->entries.count; i++) {
		struct entry *entry = catalog->entries.items[i];
		const struct function *function = entry->function;

		if (function && function_contains(function, address) &&
		    are_of_one_file(entry, near) &&
		    (!function->is_relocatable || slice_equal(function_section(function), section)))
			return entry;
	}
	return NULL;
}

struct entry *catalog_load_at(struct catalog *catalog, const struct entry *near,
			      struct slice section, uint64_t address)
{
	struct entry *entry = loaded_at(catalog, near, section, address);
	const struct image *image = listing_file_image(near->file->listing);

	if (entry || !listing_file_is_indexed(near->file->listing))
		return entry;

	const uint32_t index = image->is_relocatable ? image_find_section(image, 0, section, 0) :
						       image_section_at(image, address);

	if (!index || !image_section(image, index)->is_code ||
	    !image_bytes(image, index, address, 1))
		return NULL;
	load_bounds(catalog, near->file, image_function_at(image, index, address));
	return loaded_at(catalog, near, section, address);
}

/* A new mark takes the place of the one that a paste or an earlier search left. */
static bool is_looked_for(struct lookup *lookup, const struct entry *entry)
{
	struct function *function = entry->function;
	const struct row *mark = cell_marked_row(function);
	const size_t marked = mark ? (size_t)(mark - function->rows) : 0;

	function->rows[marked].marked = false;

	const bool is_found =
		lookup_in_function(lookup, function, listing_file_image(entry->file->listing));

	if (mark && !cell_marked_row(function))
		function->rows[marked].marked = true;
	return is_found;
}

static bool is_loaded(struct catalog *catalog, const struct catalog_file *file,
		      struct bounds bounds)
{
	const struct entry *entry =
		listing_file_is_indexed(file->listing) ? *slot_of(catalog, file, bounds) : NULL;

	return entry && entry->function;
}

static void drop_loaded_parts(struct catalog *catalog, struct catalog_file *file)
{
	struct parts *parts = &file->parts;
	const size_t count = parts->count;

	parts->count = 0;
	for (size_t i = 0; i < count; i++)
		if (!is_loaded(catalog, file, parts->items[i]))
			parts->items[parts->count++] = parts->items[i];
	file->is_wanted &= parts->count || !count;
}

static void find_in_file(struct catalog *catalog, struct catalog_file *file, struct lookup *lookup,
			 struct entries *found)
{
	for (size_t i = 0; i < catalog->entries.count; i++) {
		struct entry *entry = catalog->entries.items[i];

		if (entry->file == file && entry->function && is_looked_for(lookup, entry))
			entries_add(found, entry);
	}
	catalog_want_named(catalog, file, lookup);
	drop_loaded_parts(catalog, file);
	for (const struct entry *read; (read = catalog_next(catalog));)
		if (!is_loaded(catalog, file, read->bounds) && is_looked_for(lookup, read))
			entries_add(found, keep(catalog, read));
}

struct entries catalog_find(struct catalog *catalog, const char *text)
{
	struct strvec texts = { 0 };
	struct entries found = { 0 };

	strvec_add(&texts, text);

	struct lookup *lookup = lookup_open(&texts);

	for (size_t i = 0; i < catalog->files.count; i++)
		find_in_file(catalog, catalog->files.items[i], lookup, &found);
	if (!catalog_report(catalog) || !lookup_report(lookup, catalog->name))
		found.count = 0;
	entries_sort(&found, catalog->ranking);
	lookup_close(lookup);
	strvec_free(&texts);
	return found;
}

struct entry *catalog_find_callee(struct catalog *catalog, const struct entry *near,
				  struct slice name)
{
	struct strvec texts = { 0 };
	struct entries found = { 0 };

	strvec_adopt(&texts, xslicedup(name));

	struct lookup *lookup = lookup_open(&texts);

	find_in_file(catalog, near->file, lookup, &found);
	for (size_t i = 0; !found.count && i < catalog->files.count; i++)
		if (catalog->files.items[i] != near->file)
			find_in_file(catalog, catalog->files.items[i], lookup, &found);

	struct entry *best = NULL;

	for (size_t i = 0; i < found.count; i++)
		if (!best ||
		    (are_of_one_file(found.items[i], near) && !are_of_one_file(best, near)))
			best = found.items[i];
	catalog_report(catalog);
	lookup_close(lookup);
	strvec_free(&texts);
	free(found.items);
	return best;
}

void catalog_set_percent_type(struct catalog *catalog, enum percent_type type)
{
	catalog->ranking.percent_type = type;
	for (size_t i = 0; i < catalog->entries.count; i++)
		if (catalog->entries.items[i]->heat)
			catalog->entries.items[i]->heat->percent_type = type;
}

void catalog_add_source(struct catalog *catalog, struct entry *entry, const struct margins *margins)
{
	struct listing_request wanted = entry->file->request;

	wanted.positions = margins->line_numbers;
	wanted.source = margins->source;
	wanted.inlines = margins->inlines;
	if (!(source_read_for(&wanted) & ~entry->source_read) ||
	    !listing_file_is_indexed(entry->file->listing))
		return;
	catalog_announce(catalog, "Reading the source of %.*s",
			 SLICE_ARGS(slice_cut(slice_of(entry->name), 40)));
	listing_file_replace_source(entry->file->listing, entry->function, &wanted);
	entry->source_read = source_read_for(&wanted);
	catalog_report(catalog);
}
