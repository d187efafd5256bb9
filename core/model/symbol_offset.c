#include "core/model/symbol_offset.h"

bool symbol_offset_parse(struct symbol_offset *place, struct slice text)
{
	const char *plus = slice_find_last(text, '+');

	if (!plus)
		return false;
	*place = (struct symbol_offset){ slice_between(text.text, plus),
					 .rest = slice_between(plus, slice_end(text)) };
	if (!slice_take(&place->rest, "+0x") || !slice_take_hex(&place->rest, &place->offset))
		return false;

	struct slice size = place->rest;

	if (slice_take(&size, "/0x") && slice_take_hex(&size, &place->size))
		place->rest = size;
	return true;
}
