/* Reads the cases of a jump table out of the image. */
#ifndef CORE_ANALYZE_JUMP_TABLE_H
#define CORE_ANALYZE_JUMP_TABLE_H

#include "core/analyze/value.h"
#include "core/model/image.h"

/*
 * All take the value that an indirect jump goes to. The first two append distinct targets to the
 * function's, in rising order.
 */

/*
 * All that the table may hold, and perhaps more, if its end is not known. Returns how many entries
 * were read; or 0, with no targets, if the jump may go elsewhere too.
 */
uint32_t jump_table_read_most(struct function *function, const struct image *image,
			      const struct value *target);

/*
 * Exactly its cases, and returns how many; or none, if those are not certain. Another table starts
 * at `next_table`, unless that is 0.
 */
uint32_t jump_table_read(struct function *function, const struct image *image,
			 const struct value *target, uint64_t next_table);

/*
 * Appends a target for each entry that makes sense, in the table's own order, and returns how many.
 * One in another section is UINT64_MAX.
 */
uint32_t jump_table_read_in_order(struct function *function, const struct image *image,
				  const struct value *target, uint64_t next_table);

#endif
