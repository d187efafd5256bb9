/*
 * Reading rows whose last operand is a plain number where an address might be expected: a
 * distance, or an immediate that objdump has put a name beside.
 *
 *	bne	$a0, $a1, -12 <pump+0x4>
 */
#ifndef CORE_MODEL_DISTANCE_H
#define CORE_MODEL_DISTANCE_H

#include "core/model/insn.h"

/* Takes "20", "-12", "0x14" or "-0xc" as a two's complement number, ready to add to an address. */
bool slice_take_distance(struct slice *slice, uint64_t *distance);

/* Whether the text is such a number and nothing else. */
bool slice_is_distance(struct slice text, uint64_t *distance);

/* Adds ".+0x14" or ".-0xc", which is how an assembler spells a distance from the row. */
void distance_add(struct buffer *out, struct machine machine, uint64_t distance);

/* The " <pump+0x4>" that ends the operands, or an empty slice. */
struct slice insn_trailing_name(const struct insn *insn);

/* The operand at `index` and the last one, without that name. They are empty if there is none. */
struct slice insn_bare_operand(const struct insn *insn, size_t index);
struct slice insn_last_operand(const struct insn *insn);

/* Makes the last operand stand for `address`, under the name that follows it. */
void insn_set_place(struct insn *insn, uint64_t address);

/*
 * Whether a direct branch leads where no compiler's does: into the middle of a row, or past the
 * start of what it calls or leaves its function for.
 */
bool insn_has_odd_target(const struct insn *insn);

/*
 * For a row without bytes, where GNU objdump prints a relocated branch at its symbol's offset in
 * any section: whether the target may be such an offset. That is most often 0.
 */
bool insn_may_lead_to_other_section(const struct insn *insn);

/* Cuts a computed address to the width of the row's machine, where that is known. */
static inline uint64_t insn_wrap(const struct insn *insn, uint64_t address)
{
	return insn->function->machine.bits == 32 ? address & UINT32_MAX : address;
}

#endif
