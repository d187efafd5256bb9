/* Holds what a subject says of each row against the listing: its bytes, words and relocations. */
#ifndef CORE_JUDGE_JUDGE_H
#define CORE_JUDGE_JUDGE_H

#include "core/judge/raw_row.h"
#include "core/judge/record.h"
#include "core/model/image.h"

/* Decodes one row. Start with `{ .machine = ... }` for a function, and pass its rows in order. */
enum evidence judge_decode(struct decoder *decoder, const struct raw_row *row,
			   struct meaning *meaning);

/*
 * Fills the judge's part of each record, and finds its fault. There is one record for each row.
 * `details` keeps the text that says what would be right.
 */
void judge_function(const struct raw_function *function, const struct image *image,
		    const struct text_style *style, struct record *records, struct arena *details);

/*
 * The same for a function whose records would not all fit in memory. A row's label depends on the
 * jumps to it, so first note all the records, and then judge them: each in order, some at a time.
 */
struct judgement *judge_start(const struct raw_function *function, const struct image *image,
			      const struct text_style *style);
void judge_note_records(struct judgement *judging, const struct record *records, size_t count);
void judge_records(struct judgement *judging, struct record *records, size_t count,
		   struct arena *details);
void judge_end(struct judgement *judging);

/*
 * The first of these fields of `record` that the bytes of `judged` contradict. The two differ
 * where a listing without bytes borrows those of another.
 */
enum fault judge_fields(const struct record *record, const struct record *judged,
			unsigned int fields);

/* Whether a meaning is a jump to somewhere in the function of a judged record. */
bool judge_is_local(const struct record *judged, const struct meaning *meaning);

#endif
