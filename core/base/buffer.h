/* Text that grows. A zeroed buffer is empty and ready. */
#ifndef CORE_BASE_BUFFER_H
#define CORE_BASE_BUFFER_H

#include "core/base/chunk.h"
#include "core/base/memory.h"

/*
 * Every buffer has this many spare bytes after its capacity. The functions here that take a buffer
 * rely on that to read and copy in fixed sizes, which needs no call and no test of the length.
 */
enum {
	BUFFER_PADDING = 64
};

struct buffer {
	char *text; /* not terminated; see buffer_string() */
	size_t length;
	size_t capacity;
};

/* A part of a buffer. Unlike a slice, it stays valid when the buffer grows or is copied. */
struct span {
	uint32_t start;
	uint32_t length;
};

void buffer_free(struct buffer *buffer);
void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes at text + length. */
static inline void buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (buffer->capacity - buffer->length <= extra)
		buffer_grow(buffer, extra);
}

static inline struct slice buffer_slice(const struct buffer *buffer)
{
	return (struct slice){ buffer->text, buffer->length };
}

static inline struct slice buffer_part(const struct buffer *buffer, struct span span)
{
	return (struct slice){ buffer->text + span.start, span.length };
}

/* The span of a slice that points into the buffer. */
static inline struct span buffer_span(const struct buffer *buffer, struct slice part)
{
	return (struct span){ (uint32_t)(part.text - buffer->text), (uint32_t)part.length };
}

/* The span's first eight bytes, with zeros past its end. */
static inline uint64_t buffer_chunk(const struct buffer *buffer, struct span span)
{
	return chunk_head(chunk_load(buffer->text + span.start), span.length);
}

static inline void buffer_add(struct buffer *buffer, struct slice slice)
{
	if (slice.length) {
		buffer_reserve(buffer, slice.length);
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
	buffer_reserve(buffer, 1);
	buffer->text[buffer->length++] = c;
}

static inline void buffer_add_blanks(struct buffer *buffer, size_t count)
{
	buffer_reserve(buffer, count);
	memset(buffer->text + buffer->length, ' ', 32);
	if (count > 32)
		memset(buffer->text + buffer->length, ' ', count);
	buffer->length += count;
}

/* Adds a part of another buffer. */
static inline void buffer_add_part(struct buffer *buffer, const struct buffer *from,
				   struct span span)
{
	buffer_reserve(buffer, span.length);
	memcpy(buffer->text + buffer->length, from->text + span.start, 32);
	if (span.length > 32)
		memcpy(buffer->text + buffer->length, from->text + span.start, span.length);
	buffer->length += span.length;
}

/* Numbers, padded on the left with blanks to `width`. Hex has no "0x". */
void buffer_add_hex(struct buffer *buffer, uint64_t value, size_t width);
void buffer_add_decimal(struct buffer *buffer, uint64_t value, size_t width);
size_t hex_width(uint64_t value);
size_t decimal_width(uint64_t value);

/* For reports; too slow for each row of a listing. */
PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments);

/* The contents with a terminator, valid until the buffer changes. */
const char *buffer_string(struct buffer *buffer);

/* The contents as a string, which the caller frees. The buffer is left empty. */
NEVER_NULL char *xbuffer_detach(struct buffer *buffer);

#endif
