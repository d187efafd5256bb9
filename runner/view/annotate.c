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

/* The state of writing one input in one view. */
struct render {
	const struct view *view;
	const char *path;
	struct selection *selection;
	struct output *output;
	struct spool *spool; /* NULL where the output keeps the listing's order */
	struct summary summary;
	size_t count; /* of the functions written */
};

static const char *separator_of(const struct view *view)
{
	return view->format == FORMAT_TEXT ? "\n" : "";
}

/* A page starts with its first function, so that refused input writes nothing. */
static void start_page(const struct render *render, const struct match *first)
{
	const struct view *view = render->view;
	const struct function *function = first->function;
	struct function titled = { 0 };

	/* A page is named after its first function's file, and a recording has many. */
	if (first->heat && first->heat->dso.length) {
		struct buffer name = { 0 };

		clean_add_name(&name, slice_of(render->path));
		titled.machine = function->machine;
		titled.object = function_keep(&titled, buffer_slice(&name));
		function = &titled;
		buffer_free(&name);
	}
	if (view->format == FORMAT_HTML)
		page_write_viewer(render->output);
	page_write_settings(render->output, function, first->heat, &view->text, &view->margins);
	function_free(&titled);
}

/* `number` counts the functions that were written before this one. */
static void render_function(struct render *render, const struct match *match, size_t number,
			    struct output *output)
{
	const struct view *view = render->view;

	if (view_is_page(view) && !number)
		start_page(render, match);
	if (number && !view->samples_path)
		buffer_add_string(&output->buffer, separator_of(view));
	if (view->summary)
		summary_add(&render->summary, match->function, match->heat);
	else if (view_is_page(view))
		page_write_function(output, match->function, match->heat);
	else if (view->format == FORMAT_JSON)
		json_write(output, match->function, match->heat);
	else
		text_write_view(output, match->function, match->heat, &view->text, &view->margins);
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

	render_function(render, &(struct match){ .function = item->function }, item->number,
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

static void render_all(struct render *render, unsigned int jobs)
{
	const struct view *view = render->view;
	struct listing_file *file = selection_take_file(render->selection);

	render->spool = view->samples_path && !view->summary ? spool_open() : NULL;
	if (file)
		workers_run(file, jobs,
			    &(struct work){ render, sizeof(struct output), see_function,
					    visit_function, .join = join_output });
	for (struct match match; selection_next(render->selection, &match);)
		render_function(render, &match, render->count++,
				render->spool ? spool_add(render->spool, &match) : render->output);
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
static void end_page(const struct render *render)
{
	if (!render->count)
		start_page(render, &(struct match){ 0 });
	page_write_end(render->output);
	output_flush(render->output);
}

enum status annotate(struct view view, struct listing_request request, const char *perf,
		     struct output *output)
{
	struct selection *selection = selection_open(&view, &request, perf);
	struct render render = { &view, request.path, selection, .output = output };

	if (!selection)
		return STATUS_TROUBLE;
	view.margins.style.colour = view.colour == COLOUR_MODE_AUTO ?
					    wants_colour(stdout) :
					    view.colour == COLOUR_MODE_ALWAYS;
	render_all(&render, request.jobs);
	if (!selection_close(selection))
		return STATUS_TROUBLE;
	if (view_is_page(&view))
		end_page(&render);
	return STATUS_OK;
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

enum status annotate_argv(const struct strvec *argv, struct output *output)
{
	struct listing_request request = { 0 };
	struct view view = { 0 };

	annotate_parse_argv(argv, &view, &request);

	const enum status status = annotate(view, request, NULL, output);

	strvec_free(&view.functions);
	return status;
}

int annotate_to_stdout(void *argv)
{
	struct output output = output_to_stdout();
	const enum status status = annotate_argv(argv, &output);

	buffer_free(&output.buffer);
	return (int)status;
}
