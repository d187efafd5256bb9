/*
 * Sixteen bytes of text side by side, for the reader's innermost loop. Where the host has no such
 * registers the compiler makes do, and the result is the same.
 */
#ifndef CORE_BASE_SIXTEEN_H
#define CORE_BASE_SIXTEEN_H

#include "core/base/chunk.h"

typedef signed char sixteen __attribute__((vector_size(16)));

static inline sixteen sixteen_of(char c)
{
	return (sixteen){ 0 } + (signed char)c;
}

static inline sixteen sixteen_load(const char *text)
{
	sixteen block;

	memcpy(&block, text, sizeof(block));
	return block;
}

/* Its first or second half. */
static inline uint64_t sixteen_chunk(sixteen block, int half)
{
	typedef uint64_t halves __attribute__((vector_size(16)));

	return chunk_order(((halves)block)[half]);
}

#endif
