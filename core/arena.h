/* Text that stays in place until it is all dropped at once. A zeroed arena is empty and ready. */
#ifndef CORE_ARENA_H
#define CORE_ARENA_H

#include "core/slice.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t room;
	size_t total; /* bytes handed out since the last reset */
	bool failed;  /* memory ran out; stays set */
};

/* These return NULL, or an empty slice, when memory runs out. */
char *arena_allocate(struct arena *arena, size_t size);
struct slice arena_copy(struct arena *arena, struct slice text);

/* Drops all the text, and keeps a block for the next use. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
