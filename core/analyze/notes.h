/* What rows point at beyond their own words: variables, strings, callees and cases. */
#ifndef CORE_ANALYZE_NOTES_H
#define CORE_ANALYZE_NOTES_H

#include "core/analyze/effect_cache.h"

/* Those that follow from a row alone, once it has its place. It is no local jump. */
void notes_add_to_row(struct function *function, const struct image *image, size_t index);

/* The others. All rows must have their places, and the direct jumps be linked. */
void notes_add(struct function *function, const struct image *image, struct effect_cache *cache);

#endif
