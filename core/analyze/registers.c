#include "core/analyze/registers.h"

/* What a test has shown a value to be below, or 0. */
static uint16_t tested_count(struct bounded_value at)
{
	if (at.value->type != VALUE_UNKNOWN || at.value->shift)
		return 0;
	if (at.bound->type == VALUE_TEST && at.value->source == at.bound->source &&
	    at.value->number == at.bound->number)
		return at.bound->count;
	return at.value->is_tested && !at.value->number ? at.value->count : 0;
}

static bool is_pointer(const struct value *value)
{
	return value->is_pointer || value_is_constant(*value);
}

struct value registers_meet(struct bounded_value a, struct bounded_value b, struct value unknown)
{
	struct value met = unknown;

	/* Two paths may each check an index of their own, and share the table's rows. */
	if (tested_count(a) && tested_count(a) == tested_count(b)) {
		met.count = tested_count(a);
		met.is_tested = true;
	} else if (value_same_table(a.value, b.value)) {
		met = *a.value;
		met.source = unknown.source;
	}
	met.is_pointer = is_pointer(a.value) && is_pointer(b.value);
	return met;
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

/* In an object, an address has its section in the upper bits. */
static struct value wrap(const struct function *function, struct value value)
{
	if (function->machine.bits == 32 && value_is_constant(value) &&
	    !(function->is_relocatable && value.type == VALUE_ADDRESS))
		value.number &= UINT32_MAX;
	return value;
}

/* "lis" and "lui" go on with an addition for an address, and with an "ori" for any other number. */
static bool adds_low_part(const struct registers *registers, const struct effect *effect,
			  struct value sum)
{
	const struct value *base = &registers->values[effect->base];

	return base->is_high && !(uint16_t)base->number && effect->has_displacement &&
	       effect->operation == OPERATION_MOVE && registers->image->is_fixed &&
	       sum.number >> 16 && image_section_at(registers->image, sum.number);
}

static struct value find_address(const struct registers *registers, size_t row,
				 const struct effect *effect, struct value unknown)
{
	const struct function *function = registers->function;
	const struct value base = registers->values[effect->base];
	struct value sum = value_of(effect->is_pc_relative ? VALUE_ADDRESS : VALUE_NUMBER,
				    effect->displacement);

	if (function->rows[row].relocated) {
		const struct insn insn = function_insn(function, row);

		sum = relocated_address(&insn, base, unknown);
	} else if (effect->base) {
		sum = wrap(function, value_add(base, sum, unknown));
	}
	if (sum.type == VALUE_NUMBER && adds_low_part(registers, effect, sum))
		sum.type = VALUE_ADDRESS;
	sum.is_high &= !effect->has_displacement;
	if (!effect->index)
		return wrap(function, sum);

	const struct value index = value_shift(value_extend(registers->values[effect->index],
							    effect->index_size, effect->is_signed),
					       effect->shift, unknown);

	/* A constant index is only a loop's first pass, and not what the row refers to. */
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

	if (effect->is_pool && effect->size &&
	    image_read(image, image_section_at(image, address), address, effect->size,
		       &value.number))
		/* In a file that may be moved, it is a distance from the row that uses it. */
		return (struct value){ value.number, .is_high = !image->is_fixed };
	/* Where the compiler knows the index, it loads that one entry of the table. */
	if (!slot && effect->size) {
		unknown.table = address;
		unknown.entries = 1;
		unknown.is_tested = true;
	}
	if (!slot || effect->size * 8 != image->machine.bits)
		return unknown;
	if (slot->has_value)
		value = value_of(image->is_fixed && !image_section_at(image, slot->value) ?
					 VALUE_NUMBER :
					 VALUE_ADDRESS,
				 slot->value);
	/* MIPS has a slot for each 64 KiB of its local data. */
	value.is_high = slot->has_value && !slot->name.length && !(uint16_t)slot->value;
	value.source = address;
	value.from_slot = true;
	return value;
}

static struct value load(const struct registers *registers, struct value address,
			 const struct effect *effect)
{
	const struct value *bound = &registers->values[REGISTER_BOUND];
	const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
	/* The same memory is the same unknown, for "cmpl $5,8(%rdi); ja; mov 8(%rdi),%eax". */
	struct value loaded = value_unknown(
		((registers->values[REGISTER_MEMORY].source * mixer + address.source) * mixer +
		 address.number + address.shift) *
		mixer);

	loaded.is_pointer = effect->size * 8 == registers->function->machine.bits;
	loaded.entry_size = effect->size;
	loaded.is_signed = effect->is_signed;
	if (value_is_constant(address))
		return load_constant(registers->image, address.number, effect, loaded);
	if (address.type != VALUE_UNKNOWN || effect->size != UINT64_C(1) << address.shift)
		return loaded;
	loaded.table = address.number;
	loaded.entries = address.is_small ? 0 : address.count;
	loaded.is_tested = address.count && address.is_tested;
	if (bound->type == VALUE_TEST && bound->source == address.source) {
		loaded.table -= bound->number << address.shift;
		loaded.entries = bound->count;
		loaded.is_tested = true;
	}
	/* An index that nothing bounds is still not negative. */
	if (!loaded.entries)
		loaded.table -= (uint64_t)address.bias;
	return loaded;
}

static struct value mask(struct value value, uint64_t bits, struct value unknown)
{
	if (bits == UINT8_MAX || bits == UINT16_MAX || bits == UINT32_MAX)
		return value_extend(value,
				    bits == UINT8_MAX  ? 1 :
				    bits == UINT16_MAX ? 2 :
							 4,
				    false);
	unknown.count = bits < UINT8_MAX && !(bits & (bits + 1)) ? (uint16_t)(bits + 1) : 0;
	return unknown;
}

static struct value compare(const struct registers *registers, const struct effect *effect,
			    struct value value, struct value unknown)
{
	const struct value *other = &registers->values[effect->limit_register];
	uint64_t limit = effect->limit;

