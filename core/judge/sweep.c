#include "core/judge/sweep.h"

#include <stdlib.h>

#define ENCODINGS_IN_FUNCTION 64

/* Returns the array with room for `count` items, or NULL, leaving it as it was. */
static void *with_room(void *array, size_t *capacity, size_t count, size_t item_size)
{
	if (count <= *capacity)
		return array;
	array = realloc(array, 2 * count * item_size);
	if (array)
		*capacity = 2 * count;
	return array;
}

static bool start_function(struct sweep *sweep)
{
	size_t *starts = with_room(sweep->starts, &sweep->start_capacity, sweep->function_count + 1,
				   sizeof(*starts));

	if (!starts)
		return false;
	sweep->starts = starts;
	starts[sweep->function_count++] = sweep->size;
	sweep->room = ENCODINGS_IN_FUNCTION;
	return true;
}

/* Where the next encoding goes, or NULL. */
static uint8_t *add_encoding(struct sweep *sweep, size_t length)
{
	uint8_t *code = with_room(sweep->code, &sweep->code_capacity, sweep->size + length, 1);

	if (code)
		sweep->code = code;
	if (!code || (!sweep->room && !start_function(sweep))) {
		sweep->out_of_memory = true;
		return NULL;
	}
	sweep->room--;
	sweep->encodings++;
	sweep->size += length;
	return code + sweep->size - length;
}

static void store(uint8_t *bytes, uint64_t number, size_t size, enum byte_order order)
{
	for (size_t i = 0; i < size; i++, number >>= 8)
		bytes[order == ORDER_BIG ? size - 1 - i : i] = (uint8_t)number;
}

void sweep_bytes(struct sweep *sweep, const uint8_t *bytes, size_t length)
{
	uint8_t *to = add_encoding(sweep, length);

	if (to)
		memcpy(to, bytes, length);
}

void sweep_number(struct sweep *sweep, uint64_t number, size_t size)
{
	uint8_t *to = add_encoding(sweep, size);

	if (to)
		store(to, number, size, sweep->flavour->order);
}

void sweep_numbers(struct sweep *sweep, const uint32_t *numbers, size_t count, size_t size)
{
	uint8_t *to = add_encoding(sweep, count * size);

	for (size_t i = 0; to && i < count; i++)
		store(to + i * size, numbers[i], size, sweep->flavour->order);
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

bool sweep_build(struct sweep *sweep, const struct sweep_flavour *flavour)
{
	*sweep = (struct sweep){ .flavour = flavour };
	flavour->enumerate(sweep);
	return !sweep->out_of_memory;
}

void sweep_free(struct sweep *sweep)
{
	free(sweep->code);
	free(sweep->starts);
}
