/* For normalize.c: spells the labels, strings and tables of values that a row points at. */
#ifndef RUNNER_COMPARE_SPELLER_H
#define RUNNER_COMPARE_SPELLER_H

#include "core/analyze/flow.h"
#include "runner/compare/normalize.h"

#define LEFT_OUT "_"

/* The state of spelling one function. */
struct speller {
	struct function function; /* a copy, because the pass over the registers may change it */
	const struct image *image;
	struct flow_row *flow; /* or NULL */
	bool *is_high_part;    /* for each row: a guess pairs it with a later one */
	bool has_indirect_jump;
	size_t searched_rows; /* for tables that the pass has not read */
	struct normalized *normalized;
	struct buffer text;
};

/*
 * What a row without a place would point at, were its number an address or a part of one. annotate
 * shows no such guess, but without it a function that only moved would differ.
 */
bool guess_address(const struct speller *speller, const struct insn *insn, struct guess *guess);

/* The section that a row's place lies in, or 0. */
uint32_t section_of_place(const struct speller *speller, const struct insn *insn);

void add_label(struct speller *speller, struct normalized_line *line, uint64_t address);

/* Adds the mark for an address that cannot be compared, and counts it. */
void leave_out(struct speller *speller);

/* A note has only the start of a long string. The address must lie in the section's bytes. */
void add_whole_string(struct speller *speller, uint32_t section, uint64_t address);

/*
 * A compiler turns a switch that only chooses a value into a table, such as "CSWTCH.3". That is a
 * part of the function, and its name is not. Returns false for any other place.
 */
bool add_switch_values(struct speller *speller, uint32_t section, uint64_t address);

#endif
