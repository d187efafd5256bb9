/* What rows point at beyond their own words: variables, strings, callees and cases. */
#ifndef CORE_ANALYZE_NOTES_H
#define CORE_ANALYZE_NOTES_H

#include "core/analyze/effect_cache.h"

/* The rows must have their places, and the direct jumps be linked. */
void notes_add(struct function *function, const struct image *image, struct effect_cache *cache);

#endif
