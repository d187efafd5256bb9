/* What the core needs from the runner to read a recording. */
#ifndef CORE_RECORDING_SOURCE_H
#define CORE_RECORDING_SOURCE_H

#include "core/base/buffer.h"

struct recording_file {
	/* Stores `size` bytes that lie within the file, or returns false with `error` set. */
	bool (*read)(void *context, uint64_t offset, char *into, size_t size, struct error *error);
	void *context;
	uint64_t size;
};

/* For `perf record -z`, whose compressed records are the pieces of one zstd stream. */
struct decompressor {
	void *(*open)(void);
	/* Takes from `packed`, and adds at most `most` bytes. Returns false if the data is bad. */
	bool (*step)(void *state, struct slice *packed, struct buffer *out, size_t most);
	void (*close)(void *state);
};

#endif
