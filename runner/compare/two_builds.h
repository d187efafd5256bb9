/* Compares one function in two builds, wherever it stands in each. */
#ifndef RUNNER_COMPARE_TWO_BUILDS_H
#define RUNNER_COMPARE_TWO_BUILDS_H

#include "runner/input/listing_file.h"

struct builds_comparison {
	struct buffer diff; /* unified; empty if they are equal. The caller frees it. */
	size_t row_count;
	size_t nameless_count; /* of the rows whose address has no name to be compared by */
	size_t unread_count;   /* of the jumps whose table was not found */
};

/* Dies unless each file has just one function of this name. */
struct builds_comparison compare_builds(struct listing_request old, struct listing_request new,
					const char *name);

#endif
