#include "runner/os/message.h"

#include "core/base/clean.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

PRINTF_LIKE(1, 0) static void print_message(const char *format, va_list arguments)
{
	struct buffer line = { 0 };
	char *text = xvasprintf(format, arguments);

	clean_add_name(&line, slice_of(text));
	fflush(stdout);
	fprintf(stderr, "xanno: %s\n", buffer_string(&line));
	buffer_free(&line);
	free(text);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
}

/* With exit(), a leak checker would report whatever the callers were still using. */
void give_up(void)
{
	fflush(NULL);
	quick_exit(STATUS_TROUBLE);
}

void die_out_of_memory(void)
{
	fflush(stdout);
	fputs("xanno: out of memory\n", stderr);
	give_up();
}

/*
 * malloc() also leaves ENOMEM behind when the heap cannot grow in place, as under valgrind, and it
 * has gone on elsewhere. So that counts only if a generous mapping fails too.
 */
void die_if_out_of_memory(void)
{
	const size_t generous = SIZE_MAX > UINT32_MAX ? UINT32_MAX : UINT32_MAX / 4;

	if (errno != ENOMEM)
		return;

	void *probe =
		mmap(NULL, generous, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (probe == MAP_FAILED)
		die_out_of_memory();
	munmap(probe, generous);
	errno = 0;
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message(format, arguments);
	va_end(arguments);
	give_up();
}

void complain_about(const char *file, const struct error *error)
{
	if (error->line)
		complain("%s:%" PRIu64 ": %s", file, error->line, error->message);
	else
		complain("%s: %s", file, error->message);
}

void die_about(const char *file, const struct error *error)
{
	complain_about(file, error);
	give_up();
}

void print_clean(FILE *stream, struct slice text)
{
	struct buffer cleaned = { 0 };

	clean_add(&cleaned, text);
	fputs(buffer_string(&cleaned), stream);
	buffer_free(&cleaned);
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = xvasprintf(format, arguments);
	va_end(arguments);
	print_clean(stdout, slice_of(text));
	free(text);
}

bool wants_colour(FILE *stream)
{
	const char *no_colour = getenv("NO_COLOR");

	return isatty(fileno(stream)) && !(no_colour && *no_colour);
}

const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
