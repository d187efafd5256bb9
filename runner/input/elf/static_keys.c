#include "runner/input/elf/static_keys.h"

#include "core/base/memory.h"
#include "runner/input/elf/kernel_tables.h"

static bool read_field(const struct image *image, uint64_t field, bool is_relative,
		       uint64_t *address)
{
	struct code_place place = { 0 };
	const bool is_code = image_read_code_place(image, image_section_at(image, field), field,
						   is_relative, &place);

	*address = place.address;
	return is_code;
}

/* Adds all the entries, or none if one of them makes no sense in this layout. */
static bool read_linked(struct image *image, uint64_t start, uint64_t end, bool is_relative)
{
	const uint64_t word = image->machine.bits / 8U, field = is_relative ? 4 : word;

	for (uint64_t entry = start; entry < end; entry += 2 * field + word) {
		struct static_key *key = LIST_ADD(&image->static_keys);

		if (!read_field(image, entry, is_relative, &key->address) ||
		    !read_field(image, entry + field, is_relative, &key->target)) {
			image->static_keys.count = 0;
			return false;
		}
	}
	return true;
}

/* In an object, an entry is two relocations to code and one, if it is defined here, to the key. */
static void read_relocated(struct image *image, uint32_t section)
{
	const struct image_relocation *field = NULL;
	size_t left = image_relocations(image, section, 0, UINT64_MAX, &field);

	for (; left > 1; left--, field++) {
		if (!image_section(image, field[0].target_section)->is_code ||
		    !image_section(image, field[1].target_section)->is_code)
			continue;
		/* Without addends in the relocations, both point at their section's start. */
		if (field[0].target_section == field[1].target_section &&
		    field[0].target != field[1].target)
			*LIST_ADD(&image->static_keys) =
				(struct static_key){ field[0].target_section, field[0].target,
						     field[1].target };
		left--;
		field++;
	}
}

void image_read_static_keys(struct image *image)
{
	if (image->is_relocatable) {
		for (uint32_t section = 1; section <= image->sections.count; section++)
			if (slice_is(image_section(image, section)->name, "__jump_table"))
				read_relocated(image, section);
		return;
	}

	const uint64_t start = symbols_address_of(&image->symbols, "__start___jump_table");
	const uint64_t end = symbols_address_of(&image->symbols, "__stop___jump_table");

	if (!read_linked(image, start, end, true))
		read_linked(image, start, end, false);
}
