/* Draws a function's jump lanes (lanes.h) in box characters, from its first row down. */
#ifndef CORE_RENDER_GUTTER_H
#define CORE_RENDER_GUTTER_H

#include "core/base/buffer.h"
#include "core/render/lanes.h"

struct gutter {
	struct lanes lanes;
	uint32_t *open; /* how many lines run down each lane from the last row */
};

void gutter_start(struct gutter *gutter, const struct function *function);
void gutter_free(struct gutter *gutter);

/* Call this once for each row, in order, if there are any lanes. */
void gutter_add_row(struct buffer *out, struct gutter *gutter, const struct function *function,
		    size_t row);

/* For a line between two rows. */
void gutter_add_passing(struct buffer *out, const struct gutter *gutter);

#endif
