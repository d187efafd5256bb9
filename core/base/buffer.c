#include "core/base/buffer.h"

#include <stdio.h>

void buffer_free(struct buffer *buffer)
{
	free(buffer->text);
	*buffer = (struct buffer){ 0 };
}

void buffer_grow(struct buffer *buffer, size_t extra)
{
	if (extra >= SIZE_MAX / 4 || buffer->length >= SIZE_MAX / 4 - BUFFER_PADDING)
		die_out_of_memory();
	buffer->capacity = (buffer->length + extra) * 2 + 64;
	buffer->text = xreallocarray(buffer->text, buffer->capacity + BUFFER_PADDING, 1);
}

size_t hex_width(uint64_t value)
{
	return 16 - (size_t)__builtin_clzll(value | 1) / 4;
}

size_t decimal_width(uint64_t value)
{
	size_t count = 1;

	for (uint64_t power = 10; count < 20 && value >= power; power *= 10)
		count++;
	return count;
}

void buffer_add_hex(struct buffer *buffer, uint64_t value, size_t width)
{
	const size_t digits = hex_width(value);

	if (width > digits)
		buffer_add_blanks(buffer, width - digits);
	buffer_reserve(buffer, digits);

	char *const at = buffer->text + buffer->length;

	/* Whole chunks are stored, and the zeros after the last digit fall in the padding. */
	value <<= 64 - 4 * digits;
	buffer->length += digits;
	chunk_store(at, chunk_of_hex((uint32_t)(value >> 32)));
	if (digits > 8)
		chunk_store(at + 8, chunk_of_hex((uint32_t)value));
}

void buffer_add_decimal(struct buffer *buffer, uint64_t value, size_t width)
{
	const size_t digits = decimal_width(value);

	if (width > digits)
		buffer_add_blanks(buffer, width - digits);
	buffer_reserve(buffer, digits);

	char *at = buffer->text + (buffer->length += digits);

	for (; value >= 10; value /= 100) {
		const unsigned int pair = (unsigned int)(value % 100);

		*--at = (char)('0' + pair % 10);
		*--at = (char)('0' + pair / 10);
	}
	if (digits % 2)
		at[-1] = (char)('0' + value);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
	va_list again;

	va_copy(again, arguments);
	const int length = vsnprintf(NULL, 0, format, again);
	va_end(again);
	if (length < 0)
		die_out_of_memory();
	buffer_reserve(buffer, (size_t)length);
	vsnprintf(buffer->text + buffer->length, (size_t)length + 1, format, arguments);
	buffer->length += (size_t)length;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(buffer, format, arguments);
	va_end(arguments);
}

const char *buffer_string(struct buffer *buffer)
{
	buffer_reserve(buffer, 0);
	buffer->text[buffer->length] = '\0';
	return buffer->text;
}

char *xbuffer_detach(struct buffer *buffer)
{
	buffer_string(buffer);

	char *string = buffer->text;

	*buffer = (struct buffer){ 0 };
	return string;
}
