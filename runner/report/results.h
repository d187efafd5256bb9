/* The results of a run of checks, told to a person, as TAP, or as JUnit XML. */
#ifndef RUNNER_REPORT_RESULTS_H
#define RUNNER_REPORT_RESULTS_H

#include "runner/os/options.h"

enum result_state {
	RESULT_PASSED,
	RESULT_FAILED,
	RESULT_SKIPPED,
	RESULT_UNJUDGED, /* a crash that fails nothing, since it is known, kept a part from view */
};

struct result {
	char *name; /* "ARCH/CASE/WHAT" */
	enum result_state state;
	char *reason;	      /* one line; NULL for a pass */
	struct buffer detail; /* whole lines, such as a unified diff; the caller may add to it */
};

/* A zeroed list is empty. */
struct results {
	struct result *items;
	size_t count;
	size_t capacity;
	struct buffer opening; /* whole lines that go before the failures */
	struct buffer closing; /* and after them, above the totals */
	struct report *json;   /* if set, the results go into this report, which is taken over */
};

struct results_options {
	bool tap;
	const char *junit; /* a file to write as well, or NULL */
};

/* The result that these return is valid until the next is added. */
struct result *results_pass(struct results *results, const char *name);
PRINTF_LIKE(3, 4)
struct result *results_fail(struct results *results, const char *name, const char *format, ...);
PRINTF_LIKE(3, 4)
struct result *results_skip(struct results *results, const char *name, const char *format, ...);
struct result *results_unjudged(struct results *results, const char *name, const char *reason);

size_t results_count(const struct results *results, enum result_state state);

/*
 * Prints them, ending with "N passed, N failed", and frees them. A failed run's plain report is cut
 * down to 150 lines; TAP and JUnit keep everything. A run that only skipped is trouble.
 */
enum status results_report(struct results *results, const struct results_options *options);

/* Prints any other failed run's lines, cut down in the same way. `option` would show them all. */
void print_failure_report(const struct buffer *lines, const char *option);

#endif
