/*
 *	Percent   IPC Cycle        xor    %eax,%eax
 *	  50.00  0.20    20      → call   drain
 *	  11.00  1 1a: ← ret
 *	   24.10   33.74 :   401000: xor    %eax,%eax
 *	  11.00 │1a: ← ret
 */
#include "runner/subject/perf/columns.h"

#include "core/judge/text_row.h"

/* The view of cycles has four hits at most, and its block is too short for an IPC of this. */
#define LEAST_PERCENT_OF_BRANCH 25

size_t count_characters(struct slice text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.length; i++)
		count += !is_utf8_continuation(text.text[i]);
	return count;
}

static enum column column_of_title(struct slice word)
{
	static const char *const titles[COLUMN_COUNT] = {
		[COLUMN_PERCENT] = "Percent", [COLUMN_PERIOD] = "Period",
		[COLUMN_SAMPLES] = "Samples", [COLUMN_IPC] = "IPC",
		[COLUMN_CYCLES] = "Cycle",
	};
	enum column column = 0;

	while (column < COLUMN_COUNT && !(titles[column] && slice_is(word, titles[column])))
		column++;
	return column;
}

/* Returns COLUMN_COUNT for what is no figure. */
static enum column column_of_figure(struct slice word, const struct cells *cells,
				    enum perf_view view)
{
	const enum margin margin = view_specs[view].margin;
	uint64_t whole = 0;

	if (!slice_take_decimal(&word, &whole))
		return COLUMN_COUNT;

	const bool has_point =
		slice_take(&word, ".") && slice_take_decimal(&word, &(uint64_t){ 0 });

	if (word.length)
		return COLUMN_COUNT;
	if (has_point && view == VIEW_CYCLES && whole >= LEAST_PERCENT_OF_BRANCH)
		return COLUMN_PERCENT;
	if (view == VIEW_CYCLES)
		return has_point ? COLUMN_IPC : COLUMN_CYCLES;
	if (has_point)
		return cells->of[COLUMN_PERCENT].text.length ? COLUMN_SECOND_PERCENT :
							       COLUMN_PERCENT;
	if (margin == MARGIN_PERIOD || margin == MARGIN_SAMPLES)
		return margin == MARGIN_PERIOD ? COLUMN_PERIOD : COLUMN_SAMPLES;
	return view == VIEW_JUMPS ? COLUMN_JUMPS : COLUMN_COUNT;
}

/* The TUI's rule touches the words beside it. */
static struct slice take_cell(struct slice *rest)
{
	struct slice after = *rest;
	struct slice word = slice_take_word(&after);

	if (slice_starts_with(word, "│"))
		word.length = strlen("│");
	else
		word = slice_before(word, "│");
	*rest = slice_between(slice_end(word), slice_end(*rest));
	return word;
}

static void set_cell(struct cells *cells, enum column column, struct slice line, struct slice word)
{
	const size_t start = count_characters(slice_between(line.text, word.text));

	cells->has_stray_figure |= cells->of[column].text.length > 0;
	cells->of[column] = (struct cell){ word, start, .end = start + count_characters(word) };
}

struct cells cells_read(struct slice line, enum perf_view view)
{
	struct cells cells = { .text = line };

	for (struct slice rest = line; slice_trim(rest).length; cells.text = rest) {
		const struct slice word = take_cell(&rest);
		const enum column title = column_of_title(word);
		const bool is_rule =
			slice_is(word, ":") || slice_is(word, "|") || slice_is(word, "│");
		const enum column column = is_rule ? COLUMN_RULE :
					   title < COLUMN_COUNT ?
						     title :
						     column_of_figure(word, &cells, view);

		if (column == COLUMN_COUNT)
			break;
		set_cell(&cells, column, line, word);
		cells.of[column].is_title = title < COLUMN_COUNT;
		if (is_rule) {
			cells.text = rest;
			break;
		}
	}

	const struct text_row row = text_row_parse(cells.text);
	struct slice words = text_row_instruction(&row);
	const struct slice mnemonic = slice_take_word(&words);

	if (row.has_label)
		set_cell(&cells, COLUMN_LABEL, line,
			 slice_trim(slice_between(cells.text.text, row.text.text)));
	cells.text = slice_trim(row.text);
	if (mnemonic.length)
		set_cell(&cells, COLUMN_MNEMONIC, line, mnemonic);
	if (slice_trim(words).length)
		set_cell(&cells, COLUMN_OPERANDS, line, slice_trim(words));
	return cells;
}

/* "percents", "operands" */
static const char *column_name(enum column column)
{
	static const char *const names[COLUMN_COUNT] = {
		[COLUMN_PERCENT] = "percents",	[COLUMN_SECOND_PERCENT] = "percents",
		[COLUMN_PERIOD] = "periods",	[COLUMN_SAMPLES] = "sample counts",
		[COLUMN_IPC] = "IPC",		[COLUMN_CYCLES] = "cycles",
		[COLUMN_RULE] = "margin",	[COLUMN_JUMPS] = "jump counts",
		[COLUMN_LABEL] = "labels",	[COLUMN_MNEMONIC] = "mnemonics",
		[COLUMN_OPERANDS] = "operands",
	};

	return names[column];
}

const char *column_moved(const char *view, struct slice old, struct slice new)
{
	const struct cells was = cells_read(old, view_named(view));
	const struct cells is = cells_read(new, view_named(view));

	for (enum column column = 0; column < COLUMN_COUNT; column++)
		if (cell_edge(&was, column) != cell_edge(&is, column))
			return column_name(column);
	return NULL;
}
