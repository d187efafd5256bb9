/* Disassembles the code of one report of a kernel's log. */
#ifndef RUNNER_INPUT_LOG_EXCERPT_H
#define RUNNER_INPUT_LOG_EXCERPT_H

#include "core/model/symbols.h"
#include "core/read/log/report.h"

struct log_excerpt {
	struct error lack;    /* set if there are no rows, to say why */
	uint32_t unsure_rows; /* how many of the first may be cut from another instruction */
	bool is_unplaced;     /* as in struct fault_report */
	bool misfits_symbols; /* there are symbols, and they are not of this function's build */
};

/*
 * Adds a listing of one function, with its row marked as decodecode marks it. `symbols` name the
 * callees, and may be none. `objdump` may be NULL.
 */
void log_excerpt_add(struct buffer *listing, struct log_excerpt *excerpt,
		     const struct log_report *report, struct symbol_span symbols,
		     const char *objdump);

#endif
