#include "runner/browse/sheet.h"

#include "core/base/memory.h"
#include "core/model/short_name.h"
#include "core/render/colour.h"
#include "runner/browse/frames.h"
#include "runner/browse/terminal.h"
#include "runner/os/file.h"
#include "runner/os/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	JUMP_WIDTH = 3
};

static void write_text(struct output *output, const struct entry *entry, const struct view *view,
		       const struct margins *margins)
{
	struct function shortened = { 0 };

	if (view->short_names) {
		function_copy(&shortened, entry->function);
		function_shorten_names(&shortened);
	}
	text_write_view(output, view->short_names ? &shortened : entry->function, entry->heat,
			&view->text, margins);
	function_free(&shortened);
}

void sheet_lay_out(struct sheet *sheet, const struct entry *entry, const struct view *view)
{
	const struct function *function = entry->function;
	const struct buffer *text = &sheet->output.buffer;
	struct margins margins = view->margins;
	struct heat_columns columns = { 0 };

	sheet_free(sheet);
	sheet->entry = entry;
	sheet->line_of_row = xcalloc(function->count, sizeof(*sheet->line_of_row));
	margins.style.colour = true;
	margins.row_starts = xcalloc(function->count, sizeof(*margins.row_starts));
	write_text(&sheet->output, entry, view, &margins);

	struct slice rest = buffer_slice(text);

	take_line(&rest); /* the title, which the screen fits to its width */
	if (entry->heat) {
		sheet->column_titles = buffer_span(text, take_line(&rest));
		heat_columns_measure(&columns, entry->heat, function->count, &margins.style);
	}
	sheet->heat_width = columns.width;
	sheet->longest_chain = margins.inlines ? frames_longest_chain(function) : 0;
	for (size_t row = 0; rest.length;) {
		const struct span line = buffer_span(text, take_line(&rest));

		*LIST_ADD(&sheet->lines) =
			(struct sheet_line){ line, row < function->count ? row : row - 1 };
		if (row < function->count && line.start == margins.row_starts[row])
			sheet->line_of_row[row++] = sheet->lines.count - 1;
	}
	free(margins.row_starts);
}

void sheet_free(struct sheet *sheet)
{
	buffer_free(&sheet->output.buffer);
	free(sheet->lines.items);
	free(sheet->line_of_row);
	*sheet = (struct sheet){ 0 };
}

/* The name comes from the input, so it must not lead out of the folder, or pass for an option. */
static char *file_name_for(const struct entry *entry)
{
	char *stem = xslicedup(slice_cut(name_stem(slice_of(entry->name)), 200));

	for (char *at = stem; *at; at++)
		if (!is_word_character(*at) && (at == stem || *at != '.'))
			*at = '_';

	char *name = xasprintf("%s.annotation", *stem ? stem : "_");

	free(stem);
	return name;
}

char *sheet_write_file(const struct sheet *sheet, const struct view *view)
{
	char *path = file_name_for(sheet->entry);
	struct output text = { 0 };

	write_text(&text, sheet->entry, view, &view->margins);

	const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
	const bool is_written = fd >= 0 && fd_write_all(fd, buffer_slice(&text.buffer));

	if (!is_written) {
		complain("cannot write %s: %s", path, strerror(errno));
		free(path);
	}
	if (fd >= 0)
		close(fd);
	buffer_free(&text.buffer);
	return is_written ? path : NULL;
}

enum {
	JUMP_LEAVES = 1,
	JUMP_LANDS = 2,
};

/* The lines that the drawn jumps span, and what they do on each line of the sheet. */
struct jumps {
	size_t first;
	size_t last;
	uint8_t *ends;
};

static void add_end(struct jumps *jumps, size_t line, uint8_t end)
{
	jumps->first = line < jumps->first ? line : jumps->first;
	jumps->last = line > jumps->last ? line : jumps->last;
	jumps->ends[line] |= end;
}

