/* The known faults of one subject, listing by listing. docs/perf.md has the file's format. */
#ifndef RUNNER_COMPARE_BASELINE_H
#define RUNNER_COMPARE_BASELINE_H

#include "runner/judge/records.h"
#include "runner/subject/terms.h"

struct known_fault {
	char *line;	    /* "pump+0x4<tab>no-arrow<tab>objdump's words<tab>the subject's row" */
	struct slice place; /* these point into it; the rest is only for people */
	struct slice view;  /* of "tui:wrong-title"; empty for a row of the main view */
	struct slice cause;
	bool is_matched;   /* the baseline that it was compared with has it too */
	bool is_excused;   /* it has not, but only since that or this one is of an older format */
	bool is_uncovered; /* it has not, but only since it has a failure that hid the row */
};

/* A listing that the subject could annotate. It may have no fault. */
struct known_listing {
	char *name;
	unsigned int old_format; /* that it was last blessed in; 0 for the newest */
	struct known_fault *items;
	size_t count;
	size_t capacity;
};

/* A zeroed one is empty. */
struct baseline {
	char *terms[TERM_COUNT]; /* that a json: subject was judged on; NULL where it has no line */
	unsigned int old_format;
	struct known_listing *items;
	size_t count;
	size_t capacity;
};

/* False for text without an entry, and with `error` set for text that is no baseline. */
bool baseline_parse(struct baseline *baseline, struct slice text, struct error *error);

/*
 * Sorts the listings, and adds the file's text. It is about, say, "perf" of "6.1.187". `option` is
 * the one that names such a subject.
 */
void baseline_format(struct baseline *baseline, const char *subject, const char *version,
		     const char *option, struct buffer *out);
void baseline_free(struct baseline *baseline);

/* The first gives NULL if there is none; the second adds one, which moves the others. */
struct known_listing *baseline_find(const struct baseline *baseline, const char *name);
struct known_listing *baseline_add(struct baseline *baseline, const char *name);

/* Each returns what it added: a line of the file, or the line for a record's fault.
 * A row that the subject does not know, and a function that it skips, have one too. */
struct known_fault *known_add_line(struct known_listing *listing, struct slice line);
struct known_fault *known_add_record(struct known_listing *listing, const struct record *record);

/* Whether the listing, which may be NULL, has this fault. Each of its faults matches only once. */
bool known_match(struct known_listing *listing, struct known_fault *fault);

/*
 * For a fault without a match: whether its cause is newer than what the baseline says of its
 * listing, which may be NULL. If so, marks it.
 */
bool known_excuse(const struct baseline *baseline, const struct known_listing *listing,
		  struct known_fault *fault);

/* The same for whether the listing has a function's failure that hid the fault. */
bool known_uncover(const struct known_listing *listing, struct known_fault *fault);

/* Whether the fault is that a function was not shown, in a view that the subject has. */
bool known_is_failure(const struct known_fault *fault);

/* Whether it is no fault, but such a row or function. */
bool known_is_declined(const struct known_fault *fault);

/* Brings a listing of an older format in line with today's records. It may be NULL. */
void known_migrate(struct known_listing *listing, const struct records *records);

/* Whether a fault is gone from today's listing, and no new fault there could be hiding it. */
bool known_is_fixed(const struct known_fault *old, const struct known_listing *now);

#endif
