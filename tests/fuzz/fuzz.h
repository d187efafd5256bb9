/* Each .c file here is a libFuzzer target. Its "Seeds:" line is a glob of inputs to start from. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/base/clean.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
	if (!holds)
		abort();
}

static inline void require_clean(struct slice text)
{
	struct buffer cleaned = { 0 };

	clean_add(&cleaned, text);
	require(slice_equal(text, buffer_slice(&cleaned)));
	buffer_free(&cleaned);
}

#endif
