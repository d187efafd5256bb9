/* Takes numbers and strings from a part of a binary file, in the byte order of its writer. */
#ifndef CORE_BASE_FIELDS_H
#define CORE_BASE_FIELDS_H

#include "core/base/bits.h"
#include "core/base/chunk.h"

/* A field past the end reads as zero and sets `overran`, so a caller checks once, at the end. */
struct fields {
	struct slice rest;
	bool is_big_endian;
	bool overran;
};

/* Takes `count` items of `size` bytes each. */
static inline struct slice fields_take(struct fields *fields, uint64_t count, size_t size)
{
	const bool fits = count <= fields->rest.length / size;
	const struct slice taken = slice_head(fields->rest, fits ? (size_t)count * size : 0);

	fields->overran |= !fits;
	fields->rest = slice_skip(fields->rest, fits ? taken.length : fields->rest.length);
	return taken;
}

/* The next bytes, as fields of their own. */
static inline struct fields fields_part(struct fields *fields, uint64_t size)
{
	const struct slice part = fields_take(fields, size, 1);

	return (struct fields){ part, fields->is_big_endian, fields->overran };
}

static inline uint64_t fields_number(struct fields *fields, size_t size)
{
	const struct slice bytes = fields_take(fields, size, 1);
	uint64_t number = 0;

	if (bytes.length == sizeof(number) && !fields->is_big_endian)
		return chunk_load(bytes.text);
	for (size_t i = 0; i < bytes.length; i++)
		number = number << 8 |
			 (uint8_t)bytes.text[fields->is_big_endian ? i : bytes.length - 1 - i];
	return number;
}

static inline uint64_t fields_u64(struct fields *fields)
{
	return fields_number(fields, sizeof(uint64_t));
}

static inline uint32_t fields_u32(struct fields *fields)
{
	return (uint32_t)fields_number(fields, sizeof(uint32_t));
}

static inline uint16_t fields_u16(struct fields *fields)
{
	return (uint16_t)fields_number(fields, sizeof(uint16_t));
}

/* DWARF's number of any length, with seven bits in each byte. */
static inline uint64_t fields_leb128(struct fields *fields, bool is_signed)
{
	uint64_t number = 0, byte = 0x80;
	unsigned int shift = 0;

	for (; byte & 0x80; shift += shift < 64 ? 7 : 0) {
		byte = fields_number(fields, 1);
		number |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return is_signed && shift < 64 ? sign_extend(number, shift) : number;
}

/*
 * A C bit field of a 64-bit word, which has `before` bits declared ahead of it. A big-endian
 * machine's compiler fills the word from the top.
 */
static inline uint32_t fields_bits(const struct fields *fields, uint64_t word, unsigned int before,
				   unsigned int width)
{
	return (uint32_t)(word >> (fields->is_big_endian ? 64 - before - width : before) &
			  ((UINT64_C(1) << width) - 1));
}

/* Takes all that is left, and returns it up to the first zero byte. It is not yet clean. */
static inline struct slice fields_name(struct fields *fields)
{
	const struct slice all = fields_take(fields, fields->rest.length, 1);
	const char *zero = all.length ? memchr(all.text, 0, all.length) : NULL;

	return zero ? slice_between(all.text, zero) : all;
}

/* The same for a string that has its padded length before it. */
static inline struct slice fields_string(struct fields *fields)
{
	struct fields part = fields_part(fields, fields_u32(fields));

	return fields_name(&part);
}

#endif
