/* For free_text.c: whether a shown row names the place that it points at. */
#ifndef CORE_JUDGE_FREE_TEXT_NAMES_H
#define CORE_JUDGE_FREE_TEXT_NAMES_H

#include "core/judge/free_text.h"

/* The row that is being judged. */
struct free_text_check {
	/* What the listing and its bytes say. Without bytes, the meaning is xanno's too. */
	struct raw_row raw;
	struct meaning meaning;
	bool is_local;
	bool function_is_padded; /* it ends in a nop */

	struct own_reading own;

	/* What the subject showed, and what it had. */
	enum arrow arrow;
	struct slice text; /* after the arrow */
	const struct subject_input *input;
	const struct respelling *respelling; /* NULL where it is not needed, or cannot be used */
};

/* How well a shown instruction names a place. */
enum naming {
	NAMING_NONE,
	NAMING_SYMBOL_ALONE, /* "drain" for drain+0x8 */
	NAMING_EXACT,
};

/* An address may stand bare, or after any symbol that objdump or the subject has for it. */
enum naming naming_of(const struct free_text_check *row, uint64_t address);

/* Whether a symbol of the subject's starts at the address, or is known to be long enough. */
bool has_symbol_for(const struct free_text_check *row, uint64_t address);

/* Whether "call *0x804903e" is shown by the pointer's name, as "call hook" or "call *hook". */
bool names_pointer(const struct free_text_check *row);

/* A row that means the right thing must still use the label or the name that the subject had. */
enum fault judge_names(const struct free_text_check *row);

#endif
