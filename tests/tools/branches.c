/* Prints "ADDRESS TARGET" for each direct branch that the search of raw code finds in an ELF file.
 */
#include "core/model/branches.h"
#include "core/model/bounds.h"
#include "core/model/references.h"
#include "runner/input/elf/elf_read.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static void print_branches(const struct image *image, struct bounds bounds)
{
	struct code code = { image->machine, bounds.start, .size = bounds.end - bounds.start };

	code.bytes = image_bytes(image, bounds.section, code.address, code.size);
	reference_rules_of(image->machine.arch)->find_branches(&code);
	for (size_t i = 0; i < code.branches.count; i++)
		if (code.branches.items[i].kind <= BRANCH_CALL)
			printf("0x%" PRIx64 " 0x%" PRIx64 "\n", code.branches.items[i].address,
			       code.branches.items[i].target);
	free(code.branches.items);
}

int main(void)
{
	struct image image = { 0 };
	struct error error = { 0 };

	if (!elf_read_image(&image, &(struct elf_request){ STDIN_FILENO, .warning = &error },
			    &error))
		return 2;

	const uint32_t index = image_find_section(&image, 0, slice_of(".text"), 0);
	const struct section *text = image_section(&image, index);

	for (uint64_t at = text->address; at < text->address + text->size;) {
		const struct bounds bounds = image_function_at(&image, index, at);

		print_branches(&image, bounds);
		at = bounds.end;
	}
	image_free(&image);
	return 0;
}
