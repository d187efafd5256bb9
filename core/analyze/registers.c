#include "core/analyze/registers.h"

enum {
	TABLE_LIMIT = 32 * 1024 /* entries */
};

/* The unknown that a row leaves in a register, or with `at_join`, that paths bring to it. */
static struct value unknown_at(size_t row, unsigned int reg, bool at_join)
{
	return value_unknown(UINT64_C(1) << 62 | (uint64_t)row << 8 | reg << 1 | at_join);
}

/* An object has a global pointer too, although only the linker will know where. */
static void keep_global_pointer(struct registers *registers, const struct function *function,
				const struct image *image)
{
	const struct reference_rules *rules = reference_rules_of(function->machine.arch);

	if (rules->global_register && (image->global_pointer || function->is_relocatable))
		registers->values[rules->global_register] =
			value_of(VALUE_ADDRESS, function->is_relocatable ? UINT64_C(1) << 63 :
									   image->global_pointer);
}

void registers_forget(struct registers *registers, const struct function *function,
		      const struct image *image, size_t row, uint64_t bits)
{
	for (bits &= REGISTER_BIT(REGISTER_LIMIT) - REGISTER_BIT(1); bits; bits &= bits - 1) {
		const unsigned int reg = (unsigned int)__builtin_ctzll(bits);

		registers->values[reg] = unknown_at(row, reg, false);
	}
	keep_global_pointer(registers, function, image);
}

/* What a test has shown a register to be below, or 0. */
static uint16_t tested_count(const struct registers *registers, unsigned int reg)
{
	const struct value value = registers->values[reg], bound = registers->bound;

	if (value.type != VALUE_UNKNOWN || value.shift)
		return 0;
	if (value.source == bound.source && value.number == bound.number)
		return bound.count;
	return value.is_tested && !value.number ? value.count : 0;
}

bool registers_meet(struct registers *registers, const struct registers *other, size_t row)
{
	const bool loses_bound =
		registers->bound.count && !value_equal(registers->bound, other->bound);
	bool changed = loses_bound;

	for (unsigned int reg = 1; reg < REGISTER_LIMIT; reg++) {
		struct value *value = &registers->values[reg];
		struct value met = unknown_at(row, reg, true);

		if (value_equal(*value, other->values[reg]))
			continue;
		/* Two paths may each check an index of their own, and share the table's rows. */
		met.is_tested = tested_count(registers, reg) &&
				tested_count(registers, reg) == tested_count(other, reg);
		met.count = met.is_tested ? tested_count(other, reg) : 0;
		changed |= !value_equal(*value, met);
		*value = met;
	}
	if (loses_bound)
		registers->bound = (struct value){ 0 };
	return changed;
}

/* A relocation gives the whole address, in the row of its high part and in that of its low one. */
static struct value relocated_address(const struct insn *insn, struct value base,
				      struct value unknown)
{
	const uint64_t section =
		insn->place_section == insn->function->section_index ? 0 : insn->place_section;

	if (!insn->place_section)
		return unknown;
	return value_add(value_is_constant(base) ? (struct value){ 0 } : base,
			 value_of(VALUE_ADDRESS, (section << SECTION_SHIFT) + insn->place.address),
			 unknown);
}

static struct value wrap(const struct function *function, struct value value)
{
	if (function->machine.bits == 32 && value_is_constant(value))
		value.number &= UINT32_MAX;
	return value;
}

static struct value find_address(const struct registers *registers, const struct function *function,
				 size_t row, const struct effect *effect, struct value unknown)
{
	const struct value base = registers->values[effect->base];
	struct value sum = value_of(effect->is_pc_relative ? VALUE_ADDRESS : VALUE_NUMBER,
				    effect->displacement);

	if (function->rows[row].relocated) {
		const struct insn insn = function_insn(function, row);

		sum = relocated_address(&insn, base, unknown);
	} else {
		sum = value_add(base, sum, unknown);
	}
	if (!effect->index)
		return wrap(function, sum);

	const struct value index =
		value_shift(value_extend(registers->values[effect->index], effect->index_size,
					 effect->is_signed, unknown),
			    effect->shift, unknown);

	/* A constant index is only a loop's first pass, so the sum is not what the row refers to.
	 */
	if (effect->base && !effect->adds_constants && value_is_constant(sum) &&
	    value_is_constant(index))
		return unknown;
	return wrap(function, value_add(sum, index, unknown));
}

