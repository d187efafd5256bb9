/* Differences, grouped by cause, and the summary that tells them. */
#ifndef RUNNER_COMPARE_CHANGES_H
#define RUNNER_COMPARE_CHANGES_H

#include "runner/judge/records.h"
#include "runner/os/strvec.h"

/* The gravest first. */
enum cause {
	CAUSE_FAILURE,	/* one side has nothing to compare */
	CAUSE_CODE,	/* the bytes differ, so the two are not readings of the same code */
	CAUSE_KIND,	/* also whether a branch is conditional or indirect */
	CAUSE_TARGET,	/* where a branch goes, or what a row refers to */
	CAUSE_SYMBOL,	/* the same place, known by another name or by none */
	CAUSE_SPELLING, /* of a mnemonic or an operand */
	CAUSE_LAYOUT,	/* which rows there are, and how they are shown */
};

enum trend {
	TREND_REGRESSED,
	TREND_UNKNOWN, /* no bytes; or both are right, or both wrong */
	TREND_FIXED,
	TREND_UNCOVERED, /* a fault in what the old side did not show */
};

/* What rows of one group have in common. */
struct change {
	enum cause cause;
	enum trend trend;
	const char *what; /* "callq → call" */
	bool is_minor;	  /* among those of its cause, the first to be folded away */
};

/* One row, or one line of text, as each side printed it. A side that lacks it has "". */
struct changed_row {
	char *before;
	char *after;
	char *mnemonic;
	uint64_t line; /* of a row, in its listing; of a line, in the old text */
};

struct change_group {
	struct change change;
	char *backtrace;       /* of a crash, or "". It parts groups, though builds differ in it. */
	bool counts_functions; /* and not rows */
	uint64_t rows;
	uint64_t line;	       /* of the example in its listing, or 0 */
	const char *view;      /* of the example, if that is an extra one */
	bool is_other_dialect; /* each of its rows is; see struct record */
	struct strvec cases;
	struct strvec mnemonics;
	ARRAY_OF(struct changed_row) kept; /* up to `examples` of them */
	struct buffer example;		   /* one line, without its newline */
};

/* A zeroed list is empty. */
struct changes {
	/* The caller may set these first. */
	bool exact;	 /* a row counts if its subject prints it otherwise, though as rightly */
	size_t examples; /* how many rows each group keeps; SIZE_MAX keeps all, in their order */

	uint64_t restyled; /* the rows that would count if `exact` were set */
	struct change_group **items;
	size_t count;
	size_t capacity;
	void *index;
	uint64_t by_cause[CAUSE_LAYOUT + 1]; /* how many rows */
	uint64_t by_trend[TREND_UNCOVERED + 1];

	uint64_t in_layout;	 /* the rows whose text has changed, and none of whose faults */
	struct strvec moved;	 /* the names of the columns that have */
	uint64_t unjudged;	 /* the functions that neither side shows */
	uint64_t unjudged_views; /* the same in an extra view */
	struct strvec skipped;	 /* the extra views that a side lacks */
};

/* What of two rows an example quotes. */
enum quote {
	QUOTE_ROW,	/* as annotated; or objdump's words, if only those differ */
	QUOTE_SPACING,	/* as annotated, with every blank */
	QUOTE_TEXT,	/* as annotated, wherever that is known */
	QUOTE_LINE,	/* as printed, with every column */
	QUOTE_WHOLE,	/* of a split pair, the side that is one row */
	QUOTE_FUNCTION, /* the function and the offset */
};

/* Counts one row, and returns its group. `case_name` is NULL outside a corpus. All is copied. */
struct change_group *changes_add(struct changes *changes, const struct change *change,
				 const char *case_name);

/* The same for two records, of which one may be NULL. The first pair of a group is its example. */
void changes_add_pair(struct changes *changes, const struct change *change, const char *case_name,
		      const struct record *old, const struct record *new, enum quote quote);

/* Counts each line that differs between two texts as a change of layout called `what`. */
void changes_add_texts(struct changes *changes, const char *what, const char *case_name,
		       struct slice old, struct slice new);
void changes_free(struct changes *changes);

/* In how many rows the code, a kind or a target differs. */
uint64_t changes_of_meaning(const struct changes *changes);

static inline bool changes_alter_meaning(const struct changes *changes)
{
	return changes_of_meaning(changes) != 0;
}

/* The gravest first. */
void changes_sort(struct changes *changes);

/* Adds "kind, regressed: call → other". */
void change_describe(struct buffer *out, const struct change *change);

/*
 * Adds "spelling: callq → call: 212 rows in 14 cases" and an example, for each group. Unless `all`,
 * the smaller groups of a crowded cause become one line. With `examples`, none does, and each has
 * all its mnemonics and its Before and After blocks.
 */
void changes_print(struct changes *changes, bool all, struct buffer *out);

/* Adds "2 regressed, 243 fixed, 655 uncovered, 12 in layout (moved: operands)", as one line. */
void changes_print_verdict(const struct changes *changes, struct buffer *out);

/* Adds the counts and the groups to the open object of a JSON report. */
struct report;
void report_changes(struct report *report, struct changes *changes);

/* "the text differs in 3 rows, with no change in their faults; ...", or NULL. Free it. */
char *restyled_hint(uint64_t restyled);

/* Adds "x86_64/flow pump+0x4: 'callq drain' is now 'call drain'". The two may be one row. */
void example_add(struct buffer *out, const char *case_name, const struct record *first,
		 const struct record *second, enum quote quote);

#endif
