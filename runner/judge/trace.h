/*
 * A trace is what scripts/record-trace saw of one run of a program: for each row that ran, the
 * addresses that it used and where it branched. docs/judge.md has the format.
 */
#ifndef RUNNER_JUDGE_TRACE_H
#define RUNNER_JUDGE_TRACE_H

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/table.h"

enum fact_kind {
	FACT_RAN,
	FACT_AT,     /* each address that one reading of a memory operand gave */
	FACT_VALUE,  /* each value that a row without such an operand left in its register */
	FACT_INSIDE, /* the names of a variable that an indexed operand pointed into */
	FACT_HOLDS,  /* the names of an address that the row loaded */
	FACT_STRING, /* the row left the address of a string in its register */
	FACT_TO,     /* a destination, and the names of what was entered there or past its stub */
	FACT_NEXT,   /* the same, where that is the next row */
};

/* The line "401136 to 401020 fast". Among the words, "?" is an address outside the file. */
struct fact {
	uint64_t row;
	enum fact_kind kind;
	struct slice words;
};

struct facts {
	const struct fact *items, *end;
};

/* A zeroed trace is empty. */
struct trace {
	struct arena text;
	uint32_t text_crc;	     /* of the program's .text */
	bool takes_every_case;	     /* of each jump table that it uses */
	struct table symbols;	     /* those whose addresses the recorder knew, also demangled */
	ARRAY_OF(struct fact) facts; /* by row */
};

/* Dies, naming the line, if the file is no whole trace. */
void trace_load(struct trace *trace, const char *path);
bool trace_parse(struct trace *trace, struct slice text, struct error *error);
void trace_free(struct trace *trace);

/* There are none if the row never ran. */
struct facts trace_facts(const struct trace *trace, uint64_t row);

#endif
