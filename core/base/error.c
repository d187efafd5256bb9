#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(struct error *error, uint64_t line, const char *format, ...)
{
	va_list arguments;

	if (error_is_set(error))
		return false;
	error->line = line;
	va_start(arguments, format);
	vsnprintf(error->message, sizeof(error->message), format, arguments);
	va_end(arguments);
	return false;
}
