#include "core/analyze/jump_table.h"

#include "core/analyze/registers.h"
#include "core/model/bounds.h"

#include <stdlib.h>

enum reach {
	REACHES_NOTHING,
	REACHES_ROW,
	REACHES_OTHER_CODE, /* the function's cold part, or its end for a case that cannot happen */
	REACHES_OTHER_SECTION,
};

struct table_reader {
	struct function *function;
	const struct image *image;
	const struct value *target;
	uint32_t section;
	uint64_t address; /* of the table, in that section */

	uint32_t count; /* the entries so far, which all make sense */
	bool keeps_every_case;
	bool has_local_case;
	struct bounds other_code; /* the one other function that they lead to, if any */
	bool comes_back; /* a case of this function follows one of that, so they share the table */
	bool meets_third_function;
};

static struct table_reader open_table(struct function *function, const struct image *image,
				      const struct value *target)
{
	struct table_reader reader = { function, image, target, .address = target->table };

	if (function->is_relocatable && reader.address >> SECTION_SHIFT <= image->sections.count) {
		reader.section = reader.address >> SECTION_SHIFT ?
					 (uint32_t)(reader.address >> SECTION_SHIFT) :
					 function->section_index;
		reader.address %= UINT64_C(1) << SECTION_SHIFT;
	}
	if (function->machine.bits == 32)
		reader.address &= UINT32_MAX;
	if (!function->is_relocatable)
		reader.section = image_section_at(image, reader.address);
	if (!target->table ||
	    (reader.section && !image_section(image, reader.section)->is_read_only))
		reader.section = 0;
	return reader;
}

static bool read_entry(const struct table_reader *reader, uint32_t index, uint64_t *entry)
{
	const unsigned int size = reader->target->entry_size;

	return image_read(reader->image, reader->section, reader->address + (uint64_t)index * size,
			  size, entry);
}

/* A relocation gives the case itself, or its distance from where the entry stands. */
static enum reach read_relocated(const struct table_reader *reader,
				 const struct image_relocation *relocation, uint64_t *address)
{
	const struct value *target = reader->target;

	*address = image_relocation_target(reader->image, relocation);
	if (target->number && target->number >> SECTION_SHIFT == target->table >> SECTION_SHIFT)
		*address += target->number % (UINT64_C(1) << SECTION_SHIFT) - relocation->address;
	return relocation->target_section == reader->function->section_index ?
		       REACHES_ROW :
		       REACHES_OTHER_SECTION;
}

static enum reach read_case(const struct table_reader *reader, uint64_t *address)
{
	const struct value *target = reader->target;
	const struct image_relocation *relocation = NULL;

	if (!read_entry(reader, reader->count, address))
		return REACHES_NOTHING;
	if (image_relocations(reader->image, reader->section,
			      reader->address + (uint64_t)reader->count * target->entry_size, 1,
			      &relocation))
		return read_relocated(reader, relocation, address);
	if (target->is_signed)
		*address = sign_extend(*address, 8U * target->entry_size);
	*address = target->number + (*address << target->shift);
	if (reader->function->machine.bits == 32)
		*address &= UINT32_MAX;
	return REACHES_ROW;
}

/* A function has at most one other part, so an entry that leads to a third is another table's. */
static enum reach find_reach(struct table_reader *reader, uint64_t address)
{
	const struct function *function = reader->function;
	const struct image *image = reader->image;
	const uint32_t section = function->is_relocatable ? function->section_index :
							    image_section_at(image, address);

	if (function_contains(function, address))
		return function->rows[function_row_at(function, address)].address == address ?
			       REACHES_ROW :
			       REACHES_NOTHING;
	if (!image_bytes(image, section, address, 0) || !image_section(image, section)->is_code)
		return REACHES_NOTHING;
	if (address == function->end)
		return REACHES_OTHER_CODE;
	if (!reader->other_code.section)
		reader->other_code = image_function_at(image, section, address);
	reader->meets_third_function = !bounds_contain(reader->other_code, address);
	return reader->meets_third_function ? REACHES_NOTHING : REACHES_OTHER_CODE;
}

/* Stops early at an entry that makes no sense. */
static void read_cases(struct table_reader *reader, uint32_t most)
{
	for (uint64_t address = 0; reader->count < most; reader->count++) {
		enum reach reach = read_case(reader, &address);

		if (reach == REACHES_ROW)
			reach = find_reach(reader, address);
		if (reach == REACHES_NOTHING)
			return;
		reader->has_local_case |= reach == REACHES_ROW;
		reader->comes_back |= reach == REACHES_ROW && reader->other_code.section;
		if (reach != REACHES_OTHER_SECTION || reader->keeps_every_case)
			*LIST_ADD(&reader->function->targets) =
				reach == REACHES_OTHER_SECTION ? UINT64_MAX : address;
	}
}

