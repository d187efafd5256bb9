/* The text format, which docs/output.md describes. */
#ifndef CORE_RENDER_TEXT_H
#define CORE_RENDER_TEXT_H

#include "core/base/output.h"
#include "core/render/cells.h"
#include "core/render/heat_columns.h"

/* What may stand around a row's label, arrow, mnemonic and operands. */
struct margins {
	struct heat_style style; /* its colour is for the whole row */
	bool arrows;
	bool source;
	bool line_numbers;
	bool inlines;	    /* with each position */
	size_t *row_starts; /* or NULL; gets where each row's line starts in the output's buffer */
};

/*
 * The function's name on one line, and then its rows. The caller sets a blank line between
 * functions. `heat` is NULL without a profile.
 */
void text_write_view(struct output *output, const struct function *function,
		     const struct heat *heat, const struct text_options *options,
		     const struct margins *margins);

/* One line for code that has samples and cannot be read: its name, its shares and the reason. */
void text_write_unread(struct output *output, struct slice name, const struct heat *heat,
		       const char *reason, const struct heat_style *style);

/* The default view, which has one line for each row. */
void text_write(struct output *output, const struct function *function);

#endif
