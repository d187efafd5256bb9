#include "core/analyze/value.h"

#include "core/base/bits.h"

static struct value computed(struct value value)
{
	value.from_slot = value.is_pointer = value.is_high = false;
	return value;
}

struct value value_add(struct value a, struct value b, struct value unknown)
{
	struct value sum = a.type >= b.type ? a : b;
	const struct value other = a.type >= b.type ? b : a;

	if (other.type == VALUE_NUMBER && !other.number)
		return sum;
	if (sum.type == VALUE_NUMBER && !sum.number)
		return other;
	if (sum.type == VALUE_UNKNOWN && value_equal(&a, &b))
		return value_shift(sum, 1, unknown);
	if (sum.type == VALUE_TEST || !value_is_constant(other))
		return unknown;
	if (value_is_constant(sum))
		return value_of(sum.type, sum.number + other.number);
	if (other.type == VALUE_ADDRESS && sum.number + INT32_MAX < UINT32_MAX)
		sum.bias = (int32_t)((int64_t)(sum.number + INT32_MAX) - INT32_MAX);
	sum.number += other.number;
	return computed(sum);
}

struct value value_shift(struct value value, unsigned int shift, struct value unknown)
{
	if (!shift)
		return value;
	if (value.type == VALUE_ADDRESS || value.type == VALUE_TEST || value.shift + shift > 63)
		return unknown;
	value.number <<= shift;
	value.shift = value.type == VALUE_NUMBER ? 0 : (uint8_t)(value.shift + shift);
	return computed(value);
}

/* An unknown stays the same one: it is only ever used as an index, which is small. */
struct value value_extend(struct value value, unsigned int size, bool is_signed)
{
	if (!size)
		return value;
	if (value_is_constant(value))
		return value_of(VALUE_NUMBER, is_signed ? sign_extend(value.number, 8 * size) :
							  bit_field(value.number, 8 * size - 1, 0));
	if (value.number || value.shift || value.entry_size > size)
		value.table = 0;
	if (value.table && value.entry_size == size)
		value.is_signed = is_signed;
	return computed(value);
}
