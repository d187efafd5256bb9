// Seeds: corpus/*/*/object
#include "tests/fuzz/fuzz.h"

#include "runner/input/elf/elf_read.h"
#include "runner/input/parts.h"
#include "runner/os/file.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const int fd = memory_file((struct slice){ (const char *)data, size });
	struct image image = { 0 };
	struct parts parts = { 0 };
	struct error error = { 0 };
	struct error warning = { 0 };

	if (elf_read_image(&image,
			   &(struct elf_request){ fd, .demangle = true, .warning = &warning },
			   &error)) {
		parts_split(&parts, &image, 4);
		for (size_t i = 0; i < image.symbols.count; i++) {
			const struct symbol *symbol = &image.symbols.items[i];
			const uint32_t section = image_code_section_of(&image, symbol);

			require(!section ||
				bounds_contain(image_function_at(&image, section, symbol->address),
					       symbol->address));
		}
	}
	for (size_t i = 0; i < image.symbols.count; i++)
		require_clean(symbol_shown(&image.symbols.items[i]));
	for (size_t i = 0; i < image.slots.count; i++)
		require_clean(image.slots.items[i].name);
	for (size_t i = 0; i < image.sections.count; i++)
		require_clean(image.sections.items[i].name);
	free(parts.items);
	image_free(&image);
	close(fd);
	return 0;
}
