#include "core/render/gutter.h"

#include <stdlib.h>

/* The sides of a cell that a line touches. Wherever one turns, it also goes right. */
enum {
	UP = 1,
	DOWN = 2,
	LEFT = 4,
};

void gutter_start(struct gutter *gutter, const struct function *function)
{
	gutter->open = xcalloc(LANE_LIMIT, sizeof(*gutter->open));
	lanes_assign(&gutter->lanes, function);
}

void gutter_free(struct gutter *gutter)
{
	lanes_free(&gutter->lanes);
	free(gutter->open);
}

static size_t gutter_width(const struct gutter *gutter)
{
	return gutter->lanes.count ? gutter->lanes.count + strlen("> ") : 0;
}

/* Returns whether the line is in this lane. */
static bool turn(struct gutter *gutter, const struct jump_line *line, size_t lane, size_t row)
{
	if (!line || line->lane != lane)
		return false;
	gutter->open[lane] += line->first == row;
	gutter->open[lane] -= line->last == row;
	return true;
}

/* The same for all the lines that leave the row. */
static bool turn_leaving(struct gutter *gutter, const struct function *function, size_t lane,
			 size_t row)
{
	uint32_t target = 0;
	bool turns = false;

	for (size_t cursor = 0; function_next_edge(function, row, &cursor, &target);)
		turns |= target != row && turn(gutter, &gutter->lanes.lines[target], lane, row);
	return turns;
}

void gutter_add_row(struct buffer *out, struct gutter *gutter, const struct function *function,
		    size_t row)
{
	static const char *const turns[] = { "─", "└", "┌", "├", "─", "┴", "┬", "┼" };
	const struct jump_line *lines = gutter->lanes.lines;
	const struct jump_line *arriving = lines[row].used ? &lines[row] : NULL;
	bool across = false;

	for (size_t lane = gutter->lanes.count; lane--;) {
		const unsigned int sides = (gutter->open[lane] ? UP : 0U) | (across ? LEFT : 0U);
		const bool arrives = turn(gutter, arriving, lane, row);

		if (turn_leaving(gutter, function, lane, row) || arrives) {
			buffer_add_string(out, turns[sides | (gutter->open[lane] ? DOWN : 0U)]);
			across = true;
		} else if (sides & UP) {
			buffer_add_string(out, "│");
		} else {
			buffer_add_string(out, across ? "─" : " ");
		}
	}
	if (arriving && function->rows[row].labelled)
		buffer_add_string(out, "> ");
	else
		buffer_add_string(out, across ? "─ " : "  ");
}

void gutter_add_passing(struct buffer *out, const struct gutter *gutter)
{
	for (size_t lane = gutter->lanes.count; lane--;)
		buffer_add_string(out, gutter->open[lane] ? "│" : " ");
	buffer_add_blanks(out, gutter_width(gutter) - gutter->lanes.count);
}
