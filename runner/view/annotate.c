#include "runner/view/annotate.h"

#include "core/base/clean.h"
#include "core/base/memory.h"
#include "core/render/json.h"
#include "core/render/page/page.h"
#include "core/render/summary.h"
#include "runner/input/arch_names.h"
#include "runner/input/workers.h"
#include "runner/os/file.h"
#include "runner/view/selection.h"
#include "runner/view/spool.h"
#include "runner/view/unread.h"

#include <stdatomic.h>

/* The state of writing one input in one view. */
struct render {
	const struct view *view;
	const char *path;
	struct selection *selection;
	struct output *output;
	struct spool *spool; /* NULL where the output keeps the listing's order */
	struct summary summary;
	size_t count; /* of the functions written */
	atomic_bool has_placeholder;
	size_t reports_told; /* how many of a log's reports have been passed */
};

static const char *separator_of(const struct view *view)
{
	return view->format == FORMAT_TEXT ? "\n" : "";
}

/* A page starts with its first function, so that refused input writes nothing. */
static void start_page(const struct render *render, const struct function *function,
		       const struct heat *heat)
{
	const struct view *view = render->view;
	struct function titled = { 0 };

	/* A page is named after its first function's file, and a recording has many. */
	if (heat && heat->dso.length) {
		struct buffer name = { 0 };

		clean_add_name(&name, slice_of(render->path));
		titled.machine = function->machine;
		titled.object = function_keep(&titled, buffer_slice(&name));
		function = &titled;
		buffer_free(&name);
	}
	if (view->format == FORMAT_HTML)
		page_write_viewer(render->output);
	page_write_settings(render->output, function, heat, &view->text, &view->margins);
	function_free(&titled);
}

static void render_function(struct render *render, const struct function *function,
			    const struct heat *heat, bool is_first, struct output *output)
{
	const struct view *view = render->view;

	for (size_t row = 0; function->lacks_relocations && row < function->count; row++)
		if (function->rows[row].relocated &&
		    !function_insn(function, row).place.symbol.length)
			render->has_placeholder = true;
	if (view_is_page(view) && is_first)
		start_page(render, function, heat);
	if (!is_first && !view->samples_path)
		buffer_add_string(&output->buffer, separator_of(view));
	if (view->summary)
		summary_add(&render->summary, function, heat);
	else if (view_is_page(view))
		page_write_function(output, function, heat);
	else if (view->format == FORMAT_JSON)
		json_write(output, function, heat);
	else
		text_write_view(output, function, heat, &view->text, &view->margins);
}

static void see_function(void *context, const struct function *function)
{
	struct render *render = context;

	selection_note(render->selection, function);
	render->count++;
}

static void visit_function(void *context, const struct work_item *item)
{
	struct render *render = context;

	render_function(render, item->function, NULL, item->is_first,
			item->held ? item->held : render->output);
}

static void join_output(void *context, void *held, bool is_wanted)
{
	const struct render *render = context;
	struct output *output = held;

	if (is_wanted)
		output_pass(render->output, output);
	buffer_free(&output->buffer);
}

static void write_unread(const struct view *view, const struct catalog *catalog,
			 const struct entry *entry, struct output *output)
{
	const struct heat heat = unread_heat(entry, &catalog->profile.profile, view->percent_type);
	const struct slice name = slice_of(entry->name);

	if (view_is_page(view))
		page_write_unread(output, name, &heat, entry->reason);
	else
		text_write_unread(output, name, &heat, entry->reason, &view->margins.style);
}

/* --top takes as many of these as of the functions, but none that is colder than all of those. */
static void spool_unread(struct render *render, const struct catalog *catalog)
{
	const struct view *view = render->view;
	const struct ranking by = catalog->ranking;
	const struct entry *coldest = selection_coldest(render->selection);

	if (view->format == FORMAT_JSON) /* each of its lines is an instruction */
		return;
	for (size_t i = 0; i < catalog->unread.count && (!view->top || i < view->top); i++) {
		const struct entry *entry = catalog->unread.items[i];

		if (!coldest || !coldest->totals ||
		    counts_compare(entry->totals, coldest->totals, by.event_count,
				   by.percent_type) <= 0)
			write_unread(view, catalog, entry, spool_add(render->spool, entry));
	}
}

