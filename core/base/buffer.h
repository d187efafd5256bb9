/*
 * Growing storage. A zeroed buffer is empty and ready. When memory runs out it sets `failed`
 * and drops what was added, so a writer checks once, at the end.
 */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include "core/base/chunk.h"
#include "core/base/error.h"

struct buffer {
	char *text; /* not terminated; see buffer_string() */
	size_t length;
	size_t capacity;
	bool failed;
};

void buffer_free(struct buffer *buffer);
bool buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes at text + length. */
static inline bool buffer_reserve(struct buffer *buffer, size_t extra)
{
	return buffer->capacity - buffer->length > extra || buffer_grow(buffer, extra);
}

static inline struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->text, buffer->length };
}

static inline void buffer_add(struct buffer *buffer, struct slice slice)
{
	if (slice.length && buffer_reserve(buffer, slice.length)) {
		memcpy(buffer->text + buffer->length, slice.text, slice.length);
		buffer->length += slice.length;
	}
}

static inline void buffer_set(struct buffer *buffer, struct slice slice)
{
	buffer->length = 0;
	buffer_add(buffer, slice);
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
	buffer_add(buffer, slice_of(string));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
	if (buffer_reserve(buffer, 1))
		buffer->text[buffer->length++] = c;
}

static inline void buffer_add_blanks(struct buffer *buffer, size_t count)
{
	if (!buffer_reserve(buffer, count))
		return;
	memset(buffer->text + buffer->length, ' ',
	       32); /* into the slack; a fixed size needs no call */
	if (count > 32)
		memset(buffer->text + buffer->length, ' ', count);
	buffer->length += count;
}

/* A faster buffer_add(), for text that has slack after it: any from an arena or a buffer. */
static inline void buffer_add_kept(struct buffer *buffer, struct slice slice)
{
	if (slice.text && buffer_reserve(buffer, slice.length)) {
		chunk_copy(buffer->text + buffer->length, slice);
		buffer->length += slice.length;
	}
}

/* Numbers, padded on the left with blanks to `width`. Hex has no "0x". */
void buffer_add_hex(struct buffer *buffer, uint64_t value, size_t width);
void buffer_add_decimal(struct buffer *buffer, uint64_t value, size_t width);
size_t hex_width(uint64_t value);
size_t decimal_width(uint64_t value);

/* For reports; too slow for each row of a listing. */
PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);

/* The contents with a terminator, valid until the buffer changes. */
const char *buffer_string(struct buffer *buffer);

/*
 * Returns an array with room for one more item than `count`: the same one, or a larger one in
 * its place. Returns NULL, and leaves the array alone, when memory runs out.
 */
void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

#endif
