/*
 * Items found by a key of bytes. They are numbered from 1 in the order that their keys came, so
 * nothing that walks them depends on the hash, and 0 can stand for none.
 */
#ifndef CORE_BASE_TABLE_H
#define CORE_BASE_TABLE_H

#include "core/base/arena.h"

/* Start one as `{ .item_size = sizeof(item) }`. */
struct table {
	size_t item_size;
	uint32_t count;

	void *items;
	size_t item_capacity;
	struct slice *keys;
	size_t key_capacity;
	struct arena key_text;
	uint32_t *slots;
	size_t slot_count;
};

/* A key that is an array of numbers, which unlike a struct has no padding. */
#define NUMBERS_KEY(array) ((struct slice){ (const char *)(array), sizeof(array) })

uint32_t table_find(const struct table *table, struct slice key);

/* Finds the key, or adds it with a zeroed item. */
uint32_t table_add(struct table *table, struct slice key);

/* Valid until the next key is added. */
static inline void *table_item(const struct table *table, uint32_t number)
{
	return (char *)table->items + (size_t)(number - 1) * table->item_size;
}

/* Valid until the table is freed. Number 0 has the empty key. */
static inline struct slice table_key(const struct table *table, uint32_t number)
{
	return number ? table->keys[number - 1] : (struct slice){ 0 };
}

void table_free(struct table *table);

#endif
