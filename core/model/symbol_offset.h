/* A place as the kernel, perf and objdump spell it: "pump+0x1c", or "pump+0x1c/0x40". */
#ifndef CORE_MODEL_SYMBOL_OFFSET_H
#define CORE_MODEL_SYMBOL_OFFSET_H

#include "core/base/slice.h"

struct symbol_offset {
	struct slice name; /* all that comes before the offset */
	uint64_t offset;
	uint64_t size;	   /* or 0 */
	struct slice rest; /* all that follows */
};

/* Splits the text at its last plus sign. Returns false unless an offset stands there. */
bool symbol_offset_parse(struct symbol_offset *place, struct slice text);

#endif
