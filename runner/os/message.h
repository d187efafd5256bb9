/* Messages on stderr, and exit statuses. */
#ifndef RUNNER_OS_MESSAGE_H
#define RUNNER_OS_MESSAGE_H

#include "core/base/error.h"
#include "core/base/slice.h"

#include <stdio.h>

enum status {
	STATUS_OK,
	STATUS_DIFFERENT, /* a difference, or a failed check */
	STATUS_TROUBLE,	  /* bad usage, unreadable input, or a tool that would not run */
};

/* Prints "xanno: ..." as one line. Names from outside are safe in it: the line is cleaned. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);

/* Ends with STATUS_TROUBLE, after a message has said why. Runs the at_quick_exit() handlers. */
_Noreturn void give_up(void);

/* Complains and gives up. */
PRINTF_LIKE(1, 2) _Noreturn void die(const char *format, ...);

/*
 * Dies if an allocation or a mapping has failed in this thread. libelf, libdw and the like answer
 * that as they do a missing table or bad input, so call this before believing them.
 */
void die_if_out_of_memory(void);

/* Prints "xanno: FILE:LINE: message". */
void complain_about(const char *file, const struct error *error);
_Noreturn void die_about(const char *file, const struct error *error);

/* Prints text that holds something from outside, cleaned (see core/base/clean.h). */
void print_clean(FILE *stream, struct slice text);
PRINTF_LIKE(1, 2) void say(const char *format, ...);

/* Whether a stream is a terminal whose user has not set NO_COLOR. */
bool wants_colour(FILE *stream);

/* Returns "s" unless the count is 1. */
const char *plural(uint64_t count);

#endif
