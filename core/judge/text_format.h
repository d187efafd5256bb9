/* Holds a row of xanno's text against the listing and the row's record, whose fields are right. */
#ifndef CORE_JUDGE_TEXT_FORMAT_H
#define CORE_JUDGE_TEXT_FORMAT_H

#include "core/judge/raw_row.h"
#include "core/judge/record.h"

/* What the local jumps of a function ask of one row. */
struct landing {
	uint32_t jumps;	  /* to its first byte */
	bool is_labelled; /* one lands on or inside it */
};

/* `comment` is objdump's. For a fault, `right` gets what should stand there. */
enum fault judge_text(const struct raw_row *row, const struct record *record, struct slice comment,
		      bool may_keep_operands, struct landing landing,
		      const struct text_style *style, struct buffer *right);

/* Removes the words from the front of the text, whatever the blanks between them. */
bool take_words(struct slice *text, struct slice words);

#endif
