#include "runner/browse/catalogue.h"

#include "core/base/memory.h"
#include "core/model/short_name.h"
#include "runner/browse/terminal.h"
#include "runner/input/samples_file.h"
#include "runner/os/stdin.h"
#include "runner/view/lookup.h"
#include "runner/view/selection.h"

#include <inttypes.h>
#include <sys/stat.h>

static struct entry *add_entry(struct catalogue *catalogue)
{
	struct entry *entry = xcalloc(1, sizeof(*entry));

	entry->order = catalogue->entries.count;
	*LIST_ADD(&catalogue->entries) = entry; /* NOLINT(bugprone-sizeof-expression) */
	return entry;
}

/* Looks among the first `count` entries. A symbol without a size may reach over later ones. */
static struct entry *entry_at(const struct catalogue *catalogue, size_t count, struct slice file,
			      struct slice section, uint64_t address)
{
	struct entry *found = NULL;

	for (size_t i = 0; i < count; i++) {
		struct entry *entry = catalogue->entries.items[i];

		if (address - entry->start < entry->end - entry->start &&
		    (!found || entry->start > found->start) && slice_is(file, entry->file) &&
		    slice_is(section, entry->section))
			found = entry;
	}
	return found;
}

static void drop_heat(struct entry *entry)
{
	if (entry->heat)
		heat_clear(entry->heat);
	free(entry->heat);
	entry->heat = NULL;
}

/* A heat points into its profile, which is closed long before the browser. */
static void keep_heat(struct catalogue *catalogue, struct entry *entry, const struct heat *heat)
{
	for (size_t event = 0; !catalogue->has_profile && event < heat->event_count; event++) {
		strvec_addf(&catalogue->event_names, "%.*s", SLICE_ARGS(heat->events[event].name));
		catalogue->events[event] = heat->events[event];
		catalogue->events[event].name = slice_of(catalogue->event_names.items[event]);
	}
	catalogue->has_profile = true;
	drop_heat(entry);
	entry->heat = xcalloc(1, sizeof(*heat));
	heat_copy(entry->heat, heat, entry->function.count);
	entry->heat->events = catalogue->events;
	entry->heat->dso = slice_of(heat->dso.length ? entry->file : "");
}

static struct slice file_of(const struct catalogue *catalogue, const struct function *function)
{
	const bool may_be_several = catalogue->is_recording || !catalogue->is_lazy;

	return may_be_several && function->addresses_repeat ? function_object(function) :
							      slice_of("");
}

static struct slice section_of(const struct function *function)
{
	return function->is_relocatable ? function_section(function) : slice_of("");
}

static void fill(struct catalogue *catalogue, struct entry *entry, const struct match *match)
{
	const struct function *function = match->function;
	struct buffer name = { 0 };

	if (!entry->file) {
		entry->file = xslicedup(file_of(catalogue, function));
		entry->section = xslicedup(section_of(function));
	}
	cell_add_title(&name, function);
	free(entry->name);
	entry->name = xstrdup(buffer_string(&name));
	buffer_free(&name);
	entry->section_index = function->section_index;
	entry->start = function->start;
	entry->end = function->end;
	entry->read_for = catalogue->view.margins;
	if (entry->function.count != function->count)
		drop_heat(entry);
	function_free(&entry->function);
	function_copy(&entry->function, function);
	if (match->heat)
		keep_heat(catalogue, entry, match->heat);
}

/* Disassembles what --function would, in one file of a recording or with "" in any. */
static struct entry *fetch(struct catalogue *catalogue, const char *text, const char *file,
			   bool keeps_mark)
{
	struct view view = catalogue->view;
	struct entry *first = NULL;

	/* The functions that have samples are loaded already, unless --top left them out. */
	if (!catalogue->is_recording && !view.top)
		view.samples_path = view.needs_samples = NULL;
	view.top = 0;
	view.dso = *file ? file : view.dso;
	strvec_add(&view.functions, text);
	terminal_show_progress("Disassembling...");

	struct selection *selection = selection_open(&view, &catalogue->request, catalogue->perf);

	for (struct match match; selection && selection_next(selection, &match);) {
		const struct function *function = match.function;
		struct entry *entry =
			entry_at(catalogue, catalogue->entries.count, file_of(catalogue, function),
				 section_of(function), function->start);

		if (!entry || entry->start != function->start)
			entry = add_entry(catalogue);

		const struct row *mark = cell_marked_row(&entry->function);
		const size_t marked = mark ? (size_t)(mark - entry->function.rows) : SIZE_MAX;

		fill(catalogue, entry, &match);
		for (size_t row = 0; !keeps_mark && row < function->count; row++)
			entry->function.rows[row].marked = row == marked;
		first = first ? first : entry;
	}
	if (selection)
		selection_close(selection);
	strvec_free(&view.functions);
	return first;
}

