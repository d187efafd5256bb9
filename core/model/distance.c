#include "core/model/distance.h"

#include "core/base/bits.h"
#include "core/model/operands.h"

bool slice_take_distance(struct slice *slice, uint64_t *distance)
{
	struct slice rest = *slice;
	const bool is_negative = slice_take(&rest, "-");
	uint64_t size = 0;

	if (!slice_take_number(&rest, &size))
		return false;
	*distance = is_negative ? 0 - size : size;
	*slice = rest;
	return true;
}

bool slice_is_distance(struct slice text, uint64_t *distance)
{
	return slice_take_distance(&text, distance) && !text.length;
}

struct slice insn_trailing_name(const struct insn *insn)
{
	const struct slice operands = insn->operands;
	const char *open = slice_ends_with(operands, ">") ? slice_find(operands, "<") : NULL;

	if (!open)
		return (struct slice){ 0 };
	return slice_skip(operands, slice_trim_end(slice_between(operands.text, open)).length);
}

static struct slice bare_operands(const struct insn *insn)
{
	return slice_head(insn->operands, insn->operands.length - insn_trailing_name(insn).length);
}

struct slice insn_bare_operand(const struct insn *insn, size_t index)
{
	return operand_at(bare_operands(insn), index);
}

struct slice insn_last_operand(const struct insn *insn)
{
	const struct slice operands = bare_operands(insn);
	const char *comma = slice_find_last(operands, ',');

	return comma ? slice_trim_start(slice_between(comma + 1, slice_end(operands))) : operands;
}

void insn_set_place(struct insn *insn, uint64_t address)
{
	const struct slice name = slice_trim_start(insn_trailing_name(insn));

	insn->place = place_at(address);
	if (name.length)
		insn->place.symbol = symbol_split_offset(
			slice_between(name.text + 1, slice_end(name) - 1), &insn->place.offset);
	insn->replaced = slice_between(insn_last_operand(insn).text, slice_end(insn->operands));
}

bool insn_has_odd_target(const struct insn *insn)
{
	const struct function *function = insn->function;
	const uint64_t target = insn->place.address;

	if (insn->kind == KIND_CALL || !function_contains(function, target))
		return insn->place.offset != 0;
	return function->rows[function_row_at(function, target)].address != target;
}

bool insn_may_lead_to_other_section(const struct insn *insn)
{
	/* LLVM has "0x" before a target, and prints what the field holds. */
	return insn_is_direct(insn) && !slice_starts_with(insn->replaced, "0x") &&
	       ((!insn->place.address && !insn->conditional) || insn_has_odd_target(insn));
}

void distance_add(struct buffer *out, struct machine machine, uint64_t distance)
{
	if (machine.bits == 32)
		distance = sign_extend(distance, 32);
	buffer_add_string(out, distance >> 63 ? ".-0x" : ".+0x");
	buffer_add_hex(out, distance >> 63 ? 0 - distance : distance, 0);
}
