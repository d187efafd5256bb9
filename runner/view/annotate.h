/* Annotates one file in one view, for `xanno annotate` and for the subject "self". */
#ifndef RUNNER_VIEW_ANNOTATE_H
#define RUNNER_VIEW_ANNOTATE_H

#include "runner/input/listing_file.h"
#include "runner/view/view.h"

/*
 * The view supplies the request's symbols, source and functions. `perf` reads a perf.data file, and
 * may be NULL. Flushes the output, prints errors on stderr, and dies on options that conflict.
 */
enum status annotate(struct view view, struct listing_request request, const char *perf,
		     struct output *output);

/*
 * Reads the command line "annotate [--arch ARCH] VIEW-FLAGS FILE", which it may reorder, into a
 * zeroed view and request that then borrow from it.
 */
void annotate_parse_argv(const struct strvec *argv, struct view *view,
			 struct listing_request *request);

/* Runs such a command line, a struct strvec. It has the form of a child's function. */
int annotate_to_stdout(void *argv);

#endif
