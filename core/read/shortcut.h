/*
 * Nearly every line is a row with the same columns as the one before, at the address where that
 * one ends. This reads a run of such lines at once. It only saves time: the general reader gives
 * the same rows, and tests/unit/shortcut.c and the fuzzer hold the two equal.
 */
#ifndef CORE_READ_SHORTCUT_H
#define CORE_READ_SHORTCUT_H

#include "core/base/input.h"
#include "core/read/line.h"

/* More than the widest column of bytes that objdump prints unless it is asked to. */
enum {
	WIDEST_BYTES = 32
};

/*
 *	  401000:	48 89 e5             	mov    %rsp,%rbp
 *	        ^	^                    	^
 *	    colon	bytes			text
 */
struct layout {
	size_t colon; /* 0 if the row has no layout that the shortcut can use */
	size_t text;
	char separator[2];  /* the colon, and a tab or a blank */
	size_t group_width; /* in digits */
	uint32_t column;    /* a bit for each character of the column of bytes, if there is one */
	struct {
		uint32_t digits; /* of those bits; 0 if no group ends there */
		uint32_t byte_count;
	} groups[WIDEST_BYTES]; /* by the place of the last digit */

	/* The line's first eight characters, and the last eight before the colon. */
	uint64_t head;
	uint64_t head_mask;    /* the part of `head` that stands before `tail` */
	uint64_t tail;	       /* without the address's digits */
	uint64_t address_mask; /* where those stand in it */
	uint64_t last_address; /* above it, another digit would change */
};

void layout_learn(struct layout *layout, const struct line *line);

/*
 * Takes from the input the rows that are laid out like the function's last one, up to the address
 * `last`, and adds them to the function. Returns how many there were.
 */
size_t shortcut_read_rows(struct function *function, const struct layout *layout,
			  struct input *input, uint64_t last);

#endif
