#include "core/flow.h"

/* The answer is known to be among the `count` rows from `low` on. */
static size_t search(const struct function *function, uint64_t address, size_t low, size_t count)
{
	while (count > 1) {
		const size_t half = count / 2;

		low += function->insns[low + half].address <= address ? half : 0;
		count -= half;
	}
	return low;
}

size_t flow_row_at(const struct function *function, uint64_t address)
{
	return search(function, address, 0, function->count);
}

/* Each row takes a byte or more, so a short jump cannot pass many of them. */
static size_t find_landing(const struct function *function, size_t jump, uint64_t target)
{
	const uint64_t address = function->insns[jump].address;
	const uint64_t distance = target > address ? target - address : address - target;
	const size_t rows = target > address ? function->count - 1 - jump : jump;
	const size_t reach = distance < rows ? (size_t)distance : rows;

	return search(function, target, target > address ? jump : jump - reach, reach + 1);
}

bool insn_covers(const struct insn *insn, uint64_t address)
{
	return address == insn->address || address - insn->address < insn->size;
}

void flow_link(struct function *function)
{
	for (size_t i = 0; i < function->count; i++) {
		struct insn *jump = &function->insns[i];
		const uint64_t target = jump->place.address;

		/* Distances, so that a function may end at the very top of the address space. */
		if (jump->kind != KIND_JUMP || jump->indirect || !jump->place.has_address ||
		    target - function->start >= function->end - function->start)
			continue;
		jump->local = true;
		jump->target_row = (uint32_t)find_landing(function, i, target);

		struct insn *landing = &function->insns[jump->target_row];

		landing->labelled |= insn_covers(landing, target);
		landing->jump_sources += landing->address == target;
	}
}