/* The jumps from a row, or if it has none those that land on it. */
static void find_jumps(struct jumps *jumps, const struct sheet *sheet, size_t selected)
{
	const struct function *function = sheet->entry->function;
	uint32_t target = 0;
	const bool leaves = function_next_edge(function, selected, &(size_t){ 0 }, &target);

	for (size_t row = 0; row < function->count; row++) {
		for (size_t cursor = 0; function_next_edge(function, row, &cursor, &target);) {
			if ((leaves ? row : target) != selected)
				continue;
			add_end(jumps, sheet->line_of_row[row], JUMP_LEAVES);
			add_end(jumps, sheet->line_of_row[target], JUMP_LANDS);
		}
	}
}

static void add_jump_cell(struct buffer *out, const struct jumps *jumps, size_t line)
{
	colour_start(out, COLOUR_JUMP);
	if (jumps->ends[line]) {
		buffer_add_string(out, line == jumps->first ? "┌" :
				       line == jumps->last  ? "└" :
							      "├");
		buffer_add_string(out, jumps->ends[line] & JUMP_LANDS ? "─>" : "──");
	} else {
		buffer_add_string(out, line > jumps->first && line < jumps->last ? "│  " : "   ");
	}
	colour_end(out, COLOUR_JUMP);
}

/* The part of a line that holds the profile's columns. They are ASCII, and end in a blank. */
static struct slice heat_of(const struct sheet *sheet, struct slice line)
{
	size_t length = 0;

	for (size_t column = 0; column < sheet->heat_width && length < line.length; length++) {
		if (line.text[length] == '\033')
			length += strcspn(line.text + length, "m");
		else
			column++;
	}
	return slice_head(line, length);
}

static struct slice text_of(const struct sheet *sheet, size_t line)
{
	return buffer_part(&sheet->output.buffer, sheet->lines.items[line].text);
}

void sheet_draw(const struct sheet *sheet, size_t y, size_t height, size_t top, size_t selected,
		size_t shift)
{
	const size_t row = sheet->lines.items[selected].row;
	struct jumps jumps = { SIZE_MAX, 0, xcalloc(sheet->lines.count, sizeof(*jumps.ends)) };
	struct buffer out = { 0 };

	if (sheet->line_of_row[row] == selected)
		find_jumps(&jumps, sheet, row);
	for (size_t line = top; line < top + height; line++) {
		out.length = 0;
		if (line < sheet->lines.count) {
			const struct slice heat = heat_of(sheet, text_of(sheet, line));

			buffer_add(&out, heat);
			add_jump_cell(&out, &jumps, line);
			buffer_add(&out, slice_skip(text_of(sheet, line), heat.length));
		}
		terminal_put(y + line - top, buffer_slice(&out), shift, line == selected);
	}
	buffer_free(&out);
	free(jumps.ends);
}

/* Takes the wanted text off the start of a line. Blanks count only between two words. */
static bool take_match(struct slice *line, struct slice wanted)
{
	for (char last = ' '; wanted.length; wanted = slice_skip(wanted, 1)) {
		const bool wants_blank = wanted.text[0] == ' ';
		const size_t before = line->length;

		wanted = slice_trim_start(wanted);
		*line = slice_trim_start(*line);
		if (!line->length ||
		    tolower((unsigned char)line->text[0]) !=
			    tolower((unsigned char)wanted.text[0]) ||
		    (is_word_character(last) && is_word_character(wanted.text[0]) &&
		     wants_blank != (line->length < before)))
			return false;
		last = wanted.text[0];
		*line = slice_skip(*line, 1);
	}
	return true;
}

bool sheet_line_holds(const struct sheet *sheet, size_t line, struct slice text, size_t *end)
{
	struct buffer plain = { 0 };
	bool holds = false;

	terminal_add_plain(&plain, text_of(sheet, line));
	for (size_t at = sheet->heat_width; !holds && at < plain.length; at++) {
		struct slice rest = slice_skip(buffer_slice(&plain), at);

		holds = plain.text[at] != ' ' && take_match(&rest, slice_trim_end(text));
		if (holds)
			*end = JUMP_WIDTH + terminal_width_of(slice_between(plain.text, rest.text));
	}
	buffer_free(&plain);
	return holds;
}
