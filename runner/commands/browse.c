/* xanno browse: what annotate shows, in the terminal. */
#include "runner/browse/browser.h"
#include "runner/commands/commands.h"

#include <unistd.h>

static enum status run(int argc, char **argv)
{
	struct view view = { 0 };
	struct listing_request request;
	const char *perf = NULL;

	annotate_parse_options(&browse_command, argc, argv, &view, &request, &perf);
	if (view.format != FORMAT_TEXT || view.summary || view.hot)
		usage_error("--format, --summary and --hot are for 'xanno annotate'");
	if (view.functions.count > 1)
		usage_error("browse opens at one --function");
	if (!isatty(STDOUT_FILENO))
		die("browse needs a terminal; to write to a file or a pipe, use 'xanno annotate'");

	const bool fine = browse(view, request, perf);

	view_free(&view);
	return fine ? STATUS_OK : STATUS_TROUBLE;
}

const struct command browse_command = {
	.name = "browse",
	.operands = "[FILE]",
	.max_operands = 1,
	.summary = "browse the same in the terminal",
	.details = "FILE is whatever annotate takes. --function says where to open, and the other\n"
		   "options how it looks at first, but --format, --summary and --hot are refused.\n"
		   "Press h for the keys.\n",
	.main = run,
};
