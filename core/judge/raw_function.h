/*
 * A function as the listing has it. This is all that the judge sees of one: nothing here comes from
 * analysis, so a fault of the parser cannot hide itself.
 */
#ifndef CORE_JUDGE_RAW_FUNCTION_H
#define CORE_JUDGE_RAW_FUNCTION_H

#include "core/judge/bytes.h"

/* The fields mean what they do in function.h. */
struct raw_function {
	struct machine machine;
	struct slice name;
	struct slice object;
	struct slice section;
	struct slice first_name;
	uint32_t section_index;
	bool is_relocatable;
	bool has_image;
	bool has_relocations;
	bool lacks_relocations;
	uint64_t origin;
	uint64_t start;
	uint64_t end;
	struct {
		uint32_t number;
		uint32_t unsure_rows;
		struct slice place;
		struct slice registers;
		bool is_unplaced;
	} report;
	size_t count;
	const void *source; /* only raw_function.c looks inside */
};

struct raw_row {
	const struct raw_function *function;
	size_t index;
	uint64_t address;
	uint64_t input_line;
	uint32_t size;
	bool marked;
	struct slice bytes;
	struct slice text;
	const struct judge_rules *rules;
};

/* The result borrows from the function, which need not have been analysed. */
struct raw_function raw_function_of(const struct function *function);

struct raw_row raw_row_of(const struct raw_function *function, size_t index);

/* The last row that starts at or before the address, or the first if none does. */
struct raw_row raw_row_at(const struct raw_function *function, uint64_t address);

/* Unpacks a row's relocation number `nth`, from 0, or returns false if it has no more. */
bool raw_row_relocation(const struct raw_row *row, size_t nth, struct relocation *relocation);

/* Returns the row's source line, or 0. */
uint32_t raw_row_position(const struct raw_row *row, struct slice *file);

static inline bool raw_function_contains(const struct raw_function *function, uint64_t address)
{
	return address - function->start < function->end - function->start;
}

static inline bool raw_row_covers(const struct raw_row *row, uint64_t address)
{
	return address == row->address || address - row->address < row->size;
}

#endif
