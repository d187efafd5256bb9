/*
 * --stdio2:
 *	Samples: 4  of event 'cycles', 1 Hz, Event count (approx.): 2, [percent: local period]
 *	pump() /stub-7
 *	Percent      while (drain())
 *	100.00   0: → call   drain
 *	            ↑ jne    0
 *
 * --stdio:
 *	 Percent |	Source code & Disassembly of stub-7 for cycles (4 samples, ...)
 *	--------------------------------------------------------------------------------
 *	         : 12   while (drain())
 *	  100.00 :   401000: call   401020 <drain>
 */
#include "runner/subject/perf/output.h"

#include "core/base/memory.h"
#include "runner/os/text.h"

static bool is_heading(struct slice line, enum perf_view view)
{
	if (!view_specs[view].is_stdio)
		return slice_starts_with(line, "Samples: ");
	return slice_find(line, "|\tSource code & Disassembly of ") ||
	       (slice_is(slice_take_word(&line), "Percent") &&
		slice_find(line, "Source code & Disassembly of "));
}

static void skip_to_heading(struct slice *output, enum perf_view view)
{
	for (struct slice rest = *output; rest.length && !is_heading(take_line(&rest), view);)
		*output = rest;
}

bool output_take_block(struct slice *output, enum perf_view view, struct block *block)
{
	skip_to_heading(output, view);
	if (!output->length)
		return false;

	const struct slice heading = take_line(output), title = take_line(output);
	const char *count = slice_find_last(heading, '(');
	const char *path = slice_find_last(title, ')');

	*block = (struct block){ .heading = heading, .lines = *output };
	if (view_specs[view].is_stdio && count)
		slice_take_decimal(
			&(struct slice){ count + 1, (size_t)(slice_end(heading) - count) - 1 },
			&block->sample_count);
	if (!view_specs[view].is_stdio && path && path > title.text) {
		block->name = slice_between(title.text, path - 1);
		block->path = slice_trim(slice_between(path + 1, slice_end(title)));
	}
	skip_to_heading(output, view);
	block->lines.length -= output->length;
	return true;
}

void block_add_heading(struct buffer *out, const struct block *block)
{
	const char *const heading = block->heading.text;

	for (size_t i = 0; i < block->heading.length; i++)
		if (!is_digit(heading[i]))
			buffer_add_char(out, heading[i]);
		else if (!i || !is_digit(heading[i - 1]))
			buffer_add_char(out, 'N');
	buffer_add_char(out, '\n');
	if (block->path.length)
		buffer_printf(out, "%.*sFILE\n",
			      SLICE_ARGS(slice_between(block->name.text, block->path.text)));
}

bool output_take_percent(struct slice *line, uint32_t *percent)
{
	struct slice rest = *line;
	struct slice word = slice_take_word(&rest);
	uint64_t whole = 0, fraction = 0;

	if (!slice_take_decimal(&word, &whole) || !slice_take(&word, "."))
		return false;

	const size_t digits = word.length;

	if (!slice_take_decimal(&word, &fraction) || word.length)
		return false;
	for (size_t i = digits; i < 2; i++)
		fraction *= 10;
	for (size_t i = digits; i > 2; i--)
		fraction /= 10;
	*percent = whole < UINT16_MAX ? (uint32_t)(whole * 100 + fraction) : UINT32_MAX;
	*line = rest;
	return true;
}

/* The column's title stands in the first line, where that has no percent. */
static void read_stdio2(struct printed_line *line, bool is_first)
{
	struct slice rest = line->text;

	if (is_first && slice_is(slice_take_word(&rest), "Percent"))
		line->text = rest;
	line->source = slice_trim(line->text);
	output_take_percent(&line->text, &line->percent);
}

static void read_stdio(struct printed_line *line)
{
	line->is_row = output_take_percent(&line->text, &line->percent);
	line->text = slice_trim_start(line->text);
	slice_take(&line->text, ":");
	line->text = slice_trim_start(line->text);

	struct slice rest = line->text;

	if (line->is_row && slice_take_hex(&rest, &line->address) && slice_take(&rest, ":")) {
		line->text = rest;
		line->indent = rest.length - slice_trim_start(rest).length;
	} else if (!line->is_row && slice_take_decimal(&rest, &line->number) &&
		   (!rest.length || is_blank(rest.text[0]))) {
		line->has_number = true;
		line->text = rest;
	}
	line->source = line->is_row ? (struct slice){ 0 } : slice_trim(line->text);
}

struct printed_lines output_lines(struct slice text, enum perf_view view)
{
	struct printed_lines lines = { 0 };

	for (bool is_first = true; text.length; is_first = false) {
		const struct slice whole = take_line(&text);
		struct printed_line line = { whole, .text = whole };

		if (view_specs[view].is_stdio)
			read_stdio(&line);
		else
			read_stdio2(&line, is_first);
		line.text = slice_trim(line.text);
		if (line.text.length || line.source.length)
			*LIST_ADD(&lines) = line;
	}
	return lines;
}
