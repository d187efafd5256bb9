/* Text that stays in place until it is all dropped at once. A zeroed arena is empty and ready. */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include "core/base/slice.h"

struct arena {
	struct arena_block *blocks;
	size_t total; /* the bytes that it holds */
};

struct slice arena_copy(struct arena *arena, struct slice text);

/* Drops all the text, and leaves the arena ready for more. */
void arena_free(struct arena *arena);

#endif
