/* One function as lines for the screen. They are the text format's own. */
#ifndef RUNNER_BROWSE_SHEET_H
#define RUNNER_BROWSE_SHEET_H

#include "runner/view/catalog_index.h"

struct sheet_line {
	struct span text;
	size_t row; /* its own, or the one that it stands above */
};

/* A zeroed sheet is ready. */
struct sheet {
	const struct entry *entry;
	struct output output;
	struct span column_titles; /* empty without a profile */
	size_t heat_width;
	size_t longest_chain; /* of inlined calls, if those are shown */
	ARRAY_OF(struct sheet_line) lines;
	size_t *line_of_row;
};

void sheet_lay_out(struct sheet *sheet, const struct entry *entry, const struct view *view);
void sheet_free(struct sheet *sheet);

/*
 * Writes the function, as annotate would show it in this view, to NAME.annotation in the current
 * folder. Returns that path for the caller to free, or NULL after printing why not.
 */
char *sheet_write_file(const struct sheet *sheet, const struct view *view);

/* Fills `height` lines of the screen from `y` on. The selected line's jumps are drawn. */
void sheet_draw(const struct sheet *sheet, size_t y, size_t height, size_t top, size_t selected,
		size_t shift);

/* Whether a line holds the text, in any case and with any blanks; if so, the column it ends in. */
bool sheet_line_holds(const struct sheet *sheet, size_t line, struct slice text, size_t *end);

#endif
