/* The causes of faults: one list for every subject, report and baseline. */
#ifndef CORE_JUDGE_FAULT_H
#define CORE_JUDGE_FAULT_H

#include <stdbool.h>

/* A row has at most one. A scorecard lists them in this order. */
enum fault {
	FAULT_NONE,

	/* In the fields that a subject states. A wrong target is FAULT_TARGET, below. */
	FAULT_KIND,
	FAULT_INDIRECT,
	FAULT_CONDITION,
	FAULT_LOCAL,
	FAULT_ADDRESS,
	FAULT_JUMP_COUNT,
	FAULT_FUNCTION,
	FAULT_POSITION,
	FAULT_RUN,    /* a trace of the program contradicts a note */
	FAULT_FIGURE, /* an IPC, or a summary's order; its record is of no row */

	/* In the text that it shows. */
	FAULT_ARROW_OR_OFFSET,
	FAULT_NO_ARROW,
	FAULT_FALSE_ARROW,
	FAULT_WRONG_ARROW,
	FAULT_NOT_LOCAL,
	FAULT_FALSE_LOCAL,
	FAULT_TARGET,
	FAULT_BARE_OFFSET,
	FAULT_LOST_OFFSET,
	FAULT_FALSE_TARGET,
	FAULT_LOST_OPERAND,
	FAULT_WRONG_NAME,
	FAULT_NO_LABEL,
	FAULT_FALSE_LABEL,
	FAULT_LOST_ROW,
	FAULT_STRAY_ROW,
	FAULT_UNKNOWN_ADDRESS,

	/* Only perf has these. A baseline of format 1 knows none of them. */
	FAULT_LOST_NAME,
	FAULT_LOST_INDIRECTION,
	FAULT_RAW_TARGET,
	FAULT_PERCENT,
	FAULT_ROW_ADDRESS,
	FAULT_ROW_WORDS,
	FAULT_LOST_SOURCE,
	FAULT_WRONG_SOURCE,
	FAULT_LINE_NUMBER,

	/* In perf's extra views. */
	FAULT_CHANGED_ROW,
	FAULT_PERIOD,
	FAULT_SAMPLE_COUNT,
	FAULT_IPC,
	FAULT_TUI_ARROW,
	FAULT_TUI_FUSED,
	FAULT_TUI_CALL,
	FAULT_TUI_TITLE,

	/* A column does not line up. A function has each of these once in a view. */
	FAULT_PERCENT_COLUMN,
	FAULT_COUNT_COLUMN,
	FAULT_IPC_COLUMN,
	FAULT_LABEL_COLUMN,
	FAULT_MNEMONIC_COLUMN,
	FAULT_OPERAND_COLUMN,

	/* The subject did not show the function at all, and each of its rows has this cause. */
	FAULT_CRASHED,
	FAULT_TIMED_OUT,
	FAULT_MISSING,
	FAULT_FELL_BACK,   /* to another disassembler than the one under test */
	FAULT_UNSUPPORTED, /* a skip, which counts against nobody */

	FAULT_COUNT,
};

static inline bool fault_is_of_function(enum fault fault)
{
	return fault >= FAULT_CRASHED;
}

static inline bool fault_is_of_column(enum fault fault)
{
	return fault >= FAULT_PERCENT_COLUMN && fault <= FAULT_OPERAND_COLUMN;
}

/* "lost-operand", as in a baseline; "an operand is lost"; and "lost operand", as verify says. */
const char *fault_name(enum fault fault);
const char *fault_sentence(enum fault fault);
const char *fault_phrase(enum fault fault);

#endif
