/* A verdict adds up judged records, of any subject: the counts, and the faults by mnemonic. */
#ifndef RUNNER_JUDGE_VERDICT_H
#define RUNNER_JUDGE_VERDICT_H

#include "runner/judge/records.h"

struct score {
	const struct arch *arch; /* in a verdict's list of scores */
	uint64_t functions;
	uint64_t rows[EVIDENCE_COUNT]; /* of the functions that were shown */
	uint64_t branches;	       /* with those of the functions that were not shown */
	uint64_t right_branches;
	uint64_t exempt[EXEMPT_SKIPPED + 1]; /* in rows, but the skipped in functions */
	uint64_t placeholders;		     /* rows whose place only the linker will fill in */
	uint64_t faults[FAULT_COUNT];	     /* in rows, or for a function's fault in functions */
	uint64_t wrong;			     /* the sum of those, but for the unsupported */
};

/* One of a subject's extra views. The counts are of functions, but for the faults. */
struct view_score {
	const char *name;
	uint64_t functions;
	uint64_t faults;
	uint64_t failures;
	uint64_t skipped;
};

/* Faults that share a cause and a name, and in the main view of a row an architecture. */
struct finding {
	char *name; /* the mnemonic, or for a function's fault its backtrace or the function */
	uint64_t count;
	uint64_t in_other_dialects;
	char *listing;	       /* where the example is */
	struct record example; /* the first, in perf's own dialect if any is */
};

/* A zeroed verdict is empty and ready. */
struct verdict {
	struct score total;
	ARRAY_OF(struct score) scores; /* one for each architecture */
	ARRAY_OF(struct view_score) views;
	ARRAY_OF(struct finding) findings; /* in the order in which they were met, up to a limit */
	struct arena text;
};

/* A function that was not shown is wrong once, and not in each of its rows. */
static inline bool record_counts_as_wrong(const struct record *record)
{
	return record->fault && record->fault != FAULT_UNSUPPORTED &&
	       (record->starts_function || !fault_is_of_function(record->fault));
}

/* Such a subject has many faults, and without bytes is held to this build's reading. */
static inline bool record_is_scored(const struct record *record)
{
	return record->fields & (FIELD_FREE_TEXT | FIELD_PARTIAL_JSON);
}

static inline void score_add(struct score *score, const struct record *record)
{
	if (record->view) {
		score->wrong += record_counts_as_wrong(record);
		return;
	}
	score->functions += record->starts_function;
	if (record->exemption) {
		score->exempt[record->exemption] +=
			record->starts_function || record->exemption != EXEMPT_SKIPPED;
		return;
	}
	if (record->fault) {
		score->faults[record->fault] +=
			record->starts_function || !fault_is_of_function(record->fault);
		score->wrong += record_counts_as_wrong(record);
	}
	if (fault_is_of_function(record->fault)) {
		score->branches +=
			record->fault != FAULT_UNSUPPORTED && kind_is_branch(record->meaning.kind);
		return;
	}
	score->rows[record->evidence]++;
	score->placeholders += record->is_placeholder && record->evidence == EVIDENCE_FOUND;
	if (kind_is_branch(record->meaning.kind) &&
	    (record->evidence == EVIDENCE_FOUND || record_is_scored(record))) {
		score->branches++;
		score->right_branches += !record->fault;
	}
}

/* The rows that are code, whether or not their bytes gave a meaning. */
static inline uint64_t score_instructions(const struct score *score)
{
	return score->rows[EVIDENCE_FOUND] + score->rows[EVIDENCE_NO_BYTES] +
	       score->rows[EVIDENCE_NO_MACHINE] + score->rows[EVIDENCE_UNDECODED];
}

/* The functions that the subject should have shown, and did not. */
static inline uint64_t score_failures(const struct score *score)
{
	return score->faults[FAULT_CRASHED] + score->faults[FAULT_TIMED_OUT] +
	       score->faults[FAULT_MISSING] + score->faults[FAULT_FELL_BACK];
}

static inline bool score_is_skipped(const struct score *score)
{
	return score->faults[FAULT_UNSUPPORTED] == score->functions;
}

/* Whether two faults are told under one heading. One bug may crash on many architectures. */
static inline bool is_of_same_cause(const struct record *a, const struct record *b)
{
	return a->fault == b->fault && a->view == b->view &&
	       (a->arch == b->arch || a->view || a->fault == FAULT_CRASHED);
}

void verdict_add(struct verdict *verdict, const char *listing, const struct record *record);
void verdict_free(struct verdict *verdict);

/* These add counts that were taken apart, and no findings. */
void score_add_all(struct score *score, const struct score *more);
void verdict_add_scores(struct verdict *verdict, const struct verdict *more);

/* For a subject that should have no fault: each finding with its example, in a few lines. */
void verdict_print_findings(const struct verdict *verdict, struct buffer *out);

/* These add an example's parts: the listing's row, what the subject said, and what is right. */
void finding_add_row(struct buffer *out, const struct record *record);
void finding_add_answer(struct buffer *out, const struct record *record);
void finding_add_right(struct buffer *out, const struct record *record);

/* "1204 instructions judged (310 branches), 2 not judged (2 data or invalid), no disagreement" */
void score_print(const struct score *score, struct buffer *out);

/* verdict_json.c: each adds several members to the open object of a JSON report. */
struct report;
void report_score(struct report *report, const struct score *score);
void report_scores(struct report *report, const char *subject, const char *version,
		   const struct verdict *verdict);
void report_findings(struct report *report, const struct verdict *verdict);

enum {
	SCORECARD_EXAMPLES = 3
};

/*
 * For a subject that has many, such as "perf" of version "6.1.187". The first adds each cause with
 * examples of its commonest mnemonics, and the second a line for each architecture.
 */
void scorecard_print_causes(const struct verdict *verdict, const char *subject, size_t examples,
			    struct buffer *out);
void scorecard_print_table(const struct verdict *verdict, const char *subject, const char *version,
			   struct buffer *out);

/* Counts, by cause, the faults of a verdict that has only those that fail nothing. */
void scorecard_print_counts(const struct verdict *verdict, struct buffer *out);

#endif
