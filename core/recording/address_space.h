/*
 * Which mapping holds each address. A space never changes: mapping something gives a new one, which
 * shares all but a few nodes with the old. So a fork costs nothing, and every state that a process
 * has had can be kept. NULL is the empty space.
 */
#ifndef CORE_RECORDING_ADDRESS_SPACE_H
#define CORE_RECORDING_ADDRESS_SPACE_H

#include "core/base/memory.h"

struct address_space;

/* Owns the nodes of all spaces. A zeroed one is empty and ready. */
struct space_pool {
	struct space_block *blocks;
	size_t used; /* of the newest block */
	uint32_t generation;
};

void space_pool_free(struct space_pool *pool);

/* The space with `mapping` from `start` up to `end`, over whatever was there. 0 makes a hole. */
struct address_space *address_space_with(struct space_pool *pool, struct address_space *space,
					 uint64_t start, uint64_t end, uint32_t mapping);

/* Returns 0 for an address that is not mapped. */
uint32_t address_space_find(const struct address_space *space, uint64_t address);

#endif
