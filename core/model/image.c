#include "core/model/image.h"

#include <stdlib.h>

static int compare_names(const struct section *section, uint32_t member, struct slice name)
{
	return section->member != member ? compare_numbers(section->member, member) :
					   slice_compare(section->name, name);
}

static int compare_sections(const void *left, const void *right)
{
	const struct section *a = *(const struct section *const *)left;
	const struct section *b = *(const struct section *const *)right;
	const int order = compare_names(a, b->member, b->name);

	return order ? order : (a > b) - (a < b);
}

/* Those that are not mapped come first. */
static int compare_addresses(const void *left, const void *right)
{
	const struct section *a = *(const struct section *const *)left;
	const struct section *b = *(const struct section *const *)right;
	int order = compare_numbers(a->is_mapped, b->is_mapped);

	if (!order)
		order = compare_numbers(a->address, b->address);
	return order ? order : (a > b) - (a < b);
}

static int compare_keys(const void *left, const void *right)
{
	const struct static_key *a = left;
	const struct static_key *b = right;
	int order = compare_numbers(a->section, b->section);

	if (!order)
		order = compare_numbers(a->address, b->address);
	return order ? order : compare_numbers(a->target, b->target);
}

static void sort_sections(const struct image *image, const struct section ***sorted,
			  int (*compare)(const void *left, const void *right))
{
	const size_t size = sizeof(const struct section *);

	free(*sorted);
	*sorted = xcalloc(image->sections.count + 1, size);
	for (size_t i = 0; i < image->sections.count; i++)
		(*sorted)[i] = &image->sections.items[i];
	qsort(*sorted, image->sections.count, size, compare);
}

void image_index(struct image *image)
{
	symbols_sort(&image->symbols);
	if (image->static_keys.count)
		qsort(image->static_keys.items, image->static_keys.count, sizeof(struct static_key),
		      compare_keys);
	sort_sections(image, &image->by_name, compare_sections);
	sort_sections(image, &image->by_address, compare_addresses);
}

void image_free(struct image *image)
{
	symbols_free(&image->symbols);
	free(image->sections.items);
	free(image->relocations.items);
	free(image->slots.items);
	free(image->static_keys.items);
	free(image->patch_sites.items);
	free(image->relocated_fields.items);
	free(image->ways_in.items);
	free(image->noreturn_functions.items);
	free(image->by_name);
	free(image->by_address);
	if (image->close)
		image->close(image->files);
	*image = (struct image){ 0 };
}

bool image_has_code(const struct image *image)
{
	for (size_t i = 0; i < image->sections.count; i++)
		if (image->sections.items[i].is_code)
			return true;
	return false;
}

static uint32_t index_of(const struct image *image, const struct section *section)
{
	return (uint32_t)(section - image->sections.items) + 1;
}

static bool sorts_before(const struct image *image, const struct section *section, uint32_t member,
			 struct slice name, uint32_t after)
{
	const int order = compare_names(section, member, name);

	return order ? order < 0 : index_of(image, section) <= after;
}

uint32_t image_find_section(const struct image *image, uint32_t member, struct slice name,
			    uint32_t after)
{
	size_t before = 0;

	COUNT_LEADING(before, image->sections.count, at,
		      sorts_before(image, image->by_name[at], member, name, after));
	if (!name.length || before == image->sections.count ||
	    compare_names(image->by_name[before], member, name))
		return 0;
	return index_of(image, image->by_name[before]);
}

uint32_t image_section_at(const struct image *image, uint64_t address)
{
	const struct section *const *all = image->by_address;
	size_t count = 0;

	COUNT_LEADING(count, image->sections.count, at,
		      !all[at]->is_mapped || all[at]->address <= address);
	if (!count || !all[count - 1]->is_mapped ||
	    address - all[count - 1]->address >= all[count - 1]->size)
		return 0;
	return index_of(image, all[count - 1]);
}

bool image_section_has_namesake(const struct image *image, uint32_t index)
{
	const struct section *section = image_section(image, index);
	const uint32_t first = image_find_section(image, section->member, section->name, 0);

	return image_find_section(image, section->member, section->name, first) != 0;
}

struct symbol_span image_symbols(const struct image *image, uint32_t section)
{
	const struct symbol_span own = symbols_in(&image->symbols, section);

	return own.count ? own : symbols_in(&image->symbols, 0);
}

const uint8_t *image_bytes(const struct image *image, uint32_t section, uint64_t address,
			   size_t size)
{
	if (!section)
		return NULL;

	const struct section *holder = image_section(image, section);
	const uint64_t offset = address - holder->address;

	if (!holder->bytes || offset > holder->size || holder->size - offset < size)
		return NULL;
	return holder->bytes + offset;
}

bool image_read(const struct image *image, uint32_t section, uint64_t address, size_t size,
		uint64_t *number)
{
	const uint8_t *bytes = image_bytes(image, section, address, size);

	*number = 0;
	for (size_t i = 0; bytes && i < size; i++)
		*number =
			*number << 8 | bytes[image->machine.order == ORDER_BIG ? i : size - 1 - i];
	return bytes != NULL;
}

