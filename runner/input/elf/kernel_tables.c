#include "runner/input/elf/kernel_tables.h"

#include "core/base/choices.h"
#include "core/model/patch_sites.h"

/* An entry has a row and its fixup. Adds all the fixups, or none if one makes no sense. */
static bool read_fixups(struct image *image, uint32_t table, uint64_t entry_size, bool is_relative)
{
	const struct section *section = image_section(image, table);
	const uint64_t field_size = is_relative ? 4 : entry_size / 2;
	const size_t count = image->ways_in.count;

	for (uint64_t at = 0; at < section->size; at += entry_size) {
		const uint64_t entry = section->address + at;
		struct code_place place;

		if (section->size - at < entry_size ||
		    !image_read_code_place(image, table, entry, is_relative, &place) ||
		    !image_read_code_place(image, table, entry + field_size, is_relative, &place)) {
			image->ways_in.count = count;
			return false;
		}
		image_add_way_in(image, place.section, place.address, WAY_ROW);
	}
	return true;
}

/* No header says which fields follow those two, so each layout is tried. */
static bool read_exception_table(struct image *image, uint32_t table)
{
	return read_fixups(image, table, 8, true) || read_fixups(image, table, 12, true) ||
	       read_fixups(image, table, 16, true) ||
	       read_fixups(image, table, image->machine.bits / 4U, false);
}

/* A table whose layout is not known gives no sites, not even its first. */
static bool has_read_alternatives(const struct image *image, uint32_t table)
{
	struct code_place first;

	return image_read_code_place(image, table, image_section(image, table)->address, true,
				     &first) &&
	       image_patch_site(image, first.section, first.address, 1);
}

bool image_read_kernel_tables(struct image *image)
{
	bool is_read = true;

	for (size_t i = 0; i < image->patch_sites.count; i++) {
		const struct patch_site *site = &image->patch_sites.items[i];

		if (site->is_alternative)
			image_add_way_in(image, site->section, site->address + site->size, WAY_ROW);
	}
	for (uint32_t index = 1; index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (slice_is(section->name, "__ex_table"))
			is_read &= read_exception_table(image, index);
		else if (slice_is(section->name, ".altinstructions"))
			is_read &= !section->size || has_read_alternatives(image, index);
		else /* PowerPC's alternatives, and 32-bit Arm's */
			is_read &=
				!choices_match("_ftr_fixup|.alt.smp.init", section->name, AT_END);
	}
	return is_read;
}

/*
 * An entry of __jump_table has a row, its other path and its key. The first two are 32-bit
 * distances on most architectures, and on the rest, as before Linux 4.20, addresses.
 * Adds all the entries, or none if one of them makes no sense in this layout.
 */
static bool read_linked_keys(struct image *image, uint64_t start, uint64_t end, bool is_relative)
{
	const uint64_t word = image->machine.bits / 8U, field = is_relative ? 4 : word;
	const uint32_t table = image_section_at(image, start);

	for (uint64_t entry = start; entry < end; entry += 2 * field + word) {
		struct code_place row, target;

		if (!image_read_code_place(image, table, entry, is_relative, &row) ||
		    !image_read_code_place(image, table, entry + field, is_relative, &target)) {
			image->static_keys.count = 0;
			return false;
		}
		*LIST_ADD(&image->static_keys) =
			(struct static_key){ 0, row.address, target.address };
	}
	return true;
}

/* In an object, an entry is two relocations to code and one, if it is defined here, to the key. */
static void read_relocated_keys(struct image *image, uint32_t section)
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
				read_relocated_keys(image, section);
		return;
	}

	const uint64_t start = symbols_address_of(&image->symbols, "__start___jump_table");
	const uint64_t end = symbols_address_of(&image->symbols, "__stop___jump_table");

	if (!read_linked_keys(image, start, end, true))
		read_linked_keys(image, start, end, false);
}
