#include "core/judge/text_row.h"

struct text_row text_row_parse(struct slice line)
{
	static const char arrows[][sizeof("→")] = {
		[ARROW_DOWN] = "↓", [ARROW_UP] = "↑", [ARROW_OUT] = "→", [ARROW_BACK] = "←"
	};
	struct text_row row = { .text = slice_trim_start(line) };
	struct slice rest = row.text;

	row.has_label = slice_take_hex(&rest, &row.label) && slice_take(&rest, ":");
	if (row.has_label)
		row.text = slice_trim_start(rest);
	/* All four arrows start with the same byte, and most rows have none. */
	if (row.text.length && row.text.text[0] == "→"[0])
		for (enum arrow arrow = ARROW_DOWN; arrow <= ARROW_BACK; arrow++)
			if (slice_starts_with(row.text, arrows[arrow]))
				row.arrow = arrow;
	return row;
}

/* Takes "12.50", "7" or "12(8/40)". `*count` is its value if that is a plain number, or else 0. */
static bool take_figure(struct slice *line, uint64_t *count)
{
	struct slice rest = *line;
	struct slice word = slice_take_word(&rest);

	for (size_t i = 0; i < word.length; i++)
		if (!is_digit(word.text[i]) && !(i && strchr(".(/)", word.text[i])))
			return false;
	if (!slice_take_decimal(&word, count))
		return false;
	if (word.length)
		*count = 0;
	*line = rest;
	return true;
}

/* The lines of --arrows are box characters, from U+2500 to U+253F, and end in "> ". */
static struct slice skip_gutter(struct slice line)
{
	for (line = slice_trim_start(line);
	     line.length >= 3 && slice_starts_with(line, "\xe2\x94");)
		line = slice_trim_start(slice_skip(line, 3));
	slice_take(&line, "> ");
	return line;
}

/* "jne 1c    // pump.c:12" */
static struct slice without_position(struct slice text)
{
	const char *colon = slice_find_last(text, ':');
	struct slice line = colon ? slice_between(colon + 1, slice_end(text)) : text;
	const char *start = NULL;

	if (!colon || !slice_take_decimal(&line, &(uint64_t){ 0 }) || line.length)
		return text;
	for (const char *at = text.text; (at = slice_find(slice_between(at, colon), " // ")); at++)
		start = at;
	return start ? slice_between(text.text, start) : text;
}

/* "⋮ 12 rows" */
static uint64_t gap_of(struct slice line)
{
	uint64_t rows = 0;

	return slice_take(&line, "⋮ ") && slice_take_decimal(&line, &rows) &&
			       slice_is(line, rows == 1 ? " row" : " rows") ?
		       rows :
		       0;
}

__attribute__((flatten)) bool text_row_parse_view(struct slice line, const struct text_style *style,
						  struct text_row *row)
{
	uint64_t count = 0;

	while (style->has_profile && take_figure(&line, &count))
		continue;
	if (style->has_gutter)
		line = skip_gutter(line);
	row->gap = style->has_gaps ? gap_of(slice_trim_start(line)) : 0;
	if (row->gap || (style->has_source && slice_starts_with(slice_trim_start(line), "; ")))
		return false;
	line = slice_skip_padding(line);

	const bool is_marked = slice_take(&line, "=> "), is_unsure = slice_take(&line, "? ");

	if (style->jump_counts)
		take_figure(&line, &count);
	*row = text_row_parse(style->has_positions ? without_position(line) : line);
	row->count = count;
	row->is_marked = is_marked;
	row->is_unsure = is_unsure;
	/* This marks a compare that runs as one with the jump below it. */
	if (style->has_gutter && slice_take(&row->text, "╭"))
		row->text = slice_trim_start(row->text);
	return true;
}

/* The "*" is for perf, which writes "call *401008" for a callee without a name. */
static bool starts_operand(struct slice text, size_t at)
{
	return !at || strchr(" \t,*[", text.text[at - 1]);
}

static struct slice last_operand(struct slice text)
{
	size_t at = text.length;

	while (!starts_operand(text, at))
		at--;
	return slice_skip(text, at);
}

bool text_ends_in_offset(struct slice text, uint64_t offset)
{
	struct slice last = last_operand(text);
	uint64_t label = 0, distance = 0;

	return slice_take_hex(&last, &label) &&
	       (!slice_take(&last, "+") || slice_take_hex(&last, &distance)) && !last.length &&
	       label + distance == offset;
}

bool text_ends_in_number(struct slice instruction, uint64_t *number)
{
	struct slice last = last_operand(instruction);
	const bool is_mnemonic = last.length == instruction.length;

	/* capstone spells an Arm branch's target "#0x2c", or below ten "#8". */
	if (!slice_take(&last, "#0x") && !(last.length == 2 && slice_take(&last, "#")))
		slice_take(&last, "0x");
	return !is_mnemonic && slice_take_hex(&last, number) && !last.length;
}

bool text_has_operand(struct slice instruction, struct slice operand, bool last)
{
	for (size_t at = 1; operand.length && at + operand.length <= instruction.length; at++) {
		const struct slice after = slice_skip(instruction, at + operand.length);

		if (starts_operand(instruction, at) &&
		    (!after.length || (!last && strchr(" \t,]{", after.text[0]))) &&
		    slice_equal(slice_between(instruction.text + at, after.text), operand))
			return true;
	}
	return false;
}

bool take_but_for_blanks(struct slice *text, struct slice wanted)
{
	for (size_t i = 0; i < wanted.length; i++) {
		if (is_blank(wanted.text[i]))
			continue;
		*text = slice_trim_start(*text);
		if (!slice_take(text, (const char[]){ wanted.text[i], '\0' }))
			return false;
	}
	return true;
}
