/* The reader of words: from a row's text to its kind and its place, by the mnemonic table. */
#ifndef CORE_ANALYZE_CLASSIFY_H
#define CORE_ANALYZE_CLASSIFY_H

#include "core/analyze/lexicon.h"

/*
 * Splits each raw row's text into its mnemonic, operands and comment, and sets `in_table` if the
 * lexicon, which is that of the function's architecture, has the mnemonic in any entry.
 */
void classify_split(struct function *function, const struct lexicon *lexicon);

/* Decides the kind of a row that has been split, and whether one of those entries is its own. */
void classify_kind(struct insn *insn, const struct lexicon *lexicon);

/* Sets the place of a classified row, as far as the table's flags tell where it is printed. */
void classify_place(struct insn *insn);

#endif
