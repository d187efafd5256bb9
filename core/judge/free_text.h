/* Judges the rows that a subject such as perf shows in a style of its own. */
#ifndef CORE_JUDGE_FREE_TEXT_H
#define CORE_JUDGE_FREE_TEXT_H

#include "core/judge/own_reading.h"
#include "core/judge/raw_function.h"
#include "core/judge/record.h"
#include "core/model/symbols.h"

/* What the subject was given besides the rows. */
struct subject_input {
	struct symbol_span symbols;
	struct symbol_span debug_symbols; /* it may find and use these too, and need not */
	bool is_real_file;  /* otherwise a symbol may reach further than its size says */
	bool is_bytes_only; /* it got no words, and has disassembled the code itself */
};

/*
 * Finds the faults of records with FIELD_FREE_TEXT, once all have been through judge_function().
 * `own` and `records` have one item for each row of the function.
 */
void judge_free_text(const struct raw_function *function, const struct own_reading *own,
		     struct record *records, const struct subject_input *input);

#endif
