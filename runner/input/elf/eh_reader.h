/* Reads the numbers and pointers of the unwinder's tables, in their DW_EH_PE_* encodings. */
#ifndef RUNNER_INPUT_ELF_EH_READER_H
#define RUNNER_INPUT_ELF_EH_READER_H

#include "core/model/image.h"

struct eh_reader {
	const struct image *image;
	uint32_t section;
	uint64_t address;
	bool has_failed; /* it has passed the section's end, or met an encoding that it lacks */
};

uint64_t eh_read(struct eh_reader *reader, uint8_t encoding);
uint8_t eh_read_byte(struct eh_reader *reader);

#endif
