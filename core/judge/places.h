/* Checks the address and the name that a subject gives a row's target or data. */
#ifndef CORE_JUDGE_PLACES_H
#define CORE_JUDGE_PLACES_H

#include "core/judge/raw_row.h"
#include "core/judge/record.h"
#include "core/model/image.h"

/* Adds "drain", "drain+0x8" or "0x401008". The renderer has its own, because it is under test. */
void spell_place(struct buffer *out, const struct place *place);

/* Whether a relocation that the listing lacks is to fill the place of a row that is decoded. */
bool place_is_placeholder(const struct raw_row *row, const struct decoder *decoder,
			  const struct record *record);

/* Whether a relocation fills the row's place, so that its bytes hold a placeholder. */
bool place_is_relocated(const struct raw_row *row, const struct decoder *decoder);

/* Whether a decoded record has a `ref` that the row neither names nor computes by itself. */
bool place_is_unprinted(const struct raw_row *row, const struct decoder *decoder,
			const struct record *record);

enum {
	BASE_UNIT = 4096
};

/*
 * What a function's rows may add a displacement to: a page, the global pointer, what a slot holds,
 * or another row's `ref`. For each value of their low bits, how many there are, up to 2.
 */
struct bases {
	uint8_t counts[BASE_UNIT];

	/* Code finds its own address at its entry, after a call, or by a branch to the next row. */
	bool follows_branch;
	uint64_t last_target;
};

/* Give it a function's rows in order. */
void bases_start(struct bases *bases, const struct image *image);
void bases_add_row(struct bases *bases, const struct raw_row *row, const struct image *image,
		   const struct record *record);

/* Takes a decoded record. For a fault, `*right` gets a place that would do, if one is known. */
enum fault judge_place(const struct raw_row *row, const struct decoder *decoder,
		       const struct image *image, const struct bases *bases,
		       const struct record *record, struct place *right);

#endif
