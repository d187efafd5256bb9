#include "core/render/gutter.h"

#include <stdlib.h>

/* The sides of a cell that a line touches. Wherever one turns, it also goes right. */
enum {
	UP = 1,
	DOWN = 2,
	LEFT = 4,
	RIGHT = 8,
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

/* A line meets the row. `sides` has what its lane's cell touches, if a line turns there. */
static void turn(struct gutter *gutter, uint8_t *sides, const struct jump_line *line, size_t row)
{
	if (!sides[line->lane])
		sides[line->lane] = gutter->open[line->lane] ? UP | RIGHT : RIGHT;
	gutter->open[line->lane] += line->first == row;
	gutter->open[line->lane] -= line->last == row;
}

void gutter_add_row(struct buffer *out, struct gutter *gutter, const struct function *function,
		    size_t row)
{
	static const char *const turns[] = { "─", "└", "┌", "├", "─", "┴", "┬", "┼" };
	const struct jump_line *lines = gutter->lanes.lines;
	const struct jump_line *arriving = lines[row].used ? &lines[row] : NULL;
	uint8_t sides[LANE_LIMIT];
	uint32_t target = 0;
	bool across = false;

	memset(sides, 0, gutter->lanes.count);
	if (arriving)
		turn(gutter, sides, arriving, row);
	for (size_t cursor = 0; function_next_edge(function, row, &cursor, &target);)
		if (target != row)
			turn(gutter, sides, &lines[target], row);
	for (size_t lane = gutter->lanes.count; lane--;) {
		if (sides[lane]) {
			buffer_add_string(out, turns[(sides[lane] & UP) | (across ? LEFT : 0) |
						     (gutter->open[lane] ? DOWN : 0)]);
			across = true;
		} else if (gutter->open[lane]) {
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
