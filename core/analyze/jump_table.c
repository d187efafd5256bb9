#include "core/analyze/jump_table.h"

#include "core/analyze/registers.h"

#include <stdlib.h>

enum reach {
	REACHES_NOTHING,
	REACHES_ROW,
	REACHES_OTHER_CODE, /* the function's cold part, or its end for a case that cannot happen */
	REACHES_OTHER_SECTION,
};

/* A relocation gives the case itself, or its distance from where the entry stands. */
static enum reach read_relocated(const struct function *function, struct value table,
				 const struct image_relocation *relocation, uint64_t *target)
{
	*target = relocation->target;
	if (table.number && table.number >> SECTION_SHIFT == table.source >> SECTION_SHIFT)
		*target += table.number % (UINT64_C(1) << SECTION_SHIFT) - relocation->address;
	return relocation->target_section == function->section_index ? REACHES_ROW :
								       REACHES_OTHER_SECTION;
}

static enum reach read_case(const struct function *function, const struct image *image,
			    struct value table, uint32_t index, uint64_t *target)
{
	const uint64_t mask = function->machine.bits == 32 ? UINT32_MAX : UINT64_MAX;
	uint64_t entry = (table.source + (uint64_t)index * table.size) & mask;
	uint32_t section = image_section_at(image, entry);
	const struct image_relocation *relocation = NULL;

	if (function->is_relocatable) {
		if (entry >> SECTION_SHIFT > image->sections.count)
			return REACHES_NOTHING;
		section = entry >> SECTION_SHIFT ? (uint32_t)(entry >> SECTION_SHIFT) :
						   function->section_index;
		entry %= UINT64_C(1) << SECTION_SHIFT;
	}
	if (!image_read(image, section, entry, table.size, target) ||
	    !image_section(image, section)->is_read_only)
		return REACHES_NOTHING;
	if (image_relocations(image, section, entry, 1, &relocation))
		return read_relocated(function, table, relocation, target);
	if (table.is_signed)
		*target = sign_extend(*target, 8U * table.size);
	*target = (table.number + (*target << table.shift)) & mask;
	return REACHES_ROW;
}

static enum reach find_reach(const struct function *function, const struct image *image,
			     uint64_t target)
{
	const uint32_t section = function->is_relocatable ? function->section_index :
							    image_section_at(image, target);

	if (function_contains(function, target))
		return function->rows[function_row_at(function, target)].address == target ?
			       REACHES_ROW :
			       REACHES_NOTHING;
	return image_bytes(image, section, target, 0) && image_section(image, section)->is_code ?
		       REACHES_OTHER_CODE :
		       REACHES_NOTHING;
}

static uint32_t keep_distinct(struct function *function, size_t first)
{
	uint64_t *targets = function->targets.items + first;
	const size_t count = function->targets.count - first;
	uint32_t kept = 1;

	qsort(targets, count, sizeof(*targets), compare_numbers_at);
	for (size_t i = 1; i < count; i++)
		if (targets[i] != targets[kept - 1])
			targets[kept++] = targets[i];
	function->targets.count = first + kept;
	return kept;
}

uint32_t jump_table_read(struct function *function, const struct image *image, struct value target)
{
	const size_t first = function->targets.count;
	bool is_sound = target.type == VALUE_ENTRY, has_local_case = false;

	for (uint32_t index = 0; is_sound && index < target.count; index++) {
		uint64_t address = 0;
		enum reach reach = read_case(function, image, target, index, &address);

		if (reach == REACHES_ROW)
			reach = find_reach(function, image, address);
		/* A mask may allow more entries than the table has; the rest are garbage. */
		is_sound = reach == REACHES_ROW || (reach != REACHES_NOTHING && target.is_tested);
		has_local_case |= reach == REACHES_ROW;
		if (reach != REACHES_OTHER_SECTION)
			*LIST_ADD(&function->targets) = address;
	}
	if (is_sound && has_local_case)
		return keep_distinct(function, first);
	function->targets.count = first;
	return 0;
}
