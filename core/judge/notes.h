/* Checks `slot`, `callee`, `string`, `acts_as` and `targets` against the listing and the image. */
#ifndef CORE_JUDGE_NOTES_H
#define CORE_JUDGE_NOTES_H

#include "core/base/table.h"
#include "core/judge/raw_row.h"
#include "core/judge/record.h"
#include "core/model/image.h"

/* Removes the next address of a record's `targets`. */
bool take_target(struct slice *targets, uint64_t *address);

/* What a function's rows refer to, any of which a register may hold. A zeroed one is empty. */
struct referents {
	struct table
		names; /* of slots, and of the symbols that have been found among `addresses` */
	struct table addresses;
};

void referents_add(struct referents *referents, const struct record *record);
void referents_free(struct referents *referents);

/* The record is decoded, and has a right place. `referents` has those of the whole function. */
enum fault judge_note(const struct raw_row *row, const struct image *image,
		      struct referents *referents, const struct record *record);

/*
 * Adds the note that the text must end in, if any. `shows_place` tells that the operands have the
 * place's name, and `full_addresses` that labels are addresses.
 */
void spell_note(struct buffer *out, const struct raw_row *row, const struct record *record,
		bool shows_place, bool full_addresses);

#endif
