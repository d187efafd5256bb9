/* Compares two outputs of which nothing is known but their lines. */
#ifndef RUNNER_COMPARE_TEXTS_H
#define RUNNER_COMPARE_TEXTS_H

#include "runner/compare/changes.h"

/* Counts each line that differs as a change of layout called `what`. */
void compare_texts(struct changes *changes, const char *case_name, const char *what,
		   struct slice old, struct slice new);

#endif
