/* Reads the numbers and pointers of the unwinder's tables, in their DW_EH_PE_* encodings. */
#ifndef RUNNER_INPUT_ELF_EH_READER_H
#define RUNNER_INPUT_ELF_EH_READER_H

#include "core/base/fields.h"
#include "core/model/image.h"

struct eh_reader {
	struct fields fields; /* they also overrun at an encoding that is not known */
	uint64_t end;	      /* the address after them */
	uint8_t bits;
};

/* Reads from the address to the end of its section. */
struct eh_reader eh_reader_at(const struct image *image, uint32_t section, uint64_t address);
uint64_t eh_read(struct eh_reader *reader, uint8_t encoding);

static inline uint8_t eh_read_byte(struct eh_reader *reader)
{
	return (uint8_t)fields_number(&reader->fields, 1);
}

static inline uint64_t eh_address(const struct eh_reader *reader)
{
	return reader->end - reader->fields.rest.length;
}

#endif