struct entry *catalogue_fetch_address(struct catalogue *catalogue, const char *file,
				      uint64_t address)
{
	char text[sizeof("0x") + 16];

	snprintf(text, sizeof(text), "0x%" PRIx64, address);
	return catalogue->is_lazy ? fetch(catalogue, text, file, false) : NULL;
}

static void fetch_entry(struct catalogue *catalogue, const struct entry *entry)
{
	if (*entry->section)
		fetch(catalogue, entry->name, entry->file, false);
	else
		catalogue_fetch_address(catalogue, entry->file, entry->start);
}

struct entry *catalogue_entry_at(const struct catalogue *catalogue, const char *file,
				 struct slice section, uint64_t address)
{
	return entry_at(catalogue, catalogue->entries.count, slice_of(file), section, address);
}

struct entry *catalogue_fetch_name(struct catalogue *catalogue, struct slice name)
{
	char *text = xslicedup(name);
	struct entry *entry = catalogue->is_lazy ? fetch(catalogue, text, "", false) : NULL;

	free(text);
	return entry;
}

bool catalogue_load(struct catalogue *catalogue, struct entry *entry)
{
	if (!entry->function.count)
		fetch_entry(catalogue, entry);
	return entry->function.count != 0;
}

void catalogue_add_source(struct catalogue *catalogue, struct entry *entry,
			  const struct margins *margins)
{
	const struct margins *has = &entry->read_for;

	catalogue->view.margins.source = margins->source;
	catalogue->view.margins.line_numbers = margins->line_numbers;
	catalogue->view.margins.inlines = margins->inlines;
	if (catalogue->is_lazy &&
	    ((margins->source && !has->source) || (margins->inlines && !has->inlines) ||
	     (margins->line_numbers && !has->line_numbers && !has->source)))
		fetch_entry(catalogue, entry);
}

bool catalogue_has_namesake(const struct catalogue *catalogue, struct entry *entry)
{
	while (!entry->has_namesake && entry->compared < catalogue->entries.count) {
		const struct entry *other = catalogue->entries.items[entry->compared++];

		entry->has_namesake = other != entry && strcmp(other->name, entry->name) == 0 &&
				      strcmp(other->file, entry->file) == 0;
	}
	return entry->has_namesake;
}

static int compare_heat(const void *left, const void *right)
{
	const struct entry *a = *(struct entry *const *)left;
	const struct entry *b = *(struct entry *const *)right;
	const int order = counts_compare(a->heat->totals, b->heat->totals, a->heat->event_count,
					 a->heat->percent_type);

	return order ? order : compare_numbers(a->order, b->order);
}

/* Of a file that can be read again, only the functions with samples; of any other, all. */
static bool load_at_once(struct catalogue *catalogue)
{
	struct view view = catalogue->view;

	view.all = !catalogue->is_lazy;
	view.top = catalogue->is_lazy ? view.top : 0;

	struct selection *selection = selection_open(&view, &catalogue->request, catalogue->perf);

	for (struct match match; selection && selection_next(selection, &match);) {
		struct entry *entry = add_entry(catalogue);

		fill(catalogue, entry, &match);
		entry->order = match.order;
		catalogue->shown += match.heat && match.heat->sampled;
	}
	if (catalogue->has_profile)
		qsort(catalogue->entries.items, catalogue->entries.count, sizeof(struct entry *),
		      compare_heat);
	return selection && selection_close(selection);
}

/* Returns 0 for a symbol that starts no function. */
static uint32_t code_section_of(const struct image *image, const struct symbol *symbol)
{
	const uint32_t index =
		symbol->section ? symbol->section : image_section_at(image, symbol->address);

	if (!index || symbol->outer != symbol || (symbol->section && !symbol->name.length))
		return 0;
	return image_section(image, index)->is_code ? index : 0;
}

