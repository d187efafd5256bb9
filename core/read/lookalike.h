/*
 * Tells rows from the source lines that look like them, such as "add:	s += n;" in C and
 * "1:	dec %eax" in assembly, by how each fits with the row before.
 */
#ifndef CORE_READ_LOOKALIKE_H
#define CORE_READ_LOOKALIKE_H

#include "core/read/preamble.h"

/* What is remembered of the rows so far. Zeroed at the start. */
struct trail {
	bool has_row;
	bool has_text; /* lines of unknown meaning stand among the rows, so there may be source */
	bool has_positions;
	bool has_bytes; /* the last row did; `margin`, `digits` and `address` are its own too */
	bool is_data;	/* it was a ".byte" or the like, which may have any size */
	size_t margin;
	size_t digits;
	uint64_t address;
	uint64_t size; /* 0 where unknown */

	uint64_t doubt; /* the first line since the last row that was only probably source */
	uint64_t doubted_count; /* such lines that the rows around them did not clear */
	uint64_t first_doubted;
	uint64_t doubts;
};

enum verdict {
	VERDICT_ROW,
	VERDICT_SOURCE,
	VERDICT_REPLACES, /* this is the row, and the one before it was source */
};

/* Whether the address is the one that the last row leads to. */
bool trail_leads_to(const struct trail *trail, const struct preamble *preamble,
		    const struct arch *arch, uint64_t address);

/* Decides on a LINE_ROW, and remembers it. */
enum verdict trail_judge(struct trail *trail, const struct preamble *preamble,
			 const struct arch *arch, const struct line *row, uint64_t input_line);

/* At the end of the input, doubts can no longer be cleared. */
void trail_end(struct trail *trail);

#endif
