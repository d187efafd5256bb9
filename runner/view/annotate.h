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

/* The same for the command line "annotate [--arch ARCH] VIEW-FLAGS FILE", which it may reorder. */
enum status annotate_argv(const struct strvec *argv, struct output *output);

/* Only reads those arguments, into a zeroed view and request that then borrow from them. */
void annotate_parse_argv(const struct strvec *argv, struct view *view,
			 struct listing_request *request);

/* annotate_argv() as a child's function. It takes a struct strvec. */
int annotate_to_stdout(void *argv);

#endif
