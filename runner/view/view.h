/* A view: the options that say what to show of a listing and how. A case.ini may hold these. */
#ifndef RUNNER_VIEW_VIEW_H
#define RUNNER_VIEW_VIEW_H

#include "core/render/text.h"
#include "runner/os/message.h"
#include "runner/os/options.h"

/* In the order of --format's choices. */
enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_HTML,
	FORMAT_HTML_DATA, /* the page without its viewer */
};

/* In the order of --color's choices. */
enum colour_mode {
	COLOUR_MODE_AUTO,
	COLOUR_MODE_ALWAYS,
	COLOUR_MODE_NEVER,
};

/* A zeroed view is the default one.  */
struct view {
	enum format format;
	struct text_options text;
	struct margins margins;
	enum colour_mode colour;
	struct strvec functions; /* none for all */
	bool short_names;
	const char *source_path;
	const char *symbols_path;
	struct strvec image_paths;

	const char *samples_path; /* or NULL, and then the rest mean nothing */
	const char *dso;
	const char *symfs;
	enum percent_type percent_type;
	unsigned int top; /* 0 for all */
	bool hot;
	bool all;
	bool summary;
	const char *needs_samples; /* the first option given that means nothing without a profile */
};

static inline void view_free(struct view *view)
{
	strvec_free(&view->functions);
	strvec_free(&view->image_paths);
}

/* The one that a listing was made from, or NULL. As with any option, the last counts. */
static inline const char *view_image_path(const struct view *view)
{
	return view->image_paths.count ? view->image_paths.items[view->image_paths.count - 1] :
					 NULL;
}

static inline bool view_is_page(const struct view *view)
{
	return view->format == FORMAT_HTML || view->format == FORMAT_HTML_DATA;
}

static inline bool view_has_colour(const struct view *view)
{
	return view->colour == COLOUR_MODE_AUTO ? wants_colour(stdout) :
						  view->colour == COLOUR_MODE_ALWAYS;
}

static inline bool view_wants_positions(const struct view *view)
{
	return view->margins.line_numbers || view->summary;
}

/* Entries for a table of options. One whose argument is "FILE" reads it; none may run a program. */
/* clang-format off */
#define VIEW_OPTIONS(view) \
	{ "format", 0, "text|json|html|html-data", "the output format (default: text)", \
	  .choice = &(view)->format }, \
	{ "function", 0, "NAME", "only this function, NAME+0xOFFSET or address; may repeat", \
	  .list = &(view)->functions }, \
	{ "short-names", 0, NULL, "leave out parameters and template arguments", \
	  .flag = &(view)->short_names }, \
	{ "symbols", 0, "FILE", "name addresses from nm, System.map or kallsyms text", \
	  .string = &(view)->symbols_path }, \
	{ "image", 0, "FILE", "a listing's ELF file, or one of a log's or recording's", \
	  .list = &(view)->image_paths }, \
	{ "raw", 0, NULL, "show each address, and objdump's own operands", \
	  .flag = &(view)->text.raw }, \
	{ "labels", 0, "targets|calls|all", "which rows show their offset (default: targets)", \
	  .choice = &(view)->text.labels }, \
	{ "jump-counts", 0, NULL, "show how many jumps land on each row", \
	  .flag = &(view)->text.jump_counts }, \
	{ "full-addr", 0, NULL, "show addresses in place of offsets", \
	  .flag = &(view)->text.full_addresses }, \
	{ "arrows", 0, NULL, "draw each local jump as a line; mark fused pairs", \
	  .flag = &(view)->margins.arrows }, \
	{ "color", 0, "auto|always|never", "colour by heat and kind (default: on a terminal)", \
	  .choice = &(view)->colour }, \
	{ "source", 0, NULL, "show the source lines above their instructions", \
	  .flag = &(view)->margins.source }, \
	{ "line-numbers", 0, NULL, "show source positions", \
	  .flag = &(view)->margins.line_numbers }, \
	{ "inlines", 0, NULL, "show positions with the calls that they were inlined by", \
	  .flag = &(view)->margins.inlines }, \
	{ "source-path", 0, "DIR", "look for an ELF file's sources here first", \
	  .string = &(view)->source_path }, \
	{ "samples", 0, "FILE", "add a profile: perf script's output, or a perf.data", \
	  .string = &(view)->samples_path }, \
	{ "dso", 0, "NAME", "the profile's name for the annotated file", \
	  .string = &(view)->dso, .given = &(view)->needs_samples }, \
	{ "symfs", 0, "DIR", "the recording machine's files are under DIR", \
	  .string = &(view)->symfs, .given = &(view)->needs_samples }, \
	{ "percent-type", 0, "local-period|local-hits|global-period|global-hits", \
	  "of the function or of all (default: local-period)", \
	  .choice = &(view)->percent_type, .given = &(view)->needs_samples }, \
	{ "show", 0, "percent|samples|period", "what an event's column holds (default: percent)", \
	  .choice = &(view)->margins.style.show, .given = &(view)->needs_samples }, \
	{ "minmax-cycles", 0, NULL, "show each block's least and most cycles too", \
	  .flag = &(view)->margins.style.minmax_cycles, .given = &(view)->needs_samples }, \
	{ "top", 0, "N", "show only the N hottest functions", .number = &(view)->top, \
	  .most = 1000 * 1000, .given = &(view)->needs_samples }, \
	{ "hot", 0, NULL, "show only the loops and blocks with samples or a fault", \
	  .flag = &(view)->hot }, \
	{ "all", 0, NULL, "show the functions without samples too", .flag = &(view)->all }, \
	{ "summary", 0, NULL, "list the hottest source lines, and no instructions", \
	  .flag = &(view)->summary, .given = &(view)->needs_samples }
/* clang-format on */

#endif
