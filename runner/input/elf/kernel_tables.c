#include "runner/input/elf/kernel_tables.h"

#include "core/base/bits.h"
#include "core/base/choices.h"
#include "core/model/patch_sites.h"

bool image_read_code_place(const struct image *image, uint32_t section, uint64_t field,
			   bool is_relative, struct code_place *place)
{
	const struct image_relocation *relocation = NULL;

	if (image->is_relocatable) {
		if (!image_relocations(image, section, field, 1, &relocation))
			return false;
		*place = (struct code_place){ relocation->target_section,
					      image_relocation_target(image, relocation) };
	} else if (image_read(image, section, field, is_relative ? 4 : image->machine.bits / 8U,
			      &place->address)) {
		if (is_relative)
			place->address = field + sign_extend(place->address, 32);
		if (image->machine.bits == 32)
			place->address &= UINT32_MAX;
		place->section = image_section_at(image, place->address);
	} else {
		return false;
	}
	return place->section && image_section(image, place->section)->is_code;
}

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
