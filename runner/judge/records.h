/* Lists of records that own their text, and the readers of xanno's JSON and text that fill them. */
#ifndef RUNNER_JUDGE_RECORDS_H
#define RUNNER_JUDGE_RECORDS_H

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/judge/record.h"
#include "runner/judge/align.h"
#include "runner/view/view.h"

/* A relocation that the listing shows under a row. */
struct raw_relocation {
	uint64_t input_line; /* of the row */
	struct slice type;
	struct slice symbol;
	int64_t addend;
};

/* They are in the listing's order. A zeroed list is empty. */
struct records {
	struct record *items;
	size_t count;
	size_t capacity;
	struct arena text;
	ARRAY_OF(struct raw_relocation) relocations; /* by row; only of this build's reading */
	const struct view *view; /* what the subject was asked for; NULL for the default */

	ARRAY_OF(struct record)
	of_views; /* those that have a `view`, which are not among the rest */

	/* Optional. Of two lines of a view that differ only in blanks, names the column that moved.
	 */
	const char *(*column_moved)(const char *view, struct slice old, struct slice new);
};

void records_add_copy(struct records *records, const struct record *record);
void records_free(struct records *records);

/* Whether the record at this index is its function's first, by what the records say. */
bool records_start_function(const struct records *records, size_t index);

void records_add_relocations(struct records *records, const struct function *function);

/* Returns how many relocations a record's row has, and the first. */
size_t records_relocations(const struct records *records, const struct record *record,
			   const struct raw_relocation **first);

/* Adds the records in the output of `annotate --format=json`. */
bool records_add_json(struct records *records, struct slice json, struct error *error);

/*
 * Gives each record its row of the same view's text. A record may be left without one, and a row
 * that has no record becomes one.
 */
bool records_add_text(struct records *records, struct slice text, struct error *error);

/* The same two for clean text that outlives the records, which is not copied. Text that
 * `goes_on` starts in the middle of a function. */
bool records_borrow_json(struct records *records, struct slice json, struct error *error);
void records_borrow_text(struct records *records, struct slice text, bool goes_on);

/* What the judge must know of a view, which may be NULL. */
struct text_style style_of_view(const struct view *view);

struct text_rows {
	struct text_row *items;
	size_t count;
	size_t capacity;
};

/* Reads the default view, and keeps its text in the arena. The caller frees the items. */
struct text_rows text_rows_parse(struct slice text, struct arena *arena, struct error *error);

/* The rows are the old side, and the records the new. */
struct alignment text_rows_align(const struct text_rows *rows, const struct records *records);

/* Copies the record's texts into the arena. */
void record_keep(struct record *record, struct arena *arena);

/* Copies a subject's output, as clean lines that end in LF. */
struct slice keep_lines(struct arena *arena, struct slice text, struct error *error);

/* Parts of a report: "conditional jump"; the function's name or address; and "1c: ↓ jne 2a". */
void record_add_kind(struct buffer *out, const struct record *record);
void record_add_title(struct buffer *out, const struct record *record, size_t limit);
void record_add_text(struct buffer *out, const struct record *record, size_t limit);

/* A subject that is scored has a record even for a row that it did not show, or declined. */
static inline bool record_is_answered(const struct record *record)
{
	return record->fault != FAULT_LOST_ROW && !fault_is_of_function(record->fault) &&
	       record->exemption <= EXEMPT_UNCLAIMED;
}

/* Listings and subjects may leave out the name of an object, a section or a function. */
static inline bool agree_if_both_say(struct slice a, struct slice b)
{
	return !a.length || !b.length || slice_equal(a, b);
}

#endif
