/* Lists of strings that are written as one, with '|' between them: "ldq|ldl". */
#ifndef CORE_BASE_CHOICES_H
#define CORE_BASE_CHOICES_H

#include "core/base/slice.h"

enum match_at {
	WHOLE,
	AT_START,
	AT_END,
	ANYWHERE,
};

/* The first choice that stands in the text, or NULL. A NULL list has none. */
const char *choices_search(const char *choices, struct slice text, enum match_at where);

/* The index of that choice, or -1. */
int choices_find(const char *choices, struct slice text, enum match_at where);

static inline bool choices_match(const char *choices, struct slice text, enum match_at where)
{
	return choices && choices_search(choices, text, where) != NULL;
}

#endif
