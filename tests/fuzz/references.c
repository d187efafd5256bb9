// Seeds: corpus/*/names*/*.objdump
#include "tests/fuzz/fuzz.h"

#include "arch/registry.h"
#include "core/analyze/listing.h"
#include "core/base/memory.h"
#include "core/render/text.h"
#include "runner/input/elf/elf_read.h"
#include "runner/judge/verify.h"

#include <fcntl.h>
#include <glob.h>

static ARRAY_OF(struct image) images;

static void read_images(void)
{
	glob_t paths;

	require(glob("corpus/*/names*/object", 0, NULL, &paths) == 0);
	for (size_t i = 0; i < paths.gl_pathc; i++)
		require(elf_read_image(LIST_ADD(&images),
				       &(struct elf_request){ open(paths.gl_pathv[i], O_RDONLY),
							      .warning = &(struct error){ 0 } },
				       &(struct error){ 0 }));
	globfree(&paths);
}

static void annotate(struct slice text, const struct image *image)
{
	const struct listing_options options = { arch_registry, .image = image };
	struct listing *listing = listing_open(stream_of_slice(&text), &options);
	struct output output = { 0 };

	for (const struct function *function;
	     (function = listing_next(listing, &(struct error){ 0 })) &&
	     function->machine.arch == image->machine.arch;) {
		text_write_view(&output, function, NULL, &(struct text_options){ 0 },
				&(struct margins){ .arrows = true });
		verify_function(&(struct record_sink){ 0 }, function, image);
	}
	require_clean(buffer_slice(&output.buffer));
	buffer_free(&output.buffer);
	listing_close(listing);
}

/* Only with an image are registers followed, so each listing is read beside those of its kind. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!images.count)
		read_images();

	struct slice text = { (const char *)data, size };
	struct reader *reader = reader_open(stream_of_slice(&text),
					    &(struct listing_options){ .registry = arch_registry });
	const struct function *first = reader_next(reader, &(struct error){ 0 });

	for (size_t i = 0; first && i < images.count; i++)
		if (images.items[i].machine.arch == first->machine.arch)
			annotate((struct slice){ (const char *)data, size }, &images.items[i]);
	reader_close(reader);
	return 0;
}