/* Tells why the faults of a log, up to number `end`, have no code. In text, each is a piece. */
static void tell_of_reports(struct render *render, const struct catalog *catalog, size_t end)
{
	for (; render->reports_told < end && !render->view->functions.count;
	     render->reports_told++) {
		const struct log_listing *log = listing_file_log(catalog->files.items[0]->listing);
		const struct log_report *report = &log->log.reports.items[render->reports_told];
		struct buffer *out = &render->output->buffer;

		if (catalog->reports.items[render->reports_told]->function)
			continue;
		if (render->view->format != FORMAT_TEXT) {
			catalog_explain_report(catalog, render->reports_told);
			continue;
		}
		buffer_add_string(out, render->count++ ? separator_of(render->view) : "");
		log_report_add_place(out, report);
		buffer_add_string(out, report->kind.length || report->time.length ? ":  " : ":");
		log_report_add_cause(out, report);
		buffer_printf(out, "\n   %s\n", log->excerpts[render->reports_told].lack.message);
	}
}

static void render_all(struct render *render, const struct catalog *catalog, unsigned int jobs)
{
	const struct view *view = render->view;
	struct listing_file *file = selection_take_file(render->selection);

	render->spool = view->samples_path && !view->summary ? spool_open(catalog->ranking) : NULL;
	if (file)
		workers_run(file, jobs,
			    &(struct work){ render, sizeof(struct output), see_function,
					    visit_function, join_output, .may_cut = true });
	for (const struct entry *entry; (entry = selection_next(render->selection));) {
		tell_of_reports(render, catalog, entry->function->report.number);
		render_function(render, entry->function, entry->heat, !render->count++,
				render->spool ? spool_add(render->spool, entry) : render->output);
	}
	tell_of_reports(render, catalog, catalog->reports.count);
	if (render->spool && !view->functions.count && !view_is_page(view))
		spool_unread(render, catalog);
	if (render->spool)
		spool_copy(render->spool, render->output, separator_of(view));
	else if (view->summary && view->format == FORMAT_JSON)
		summary_write_json(render->output, &render->summary);
	else if (view->summary)
		summary_write_text(render->output, &render->summary, &view->margins.style);
	spool_close(render->spool);
	summary_free(&render->summary);
	output_flush(render->output);
}

/* A page that lacks this ending tells its reader that it was cut short. */
static void end_page(const struct render *render, const struct catalog *catalog)
{
	if (!render->count)
		start_page(render, NULL, NULL);
	for (size_t i = 0; i < catalog->unread.count; i++)
		write_unread(render->view, catalog, catalog->unread.items[i], render->output);
	page_write_end(render->output);
	output_flush(render->output);
}

enum status annotate(struct view view, struct listing_request request, const char *perf,
		     struct output *output)
{
	struct catalog catalog = { 0 };
	struct render render = { &view, request.path, .output = output };

	request.may_lack_bytes = true;

	bool fine = catalog_open(&catalog, &view, &request, perf);

	view.margins.style.colour = view_has_colour(&view);
	if (fine) {
		render.selection = selection_open(&catalog, &view);
		render_all(&render, &catalog, request.jobs);
		fine = selection_close(render.selection);
	}
	if (fine && render.has_placeholder)
		complain(
			"%s: warning: this listing of an object was made without -r, so the places "
			"shown as ? are unknown; add -r, or give the object itself",
			catalog.name);
	if (fine && view_is_page(&view))
		end_page(&render, &catalog);
	catalog_free(&catalog);
	return fine ? STATUS_OK : STATUS_TROUBLE;
}

void annotate_parse_argv(const struct strvec *argv, struct view *view,
			 struct listing_request *request)
{
	static const struct command command = { "annotate", "FILE", 1, .max_operands = 1 };
	const char *arch = NULL;
	const struct opt table[] = {
		VIEW_OPTIONS(view),
		{ "arch", 0, "ARCH", "the architecture", .string = &arch },
		{ "debug-dir", 0, "DIR", "where debug files are", .string = &request->debug_dir },
		{ 0 },
	};

	request->path =
		parse_other_options(&command, (int)argv->count, argv->items, table).items[0];
	if (arch)
		request->machine = machine_named(arch);
}

int annotate_to_stdout(void *argv)
{
	struct output output = output_to_stdout();
	struct listing_request request = { 0 };
	struct view view = { 0 };

	annotate_parse_argv(argv, &view, &request);

	const enum status status = annotate(view, request, NULL, &output);

	view_free(&view);
	buffer_free(&output.buffer);
	return (int)status;
}
