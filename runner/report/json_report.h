/* Writes a report for --format=json, whose keys docs/reports.md lists. */
#ifndef RUNNER_REPORT_JSON_REPORT_H
#define RUNNER_REPORT_JSON_REPORT_H

#include "core/base/slice.h"

enum report_format {
	REPORT_TEXT,
	REPORT_JSON,
};

/* Opens an object that has the command's name. */
struct report *report_start(void);

/* Closes that object, prints it and frees it. */
void report_print(struct report *report);

/* Each adds a member to the innermost open object, or with a NULL key to the innermost array. */
void report_text(struct report *report, const char *key, struct slice text);	/* cleans it */
void report_string(struct report *report, const char *key, const char *string); /* NULL is null */
void report_number(struct report *report, const char *key, uint64_t number);
void report_flag(struct report *report, const char *key, bool flag);

/* The same for an object, with '{', or an array, with '['. */
void report_open(struct report *report, const char *key, char bracket);
void report_close(struct report *report, char bracket);

#endif
