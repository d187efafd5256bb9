#include "runner/input/elf/live_copy.h"

#include "runner/input/elf/elf_write.h"
#include "runner/os/cleanup.h"
#include "runner/os/message.h"

#include <errno.h>
#include <unistd.h>

struct functions {
	struct elf_spec_code *items;
	size_t count;
	size_t capacity;
};

static void add_functions(struct functions *functions, const struct image *image,
			  struct bounds part)
{
	const struct section *section = image_section(image, part.section);

	for (uint64_t start = part.start, end = 0; bounds_contain(part, start); start = end) {
		end = image_function_at(image, part.section, start).end;
		*LIST_ADD(functions) =
			(struct elf_spec_code){ start, section->bytes + (start - section->address),
						end - start };
	}
}

char *live_copy_write(const struct image *image, const struct parts *parts)
{
	char *path = xasprintf("%s/kcore-XXXXXX", scratch_folder());
	const int fd = mkstemp(path);
	struct functions functions = { 0 };
	struct error error = { 0 };

	if (fd < 0 || close(fd) != 0)
		die("%s: %s; set TMPDIR", path, strerror(errno));
	for (size_t i = 0; i < parts->count; i++)
		add_functions(&functions, image, parts->items[i]);
	for (uint32_t index = 1; !parts->count && index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (section->is_code)
			add_functions(&functions, image,
				      (struct bounds){ index, section->address,
						       section->address + section->size });
	}

	const struct elf_spec spec = {
		.elf_machine = image->elf_machine,
		.bits = image->machine.bits,
		.order = image->machine.order,
		.flags = image->machine.elf_flags,
		.more_code = functions.items,
		.more_code_count = functions.count,
	};

	if (!elf_write(path, &spec, &error))
		die_about(path, &error);
	free(functions.items);
	return path;
}
