/* One function that perf is asked to annotate: the file that it stands in, and what came back. */
#ifndef RUNNER_SUBJECT_PERF_FUNCTION_H
#define RUNNER_SUBJECT_PERF_FUNCTION_H

#include "runner/subject/perf/data.h"
#include "runner/subject/perf/view.h"
#include "runner/subject/subject.h"

enum {
	SAMPLED_ROWS = 4
};

/* An ELF file that perf's samples lie in: the real one, or a stub. */
struct binary {
	char *path; /* as perf knows it: "/stub-7" */
	uint16_t elf_machine;
	bool is_real;
	bool has_types;				/* in DWARF */
	bool has_symbols_file;			/* as a kernel has its kallsyms */
	uint64_t base;				/* what loading adds to its addresses */
	ARRAY_OF(struct data_mapping) mappings; /* of its code, with no process yet */
	struct symbols symbols;			/* a stub's have the least size that is certain */
	struct symbols debug_symbols;		/* LLVM finds a separate debug file by itself */
};

struct sampled_row {
	size_t row;
	uint32_t period;
};

/* Rows that run one after another, up to the first branch. */
struct timed_block {
	size_t jump; /* a row that goes to the first */
	size_t first, last;
};

/* Why an extra view of a function was not shown. */
struct view_failure {
	enum fault fault;
	struct slice reason;
	struct slice backtrace;
};

struct perf_function {
	struct job *job;
	struct free_text_function annotation;
	const struct binary *binary;
	struct sampled_row samples[SAMPLED_ROWS];
	size_t sample_count;
	bool has_source;
	struct slice headings[VIEW_COUNT];
	struct slice printed[VIEW_COUNT];    /* perf's lines for it */
	ARRAY_OF(struct slice) library_rows; /* which of --stdio2's are instructions, in order */

	/* For the extra views. */
	uint32_t views; /* a bit for each that it is to be shown in */
	struct timed_block block;
	const struct perf_function *callee; /* that the TUI is to follow a call to, or NULL */
	size_t call;			    /* that call's row */
	struct records judged;		    /* one for each row, of the main views */
	struct view_failure failures[VIEW_COUNT];
};

struct perf_functions {
	struct perf_function **items;
	size_t count;
	size_t capacity;
};

void binary_free(struct binary *binary);

/* Adds a copy of the function to the list, and returns it. */
struct perf_function *perf_function_copy(struct perf_functions *list,
					 const struct function *function);
void perf_functions_add(struct perf_functions *list, struct perf_function *function);
void perf_function_free(struct perf_function *function);

/* Puts the function into a file whose symbols are all known, and chooses its samples. */
void perf_function_place(struct perf_function *function, const struct binary *binary);

/* Whether a symbol of this name starts where the function does. */
bool perf_function_is_named(const struct perf_function *function, struct slice name);

/* The first symbol that starts there, or NULL. */
const struct symbol *binary_symbol_at(const struct binary *binary, uint64_t address);

/* In hundredths of a percent. */
static inline uint32_t percent_of(uint64_t part, uint64_t total)
{
	return part ? (uint32_t)((part * 100 * 100 + total / 2) / total) : 0;
}

/* perf may round the other way, but a row without samples has nothing to round. */
static inline bool percent_is_right(uint32_t shown, uint32_t right)
{
	return shown <= right + (right > 0) && shown + 1 >= right;
}

/* The row's share of the function's samples, in hundredths of a percent. */
uint32_t perf_function_percent(const struct perf_function *function, size_t row);

/* Whether perf gets this row. objdump prints a row without words only in a dump of data. */
static inline bool row_has_words(const struct function *function, size_t row)
{
	return function->rows[row].text.length > 0;
}

/* Whether the row is a prefix such as "lock", which llvm-objdump prints alone. */
bool row_is_prefix(const struct function *function, size_t row);

/* The row's words as perf gets them. */
struct slice row_words(const struct function *function, size_t row);

/* Reads the row's bytes, or returns false if the listing has none. */
bool row_bytes(const struct function *function, size_t row, struct encoding *bytes);

#endif
