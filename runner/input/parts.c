#include "runner/input/parts.h"

#include "core/base/memory.h"

#include <inttypes.h>

/*
 * Each objdump reads all the symbols first, which costs more than a smaller part would save. A
 * large file gets more parts than jobs, since a megabyte of padding has four times the rows of one
 * of code.
 */
enum {
	SMALLEST_PART = 64 * 1024,
	LARGE_PART = 2 * 1024 * 1024,
	MOST_PARTS = 16
};

/* The size of the code, or 0 unless its sections come in the order of their addresses. */
static uint64_t code_size(const struct image *image)
{
	uint64_t size = 0, end = 0;

	for (size_t i = 0; i < image->sections.count; i++) {
		const struct section *section = &image->sections.items[i];

		if (!section->is_code)
			continue;
		if (section->address < end || section->size > UINT64_MAX - section->address)
			return 0;
		end = section->address + section->size;
		size += section->size;
	}
	return size;
}

/* The first sized function that starts after `offset` bytes of code, within that section; or 0. */
static uint64_t find_cut(const struct image *image, uint64_t offset)
{
	const struct symbol_span span = image_symbols(image, 0);
	const struct section *section = image->sections.items;

	for (; !section->is_code || offset >= section->size; section++)
		offset -= section->is_code ? section->size : 0;
	for (const struct symbol *symbol = symbols_above(span, section->address + offset);
	     symbol && symbol->address - section->address < section->size;
	     symbol = symbols_above(span, symbol->address))
		if (symbol->size && symbol->name.length && symbol->outer == symbol)
			return symbol->address;
	return 0;
}

void parts_split(struct parts *parts, const struct image *image, unsigned int jobs)
{
	const uint64_t size = image->is_relocatable ? 0 : code_size(image);
	uint64_t count = jobs > 1 && size / LARGE_PART > jobs ? size / LARGE_PART : jobs;
	uint64_t start = 0;

	if (count > MOST_PARTS)
		count = MOST_PARTS;
	if (count > size / SMALLEST_PART)
		count = size / SMALLEST_PART;
	for (uint64_t i = 1; i < count; i++) {
		const uint64_t cut = find_cut(image, size / count * i);

		if (cut > start) {
			*LIST_ADD(parts) = (struct bounds){ .start = start, .end = cut };
			start = cut;
		}
	}
	if (start)
		*LIST_ADD(parts) = (struct bounds){ .start = start };
}

static int compare_parts(const void *left, const void *right, void *is_relocatable)
{
	const struct bounds *a = left;
	const struct bounds *b = right;

	if (*(bool *)is_relocatable && a->section != b->section)
		return compare_numbers(a->section, b->section);
	return a->start != b->start ? compare_numbers(a->start, b->start) :
				      compare_numbers(b->end, a->end);
}

void parts_sort(struct parts *parts, const struct image *image)
{
	struct bounds *items = parts->items;
	const size_t count = parts->count;

	if (!count)
		return;
	qsort_r(items, count, sizeof(*items), compare_parts, &(bool){ image->is_relocatable });
	parts->count = 1;
	for (size_t i = 1; i < count; i++)
		if (items[i].section != items[parts->count - 1].section ||
		    !bounds_contain(items[parts->count - 1], items[i].start))
			items[parts->count++] = items[i];
}

void parts_join(struct parts *parts, size_t most)
{
	const size_t count = parts->count;
	uint64_t *gaps = xcalloc(count, sizeof(*gaps));
	struct bounds *items = parts->items;

	for (size_t i = 1; i < count; i++)
		gaps[i] = items[i].start - items[i - 1].end;
	qsort(gaps, count, sizeof(*gaps), compare_numbers_at);

	const uint64_t widest = count > most ? gaps[count - most] : 0;

	parts->count = count != 0;
	for (size_t i = 1; i < count; i++) {
		struct bounds *last = &items[parts->count - 1];

		if (items[i].start - last->end <= widest)
			last->end = items[i].end;
		else
			items[parts->count++] = items[i];
	}
	free(gaps);
}

bool parts_can_be_named(const struct parts *parts, const struct image *image)
{
	for (size_t i = 0; image->is_relocatable && i < parts->count; i++)
		if (image_section_has_namesake(image, parts->items[i].section))
			return false;
	return true;
}

void part_add_options(const struct bounds *part, const struct image *image, struct strvec *argv)
{
	if (image->is_relocatable)
		strvec_addf(argv, "--section=%.*s",
			    SLICE_ARGS(image_section(image, part->section)->name));
	if (part->start)
		strvec_addf(argv, "--start-address=0x%" PRIx64, part->start);
	if (part->end)
		strvec_addf(argv, "--stop-address=0x%" PRIx64, part->end);
}
