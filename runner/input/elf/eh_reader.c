#include "runner/input/elf/eh_reader.h"

#include <dwarf.h>

struct eh_reader eh_reader_at(const struct image *image, uint32_t section, uint64_t address)
{
	const uint8_t *bytes = image_bytes(image, section, address, 0);
	const struct section *holder = bytes ? image_section(image, section) : NULL;
	const uint64_t end = holder ? holder->address + holder->size : address;

	return (struct eh_reader){ { { (const char *)bytes, (size_t)(end - address) },
				     .is_big_endian = image->machine.order == ORDER_BIG },
				   end,
				   image->machine.bits };
}

uint64_t eh_read(struct eh_reader *reader, uint8_t encoding)
{
	const uint64_t field = eh_address(reader);
	const unsigned int format = encoding & 7, base = encoding & 0x70;
	const unsigned int bits = format ? 4U << format : reader->bits;
	const bool is_leb128 = format == DW_EH_PE_uleb128, is_signed = encoding & DW_EH_PE_signed;

	if (format > DW_EH_PE_udata8 || base > DW_EH_PE_pcrel) {
		reader->fields.overran = true;
		return 0;
	}

	uint64_t number = is_leb128 ? fields_leb128(&reader->fields, is_signed) :
				      fields_number(&reader->fields, bits / 8);

	if (is_signed && !is_leb128)
		number = sign_extend(number, bits);
	/* A zero stands for no pointer. */
	if (base == DW_EH_PE_pcrel && number)
		number += field;
	return reader->bits == 32 ? number & UINT32_MAX : number;
}
