// Seeds: corpus/*/*/symbols
#include "tests/fuzz/fuzz.h"

#include "arch/registry.h"
#include "core/analyze/listing.h"
#include "core/read/symbol_text.h"
#include "core/render/text.h"

static const char bare_listing[] = "a:     file format elf64-x86-64\n"
				   "   0:\tjmp    0x401000\n"
				   "  401000:\tcall   0xffffffff997eb7a0\n"
				   "  401005:\tjne    0x401000\n"
				   "ffffffff81200000:\tcall   0x0\n"
				   "ffffffffffffffff:\tret\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct slice text = { (const char *)data, size };
	struct image image = { 0 };
	struct output output = { 0 };
	struct error error = { 0 };

	if (symbols_read_text(&image.symbols, arch_registry, stream_of_slice(&text), &error)) {
		const struct listing_options options = { .registry = arch_registry,
							 .image = &image };
		size_t rows = 0;

		image_index(&image);
		text = slice_of(bare_listing);

		struct listing *listing = listing_open(stream_of_slice(&text), &options);

		for (const struct function *function; (function = listing_next(listing, &error));) {
			text_write(&output, function);
			rows += function->count;
		}
		require(rows == 5);
		listing_close(listing);
	}
	require_clean(buffer_slice(&output.buffer));
	buffer_free(&output.buffer);
	image_free(&image);
	return 0;
}
