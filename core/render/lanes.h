/* Where to draw a function's local jumps, so that no two lines lie on each other. */
#ifndef CORE_RENDER_LANES_H
#define CORE_RENDER_LANES_H

#include "core/model/insn.h"

/* Lines that would need more lanes than this share the outermost one. */
enum {
	LANE_LIMIT = 1024
};

/* All the jumps to one row share a line. It reaches from row `first` to row `last`. */
struct jump_line {
	uint32_t first;
	uint32_t last;
	uint16_t lane; /* 0 is nearest the text; a line lies outside all that it encloses */
	bool used;     /* some jump goes to this row */
};

struct lanes {
	struct jump_line *lines; /* one for each row: a jump's is lines[jump->target_row] */
	size_t count;		 /* of lanes; 0 for a function with no local jump */
};

void lanes_assign(struct lanes *lanes, const struct function *function);
void lanes_free(struct lanes *lanes);

/* Whether this row and the conditional jump after it run as one operation. */
bool row_fuses_with_next(const struct function *function, size_t row);

#endif