const struct slot *image_slot(const struct image *image, uint64_t address)
{
	const struct slot *all = image->slots.items;
	size_t before = 0;

	if (!image->slots.count || address < all->address)
		return NULL;
	COUNT_LEADING(before, image->slots.count, at, all[at].address < address);
	return before < image->slots.count && all[before].address == address ? &all[before] : NULL;
}

const struct static_key *image_static_key(const struct image *image, uint32_t section,
					  uint64_t address)
{
	const struct static_key wanted = { image->is_relocatable ? section : 0, address, 0 };
	const struct static_key *all = image->static_keys.items;
	size_t before = 0;

	COUNT_LEADING(before, image->static_keys.count, at, compare_keys(&all[at], &wanted) < 0);
	if (before == image->static_keys.count || all[before].section != wanted.section)
		return NULL;
	return all[before].address == address ? &all[before] : NULL;
}

static int compare_places(const struct image_relocation *relocation, uint32_t section,
			  uint64_t address)
{
	return relocation->section != section ? compare_numbers(relocation->section, section) :
						compare_numbers(relocation->address, address);
}

/* Those that differ in anything are ordered, because qsort() is not stable. */
static int compare_relocations(const void *left, const void *right)
{
	const struct image_relocation *a = left;
	const struct image_relocation *b = right;
	int order = compare_places(a, b->section, b->address);

	if (!order)
		order = compare_numbers(a->target_section, b->target_section);
	if (!order)
		order = compare_numbers(a->target, b->target);
	if (!order)
		order = compare_numbers(a->symbol_address, b->symbol_address);
	return order ? order : compare_numbers(a->names_label, b->names_label);
}

void image_sort_relocations(struct image *image, size_t first)
{
	if (first < image->relocations.count)
		qsort(&image->relocations.items[first], image->relocations.count - first,
		      sizeof(*image->relocations.items), compare_relocations);
}

size_t image_relocations(const struct image *image, uint32_t section, uint64_t address,
			 uint64_t size, const struct image_relocation **first)
{
	const struct image_relocation *all = image->relocations.items;
	size_t start = 0, end = 0;

	COUNT_LEADING(start, image->relocations.count, at,
		      compare_places(&all[at], section, address) < 0);
	COUNT_LEADING(end, image->relocations.count, at,
		      compare_places(&all[at], section, address + size) < 0);
	*first = start < end ? &all[start] : NULL;
	return start < end ? end - start : 0;
}

uint64_t image_relocation_target(const struct image *image,
				 const struct image_relocation *relocation)
{
	uint64_t addend = 0;

	if (image->machine.bits == 32)
		image_read(image, relocation->section, relocation->address, 4, &addend);
	return image->machine.bits == 32 ? (relocation->target + addend) & UINT32_MAX :
					   relocation->target;
}

struct way_in *image_add_way_in(struct image *image, uint32_t section, uint64_t address,
				enum way_kind kind)
{
	struct way_in *way = LIST_ADD(&image->ways_in);

	*way = (struct way_in){ image->is_relocatable ? section : 0, kind, .address = address };
	return way;
}

static int compare_ways(const void *left, const void *right)
{
	const struct way_in *a = left;
	const struct way_in *b = right;
	int order = compare_numbers(a->section, b->section);

	if (!order)
		order = compare_numbers(a->address, b->address);
	if (!order)
		order = compare_numbers(a->kind, b->kind);
	return order ? order : compare_numbers(a->from, b->from);
}

void image_sort_ways_in(struct image *image)
{
	if (image->ways_in.count)
		qsort(image->ways_in.items, image->ways_in.count, sizeof(struct way_in),
		      compare_ways);
}

size_t image_ways_in(const struct image *image, uint32_t section, uint64_t address, uint64_t size,
		     const struct way_in **first)
{
	const struct way_in least = { image->is_relocatable ? section : 0, .address = address };
	const struct way_in *all = image->ways_in.items;
	size_t start = 0, count = 0;

	COUNT_LEADING(start, image->ways_in.count, at, compare_ways(&all[at], &least) < 0);
	while (start + count < image->ways_in.count &&
	       all[start + count].section == least.section &&
	       all[start + count].address - address < size)
		count++;
	*first = count ? &all[start] : NULL;
	return count;
}

/* Whether one of the sorted numbers lies in the range. */
static bool has_number_in(const uint64_t *numbers, size_t count, uint64_t start, uint64_t size)
{
	size_t below = 0;

	COUNT_LEADING(below, count, at, numbers[at] < start);
	return below < count && numbers[below] - start < size;
}

bool image_never_returns(const struct image *image, uint64_t function)
{
	return has_number_in(image->noreturn_functions.items, image->noreturn_functions.count,
			     function, 1);
}

bool image_has_relocated_field(const struct image *image, uint64_t address, uint64_t size)
{
	return has_number_in(image->relocated_fields.items, image->relocated_fields.count, address,
			     size);
}