	if (effect->limit_register)
		limit = other->is_small && !other->shift ? other->number + other->count - 1 :
							   TABLE_LIMIT;
	if (value.type != VALUE_UNKNOWN || value.shift || limit >= TABLE_LIMIT)
		return unknown;
	return (struct value){ value.number, value.source, .count = (uint16_t)limit,
			       .type = VALUE_TEST };
}

static struct value move(const struct registers *registers, const struct effect *effect,
			 struct value value, struct value unknown)
{
	const struct value *addend = &registers->values[effect->addend];

	if (value_is_constant(value) &&
	    (effect->is_inexact || (effect->addend && value_is_constant(*addend))))
		return unknown;
	if (effect->addend)
		value = value_add(value, *addend, unknown);
	if (!value_is_constant(value))
		return value;
	/* A PIC base is to every address what a high part is to one. */
	if (effect->operation == OPERATION_HIGH ||
	    (effect->may_set_pic_base && value.type == VALUE_ADDRESS &&
	     !registers->image->is_fixed)) {
		value.is_high = true;
		return value;
	}
	/* A small number may be the first index of a state machine, which the cases then change. */
	if (value.type == VALUE_NUMBER && value.number < TABLE_LIMIT && !effect->base &&
	    !effect->is_memory) {
		unknown.count = (uint16_t)(value.number + 1);
		unknown.is_small = unknown.is_pointer = true;
		return unknown;
	}
	return effect->is_narrow && value.number >> 32 ? value_extend(value, 4, false) : value;
}

static struct value operate(const struct registers *registers, const struct effect *effect,
			    struct value value, struct value unknown)
{
	const struct value *base = &registers->values[effect->base];

	switch (effect->operation) {
	case OPERATION_TOP:
		return base->type != VALUE_NUMBER ?
			       unknown :
			       value_of(VALUE_NUMBER,
					effect->displacement | (base->number & UINT16_MAX));
	case OPERATION_MASK:
		return value_shift(mask(value, effect->limit, unknown), effect->shift, unknown);
	case OPERATION_COMPARE:
		return compare(registers, effect, value, unknown);
	default:
		return move(registers, effect, value, unknown);
	}
}

struct operand registers_evaluate(const struct registers *registers, size_t row,
				  const struct effect *effect)
{
	const struct value unknown = unknown_at(row, effect->result, ORIGIN_ROW);
	const struct value address = find_address(registers, row, effect, unknown);

	return (struct operand){
		address,
		operate(registers, effect,
			effect->is_memory ? load(registers, address, effect) : address, unknown)
	};
}

void registers_branch(struct value test, enum condition condition, bool is_taken,
		      struct value *bound)
{
	if (test.type != VALUE_TEST)
		return;
	if (condition == (is_taken ? CONDITION_NOT_ABOVE : CONDITION_ABOVE))
		test.count++;
	else if (condition != (is_taken ? CONDITION_BELOW : CONDITION_NOT_BELOW))
		return;
	*bound = test;
}
