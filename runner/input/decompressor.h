/* libzstd, for the records of `perf record -z`. */
#ifndef RUNNER_INPUT_DECOMPRESSOR_H
#define RUNNER_INPUT_DECOMPRESSOR_H

#include "core/recording/source.h"

/* NULL in a foreign build, which has no library but libc. */
const struct decompressor *zstd_decompressor(void);

#endif
