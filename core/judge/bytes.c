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
