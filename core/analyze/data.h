/* Whether a number that a row computes is the address of data, and what lies there. */
#ifndef CORE_ANALYZE_DATA_H
#define CORE_ANALYZE_DATA_H

#include "core/analyze/flow.h"

enum {
	STRING_LIMIT = 200 /* bytes */
};

/* The address that the row completes or spells out, with its name where the image settles that. */
bool data_find(const struct function *function, const struct image *image,
	       const struct flow_row *flow, size_t index, struct place *place);

/* Whether the row loads a literal from among the code that is an address, and no other number. */
bool data_is_literal_address(const struct function *function, const struct image *image,
			     const struct flow_row *flow, size_t row);

/* The clean text that starts at an address of a read-only section, or an empty slice. */
struct slice data_string(const struct image *image, uint32_t section, uint64_t address);

#endif
