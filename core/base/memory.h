/* The one allocator. No caller handles a failed allocation, and the caller frees each result. */
#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include "core/base/error.h"
#include "core/base/slice.h"

#include <stdarg.h>
#include <stdlib.h>

#define NEVER_NULL __attribute__((returns_nonnull))

/* The program that links the core defines this. It says so and exits, and must not allocate. */
_Noreturn void die_out_of_memory(void);

/* For what a library allocated: returns its argument, or dies if that is NULL. */
NEVER_NULL void *must(void *allocated);

NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *old, size_t count, size_t size);
NEVER_NULL void *xbytesdup(const void *bytes, size_t size);
NEVER_NULL char *xstrdup(const char *string);
NEVER_NULL char *xslicedup(struct slice slice);
NEVER_NULL PRINTF_LIKE(1, 2) char *xasprintf(const char *format, ...);
NEVER_NULL PRINTF_LIKE(1, 0) char *xvasprintf(const char *format, va_list arguments);

/* The type of an array that grows; see LIST_ADD(). */
#define ARRAY_OF(type)                                                                             \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count;                                                                      \
		size_t capacity;                                                                   \
	}

/* Returns an array with room for one more item than `count`: the same one, or a larger one. */
static inline void *array_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
	return count < *capacity ? items :
				   xreallocarray(items, *capacity = count * 2 + 16, item_size);
}

/* Adds a zeroed item to a list with `items`, `count` and `capacity`, and points to it. */
#define LIST_ADD(list)                                                                             \
	((list)->items = list_grow((list)->items, &(list)->capacity, (list)->count,                \
				   sizeof(*(list)->items)),                                        \
	 &(list)->items[(list)->count++])

static inline void *list_grow(void *items, size_t *capacity, size_t count, size_t item_size)
{
	char *grown = array_reserve(items, capacity, count, item_size);

	memset(grown + count * item_size, 0, item_size);
	return grown;
}

#endif
