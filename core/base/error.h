/* How the core says what went wrong. The caller adds the file's name, and prints. */
#ifndef CORE_BASE_ERROR_H
#define CORE_BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

struct error {
	uint64_t line;	   /* 0 when no one line is at fault */
	char message[768]; /* "what is wrong; what to do", or empty while all is well */
};

/* Keeps the first error, and returns false so that a failing function can return it. */
PRINTF_LIKE(3, 4) bool error_set(struct error *error, uint64_t line, const char *format, ...);

static inline bool error_is_set(const struct error *error)
{
	return error->message[0] != '\0';
}

#endif
