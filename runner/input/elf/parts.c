#include "runner/input/elf/parts.h"

#include "core/base/memory.h"
#include "core/model/wanted.h"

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
			*LIST_ADD(parts) = (struct part){ .start = start, .end = cut };
			start = cut;
		}
	}
	if (start)
		*LIST_ADD(parts) = (struct part){ .start = start };
}

static bool mark_by_name(const struct symbols *symbols, const struct wanted *wanted, bool *marks)
{
	bool found = false;

	for (size_t i = 0; i < symbols->count; i++)
		if (wanted_names_symbol(wanted, &symbols->items[i]))
			found = marks[symbols->items[i].outer - symbols->items] = true;
	return found;
}

/* Returns false if only the whole listing can tell which functions are meant. */
static bool mark_wanted(const struct image *image, const char *text, bool *marks)
{
	const struct wanted wanted = wanted_parse(text);

	if (mark_by_name(&image->symbols, &wanted, marks) || !image_may_have(image, &wanted))
		return true;

	const struct symbol *symbol =
		wanted.has_address && !image->is_relocatable ?
			symbols_covering(image_symbols(image, 0), wanted.address) :
			NULL;

	if (symbol)
		marks[symbol->outer - image->symbols.items] = true;
	return symbol != NULL;
}

static struct part part_of(const struct image *image, const struct symbol *symbol)
{
	const struct symbol *next =
		symbols_above(image_symbols(image, symbol->section), symbol->address);
	struct part part = { .start = symbol->address };

	if (symbol->section)
		part.section = image_section(image, symbol->section)->name;
	if (symbol->size)
		part.end = symbol->last + 1;
	else if (next)
		part.end = next->address;
	return part;
}

bool parts_of_functions(struct parts *parts, const struct image *image, const struct strvec *names)
{
	const struct symbols *symbols = &image->symbols;
	bool *marks = xcalloc(symbols->count, sizeof(*marks));
	bool found = true;

	for (size_t i = 0; found && i < names->count; i++)
		found = mark_wanted(image, names->items[i], marks);
	for (size_t i = 0; found && i < symbols->count; i++) {
		const uint32_t section = symbols->items[i].section;

		if (!marks[i] || (section && !image_section(image, section)->is_code))
			continue;
		found = !section || !image_section_has_namesake(image, section);
		*LIST_ADD(parts) = part_of(image, &symbols->items[i]);
	}
	if (!found)
		parts->count = 0;
	free(marks);
	return parts->count != 0;
}

void parts_join(struct parts *parts, size_t most)
{
	const size_t count = parts->count;
	uint64_t *gaps = xcalloc(count, sizeof(*gaps));
	struct part *items = parts->items;

	for (size_t i = 1; i < count; i++)
		gaps[i] = items[i].start - items[i - 1].end;
	qsort(gaps, count, sizeof(*gaps), compare_numbers_at);

	const uint64_t widest = count > most ? gaps[count - most] : 0;

	parts->count = count != 0;
	for (size_t i = 1; i < count; i++) {
		struct part *last = &items[parts->count - 1];

		if (items[i].start - last->end <= widest)
			last->end = items[i].end;
		else
			items[parts->count++] = items[i];
	}
	free(gaps);
}

void part_add_options(const struct part *part, struct strvec *argv)
{
	if (part->section.length)
		strvec_addf(argv, "--section=%.*s", SLICE_ARGS(part->section));
	if (part->start)
		strvec_addf(argv, "--start-address=0x%" PRIx64, part->start);
	if (part->end)
		strvec_addf(argv, "--stop-address=0x%" PRIx64, part->end);
}
