#include "core/profile/count.h"

int counts_compare(const struct count *a, const struct count *b, size_t event_count,
		   enum percent_type type)
{
	for (size_t event = 0; event < event_count; event++) {
		const uint64_t weight_a = count_weight(a[event], type);
		const uint64_t weight_b = count_weight(b[event], type);

		if (weight_a != weight_b)
			return weight_a > weight_b ? -1 : 1;
	}
	return 0;
}

/* Adds modulo `whole`, where both are below it, and returns the carry. */
static unsigned int add_remainder(uint64_t *remainder, uint64_t more, uint64_t whole)
{
	const bool carry = *remainder >= whole - more;

	*remainder = carry ? *remainder - (whole - more) : *remainder + more;
	return carry;
}

/* Long multiplication, a bit of `scale` at a time: a 32-bit host has no 128-bit type. */
uint64_t scaled_ratio(uint64_t part, uint64_t scale, uint64_t whole)
{
	if (!whole || !part || !scale)
		return 0;
	if (part / whole >= UINT64_MAX / scale)
		return UINT64_MAX;

	const uint64_t fraction = part % whole;
	uint64_t quotient = 0;
	uint64_t remainder = 0;

	for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
		quotient = 2 * quotient + add_remainder(&remainder, remainder, whole);
		if (scale & bit)
			quotient += add_remainder(&remainder, fraction, whole);
	}
	quotient += part / whole * scale;
	if (remainder == whole - remainder)
		return quotient + (quotient & 1);
	return quotient + (remainder > whole - remainder);
}

void buffer_add_hundredths(struct buffer *out, uint64_t hundredths, size_t width)
{
	buffer_add_decimal(out, hundredths / 100, width > 3 ? width - 3 : 0);
	buffer_add_char(out, '.');
	buffer_add_char(out, (char)('0' + hundredths / 10 % 10));
	buffer_add_char(out, (char)('0' + hundredths % 10));
}
