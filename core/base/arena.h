/* Text that stays in place until it is all dropped at once. A zeroed arena is empty and ready. */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include "core/base/chunk.h"

struct arena {
	struct arena_block *blocks;
	struct arena_block *spare;
	char *next;
	size_t room;
	size_t total; /* bytes handed out since the last reset */
	bool failed;  /* memory ran out; stays set */
};

bool arena_add_block(struct arena *arena, size_t least);

/* These return NULL, or an empty slice, when memory runs out. */
static inline char *arena_allocate(struct arena *arena, size_t size)
{
	if ((size > arena->room || !size) && !arena_add_block(arena, size))
		return NULL;

	char *text = arena->next;

	arena->next += size;
	arena->room -= size;
	arena->total += size;
	return text;
}

struct slice arena_copy(struct arena *arena, struct slice text);

/* Drops all the text, and keeps the memory for the next use. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
