#include "core/base/arena.h"

#include "core/base/memory.h"

enum {
	BLOCK_SIZE = 16 * 1024
};

struct arena_block {
	struct arena_block *next;
	size_t room;
	char text[]; /* filled from the end */
};

struct slice arena_copy(struct arena *arena, struct slice text)
{
	struct arena_block *block = arena->blocks;

	if (!text.length)
		return (struct slice){ 0 };
	if (!block || block->room < text.length) {
		const size_t size = text.length > BLOCK_SIZE ? text.length : BLOCK_SIZE;

		block = xmalloc(sizeof(*block) + size);
		block->next = arena->blocks;
		block->room = size;
		arena->blocks = block;
	}
	block->room -= text.length;
	arena->total += text.length;
	return (struct slice){ memcpy(block->text + block->room, text.text, text.length),
			       text.length };
}

void arena_free(struct arena *arena)
{
	for (struct arena_block *block; (block = arena->blocks); free(block))
		arena->blocks = block->next;
	*arena = (struct arena){ 0 };
}
