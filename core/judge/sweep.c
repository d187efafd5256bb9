#include "core/judge/sweep.h"

#include "core/judge/bytes.h"
#include "core/model/arch.h"

#include <stdlib.h>

#define ENCODINGS_IN_FUNCTION 64

/* Call this before the bytes of each encoding. */
static void start_encoding(struct sweep *sweep, size_t group)
{
	*LIST_ADD(&sweep->encodings) =
		(struct sweep_encoding){ (uint32_t)sweep->code.length, (uint8_t)group };
	if (!sweep->room) {
		*LIST_ADD(&sweep->starts) = sweep->code.length;
		sweep->room = ENCODINGS_IN_FUNCTION;
	}
	sweep->room--;
}

static void add_number(struct sweep *sweep, uint64_t number, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		const uint8_t byte =
			(uint8_t)(number >>
				  8 * (sweep->flavour->order == ORDER_BIG ? size - 1 - i : i));

		buffer_add(&sweep->code, (struct slice){ (const char *)&byte, 1 });
	}
}

void sweep_bytes(struct sweep *sweep, const uint8_t *bytes, size_t length)
{
	start_encoding(sweep, 1);
	buffer_add(&sweep->code, (struct slice){ (const char *)bytes, length });
}

void sweep_number(struct sweep *sweep, uint64_t number, size_t size)
{
	start_encoding(sweep, size);
	add_number(sweep, number, size);
}

void sweep_numbers(struct sweep *sweep, const uint32_t *numbers, size_t count, size_t size)
{
	start_encoding(sweep, size);
	for (size_t i = 0; i < count; i++)
		add_number(sweep, numbers[i], size);
}

void sweep_fields(struct sweep *sweep, uint32_t word, uint32_t varied)
{
	uint32_t bits = 0;

	do {
		sweep_number(sweep, (word & ~varied) | bits, 4);
		bits = (bits - varied) & varied; /* counts up within the mask */
	} while (bits);
}

void sweep_halfword_fields(struct sweep *sweep, uint32_t word, uint32_t varied, uint16_t filler,
			   size_t padding)
{
	uint32_t bits = 0;

	do {
		const uint32_t next = (word & ~varied) | bits;
		const uint32_t halves[] = { next >> 16, next & 0xffff, filler, filler };

		sweep_numbers(sweep, halves, 2 + padding, 2);
		bits = (bits - varied) & varied;
	} while (bits);
}

void sweep_restart(struct sweep *sweep)
{
	sweep->room = 0;
}

void sweep_build(struct sweep *sweep, const struct sweep_flavour *flavour)
{
	*sweep = (struct sweep){ .flavour = flavour };
	flavour->enumerate(sweep);
}

size_t sweep_end_of(const struct sweep *sweep, size_t index)
{
	return index + 1 < sweep->encodings.count ? sweep->encodings.items[index + 1].start :
						    sweep->code.length;
}

/* Padding may follow the instruction, so each length is tried. */
bool sweep_is_branch(const struct sweep *sweep, size_t index, struct machine machine)
{
	const struct sweep_encoding *encoding = &sweep->encodings.items[index];
	const size_t size = sweep_end_of(sweep, index) - encoding->start;

	for (size_t length = size < LONGEST_ENCODING ? size : LONGEST_ENCODING;
	     length >= encoding->group; length -= encoding->group) {
		struct decoder decoder = { machine, .row = { SWEEP_BASE + encoding->start,
							     .length = (uint8_t)length,
							     .group = encoding->group } };
		struct meaning meaning = no_branch(false);

		memcpy(decoder.row.bytes, sweep->code.text + encoding->start, length);
		if (machine.arch->bytes->decode(&decoder, &meaning))
			return kind_is_branch(meaning.kind);
	}
	return false;
}

void sweep_free(struct sweep *sweep)
{
	buffer_free(&sweep->code);
	free(sweep->starts.items);
	free(sweep->encodings.items);
}
