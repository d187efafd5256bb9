/* The source lines that have samples, hottest first. */
#ifndef CORE_RENDER_SUMMARY_H
#define CORE_RENDER_SUMMARY_H

#include "core/base/output.h"
#include "core/base/table.h"
#include "core/render/heat_columns.h"

/* A zeroed summary is empty and ready. Its memory follows the lines of the sampled functions. */
struct summary {
	struct table lines;
	struct arena text;
	struct buffer key;
	struct heat heat; /* with a row for each line; local percents are of them all */
	size_t row_capacity;
};

void summary_add(struct summary *summary, const struct function *function, const struct heat *heat);

void summary_write_text(struct output *output, const struct summary *summary,
			const struct heat_style *style);
void summary_write_json(struct output *output, const struct summary *summary);

void summary_free(struct summary *summary);

#endif
