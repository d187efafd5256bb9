/*
 * The search for an image's ways in (ways_in.h) reads all of its code. So that a few functions of a
 * large file come quickly, it waits until they are being read, and is at first only for those
 * wanted.
 */
#ifndef RUNNER_INPUT_LAZY_WAYS_H
#define RUNNER_INPUT_LAZY_WAYS_H

#include "runner/input/parts.h"

/* A zeroed one is ready. */
struct lazy_ways {
	struct parts wanted;
	ARRAY_OF(struct way_in) given; /* what the image had before a search for a part of it */
	bool is_partial;
};

/* Only the first parts count. Whoever asks again is likely to go on, and gets the whole search. */
void lazy_ways_expect(struct lazy_ways *lazy, const struct image *image, const struct parts *parts);

/* Call this before a function is analysed; or with NULL, to search while objdump starts. */
void lazy_ways_find(struct lazy_ways *lazy, struct image *image, const struct function *function);
void lazy_ways_free(struct lazy_ways *lazy);

#endif
