#include "runner/view/selection.h"

#include "core/base/memory.h"
#include "core/model/short_name.h"
#include "core/profile/hot_rows.h"

struct selection {
	struct catalog *catalog;
	const struct view *view;
	struct lookup *lookup;
	struct entries hottest; /* under --top */
	size_t given;		/* of those */

	bool has_function;
	bool has_source;
	bool has_positions;
};

/* A function without samples is shown only on request. */
static struct entry *next_wanted(struct selection *selection)
{
	const struct view *view = selection->view;
	struct entry *entry;

	while ((entry = catalog_next(selection->catalog)))
		if (view->functions.count ?
			    lookup_in_function(selection->lookup, entry->function,
					       listing_file_image(entry->file->listing)) :
			    !entry->heat || entry->totals || view->all)
			break;
	return entry;
}

static void keep_hottest(struct selection *selection)
{
	const struct ranking ranking = selection->catalog->ranking;
	const size_t top = selection->view->top;

	for (const struct entry *entry = next_wanted(selection); entry;) {
		entries_add_copy(&selection->hottest, entry, ranking.event_count);
		entry = next_wanted(selection);
		if (entry && selection->hottest.count < 2 * top)
			continue;
		entries_sort(&selection->hottest, ranking);
		entries_cut(&selection->hottest, top);
	}
}

struct selection *selection_open(struct catalog *catalog, const struct view *view)
{
	struct selection *selection = xcalloc(1, sizeof(*selection));

	*selection = (struct selection){ catalog, view, .lookup = lookup_open(&view->functions) };
	if (view->functions.count)
		for (size_t i = 0; i < catalog_shown_files(catalog); i++)
			catalog_want_named(catalog, catalog->files.items[i], selection->lookup);
	else if (catalog->has_profile && !view->all)
		catalog_want_sampled(catalog, view->top);
	else
		catalog_want_all(catalog);
	if (view->top)
		keep_hottest(selection);
	return selection;
}

const struct entry *selection_coldest(const struct selection *selection)
{
	const size_t top = selection->view->top;

	return top && selection->hottest.count == top ? selection->hottest.items[top - 1] : NULL;
}

struct listing_file *selection_take_file(struct selection *selection)
{
	const struct view *view = selection->view;

	if (view->samples_path || view->functions.count || view->short_names ||
	    selection->catalog->reports.count)
		return NULL;

	struct catalog_file *file = selection->catalog->files.items[0];

	file->is_wanted = false;
	return file->listing;
}

void selection_note(struct selection *selection, const struct function *function)
{
	selection->has_function = true;
	for (size_t i = 0; i < function->positions.count; i++) {
		selection->has_source |= function->positions.items[i].source.length != 0;
		selection->has_positions |= function->positions.items[i].line != 0;
	}
}

const struct entry *selection_next(struct selection *selection)
{
	const struct view *view = selection->view;
	struct entry *entry = selection->given < selection->hottest.count ?
				      selection->hottest.items[selection->given++] :
				      next_wanted(selection);

	if (!entry)
		return NULL;
	if (view->short_names && view->format != FORMAT_JSON)
		function_shorten_names(entry->function);
	if (view->hot && (entry->totals || entry->function->report.number))
		hot_rows_keep(entry->function, entry->heat);
	selection_note(selection, entry->function);
	return entry;
}

static void warn_of_missing_source(const struct selection *selection)
{
	if (view_wants_positions(selection->view) && !selection->has_positions)
		complain("%s: warning: no row has a source position; that takes a program built "
			 "with -g, and for a listing objdump -l",
			 selection->catalog->name);
	else if (selection->view->margins.source && !selection->has_source)
		complain(
			"%s: warning: there is no source text; that takes a program built with "
			"-g, its source files in place or under --source-path, and for a listing objdump -S",
			selection->catalog->name);
}

bool selection_close(struct selection *selection)
{
	struct catalog *catalog = selection->catalog;

	for (size_t i = 0; i < catalog->unread.count; i++)
		lookup_in_unread(selection->lookup, catalog->unread.items[i]);

	bool fine = catalog_report(catalog) && lookup_report(selection->lookup, catalog->name);

	if (fine && selection->has_function && !catalog->has_warned_of_source)
		warn_of_missing_source(selection);
	fine = fine && catalog_report_samples(catalog);
	lookup_close(selection->lookup);
	entries_free(&selection->hottest);
	free(selection);
	return fine;
}
