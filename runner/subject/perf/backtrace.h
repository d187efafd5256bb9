/* Finds where a child process crashes. */
#ifndef RUNNER_SUBJECT_PERF_BACKTRACE_H
#define RUNNER_SUBJECT_PERF_BACKTRACE_H

#include "core/base/slice.h"

#include <sys/types.h>

/*
 * For a task's function. Runs a program under ptrace, and ends as that does. If it crashes, stderr
 * gets a line that backtrace_find() knows. Where tracing is forbidden, the program just runs.
 */
int backtrace_run(void *argv);

/* "call__parse < disasm_line__new < perf+0x1a2b", from that stderr; or nothing. */
struct slice backtrace_find(struct slice errors);

/* Ends this process as a child did, by the status that waitpid() gave. */
int end_as_child(int status);

#endif
