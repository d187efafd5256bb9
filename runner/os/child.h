/* Child processes. None starts through a shell, each has a time limit, and none outlives xanno. */
#ifndef RUNNER_OS_CHILD_H
#define RUNNER_OS_CHILD_H

#include "core/base/buffer.h"

#include <sys/types.h>

enum {
	DEFAULT_TIME_LIMIT = 120
};

struct task {
	/* A program, found through PATH; or a function, which runs in a forked copy of xanno. */
	char *const *argv;
	int (*function)(void *context);
	void *context;

	const char *folder;		/* to run in, or NULL */
	const char *const *environment; /* "NAME=value" sets, "NAME" unsets; ends with NULL */
	struct slice input;		/* its stdin */
	unsigned int seconds;		/* 0 for DEFAULT_TIME_LIMIT */
	uint64_t file_size_limit;	/* ends a child that writes without end; 0 for none */
};

enum ending {
	ENDING_EXITED,	    /* `code` is the exit status */
	ENDING_CRASHED,	    /* `code` is the signal */
	ENDING_TIMED_OUT,   /* `code` is the limit, in seconds */
	ENDING_NOT_STARTED, /* `code` is an errno */
};

struct outcome {
	enum ending ending;
	int code;
	struct buffer out;
	struct buffer err;
};

static inline bool outcome_succeeded(const struct outcome *outcome)
{
	return outcome->ending == ENDING_EXITED && outcome->code == 0;
}

/* Returns "exited with status 2: " and the first line of stderr, or the like. Free it. */
char *outcome_describe(const struct outcome *outcome);
void outcome_free(struct outcome *outcome);

void child_run(const struct task *task, struct outcome *outcome);

/* Runs the tasks, `parallel` at a time. `doing` names the work in the progress line, or is NULL. */
void children_run(const struct task *tasks, struct outcome *outcomes, size_t count,
		  unsigned int parallel, const char *doing);

/* Call this before starting a thread, which would otherwise swallow the news of a child's end. */
void child_block_signal(void);

/* How many processors this process may use, up to CHILD_LIMIT. */
unsigned int processor_count(void);

/* A child that runs while the caller does something else, such as read what it writes. */
struct child {
	pid_t pid; /* 0 if it did not start, and once it has been waited for */
	int start_error;
	int out; /* -1 when the caller took the output */
	int err;
	int pipe; /* see child_start_piped(); or -1 */
	unsigned int seconds;
	int64_t deadline; /* in milliseconds */
};

/* `out` is the child's stdout, or -1 to collect that in the outcome. */
void child_start(struct child *child, const struct task *task, int out);

/* Its stdout is a pipe, for child_read(). */
void child_start_piped(struct child *child, const struct task *task);

/*
 * Returns 0, with the outcome, once the child has ended. The time limit is on its silence, so that
 * a large job may take long and a reader may sit in a pager all day.
 */
size_t child_read(struct child *child, char *into, size_t size, struct outcome *outcome);

bool child_has_ended(const struct child *child);

/* Returns early when any child ends. The deadline is by clock_milliseconds(). */
void child_sleep_until(int64_t deadline);

/* Waits at most the task's time limit, counted from this call. */
void child_finish(struct child *child, struct outcome *outcome);

/* Kills the child, which counts as timed out unless it had ended. */
void child_stop(struct child *child, struct outcome *outcome);

#endif
