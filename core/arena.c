#include "core/arena.h"

#include <stdlib.h>

enum {
	BLOCK_SIZE = 96 * 1024
};

struct arena_block {
	struct arena_block *older;
	size_t size;
	char text[];
};

bool arena_add_block(struct arena *arena, size_t least)
{
	const size_t size = least > BLOCK_SIZE ? least : BLOCK_SIZE;
	struct arena_block *block = malloc(sizeof(*block) + size + SLACK);

	if (!block) {
		arena->failed = true;
		return false;
	}
	block->older = arena->blocks;
	block->size = size;
	arena->blocks = block;
	arena->next = block->text;
	arena->room = size;
	return true;
}

struct slice arena_copy(struct arena *arena, struct slice text)
{
	char *copy = text.length ? arena_allocate(arena, text.length) : NULL;

	if (!copy)
		return (struct slice){ 0 };
	memcpy(copy, text.text, text.length);
	return (struct slice){ copy, text.length };
}

void arena_reset(struct arena *arena)
{
	if (!arena->blocks)
		return;
	while (arena->blocks->older) {
		struct arena_block *newest = arena->blocks;

		arena->blocks = newest->older;
		free(newest);
	}
	arena->next = arena->blocks->text;
	arena->room = arena->blocks->size;
	arena->total = 0;
}

void arena_free(struct arena *arena)
{
	arena_reset(arena);
	free(arena->blocks);
	*arena = (struct arena){ 0 };
}
