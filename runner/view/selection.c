#include "runner/view/selection.h"

#include "core/base/memory.h"
#include "core/model/short_name.h"
#include "core/profile/hot_rows.h"
#include "runner/input/samples_file.h"
#include "runner/os/stdin.h"
#include "runner/view/plan.h"
#include "runner/view/ranking.h"

struct selection {
	const struct view *view;
	const char *name;
	struct plan plan;
	size_t current;	       /* of the plan's files */
	bool has_read_current; /* so only the functions that were held back are left */
	bool failed;
	uint32_t orders_before; /* in the earlier files */
	uint32_t last_order;
	struct ranking ranking;

	/* What the last match points to, where that is not the reader's or the matcher's own. */
	struct function function;
	struct heat heat;
	bool *shown;

	bool has_function;
	bool has_source;
	bool has_positions;
};

static bool view_wants_positions(const struct view *view)
{
	return view->margins.line_numbers || view->summary;
}

/* perf calls both f(int) and f(long) "f", so a profile needs the other overloads listed too. */
static bool names_one_overload(const struct strvec *names)
{
	for (size_t i = 0; i < names->count; i++)
		if (strchr(names->items[i], '(') ||
		    slice_starts_with(slice_of(names->items[i]), "_Z"))
			return true;
	return false;
}

static void check_options(const struct view *view, const char *path, bool is_whole)
{
	if (is_whole && (view->samples_path || view->symbols_path || view->image_path))
		usage_error("--samples, --symbols and --image are for one file, and not for a "
			    "perf.data file as FILE");
	if (view->needs_samples && !view->samples_path && !is_whole)
		usage_error("--%s needs a profile from --samples", view->needs_samples);
	if ((view->summary || view->hot) && view_is_page(view))
		usage_error("--%s is written as text or JSON, not as a page",
			    view->summary ? "summary" : "hot");
	if (view->samples_path && path_is_stdin(view->samples_path) && path_is_stdin(path))
		usage_error("the samples and the listing cannot both come from stdin");
}

static void warn_of_missing_inlines(const struct selection *selection)
{
	const struct image *image = listing_file_image(selection->plan.files->file);

	if (!image->sections.count || image->is_archive || selection->view->image_path)
		complain(
			"%s: warning: --inlines takes an ELF file, and not a listing or an archive",
			selection->name);
}

struct selection *selection_open(struct view *view, const struct listing_request *request,
				 const char *perf)
{
	const bool is_whole = is_recording(request->path);
	struct listing_request filled = *request;

	check_options(view, request->path, is_whole);
	if (is_whole)
		view->samples_path = request->path;
	view->margins.line_numbers |= view->margins.inlines;
	filled.reads_dwarf = true;
	filled.inlines = view->margins.inlines;
	filled.source_path = view->source_path;
	filled.symbols_path = view->symbols_path;
	filled.image_path = view->image_path;
	filled.source = view->margins.source;
	filled.any_source |= view_is_page(view);
	filled.positions |= view_wants_positions(view);
	if (is_whole || !view->samples_path || !names_one_overload(&view->functions))
		filled.functions = &view->functions;

	struct selection *selection = xcalloc(1, sizeof(*selection));

	selection->view = view;
	selection->name = path_label(request->path);
	selection->plan = (struct plan){ view, .lookup = lookup_open(&view->functions) };
	selection->ranking.most = view->top;
	if ((is_whole ? plan_recording : plan_file)(&selection->plan, filled, perf)) {
		if (view->margins.inlines)
			warn_of_missing_inlines(selection);
		return selection;
	}
	selection->failed = true;
	selection_close(selection);
	return NULL;
}

static bool read_match(struct selection *selection, const struct planned_file *planned,
		       struct match *match)
{
	while (!planned->is_skipped && !selection->has_read_current) {
		const struct function *function = listing_file_next(planned->file);

		*match = (struct match){ .function = function, .order = selection->last_order + 1 };
		selection->has_read_current = !function;
		if (function &&
		    (!planned->matcher || matcher_offer(planned->matcher, function, match)))
			return true;
	}
	return planned->matcher && matcher_release(planned->matcher, match);
}

/* Points the match at a copy of its function, which may be changed. */
static struct function *own_function(struct selection *selection, struct match *match)
{
	if (match->function != &selection->function) {
		function_free(&selection->function);
		function_copy(&selection->function, match->function);
		match->function = &selection->function;
	}
	return &selection->function;
}

