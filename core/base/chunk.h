/*
 * Eight bytes of text at a time, for the few loops that run on every row. The first byte is the
 * lowest on every host.
 */
#ifndef CORE_BASE_CHUNK_H
#define CORE_BASE_CHUNK_H

#include "core/base/slice.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Swaps the bytes on a big-endian host. The compiler decides the test. */
static inline uint64_t chunk_order(uint64_t word)
{
	const uint64_t lowest = 1;

	return *(const unsigned char *)&lowest ? word : __builtin_bswap64(word);
}

static inline uint64_t chunk_load(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return chunk_order(word);
}

static inline void chunk_store(char *to, uint64_t chunk)
{
	chunk = chunk_order(chunk);
	memcpy(to, &chunk, sizeof(chunk));
}

/* The index of the first byte with a bit set, or 8. */
static inline size_t chunk_first(uint64_t marks)
{
	return marks ? (unsigned int)__builtin_ctzll(marks) / 8 : 8;
}

/* slice_trim_start(), for where a column's padding is likely. */
static inline struct slice slice_skip_padding(struct slice slice)
{
	if (slice.length >= 8)
		slice = slice_skip(slice, chunk_first(chunk_load(slice.text) ^ EACH_BYTE(' ')));
	return slice_trim_start(slice);
}

/* The chunk's first `count` bytes, with zeros after them. */
static inline uint64_t chunk_head(uint64_t chunk, size_t count)
{
	static const uint64_t masks[] = {
		0,	    0xff,	  0xffff,	  0xffffff,
		0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
		UINT64_MAX,
	};

	return chunk & masks[count < 8 ? count : 8];
}

/* The eight hex digits of a number, the most significant first. */
static inline uint64_t chunk_of_hex(uint32_t number)
{
	uint64_t spread = number >> 16 | (uint64_t)(number & 0xffff) << 32;

	spread = (spread >> 8 | spread << 16) & UINT64_C(0x00ff00ff00ff00ff);
	spread = (spread >> 4 | spread << 8) & EACH_BYTE(0x0f);
	return spread + EACH_BYTE('0') +
	       ((spread + EACH_BYTE(6)) >> 4 & EACH_BYTE(1)) * ('a' - '0' - 10);
}

#endif
