#include "core/judge/bytes.h"

uint64_t encoding_number(const struct encoding *encoding, size_t offset, size_t size,
			 enum byte_order order)
{
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++) {
		const size_t at = offset + (order == ORDER_BIG ? i : size - 1 - i);

		number = number << 8 | (at < encoding->length ? encoding->bytes[at] : 0U);
	}
	return number;
}

bool hex_column_read(struct slice column, enum byte_order order, struct encoding *encoding)
{
	const char *at = column.text, *const end = slice_end(column);
	size_t length = 0;

	*encoding = (struct encoding){ .address = encoding->address };
	while (at != end) {
		const size_t first = length;

		for (; end - at > 1 && (hex_value(at[0]) | hex_value(at[1])) >= 0; at += 2) {
			if (length == sizeof(encoding->bytes))
				return false;
			encoding->bytes[length++] =
				(uint8_t)(hex_value(at[0]) << 4 | hex_value(at[1]));
		}
		if ((at != end && !is_blank(*at++)) ||
		    (length > first + 1 && order == ORDER_UNKNOWN))
			return false;
		for (size_t low = first, high = length; order != ORDER_BIG && low + 1 < high;
		     low++) {
			const uint8_t byte = encoding->bytes[low];

			encoding->bytes[low] = encoding->bytes[--high];
			encoding->bytes[high] = byte;
		}
		if (!first)
			encoding->group = (uint8_t)length;
	}
	encoding->length = (uint8_t)length;
	return length != 0;
}
