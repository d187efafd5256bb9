#include "core/analyze/effect_cache.h"

#include "core/model/effect_form.h"

#include <stdlib.h>

enum {
	INDEX_BITS = 13,
	KEY_CHUNKS = 5,
};

/* A row's words, with zeros after them. Clean text has no zero in it. */
struct key {
	uint64_t chunks[KEY_CHUNKS];
};

struct cached_effect {
	struct key key;
	struct effect effect;
};

/* The words that decide a row's effect; or none, if more than its words may. */
static struct span deciding_words(const struct function *function, const struct row *row)
{
	if (row->relocated)
		return (struct span){ 0 };
	if (!row->reference)
		return row->text;

	const struct span target = row_reference(function, row)->replaced;

	if (!kind_is_branch(row->kind) || row->indirect || !target.length)
		return (struct span){ 0 };
	return (struct span){ row->text.start, target.start - row->text.start };
}

static struct cached_effect *find_entry(struct effect_cache *cache, const struct function *function,
					struct span words, struct key *key)
{
	uint64_t hash = 0;

	if (!words.length || words.length > sizeof(*key))
		return NULL;
	for (uint32_t at = 0; at < words.length; at += 8) {
		key->chunks[at / 8] = buffer_chunk(
			&function->text, (struct span){ words.start + at, words.length - at });
		hash = (hash ^ hash >> 29 ^ key->chunks[at / 8]) * UINT64_C(0x9e3779b97f4a7c15);
	}
	return &cache->entries[hash >> (64 - INDEX_BITS)];
}

static uint64_t find_forms(struct table *known, const struct effect_syntax *syntax,
			   struct slice mnemonic)
{
	const uint32_t count = known->count;
	uint64_t *forms = table_item(known, table_add(known, mnemonic));

	if (known->count != count)
		*forms = effect_forms_of(syntax, mnemonic);
	return *forms;
}

struct effect effect_cache_read(struct effect_cache *cache, const struct function *function,
				size_t row, const struct image *image)
{
	if (cache->machine.arch != function->machine.arch ||
	    cache->machine.bits != function->machine.bits) {
		effect_cache_free(cache);
		cache->machine = function->machine;
		cache->entries = xcalloc((size_t)1 << INDEX_BITS, sizeof(*cache->entries));
		cache->forms.item_size = sizeof(uint64_t);
	}

	struct key key = { 0 };
	struct cached_effect *entry =
		find_entry(cache, function, deciding_words(function, &function->rows[row]), &key);

	if (entry && !memcmp(&entry->key, &key, sizeof(key)))
		return entry->effect;

	const struct insn insn = function_insn(function, row);
	const struct effect_syntax *syntax = reference_rules_of(function->machine.arch)->effects;
	const struct effect effect = effect_read(
		syntax, find_forms(&cache->forms, syntax, insn.name), &insn, image->global_pointer);

	if (entry && !effect.is_pc_relative && !effect.depends_on_address)
		*entry = (struct cached_effect){ key, effect };
	return effect;
}

void effect_cache_free(struct effect_cache *cache)
{
	free(cache->entries);
	table_free(&cache->forms);
	*cache = (struct effect_cache){ 0 };
}
