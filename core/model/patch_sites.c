#include "core/model/patch_sites.h"

#include "core/base/bits.h"
#include "core/model/bounds.h"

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

/* Adds all the entries, or none if one of them makes no sense in this layout. */
static bool read_entries(struct image *image, const struct patch_table *table,
			 struct patch_layout layout, uint32_t section, uint64_t start, uint64_t end)
{
	const size_t before = image->patch_sites.count;
	const size_t field_size = table->is_absolute ? image->machine.bits / 8U : 4;

	for (uint64_t entry = start; entry < end; entry += layout.entry_size) {
		uint64_t field = 0, length = layout.length ? layout.length : 1;
		const bool is_whole = end - entry >= layout.entry_size &&
				      image_read(image, section, entry, field_size, &field);
		struct code_place place;

		if (is_whole && !field && !image->is_relocatable)
			continue; /* padding */
		if (!is_whole ||
		    !image_read_code_place(image, section, entry, !table->is_absolute, &place)) {
			image->patch_sites.count = before;
			return false;
		}
		if (layout.length_at)
			image_read(image, section, entry + layout.length_at, 1, &length);
		if (length)
			*LIST_ADD(&image->patch_sites) =
				(struct patch_site){ image->is_relocatable ? place.section : 0,
						     (uint32_t)length, place.address,
						     table->is_alternative };
	}
	return true;
}

/* A landing pad for indirect calls may come first. */
static void find_entry_code(struct image *image, struct slice code)
{
	for (size_t i = 0; i < image->symbols.count; i++) {
		const struct symbol *symbol = &image->symbols.items[i];
		const uint32_t section = image_code_section_of(image, symbol);
		const uint64_t after_pad = symbol->address + image->machine.arch->shortest_insn;
		const uint64_t starts[] = { symbol->address, after_pad };

		for (size_t at = 0; section && at < ARRAY_SIZE(starts); at++) {
			const uint8_t *bytes = image_bytes(image, section, starts[at], code.length);

			if (bytes && memcmp(bytes, code.text, code.length) == 0)
				*LIST_ADD(&image->patch_sites) =
					(struct patch_site){ symbol->section, (uint32_t)code.length,
							     .address = starts[at] };
		}
	}
}

static void read_table(struct image *image, const struct patch_table *table, uint32_t section,
		       uint64_t start, uint64_t end)
{
	if (table->entry_code)
		find_entry_code(image, slice_of(table->entry_code));
	else if (!table->layouts->entry_size && end - start <= UINT32_MAX)
		*LIST_ADD(&image->patch_sites) =
			(struct patch_site){ image->is_relocatable ? section : 0,
					     (uint32_t)(end - start), .address = start };
	for (const struct patch_layout *layout = table->layouts; layout->entry_size; layout++)
		if (read_entries(image, table, *layout, section, start, end))
			break;
}

static void find_table(struct image *image, const struct patch_table *table)
{
	bool has_section = false;

	for (uint32_t index = 1; index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (!section->size || !slice_starts_with(section->name, table->section))
			continue;
		read_table(image, table, index, section->address, section->address + section->size);
		has_section = true;
		if (table->entry_code)
			break;
	}
	if (has_section || image->is_relocatable || !table->start)
		return;

	const uint64_t start = symbols_address_of(&image->symbols, table->start);
	const uint64_t end = symbols_address_of(&image->symbols, table->stop);

	if (start && end > start)
		read_table(image, table, image_section_at(image, start), start, end);
}

static int compare_sites(const void *left, const void *right)
{
	const struct patch_site *a = left, *b = right;

	if (a->section != b->section)
		return compare_numbers(a->section, b->section);
	return a->address != b->address ? compare_numbers(a->address, b->address) :
					  compare_numbers(a->size, b->size);
}

/* Alternatives nest, and hold sites of other kinds. */
static void join_overlapping(struct image *image)
{
	struct patch_site *sites = image->patch_sites.items, *last = sites;

	qsort(sites, image->patch_sites.count, sizeof(*sites), compare_sites);
	for (const struct patch_site *site = sites + 1; site < sites + image->patch_sites.count;
	     site++) {
		const uint64_t distance = site->address - last->address;

		if (site->section != last->section || distance >= last->size) {
			*++last = *site;
			continue;
		}
		last->is_alternative |= site->is_alternative;
		if (distance + site->size > last->size)
			last->size = (uint32_t)(distance + site->size);
	}
	image->patch_sites.count = (size_t)(last + 1 - sites);
}

/* A program may have sections of the same names, and nothing patches it. */
static bool is_kernel(const struct image *image)
{
	return image->is_relocatable || image_find_section(image, 0, slice_of("__ex_table"), 0) ||
	       image_find_section(image, 0, slice_of(".altinstructions"), 0);
}

void image_find_patch_sites(struct image *image)
{
	const struct arch *arch = image->machine.arch;

	if (!arch || !arch->patch_tables || !is_kernel(image))
		return;
	for (const struct patch_table *table = arch->patch_tables; table->section; table++)
		find_table(image, table);
	for (size_t i = 0; i < image->static_keys.count; i++)
		*LIST_ADD(&image->patch_sites) =
			(struct patch_site){ image->static_keys.items[i].section, 1,
					     .address = image->static_keys.items[i].address };
	if (image->patch_sites.count)
		join_overlapping(image);
}

const struct patch_site *image_patch_site(const struct image *image, uint32_t section,
					  uint64_t address, uint64_t size)
{
	const struct patch_site last = { image->is_relocatable ? section : 0, UINT32_MAX,
					 .address = address + (size ? size - 1 : 0) };
	const struct patch_site *sites = image->patch_sites.items;
	size_t count = 0;

	COUNT_LEADING(count, image->patch_sites.count, at, compare_sites(&sites[at], &last) <= 0);

	const struct patch_site *site = count ? &sites[count - 1] : NULL;

	return site && site->section == last.section &&
			       (site->address >= address || address - site->address < site->size) ?
		       site :
		       NULL;
}
