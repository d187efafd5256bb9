/* Works perf's TUI in a pseudo-terminal, a key at a time. */
#ifndef RUNNER_SUBJECT_PERF_TERMINAL_H
#define RUNNER_SUBJECT_PERF_TERMINAL_H

#include "core/base/slice.h"

/* This line follows each screen that is printed. */
#define SCREEN_END "-- end of screen --\n"

enum {
	HEADER_LINES = 2, /* above a function's rows */
	SHOWN_WIDTH = 131,
};

struct tui_tour {
	char *const *argv;
	size_t lines;	  /* that the function takes */
	size_t call_line; /* of a call to follow, from 0; or SIZE_MAX */
};

/*
 * For a task's function. Prints the screen with each of the lines selected in turn. After that of
 * the call come two more: the callee's, and the caller's again. Ends as perf does.
 */
int tui_tour_run(void *context);

#endif
