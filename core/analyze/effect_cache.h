/*
 * Most rows repeat an earlier one's words, and reading an effect from them costs more than all the
 * rest of the pass over registers. This remembers recent effects, within one image.
 */
#ifndef CORE_ANALYZE_EFFECT_CACHE_H
#define CORE_ANALYZE_EFFECT_CACHE_H

#include "core/base/table.h"
#include "core/model/references.h"

/* A zeroed cache is empty and ready. */
struct effect_cache {
	struct machine machine;
	struct cached_effect *entries;
	struct table forms; /* for each mnemonic, what effect_forms_of() has said */
};

/* The architecture must have effects, and the row be code. */
struct effect effect_cache_read(struct effect_cache *cache, const struct function *function,
				size_t row, const struct image *image);
void effect_cache_free(struct effect_cache *cache);

#endif
