#include "runner/input/elf/eh_reader.h"

#include "core/base/bits.h"

#include <dwarf.h>

static uint64_t read_fixed(struct eh_reader *reader, unsigned int size)
{
	uint64_t number = 0;

	reader->has_failed |=
		!image_read(reader->image, reader->section, reader->address, size, &number);
	reader->address += size;
	return number;
}

uint8_t eh_read_byte(struct eh_reader *reader)
{
	return (uint8_t)read_fixed(reader, 1);
}

/* Sets `*bits` to the number's width. */
static uint64_t read_leb128(struct eh_reader *reader, unsigned int *bits)
{
	uint64_t number = 0;

	for (uint8_t byte = 0x80; byte & 0x80 && *bits < 63; *bits += 7) {
		byte = eh_read_byte(reader);
		number |= (uint64_t)(byte & 0x7f) << *bits;
	}
	return number;
}

uint64_t eh_read(struct eh_reader *reader, uint8_t encoding)
{
	const uint64_t field = reader->address;
	const unsigned int format = encoding & 7, base = encoding & 0x70;
	unsigned int bits = format == DW_EH_PE_uleb128 ? 0 :
			    format		       ? 4U << format :
							 reader->image->machine.bits;

	if (format > DW_EH_PE_udata8 || base > DW_EH_PE_pcrel) {
		reader->has_failed = true;
		return 0;
	}

	uint64_t number = bits ? read_fixed(reader, bits / 8) : read_leb128(reader, &bits);

	if (encoding & DW_EH_PE_signed)
		number = sign_extend(number, bits);
	/* A zero stands for no pointer. */
	if (base == DW_EH_PE_pcrel && number)
		number += field;
	return reader->image->machine.bits == 32 ? number & UINT32_MAX : number;
}
