/* The rows that --hot keeps: each block with a sample or a mark, and the short loop around it. */
#ifndef CORE_PROFILE_HOT_ROWS_H
#define CORE_PROFILE_HOT_ROWS_H

#include "core/profile/heat.h"

/* A longer jump back is usually a cold block's return to the main path, and no loop. */
enum {
	LONGEST_HOT_LOOP = 48
};

/* Hides the function's other rows. `heat` may be NULL. */
void hot_rows_keep(struct function *function, const struct heat *heat);

#endif
