/* A persistent treap. Each node starts a range, which lasts up to the start of the next. */
#include "core/recording/address_space.h"

struct address_space {
	uint64_t start;
	uint32_t mapping;
	uint32_t generation; /* of the call that made the node, which alone may change it */
	struct address_space *lower;
	struct address_space *higher;
};

struct space_block {
	struct space_block *older;
	struct address_space nodes[1024];
};

void space_pool_free(struct space_pool *pool)
{
	for (struct space_block *block; (block = pool->blocks); free(block))
		pool->blocks = block->older;
}

static struct address_space *make_node(struct space_pool *pool, struct address_space node)
{
	if (!pool->blocks || pool->used == ARRAY_SIZE(pool->blocks->nodes)) {
		struct space_block *block = xmalloc(sizeof(*block));

		block->older = pool->blocks;
		pool->blocks = block;
		pool->used = 0;
	}
	node.generation = pool->generation;
	pool->blocks->nodes[pool->used] = node;
	return &pool->blocks->nodes[pool->used++];
}

static struct address_space *writable(struct space_pool *pool, struct address_space *node)
{
	return node->generation == pool->generation ? node : make_node(pool, *node);
}

/* A hash of the address stands in for a random number. */
static uint64_t priority(const struct address_space *node)
{
	const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
	const uint64_t mixed = node->start * golden_ratio;

	return (mixed ^ mixed >> 32) * golden_ratio;
}

/* Returns the nodes that start below the address, and leaves the others in `*rest`. */
static struct address_space *split(struct space_pool *pool, struct address_space **rest,
				   uint64_t address)
{
	struct address_space *below = NULL, **below_link = &below;

	for (struct address_space *node = *rest; node;) {
		node = writable(pool, node);
		if (node->start < address) {
			*below_link = node;
			below_link = &node->higher;
			node = node->higher;
		} else {
			*rest = node;
			rest = &node->lower;
			node = node->lower;
		}
	}
	*below_link = *rest = NULL;
	return below;
}

static struct address_space *join(struct space_pool *pool, struct address_space *low,
				  struct address_space *high)
{
	struct address_space *root = NULL, **link = &root;

	while (low && high) {
		if (priority(low) > priority(high)) {
			*link = low = writable(pool, low);
			link = &low->higher;
			low = low->higher;
		} else {
			*link = high = writable(pool, high);
			link = &high->lower;
			high = high->lower;
		}
	}
	*link = low ? low : high;
	return root;
}

struct address_space *address_space_with(struct space_pool *pool, struct address_space *space,
					 uint64_t start, uint64_t end, uint32_t mapping)
{
	if (end == UINT64_MAX)
		end--;
	if (start >= end)
		return space;

	const struct address_space first = { start, mapping, .generation = 0 };
	const struct address_space after = { end, address_space_find(space, end), .generation = 0 };

	pool->generation++;

	struct address_space *below = split(pool, &space, start);

	split(pool, &space, end + 1);
	below = join(pool, join(pool, below, make_node(pool, first)), make_node(pool, after));
	return join(pool, below, space);
}

uint32_t address_space_find(const struct address_space *space, uint64_t address)
{
	uint32_t mapping = 0;

	while (space) {
		if (space->start <= address)
			mapping = space->mapping;
		space = space->start <= address ? space->higher : space->lower;
	}
	return mapping;
}
