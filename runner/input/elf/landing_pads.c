#include "runner/input/elf/landing_pads.h"

#include "runner/input/elf/eh_reader.h"

#include <dwarf.h>

/* A header, and then for each range of calls its start, its size, its pad and an action. */
static void read_area(struct image *image, uint32_t section, uint64_t function,
		      struct eh_reader area)
{
	const uint8_t base_encoding = eh_read_byte(&area);
	const uint64_t base =
		base_encoding == DW_EH_PE_omit ? function : eh_read(&area, base_encoding);

	if (eh_read_byte(&area) != DW_EH_PE_omit)
		eh_read(&area, DW_EH_PE_uleb128); /* where the types are */

	const uint8_t encoding = eh_read_byte(&area);
	const uint64_t size = eh_read(&area, DW_EH_PE_uleb128);

	for (const uint64_t start = eh_address(&area);
	     !area.fields.overran && eh_address(&area) - start < size;) {
		eh_read(&area, encoding);
		eh_read(&area, encoding);

		const uint64_t pad = eh_read(&area, encoding);

		eh_read(&area, DW_EH_PE_uleb128);
		if (pad)
			image_add_way_in(image, section, base + pad, WAY_ROW);
	}
	if (area.fields.overran || (base_encoding != DW_EH_PE_omit && image->is_relocatable))
		image_add_way_in(image, section, function, WAY_ANYWHERE);
}

void image_read_landing_pads(struct image *image, uint64_t function, uint64_t area)
{
	read_area(image, 0, function, eh_reader_at(image, image_section_at(image, area), area));
}

/* A frame has one relocation for its function, and after it one for its area. */
static void read_object(struct image *image, uint32_t frames)
{
	const struct image_relocation *function = NULL, *field = NULL;

	for (size_t left = image_relocations(image, frames, 0, UINT64_MAX, &field); left;
	     left--, field++) {
		const struct section *target = image_section(image, field->target_section);

		if (target->is_code)
			function = field;
		else if (function && slice_starts_with(target->name, ".gcc_except_table"))
			read_area(image, function->target_section,
				  image_relocation_target(image, function),
				  eh_reader_at(image, field->target_section,
					       image_relocation_target(image, field)));
	}
}

/* Returns false if the word holds instructions for the unwinder, and no 31-bit distance. */
static bool read_distance(const struct image *image, uint64_t field, uint64_t *address)
{
	uint64_t word = 0;

	image_read(image, image_section_at(image, field), field, 4, &word);
	*address = (field + sign_extend(word, 31)) & UINT32_MAX;
	return word > 1 && !(word >> 31);
}

/* An entry of .ARM.extab has its personality routine, a counted run of words, and the area. */
static void read_arm_index(struct image *image, const struct section *index)
{
	for (uint64_t at = index->address; at - index->address < index->size; at += 8) {
		uint64_t function = 0, entry = 0, word = 0;

		if (read_distance(image, at, &function) && read_distance(image, at + 4, &entry) &&
		    read_distance(image, entry, &word) &&
		    image_read(image, image_section_at(image, entry), entry + 4, 4, &word))
			image_read_landing_pads(image, function & ~(uint64_t)1,
						entry + 8 + 4 * (word >> 24));
	}
}

void image_read_other_landing_pads(struct image *image)
{
	for (uint32_t index = 1; index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (image->is_relocatable && slice_is(section->name, ".eh_frame"))
			read_object(image, index);
		else if (!image->is_relocatable && section->bytes &&
			 slice_is(section->name, ".ARM.exidx"))
			read_arm_index(image, section);
	}
}