static struct value load_constant(const struct image *image, uint64_t address,
				  const struct effect *effect, struct value unknown)
{
	const struct slot *slot = image_slot(image, address);
	struct value value = unknown;

	if (effect->size * 8 != image->machine.bits)
		return unknown;
	if (effect->is_pool && image_read(image, image_section_at(image, address), address,
					  effect->size, &value.number))
		return value_of(VALUE_NUMBER, value.number);
	if (!slot)
		return unknown;
	if (slot->has_value)
		value = value_of(image->is_fixed ? VALUE_NUMBER : VALUE_ADDRESS, slot->value);
	value.source = address;
	value.from_slot = true;
	return value;
}

static struct value load(const struct registers *registers, const struct image *image,
			 struct value address, const struct effect *effect)
{
	const struct value bound = registers->bound;
	/* The same memory is the same unknown, for "cmpl $5,8(%rdi); ja; mov 8(%rdi),%eax". */
	const struct value unknown = value_unknown(
		(address.source * UINT64_C(0x9e3779b97f4a7c15) + address.number + address.shift) *
		UINT64_C(0xff51afd7ed558ccd));
	struct value entry = { .source = address.number,
			       .count = address.count,
			       .type = VALUE_ENTRY,
			       .size = effect->size,
			       .is_signed = effect->is_signed,
			       .is_tested = address.is_tested };

	if (value_is_constant(address))
		return load_constant(image, address.number, effect, unknown);
	if (address.type != VALUE_UNKNOWN || effect->size != UINT64_C(1) << address.shift)
		return unknown;
	if (bound.count && bound.source == address.source) {
		entry.source -= bound.number << address.shift;
		entry.count = bound.count;
		entry.is_tested = true;
	}
	return entry.count ? entry : unknown;
}

static struct value mask(struct value value, uint64_t bits, struct value unknown)
{
	if (bits == UINT8_MAX || bits == UINT16_MAX || bits == UINT32_MAX)
		return value_extend(value,
				    bits == UINT8_MAX  ? 1 :
				    bits == UINT16_MAX ? 2 :
							 4,
				    false, unknown);
	unknown.count = bits < UINT8_MAX && !(bits & (bits + 1)) ? (uint16_t)(bits + 1) : 0;
	return unknown;
}

static struct value compare(struct value value, struct value limit, struct value unknown)
{
	if (value.type != VALUE_UNKNOWN || value.shift || limit.type != VALUE_NUMBER ||
	    limit.number >= TABLE_LIMIT)
		return unknown;
	return (struct value){ value.number, value.source, (uint16_t)limit.number,
			       .type = VALUE_TEST };
}

static struct value operate(const struct registers *registers, const struct effect *effect,
			    struct value value, struct value unknown)
{
	const struct value base = registers->values[effect->base];

	switch (effect->operation) {
	case OPERATION_TOP:
		return base.type != VALUE_NUMBER ?
			       unknown :
			       value_of(VALUE_NUMBER,
					effect->displacement | (base.number & UINT16_MAX));
	case OPERATION_MASK:
		return value_shift(mask(value, effect->limit, unknown), effect->shift, unknown);
	case OPERATION_COMPARE:
		return compare(value,
			       effect->limit_register ? registers->values[effect->limit_register] :
							value_of(VALUE_NUMBER, effect->limit),
			       unknown);
	default:
		if (effect->addend && value_is_constant(value) &&
		    value_is_constant(registers->values[effect->addend]))
			return unknown;
		if (effect->is_inexact && value_is_constant(value))
			return unknown;
		value = value_add(value, registers->values[effect->addend], unknown);
		return effect->is_narrow && value_is_constant(value) && value.number >> 32 ?
			       value_extend(value, 4, false, unknown) :
			       value;
	}
}

struct operand registers_apply(struct registers *registers, const struct function *function,
			       const struct image *image, size_t row, const struct effect *effect)
{
	const struct value unknown = unknown_at(row, effect->result, false);
	struct operand operand = { unknown, unknown };

	if (effect->operation) {
		operand.address = find_address(registers, function, row, effect, unknown);
		operand.value = operate(registers, effect,
					effect->is_memory ?
						load(registers, image, operand.address, effect) :
						operand.address,
					unknown);
	}
	if (effect->clobbers)
		registers_forget(registers, function, image, row, effect->clobbers);
	if (effect->result)
		registers->values[effect->result] = operand.value;
	if (effect->result == reference_rules_of(function->machine.arch)->global_register)
		keep_global_pointer(registers, function, image);
	return operand;
}

void registers_branch(struct registers *registers, struct value test, enum condition condition,
		      bool is_taken)
{
	if (test.type != VALUE_TEST)
		return;
	if (condition == (is_taken ? CONDITION_NOT_ABOVE : CONDITION_ABOVE))
		test.count++;
	else if (condition != (is_taken ? CONDITION_BELOW : CONDITION_NOT_BELOW))
		return;
	registers->bound = test;
}
