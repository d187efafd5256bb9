/*
 * For normalize.c: finds and spells the cases of a function's jump tables. annotate shows a table
 * only if it is certain. Here a wrong guess can only add a difference, so any data that reads as
 * cases of the function counts as a table.
 */
#ifndef RUNNER_COMPARE_SWITCH_CASES_H
#define RUNNER_COMPARE_SWITCH_CASES_H

#include "runner/compare/speller.h"

bool starts_jump_table(struct speller *speller, uint32_t section, uint64_t address);

/*
 * Adds a note with a jump's cases, if it has any. They stand in the table's own order, so that two
 * which change places are a difference. Give it the rows in order.
 */
bool add_cases(struct speller *speller, struct normalized_line *line, const struct insn *insn);

#endif
