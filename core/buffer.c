#include "core/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void buffer_free(struct buffer *buffer)
{
	free(buffer->text);
	*buffer = (struct buffer){ 0 };
}

bool buffer_grow(struct buffer *buffer, size_t extra)
{
	const size_t most = SIZE_MAX / 4;
	const size_t capacity = (buffer->length + extra) * 2 + 64;
	char *text = extra < most && buffer->length < most ? realloc(buffer->text, capacity + SLACK) : NULL;

	if (!text) {
		buffer->failed = true;
		return false;
	}
	buffer->text = text;
	buffer->capacity = capacity;
	return true;
}

static inline size_t count_digits(uint64_t value, unsigned int base)
{
	size_t count = 1;

	while (value /= base)
		count++;
	return count;
}

size_t hex_width(uint64_t value)
{
	return count_digits(value, 16);
}

size_t decimal_width(uint64_t value)
{
	return count_digits(value, 10);
}

static inline void add_number(struct buffer *buffer, uint64_t value, unsigned int base,
			      size_t width)
{
	const size_t digits = count_digits(value, base);

	if (width > digits)
		buffer_add_blanks(buffer, width - digits);
	if (!buffer_reserve(buffer, digits))
		return;
	for (size_t i = digits; i > 0; i--, value /= base)
		buffer->text[buffer->length + i - 1] = "0123456789abcdef"[value % base];
	buffer->length += digits;
}

void buffer_add_hex(struct buffer *buffer, uint64_t value, size_t width)
{
	add_number(buffer, value, 16, width);
}

void buffer_add_decimal(struct buffer *buffer, uint64_t value, size_t width)
{
	add_number(buffer, value, 10, width);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	if (length <= 0 || !buffer_reserve(buffer, (size_t)length))
		return;
	va_start(arguments, format);
	vsnprintf(buffer->text + buffer->length, (size_t)length + 1, format, arguments);
	va_end(arguments);
	buffer->length += (size_t)length;
}

const char *buffer_string(struct buffer *buffer)
{
	if (!buffer_reserve(buffer, 0))
		return "";
	buffer->text[buffer->length] = '\0';
	return buffer->text;
}

void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
	if (count < *capacity)
		return items;
	if (count > SIZE_MAX / 4 / item_size)
		return NULL;

	const size_t larger = count * 2 + 16;
	void *grown = realloc(items, larger * item_size);

	if (grown)
		*capacity = larger;
	return grown;
}
