/* What --function asks for: "pump", "pump+0x1c", "pump+0x1c/0x40 [module]" or "0x40101c". */
#ifndef CORE_MODEL_WANTED_H
#define CORE_MODEL_WANTED_H

#include "core/model/function.h"
#include "core/model/image.h"

/* A word such as "deadbeef" is both a name and an address. */
struct wanted {
	struct slice name;
	uint64_t offset;
	uint64_t size; /* or 0 */
	uint64_t address;
	bool has_offset;
	bool has_address;
};

/* The result borrows from the text. */
struct wanted wanted_parse(const char *text);

/* As symbol_matches(), and a short name (short_name.h) matches too. */
bool wanted_names_symbol(const struct wanted *wanted, const struct symbol *symbol);

/* Whether objdump may give the name to something that is no symbol: a PLT stub or a label. */
bool wanted_may_be_made_up(const struct wanted *wanted);

/* Whether the symbol at `start` in the function has the wanted size, as a kernel counts it. */
bool wanted_has_size(const struct wanted *wanted, const struct function *function,
		     struct symbol_span symbols, uint64_t start);

enum fit {
	FIT_NONE,
	FIT_OTHER_SIZE,
	FIT_TOO_SHORT, /* for the offset */
	FIT_FUNCTION,
	FIT_ROW,
};

/*
 * Sets `*start` to where the name stands, which for an address is that address. With FIT_ROW, the
 * row is at `*start` plus the offset. `symbols` are those of the function's section.
 */
enum fit wanted_fit(const struct wanted *wanted, const struct function *function,
		    struct symbol_span symbols, uint64_t *start);

#endif
