/* The sequences are those of console_codes(4) that terminfo's entry can give. */
#include "runner/subject/perf/console.h"

enum {
	LINE_SET = 0x80
};

struct console console_new(size_t height, size_t width)
{
	return (struct console){ height, width,
				 memset(xmalloc(height * width), ' ', height * width),
				 .bottom = height - 1 };
}

void console_free(struct console *screen)
{
	free(screen->cells);
}

static size_t at_most(size_t value, size_t limit)
{
	return value < limit ? value : limit;
}

/* Moves the cells of a range towards its start or its end, and blanks those that are left. */
static void shift(char *cells, size_t size, size_t distance, bool to_start)
{
	distance = at_most(distance, size);
	memmove(cells + (to_start ? 0 : distance), cells + (to_start ? distance : 0),
		size - distance);
	memset(cells + (to_start ? size - distance : 0), ' ', distance);
}

static void scroll(struct console *screen, size_t top, size_t rows, bool up)
{
	if (top <= screen->bottom)
		shift(screen->cells + top * screen->width,
		      (screen->bottom + 1 - top) * screen->width, rows * screen->width, up);
}

/* 0 erases from the cursor on, 1 up to it, and anything else the whole. */
static void erase(char *cells, size_t size, size_t cursor, size_t how)
{
	const size_t start = how ? 0 : cursor, end = how == 1 ? at_most(cursor + 1, size) : size;

	memset(cells + start, ' ', end - start);
}

static void move_cursor(struct console *screen, char command, size_t count, size_t second)
{
	if (command == 'H' || command == 'd')
		screen->row = count - 1;
	else if (command == 'A')
		screen->row -= at_most(count, screen->row);
	else if (command == 'B')
		screen->row += count;
	if (command == 'H' || command == 'G')
		screen->column = (command == 'H' ? second : count) - 1;
	else if (command == 'C')
		screen->column += count;
	else if (command == 'D')
		screen->column -= at_most(count, screen->column);
	screen->row = at_most(screen->row, screen->height - 1);
	screen->column = at_most(screen->column, screen->width);
}

/* "12;40" and 'H' */
static void obey(struct console *screen, struct slice parameters, char command)
{
	char *line = screen->cells + screen->row * screen->width;
	const size_t left = screen->width - screen->column;
	uint64_t first = 0, second = 0;

	slice_take_decimal(&parameters, &first);
	if (slice_take(&parameters, ";"))
		slice_take_decimal(&parameters, &second);

	const size_t count = first ? (size_t)(first < UINT16_MAX ? first : UINT16_MAX) : 1;

	if (command == 'J') {
		erase(screen->cells, screen->height * screen->width,
		      screen->row * screen->width + screen->column, count - !first);
	} else if (command == 'K') {
		erase(line, screen->width, screen->column, count - !first);
	} else if (command == 'X') {
		memset(line + screen->column, ' ', at_most(count, left));
	} else if (command == 'P' || command == '@') {
		shift(line + screen->column, left, count, command == 'P');
	} else if (command == 'M' || command == 'L') {
		scroll(screen, screen->row, count, command == 'M');
	} else if (command == 'r') {
		screen->top = at_most(count, screen->height) - 1;
		screen->bottom = (second && second < screen->height ? second : screen->height) - 1;
		screen->row = screen->column = 0;
	} else {
		move_cursor(screen, command, count, second ? at_most(second, screen->width) : 1);
	}
}

/* Takes what follows an escape. Returns false if it has not all come yet. */
static bool take_sequence(struct console *screen, struct slice *text)
{
	const bool has_parameters = slice_starts_with(*text, "[");
	size_t last = has_parameters;

	while (last < text->length && text->text[last] < (has_parameters ? '@' : '0'))
		last++;
	if (last >= text->length)
		return false;
	if (has_parameters)
		obey(screen, slice_between(text->text + 1, text->text + last), text->text[last]);
	else if (text->text[0] == 'M' && screen->row == screen->top)
		scroll(screen, screen->top, 1, false);
	else if (text->text[0] == 'M')
		move_cursor(screen, 'A', 1, 0);
	*text = slice_skip(*text, last + 1);
	return true;
}

static void draw(struct console *screen, char c)
{
	if (c == '\016' || c == '\017')
		screen->draws_lines = c == '\016';
	else if (c == '\r')
		screen->column = 0;
	else if (c == '\n' && screen->row == screen->bottom)
		scroll(screen, screen->top, 1, true);
	else if (c == '\n' || c == '\b')
		move_cursor(screen, c == '\n' ? 'B' : 'D', 1, 0);
	else if (c == '\t')
		move_cursor(screen, 'C', 8 - screen->column % 8, 0);
	else if ((uint8_t)c >= ' ' && screen->column < screen->width)
		screen->cells[screen->row * screen->width + screen->column++] =
			(char)(c & LINE_SET ? '?' : c | (screen->draws_lines ? LINE_SET : 0));
}

size_t console_draw(struct console *screen, struct slice output)
{
	while (output.length) {
		struct slice rest = slice_skip(output, 1);

		if (output.text[0] != '\033')
			draw(screen, output.text[0]);
		else if (!take_sequence(screen, &rest))
			break;
		output = rest;
	}
	return output.length;
}

void console_print(const struct console *screen, size_t width, struct buffer *out)
{
	static const char *const lines[LINE_SET] = {
		['+'] = "→", [','] = "←", ['-'] = "↑", ['.'] = "↓", ['j'] = "┘",
		['k'] = "┐", ['l'] = "┌", ['m'] = "└", ['n'] = "┼", ['q'] = "─",
		['t'] = "├", ['u'] = "┤", ['v'] = "┴", ['w'] = "┬", ['x'] = "│",
	};

	for (size_t row = 0; row < screen->height; row++) {
		for (size_t column = 0; column < width; column++) {
			const uint8_t cell = (uint8_t)screen->cells[row * screen->width + column];

			if (cell & LINE_SET && lines[cell - LINE_SET])
				buffer_add_string(out, lines[cell - LINE_SET]);
			else
				buffer_add_char(out, (char)(cell & ~LINE_SET));
		}
		out->length = slice_trim_end(buffer_slice(out)).length;
		buffer_add_char(out, '\n');
	}
}
