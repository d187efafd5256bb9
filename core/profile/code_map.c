#include "core/profile/code_map.h"

struct code_range {
	uint64_t start;
	uint32_t section;
};

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left;
	const struct code_range *b = right;

	return a->start != b->start ? compare_numbers(a->start, b->start) :
				      compare_numbers(a->section, b->section);
}

/*
 * The kernel puts a module's sections of code one after another, in their order, and those for its
 * start-up elsewhere. It also decides how large a PLT is, so nothing after one has a known place.
 */
static void lay_out_module(struct code_map *map)
{
	uint64_t end = 0;

	for (uint32_t index = 1; index <= map->image->sections.count; index++) {
		const struct section *section = image_section(map->image, index);
		const uint64_t alignment = section->alignment ? section->alignment : 1;

		if (slice_is(section->name, ".plt") || slice_is(section->name, ".stubs"))
			break;
		if (!section->is_code || slice_starts_with(section->name, ".init"))
			continue;
		end += (alignment - end % alignment) % alignment;
		*LIST_ADD(&map->ranges) = (struct code_range){ end, index };
		end += section->size;
	}
}

/* A vmlinux that was unpacked from a boot image has no symbols, but starts with `_text`. */
static uint64_t anchor_address(const struct image *image, struct slice anchor)
{
	char *name = xslicedup(anchor);
	const uint64_t address = symbols_address_of(&image->symbols, name);

	free(name);
	for (uint32_t index = 1; !address && index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (slice_is(anchor, "_text") ? section->is_code : slice_is(section->name, ".text"))
			return section->address;
	}
	return address;
}

void code_map_open(struct code_map *map, const struct image *image, const struct dso *dso)
{
	const bool is_kernel = dso->kind == DSO_KERNEL && !image->is_live;
	const bool is_module = dso->kind == DSO_MODULE && !image->is_live;

	*map = (struct code_map){ .image = image };
	if (is_kernel && !dso->anchor.length)
		return;
	if (is_kernel)
		map->shift = anchor_address(image, dso->anchor);
	if (is_module)
		lay_out_module(map);
	for (uint32_t index = 1; !is_module && index <= image->sections.count; index++) {
		const struct section *section = image_section(image, index);

		if (section->is_code)
			*LIST_ADD(&map->ranges) = (struct code_range){ is_kernel || image->is_live ?
									       section->address :
									       section->file_offset,
								       index };
	}
	if (map->ranges.count)
		qsort(map->ranges.items, map->ranges.count, sizeof(*map->ranges.items),
		      compare_ranges);
}

void code_map_close(struct code_map *map)
{
	free(map->ranges.items);
}

bool code_map_find(const struct code_map *map, const struct site *site, struct placed_site *place)
{
	const struct code_range *ranges = map->ranges.items;
	const uint64_t offset =
		map->image->is_live ? site->address : site->file_offset + map->shift;
	size_t count = 0;

	COUNT_LEADING(count, map->ranges.count, at, ranges[at].start <= offset);
	if (!count)
		return false;

	const struct code_range *range = &ranges[count - 1];
	const struct section *section = image_section(map->image, range->section);

	place->section = map->image->is_relocatable ? range->section : 0;
	place->address = section->address + (offset - range->start);
	return offset - range->start < section->size;
}

bool live_image_holds(const struct image *image, const struct profile *profile, uint32_t number)
{
	const struct dso *dso = profile_dso(profile, number);

	if (!dso_is_in_kernel(dso) || !dso->last_site)
		return false;
	if (dso->kind == DSO_KERNEL) {
		const struct site *site = profile_site(profile, dso->last_site);

		return dso->anchor.length &&
		       site->address - site->file_offset == anchor_address(image, dso->anchor);
	}
	for (uint32_t site = 0; (site = profile_next_site(profile, number, site));) {
		const uint32_t section =
			image_section_at(image, profile_site(profile, site)->address);

		if (!section || !slice_equal(image_section(image, section)->name, dso->name))
			return false;
	}
	return true;
}

void profile_name_sites(struct profile *profile, uint32_t dso, const struct image *image)
{
	struct code_map map;

	code_map_open(&map, image, profile_dso(profile, dso));
	for (uint32_t number = 0; (number = profile_next_site(profile, dso, number));) {
		struct site *site = table_item(&profile->sites, number);
		struct placed_site place = { .address = site->file_offset + map.shift };

		/* kallsyms has symbols, and no sections. */
		if (image->sections.count && !code_map_find(&map, site, &place))
			continue;

		const struct symbol *symbol =
			symbols_covering(image_symbols(image, place.section), place.address);

		site->address = place.address;
		site->has_file_offset = false;
		if (symbol && !symbol->is_marker && symbol->outer->name.length) {
			site->symbol = table_add(&profile->symbols, symbol->outer->name);
			site->offset = place.address - symbol->outer->address;
			site->has_offset = true;
		}
	}
	code_map_close(&map);
}
