/*
 * Finding the kernel's own words in a line of a log, whatever dmesg, syslog, a vendor or a mail has
 * put before them.
 */
#ifndef CORE_READ_LOG_WORDS_H
#define CORE_READ_LOG_WORDS_H

#include "core/base/slice.h"

struct log_words {
	struct slice before;
	struct slice found; /* empty if the line has none of them */
	struct slice after;
	size_t choice; /* its index */
};

/* The first in the line that starts a word, and of those the longest. `choices` may be NULL. */
struct log_words log_find_words(struct slice line, const char *choices);

/* The hex numbers of at least so many digits that end the line, each of which may be marked. */
struct slice log_trailing_numbers(struct slice line, size_t digits);

/* The text after the last thing in it that ends a prefix. */
struct slice log_without_prefix(struct slice text);

/* The time that a prefix gives: "12.000001", "2026-05-01T10:00:00,000001" or "May 01 10:00:00". */
struct slice log_time_of(struct slice prefix);

/* The microseconds of /dev/kmsg's "4,700,52000100,-;". Returns false for another prefix. */
bool log_kmsg_time(struct slice prefix, uint64_t *microseconds);

/* Whether the line has dmesg's time, /dev/kmsg's numbers or syslog's "kernel:". */
bool log_has_kernel_prefix(struct slice line);

#endif
