#include "core/judge/bytes.h"

bool hex_column_read(struct slice column, enum byte_order order, struct encoding *encoding)
{
	const char *at = column.text, *const end = slice_end(column);
	size_t length = 0;

	*encoding = (struct encoding){ .address = encoding->address };
	while (at != end) {
		const size_t first = length;

		for (; end - at > 1; at += 2) {
			const int byte = hex_value(at[0]) * 16 | hex_value(at[1]);

			if (byte < 0)
				break;
			if (length == sizeof(encoding->bytes))
				return false;
			encoding->bytes[length++] = (uint8_t)byte;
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
