#include "core/base/memory.h"

#include "core/base/buffer.h"

void *must(void *allocated)
{
	if (!allocated)
		die_out_of_memory();
	return allocated;
}

void *xmalloc(size_t size)
{
	return must(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
	return must(calloc(count ? count : 1, size ? size : 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	if (size && count > SIZE_MAX / 2 / size)
		die_out_of_memory();
	return must(realloc(old, count && size ? count * size : 1));
}

void *xbytesdup(const void *bytes, size_t size)
{
	void *copy = xmalloc(size);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *xstrdup(const char *string)
{
	return xbytesdup(string, strlen(string) + 1);
}

char *xslicedup(struct slice slice)
{
	char *copy = xcalloc(slice.length + 1, 1);

	return slice.length ? memcpy(copy, slice.text, slice.length) : copy;
}

char *xvasprintf(const char *format, va_list arguments)
{
	struct buffer text = { 0 };

	buffer_vprintf(&text, format, arguments);
	return xbuffer_detach(&text);
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	return text;
}