/* Leaves the targets from `first` on distinct, or drops them. Returns how many are left. */
static uint32_t keep_distinct(struct function *function, size_t first, bool are_kept)
{
	const size_t count = are_kept ? function->targets.count - first : 0;
	uint64_t *targets = count ? function->targets.items + first : NULL;
	uint32_t kept = count != 0;

	if (count)
		qsort(targets, count, sizeof(*targets), compare_numbers_at);
	for (size_t i = 1; i < count; i++)
		if (targets[i] != targets[kept - 1])
			targets[kept++] = targets[i];
	function->targets.count = first + kept;
	return kept;
}

/* Any byte or half-word after such a table would pass for one more entry. */
static bool has_short_entries(const struct value *target)
{
	return target->entry_size < 4;
}

uint32_t jump_table_read_most(struct function *function, const struct image *image,
			      const struct value *target)
{
	const size_t first = function->targets.count;
	struct table_reader reader = open_table(function, image, target);

	if (target->entries || !has_short_entries(target))
		read_cases(&reader, target->entries ? target->entries : TABLE_LIMIT);

	const bool is_read = reader.has_local_case && reader.count < TABLE_LIMIT &&
			     (!target->is_tested || reader.count == target->entries ||
			      reader.meets_third_function);

	keep_distinct(function, first, is_read);
	return is_read ? reader.count : 0;
}

/* How many entries fit before the next table, the next variable or the section's end. */
static uint64_t find_room(const struct table_reader *reader, uint64_t next_table)
{
	const struct section *section = image_section(reader->image, reader->section);
	const struct symbol *above =
		symbols_above(symbols_in(&reader->image->symbols,
					 reader->image->is_relocatable ? reader->section : 0),
			      reader->address);
	uint64_t room = section->address + section->size - reader->address;

	if (above && above->size && above->address - reader->address < room)
		room = above->address - reader->address;
	if (next_table && next_table - reader->target->table < room)
		room = next_table - reader->target->table;
	return room / reader->target->entry_size;
}

/* Whether the entries from `first` up to `end` are zeros, which may align the next table. */
static bool are_zeros(const struct table_reader *reader, uint32_t first, uint32_t end)
{
	uint64_t entry = 0;

	while (first < end && read_entry(reader, first, &entry) && !entry)
		first++;
	return first == end;
}

/* In a table of short entries, a zero is a case. At its end it may be padding, and be none. */
static bool may_end_in_padding(const struct table_reader *reader)
{
	uint32_t first_zero = 0;

	while (first_zero < reader->count && !are_zeros(reader, first_zero, first_zero + 1))
		first_zero++;
	return first_zero < reader->count && reader->count - first_zero < 4 &&
	       are_zeros(reader, first_zero, reader->count);
}

/* Whether the function has a jump to the other code, or that is a compiler's cold part. */
static bool is_own_part(const struct table_reader *reader)
{
	const struct function *function = reader->function;
	const struct bounds part = reader->other_code;
	const struct way_in *way = NULL;

	for (size_t left = image_ways_in(reader->image, part.section, part.start, 1, &way); left;
	     left--, way++)
		if (way->kind == WAY_COLD_PART)
			return true;
	for (const struct row *row = function->rows; row < function->rows + function->count; row++)
		if (row->kind == KIND_JUMP && !row->indirect && row->reference &&
		    bounds_contain(part, row_reference(function, row)->address))
			return true;
	return false;
}

uint32_t jump_table_read(struct function *function, const struct image *image,
			 const struct value *target, uint64_t next_table)
{
	const size_t first = function->targets.count;
	struct table_reader reader = open_table(function, image, target);

	if (!reader.section || !target->entries || !read_entry(&reader, 0, &(uint64_t){ 0 }))
		return 0;

	/* A mask, or a test of the program's own, may allow more entries than the table has. */
	const uint64_t room = find_room(&reader, next_table);
	const uint32_t most = room < target->entries ? (uint32_t)room : target->entries;

	read_cases(&reader, most);

	bool is_certain = reader.has_local_case &&
			  (reader.count == most ||
			   (room <= target->entries && are_zeros(&reader, reader.count, most)));

	if (has_short_entries(target) && (!target->is_tested || room < target->entries))
		is_certain &= room <= target->entries && !may_end_in_padding(&reader);
	if (reader.other_code.section && !reader.comes_back)
		is_certain = is_certain && is_own_part(&reader);
	return keep_distinct(function, first, is_certain);
}

uint32_t jump_table_read_in_order(struct function *function, const struct image *image,
				  const struct value *target, uint64_t next_table)
{
	struct table_reader reader = open_table(function, image, target);
	const uint64_t room = reader.section ? find_room(&reader, next_table) : 0;

	reader.keeps_every_case = true;
	read_cases(&reader, room < target->entries ? (uint32_t)room : target->entries);
	return reader.count;
}
