/*
 * Runs perf on functions, several at a time. Its exit status proves nothing, and one bad function
 * can silence or crash others, so it runs again until each has come back or has failed alone.
 */
#ifndef RUNNER_SUBJECT_PERF_RUNS_H
#define RUNNER_SUBJECT_PERF_RUNS_H

#include "runner/subject/perf/recording.h"
#include "runner/subject/perf/workdir.h"

enum {
	RUN_LIMIT = 32,	      /* functions in one run */
	DEFAULT_SECONDS = 60, /* for one run */
};

/* Functions of one architecture that go to perf together. */
struct run {
	struct perf_function *items[RUN_LIMIT];
	size_t count;
	size_t rows;
	enum perf_view view;
	bool is_traced;	  /* so that a crash has a backtrace */
	const char *name; /* of its files; NULL for the machine's name and a number */
};

struct runs {
	struct run *items;
	size_t count;
	size_t capacity;
};

/* What lasts from one run to the next. */
struct driver {
	struct subject *subject;
	struct workdir workdir;
	struct recording_style style;
	struct arena text; /* what perf printed, and the reasons for failures */
	uint32_t commands; /* how many were numbered */
	unsigned int timeouts;
	bool works; /* perf has shown a function, or has failed in a way that it tells of */
};

/* Adds functions to the runs from number `first_open` on, and starts more runs as they fill up. */
void runs_add(struct runs *runs, size_t first_open, enum perf_view view,
	      struct perf_function *const *functions, size_t count);

/* Gives each function its text in both main views, or else a failure. Empties the list. */
void driver_run(struct driver *driver, struct runs *runs);

/* The same in each run's own view alone. */
void driver_run_views(struct driver *driver, struct runs *runs);

/* Takes over the reason. */
void driver_fail(struct driver *driver, struct perf_function *function, enum fault failure,
		 char *reason);

#endif
