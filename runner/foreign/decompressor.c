#include "runner/input/decompressor.h"

const struct decompressor *zstd_decompressor(void)
{
	return NULL;
}