static struct heat *own_heat(struct selection *selection, struct match *match)
{
	selection->heat = *match->heat;
	match->heat = &selection->heat;
	return &selection->heat;
}

/* A function without samples is shown only on request. */
static bool is_wanted(struct selection *selection, const struct planned_file *planned,
		      struct match *match)
{
	if (!selection->view->functions.count)
		return !match->heat || match->heat->sampled || selection->view->all;
	return lookup_in_function(selection->plan.lookup, own_function(selection, match),
				  listing_file_image(planned->file));
}

/* The files of a recording share their addresses, and a copy in the cache has no telling name. */
static void name_file(struct selection *selection, struct slice dso, struct match *match)
{
	struct function *function = own_function(selection, match);

	function->object = function_keep(function, dso);
	function->addresses_repeat = true;
	own_heat(selection, match)->dso = dso;
}

static bool next_wanted(struct selection *selection, struct match *match)
{
	while (selection->current < selection->plan.count) {
		struct planned_file *planned = &selection->plan.files[selection->current];

		while (read_match(selection, planned, match)) {
			match->order += selection->orders_before;
			if (match->order > selection->last_order)
				selection->last_order = match->order;
			if (!is_wanted(selection, planned, match))
				continue;
			if (planned->dso.length)
				name_file(selection, planned->dso, match);
			return true;
		}
		selection->orders_before = selection->last_order;
		selection->has_read_current = false;
		selection->current++;
	}
	return false;
}

struct listing_file *selection_take_file(struct selection *selection)
{
	const struct view *view = selection->view;

	if (view->samples_path || view->functions.count || view->short_names)
		return NULL;
	return selection->plan.files[selection->current++].file;
}

void selection_note(struct selection *selection, const struct function *function)
{
	selection->has_function = true;
	for (size_t i = 0; i < function->positions.count; i++) {
		selection->has_source |= function->positions.items[i].source.length != 0;
		selection->has_positions |= function->positions.items[i].line != 0;
	}
}

bool selection_next(struct selection *selection, struct match *match)
{
	const struct view *view = selection->view;

	while (view->top && next_wanted(selection, match))
		ranking_add(&selection->ranking, match);
	if (view->top ? !ranking_next(&selection->ranking, match) : !next_wanted(selection, match))
		return false;
	if (view->short_names && view->format != FORMAT_JSON)
		function_shorten_names(own_function(selection, match));
	if (view->hot && match->heat && match->heat->sampled) {
		free(selection->shown);
		selection->shown = xcalloc(match->function->count, sizeof(*selection->shown));
		hot_rows_find(selection->shown, match->function, match->heat);
		own_heat(selection, match)->shown = selection->shown;
	}
	selection_note(selection, match->function);
	return true;
}

static void warn_of_missing_source(const struct selection *selection)
{
	if (view_wants_positions(selection->view) && !selection->has_positions)
		complain("%s: warning: no row has a source position; that takes a program built "
			 "with -g, and for a listing objdump -l",
			 selection->name);
	else if (selection->view->margins.source && !selection->has_source)
		complain(
			"%s: warning: there is no source text; that takes a program built with "
			"-g, its source files in place or under --source-path, and for a listing objdump -S",
			selection->name);
}

static void warn_of_samples(const struct selection *selection, const struct matcher *matcher)
{
	struct error warning;

	for (unsigned int cursor = 0; matcher && matcher_warning(matcher, &cursor, &warning);)
		complain_about(path_label(selection->view->samples_path), &warning);
}

bool selection_close(struct selection *selection)
{
	struct plan *plan = &selection->plan;
	const bool is_read = !selection->failed && selection->current == plan->count;
	const bool fine = plan_close_files(plan) && !selection->failed &&
			  (!is_read || lookup_report(plan->lookup, selection->name));

	if (fine && is_read && selection->has_function)
		warn_of_missing_source(selection);
	for (size_t i = 0; fine && is_read && i < plan->count; i++)
		warn_of_samples(selection, plan->files[i].matcher);
	lookup_close(plan->lookup);
	plan_free(plan);
	ranking_free(&selection->ranking);
	function_free(&selection->function);
	free(selection->shown);
	free(selection);
	return fine;
}
