/* What perf's TUI is asked to do with a function, and the judging of its screens. */
#ifndef RUNNER_SUBJECT_PERF_TUI_H
#define RUNNER_SUBJECT_PERF_TUI_H

#include "runner/subject/perf/terminal.h"
#include "runner/subject/perf/view_check.h"

/* The function's main views must have been judged. */
struct tui_tour tui_plan(const struct perf_function *function, char *const *argv);

void tui_check(struct view_check *check);

/* Adds the first screen, and of each later one the lines that have changed. */
void tui_add_changes(struct buffer *out, struct slice screens);

#endif
