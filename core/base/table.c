#include "core/base/table.h"

#include "core/base/memory.h"

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

static uint64_t hash_of(struct slice key)
{
	uint64_t hash = key.length;
	uint64_t word = 0;

	for (; key.length >= sizeof(word); key = slice_skip(key, sizeof(word))) {
		memcpy(&word, key.text, sizeof(word));
		hash = mix(hash, word);
	}
	word = 0;
	for (size_t i = 0; i < key.length; i++)
		word = word << 8 | (uint8_t)key.text[i];
	return mix(mix(hash, word), 0);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const struct table *table, struct slice key)
{
	const size_t mask = table->slot_count - 1;
	size_t at = (size_t)hash_of(key) & mask;

	while (table->slots[at] && !slice_equal(table_key(table, table->slots[at]), key))
		at = (at + 1) & mask;
	return &table->slots[at];
}

static void grow_slots(struct table *table)
{
	table->slot_count = table->slot_count ? 2 * table->slot_count : 16;
	free(table->slots);
	table->slots = xcalloc(table->slot_count, sizeof(*table->slots));
	for (uint32_t number = 1; number <= table->count; number++)
		*slot_of(table, table_key(table, number)) = number;
}

static void make_room(struct table *table)
{
	if (table->count == INT32_MAX)
		die_out_of_memory();
	table->items =
		list_grow(table->items, &table->item_capacity, table->count, table->item_size);
	table->keys = array_reserve(table->keys, &table->key_capacity, table->count,
				    sizeof(*table->keys));
	if (table->count >= table->slot_count / 2)
		grow_slots(table);
}

uint32_t table_find(const struct table *table, struct slice key)
{
	return table->count ? *slot_of(table, key) : 0;
}

uint32_t table_add(struct table *table, struct slice key)
{
	const uint32_t found = table_find(table, key);

	if (found)
		return found;
	key = arena_copy(&table->key_text, key);
	make_room(table);
	table->keys[table->count] = key;
	table->count++;
	*slot_of(table, key) = table->count;
	return table->count;
}

void table_free(struct table *table)
{
	free(table->items);
	free(table->keys);
	free(table->slots);
	arena_free(&table->key_text);
	*table = (struct table){ .item_size = table->item_size };
}
