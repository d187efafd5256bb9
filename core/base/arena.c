#include "core/base/arena.h"

#include <stdlib.h>

enum {
	BLOCK_SIZE = 96 * 1024
};

struct arena_block {
	struct arena_block *next;
	size_t size;
	char text[];
};

static struct arena_block *take_block(struct arena *arena, size_t least)
{
	struct arena_block *block = arena->spare;

	if (block && least < block->size) {
		arena->spare = block->next;
		return block;
	}

	const size_t size = least > BLOCK_SIZE ? least : BLOCK_SIZE;

	block = malloc(sizeof(*block) + size + SLACK);
	if (block)
		block->size = size;
	return block;
}

bool arena_add_block(struct arena *arena, size_t least)
{
	struct arena_block *block = take_block(arena, least);

	if (!block) {
		arena->failed = true;
		return false;
	}
	block->next = arena->blocks;
	arena->blocks = block;
	arena->next = block->text;
	arena->room = block->size;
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
	for (struct arena_block *block; (block = arena->blocks);) {
		arena->blocks = block->next;
		if (block->size > BLOCK_SIZE) {
			free(block);
		} else {
			block->next = arena->spare;
			arena->spare = block;
		}
	}
	arena->room = arena->total = 0;
}

void arena_free(struct arena *arena)
{
	arena_reset(arena);
	for (struct arena_block *block; (block = arena->spare); free(block))
		arena->spare = block->next;
	*arena = (struct arena){ 0 };
}