static void list_symbols(struct catalogue *catalogue, const struct image *image)
{
	const size_t loaded = catalogue->entries.count;
	struct buffer name = { 0 };

	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];
		const uint32_t index = code_section_of(image, symbol);
		const struct slice section = symbol->section ?
						     image_section(image, symbol->section)->name :
						     slice_of("");

		if (!index || entry_at(catalogue, loaded, slice_of(""), section, symbol->address))
			continue;
		name.length = 0;
		if (catalogue->view.short_names && symbol->shown.length)
			name_add_short(&name, symbol->shown);
		else
			cell_add_place(&name,
				       &(struct place){ true, symbol->address, symbol->shown, 0 });

		struct entry *entry = add_entry(catalogue);

		entry->name = xstrdup(buffer_string(&name));
		entry->file = xstrdup("");
		entry->section = xslicedup(section);
		entry->section_index = index;
		entry->start = symbol->address;
		entry->end = symbol->last + 1;
	}
	buffer_free(&name);
}

static bool has_function_symbols(const struct image *image)
{
	for (size_t i = 0; i < image->symbols.count; i++)
		if (code_section_of(image, &image->symbols.items[i]))
			return true;
	return false;
}

static bool can_be_read_again(const char *path)
{
	struct stat status;

	return !path_is_stdin(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool catalogue_open(struct catalogue *catalogue)
{
	const struct view *view = &catalogue->view;
	struct listing_request request = catalogue->request;
	struct listing_file *file = NULL;

	catalogue->request.any_source = true;
	catalogue->view.margins.line_numbers |= view->margins.inlines;
	catalogue->is_lazy = catalogue->is_recording = is_recording(request.path);
	request.symbols_path = view->symbols_path;
	if (!catalogue->is_recording && can_be_read_again(request.path) &&
	    !(view->top && view->samples_path && !can_be_read_again(view->samples_path))) {
		file = listing_file_open(&request);
		if (!file)
			return false;
		catalogue->is_lazy = !listing_file_image(file)->is_archive &&
				     has_function_symbols(listing_file_image(file));
	}

	/* Reading also finds the options that conflict. */
	const bool needs_no_reading = file && catalogue->is_lazy && !view->samples_path &&
				      !view->needs_samples && !view->image_path;
	const bool fine = needs_no_reading || load_at_once(catalogue);

	if (fine && file && catalogue->is_lazy)
		list_symbols(catalogue, listing_file_image(file));
	if (view->all || !catalogue->shown)
		catalogue->shown = catalogue->entries.count;
	if (view->top && view->top < catalogue->shown)
		catalogue->shown = view->top;
	return (!file || listing_file_close(file)) && fine;
}

void catalogue_free(struct catalogue *catalogue)
{
	for (size_t i = 0; i < catalogue->entries.count; i++) {
		struct entry *entry = catalogue->entries.items[i];

		drop_heat(entry);
		function_free(&entry->function);
		free(entry->name);
		free(entry->file);
		free(entry->section);
		free(entry);
	}
	free(catalogue->entries.items);
	strvec_free(&catalogue->event_names);
}

struct spot entry_opening(struct entry *entry, size_t event)
{
	const struct row *mark = cell_marked_row(&entry->function);
	const struct heat *heat = entry->heat;
	size_t best = 0;

	for (size_t row = 0; heat && row < entry->function.count; row++)
		if (count_weight(heat_count(heat, row, event), heat->percent_type) >
		    count_weight(heat_count(heat, best, event), heat->percent_type))
			best = row;
	return (struct spot){ entry, mark ? (size_t)(mark - entry->function.rows) : best };
}

static struct entry *find_loaded(const struct catalogue *catalogue, const char *text)
{
	struct strvec texts = { 0 };
	struct entry *found = NULL;

	strvec_add(&texts, text);

	struct lookup *lookup = lookup_open(&texts);

	for (size_t i = 0; !found && i < catalogue->entries.count; i++) {
		struct function *function = &catalogue->entries.items[i]->function;
		const struct row *mark = cell_marked_row(function);
		const size_t marked = mark ? (size_t)(mark - function->rows) : 0;

		/* A new mark takes the old one's place. */
		if (mark)
			function->rows[marked].marked = false;
		if (function->count && lookup_in_function(lookup, function, &(struct image){ 0 }))
			found = catalogue->entries.items[i];
		if (mark && !cell_marked_row(function))
			function->rows[marked].marked = true;
	}
	if (found || !catalogue->is_lazy)
		lookup_report(lookup, path_label(catalogue->request.path));
	lookup_close(lookup);
	strvec_free(&texts);
	return found;
}

struct spot catalogue_find(struct catalogue *catalogue, const char *text)
{
	struct entry *entry = find_loaded(catalogue, text);

	if (!entry && catalogue->is_lazy)
		entry = fetch(catalogue, text, "", true);
	return entry ? entry_opening(entry, 0) : (struct spot){ 0 };
}
