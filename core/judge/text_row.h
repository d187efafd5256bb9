/*
 * Reads a row of annotated text, xanno's or perf's, whatever its columns' widths. The arrows are
 * spelt out here and not taken from the renderer, because the renderer is under test.
 */
#ifndef CORE_JUDGE_TEXT_ROW_H
#define CORE_JUDGE_TEXT_ROW_H

#include "core/model/insn.h"

enum arrow {
	ARROW_NONE,
	ARROW_DOWN,
	ARROW_UP,
	ARROW_OUT,
	ARROW_BACK,
};

/* "1c: ↓ jne    2a" */
struct text_row {
	struct slice text;	 /* from the arrow on; empty if the row was not shown */
	struct slice title;	 /* the line above a function's first row */
	struct slice line;	 /* the row as it was printed, with every column, for --exact */
	struct slice other_line; /* the same in the subject's second view, if it has one */
	struct slice above;	 /* the lines of either that lead up to it: headings and source */
	struct slice quote;	 /* what a report shows, where the fault is not in `text` */
	uint64_t label;
	uint64_t count;	    /* the number before the label, or 0 */
	uint64_t gap;	    /* how many rows --hot says it left out above it */
	uint64_t gap_after; /* the same below it, if it is the last that is shown */
	enum arrow arrow;
	bool has_label;
	bool is_marked;
	bool is_unsure;
	bool is_joined; /* a prefix that is shown with the row after it */
	bool is_cut;	/* it is as long as its subject lets a row be, so its end may be gone */
};

/* What a view of xanno's text has asked for. A zeroed style is that of the default view. */
struct text_style {
	bool raw;
	bool full_addresses;
	bool jump_counts;
	bool labels_all;
	bool labels_calls;
	bool has_profile;
	bool has_gutter;
	bool has_source;
	bool has_positions;
	bool has_gaps;
	bool short_names;
};

/* Reads a row from its label on. The result borrows from the line. */
struct text_row text_row_parse(struct slice line);

/* Reads a whole line of a view. Returns false for source text, and for a gap, which sets `gap`. */
bool text_row_parse_view(struct slice line, const struct text_style *style, struct text_row *row);

/* What follows the arrow: "jne    2a". */
static inline struct slice text_row_instruction(const struct text_row *row)
{
	return slice_trim(slice_skip(row->text, row->arrow ? strlen("→") : 0));
}

static inline bool arrow_is_local(enum arrow arrow)
{
	return arrow == ARROW_DOWN || arrow == ARROW_UP;
}

/* The arrow that xanno's text must have for an instruction at `from`. */
static inline enum arrow arrow_for(enum kind kind, bool local, uint64_t from, uint64_t to)
{
	if (local)
		return to > from ? ARROW_DOWN : ARROW_UP;
	if (kind == KIND_RET)
		return ARROW_BACK;
	return kind_is_branch(kind) ? ARROW_OUT : ARROW_NONE;
}

/* Whether the text ends in this offset: "1c", or "2+1" for the second byte of the row at 2. */
bool text_ends_in_offset(struct slice text, uint64_t offset);

/* Whether the last operand is a number in hex, with or without "0x". */
bool text_ends_in_number(struct slice instruction, uint64_t *number);

/* Whether `operand` stands whole after the mnemonic; if `last`, then only at the end. */
bool text_has_operand(struct slice instruction, struct slice operand, bool last);

/* Removes `wanted` from the front, however each is spaced. Stops after its last character. */
bool take_but_for_blanks(struct slice *text, struct slice wanted);

static inline bool equal_but_for_blanks(struct slice a, struct slice b)
{
	return take_but_for_blanks(&a, b) && !slice_trim_start(a).length;
}

#endif
