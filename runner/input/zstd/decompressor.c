#include "runner/input/decompressor.h"

#include <zstd.h>
#include <zstd_errors.h>

static void *open_stream(void)
{
	return must(ZSTD_createDStream());
}

static bool step(void *stream, struct slice *packed, struct buffer *out, size_t most)
{
	buffer_reserve(out, most);

	ZSTD_inBuffer from = { packed->text, packed->length, 0 };
	ZSTD_outBuffer to = { out->text + out->length, most, 0 };
	const size_t result = ZSTD_decompressStream(stream, &to, &from);

	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		die_out_of_memory();
	*packed = slice_skip(*packed, from.pos);
	out->length += to.pos;
	return !ZSTD_isError(result);
}

static void close_stream(void *stream)
{
	ZSTD_freeDStream(stream);
}

const struct decompressor *zstd_decompressor(void)
{
	static const struct decompressor zstd = { open_stream, step, close_stream };

	return &zstd;
}
