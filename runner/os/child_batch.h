/*
 * Many short tasks in few children, since starting one takes longer than annotating a listing.
 * After each task the child writes a NUL, the task's status and a newline to both stdout and
 * stderr.
 */
#ifndef RUNNER_OS_CHILD_BATCH_H
#define RUNNER_OS_CHILD_BATCH_H

#include "runner/os/child.h"

/*
 * As children_run(), for tasks that are functions and differ only in their contexts. A child that
 * ends early counts against the task that it was running, and another takes over the rest.
 */
void children_run_batched(const struct task *tasks, struct outcome *outcomes, size_t count,
			  unsigned int parallel, const char *doing);

/* In the child. */
void batch_end_task(int status);

/*
 * Takes the next task's text off the front of a child's stdout or stderr. If that task did not end,
 * it returns false, and the text is all that is left.
 */
bool batch_take_result(struct slice *stream, int *status, struct slice *text);

#endif
