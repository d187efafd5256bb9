/*
 * Eight bytes of text at a time, for the few loops that run on every row. The first byte is the
 * lowest on every host.
 */
#ifndef CORE_BASE_CHUNK_H
#define CORE_BASE_CHUNK_H

#include "core/base/slice.h"

/* Arenas and buffers keep this much after their contents, so these may read and write past an end.
 */
enum {
	SLACK = 64
};

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Between a chunk and its image in memory. Compilers settle the test, and keep one arm. */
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

/* The top bit of each byte that is above the blank. */
static inline uint64_t chunk_visible(uint64_t chunk)
{
	return (((chunk & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f - ' ')) | chunk) & EACH_BYTE(0x80);
}

/* The index of the first byte with a bit set, or 8. */
static inline size_t chunk_first(uint64_t marks)
{
	return marks ? (unsigned int)__builtin_ctzll(marks) / 8 : 8;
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

/* Of clean text with slack: the length of its first word, or with `blanks` of its first blanks. */
static inline size_t chunk_span(struct slice text, bool blanks)
{
	size_t length = 0;
	size_t step = 8;

	for (; step == 8 && length < text.length; length += step)
		step = chunk_first(chunk_visible(chunk_load(text.text + length)) ^
				   (blanks ? 0 : EACH_BYTE(0x80)));
	return length < text.length ? length : text.length;
}

/* Copies between two places with slack, and returns the end. A fixed size needs no call. */
static inline char *chunk_copy(char *to, struct slice text)
{
	memcpy(to, text.text, SLACK);
	if (text.length > SLACK)
		memcpy(to, text.text, text.length);
	return to + text.length;
}

#endif
