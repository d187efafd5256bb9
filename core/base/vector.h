/*
 * Sixteen bytes of a buffer's text at a time, for the loops that run on every row. On a host
 * without such registers, the compiler makes do.
 */
#ifndef CORE_BASE_VECTOR_H
#define CORE_BASE_VECTOR_H

#include "core/base/chunk.h"

typedef signed char vector __attribute__((vector_size(16)));

static inline vector vector_load(const char *text)
{
	vector loaded;

	memcpy(&loaded, text, sizeof(loaded));
	return loaded;
}

/* The result of a comparison as one bit for each byte, with the first byte's lowest. */
static inline uint32_t vector_bits(vector matches)
{
#ifdef __SSE2__
	return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))matches);
#else
	const uint64_t gather =
		UINT64_C(0x0002040810204081); /* moves each top bit to the top byte */
	const char *const bytes = (const char *)&matches;

	return (uint32_t)((chunk_load(bytes) & EACH_BYTE(0x80)) * gather >> 56 |
			  (chunk_load(bytes + 8) & EACH_BYTE(0x80)) * gather >> 56 << 8);
#endif
}

/* Compares each byte with the `count` characters from `first` on. */
static inline vector vector_in_range(vector text, char first, int count)
{
	typedef unsigned char unsigned_vector __attribute__((vector_size(16)));

	/* The sum moves the range to the lowest values, so that one comparison tests both ends. */
	return (vector)((unsigned_vector)text + (unsigned char)(128 - first)) <
	       (signed char)(count - 128);
}

#endif
