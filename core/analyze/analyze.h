/* From a function's raw rows to their meaning: kinds, places, names and local jumps. */
#ifndef CORE_ANALYZE_ANALYZE_H
#define CORE_ANALYZE_ANALYZE_H

#include "core/analyze/effect_cache.h"

/* What one function's analysis passes to the next of the same image. A zeroed one is ready. */
struct analyzer {
	const struct arch *arch;
	struct lexicon *lexicon;
	struct effect_cache effects;
};

/* Call this once for a function. Returns false, with `error` set, if it cannot be annotated. */
bool analyze(struct analyzer *analyzer, struct function *function, const struct image *image,
	     struct error *error);
void analyzer_free(struct analyzer *analyzer);

#endif
