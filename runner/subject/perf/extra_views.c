#include "runner/subject/perf/extra_views.h"

#include "core/base/memory.h"
#include "runner/os/text.h"
#include "runner/subject/perf/output.h"
#include "runner/subject/perf/recording.h"
#include "runner/subject/perf/tui.h"

#include <inttypes.h>

static const struct record *record_of(const struct view_check *check, size_t row)
{
	return &check->function->judged.items[row];
}

static uint64_t number_in(const struct cells *cells, enum column column)
{
	struct slice text = cells->of[column].text;
	uint64_t number = 0;

	slice_take_decimal(&text, &number);
	return number;
}

static uint32_t hundredths_in(const struct cells *cells, enum column column)
{
	struct slice text = cells->of[column].text;
	uint32_t hundredths = 0;

	output_take_percent(&text, &hundredths);
	return hundredths;
}

static void check_percent(struct view_check *check, const struct line_pair *pair, uint32_t shown,
			  uint32_t right, const char *event)
{
	if (!percent_is_right(shown, right))
		view_fault(check, pair->row, FAULT_PERCENT, pair->line,
			   "%" PRIu32 ".%02" PRIu32 " percent of %s", right / 100, right % 100,
			   event);
}

static void check_margin(struct view_check *check, const struct line_pair *pair,
			 const struct cells *cells, const struct cells *main)
{
	const enum margin margin = view_specs[check->view].margin;
	const struct weight weight = recording_weight(check->function, pair->row, 0);

	if (margin == MARGIN_PERIOD && number_in(cells, COLUMN_PERIOD) != weight.period)
		view_fault(check, pair->row, FAULT_PERIOD, pair->line, "a period of %" PRIu64,
			   weight.period);
	if (margin == MARGIN_SAMPLES && number_in(cells, COLUMN_SAMPLES) != weight.samples)
		view_fault(check, pair->row, FAULT_SAMPLE_COUNT, pair->line, "%" PRIu64 " sample%s",
			   weight.samples, plural(weight.samples));
	if (margin == MARGIN_PERCENT && check->view != VIEW_CYCLES)
		check_percent(check, pair, hundredths_in(cells, COLUMN_PERCENT),
			      hundredths_in(main, COLUMN_PERCENT), "cycles");
	if (margin != MARGIN_GROUP)
		return;
	check_percent(check, pair, hundredths_in(cells, COLUMN_PERCENT), weight.percent, "cycles");
	check_percent(check, pair, hundredths_in(cells, COLUMN_SECOND_PERCENT),
		      recording_weight(check->function, pair->row, 1).percent, "instructions");
}

/* A jump that the main view has misread has its fault there, and may count for any label here. */
static void check_jump_count(struct view_check *check, const struct line_pair *pair,
			     const struct cells *cells)
{
	const struct records *judged = &check->function->judged;
	const uint64_t shown = number_in(cells, COLUMN_JUMPS);
	uint64_t certain = 0, misread = 0;

	for (const struct record *jump = judged->items; jump < judged->items + judged->count;
	     jump++) {
		const struct text_row *row = &jump->text_row;

		if (arrow_is_local(row->arrow) && record_jumps_as_shown(jump))
			certain += jump->meaning.target == record_of(check, pair->row)->address;
		else
			misread += arrow_is_local(row->arrow);
	}
	if (shown < certain || shown > certain + misread)
		view_fault(check, pair->row, FAULT_JUMP_COUNT, pair->line, "%" PRIu64 " jump%s",
			   certain, plural(certain));
}

static void check_label(struct view_check *check, const struct line_pair *pair,
			const struct cells *cells, const struct cells *main)
{
	const struct record *record = record_of(check, pair->row);
	const uint64_t right = record->address - (check->view == VIEW_OFFSETS ? record->start : 0);
	const struct text_row label = text_row_parse(cells->of[COLUMN_LABEL].text);

	if (check->view != VIEW_ADDRESSES && check->view != VIEW_OFFSETS) {
		if (!slice_equal(cells->of[COLUMN_LABEL].text, main->of[COLUMN_LABEL].text))
			view_fault(check, pair->row, FAULT_CHANGED_ROW, pair->line, "%.*s",
				   SLICE_ARGS(pair->main));
	} else if (kind_is_code(record->kind) && record->fault != FAULT_ROW_ADDRESS &&
		   !record[-(pair->row > 0)].text_row.is_joined &&
		   (!label.has_label || label.label != right)) {
		view_fault(check, pair->row, FAULT_ADDRESS, pair->line, "%" PRIx64 ": %.*s", right,
			   SLICE_ARGS(cells->text));
	}
}

/* With addresses, a row has the disassembler's words, with or without their comment. */
static bool has_own_words(const struct view_check *check, size_t row, const struct cells *cells)
{
	const struct record *record = record_of(check, row);
	const struct text_row shown = text_row_parse(cells->text);
	struct slice words = cells_read(record->text_row.other_line, VIEW_STDIO).text;

	if (!check->function->annotation.input.is_bytes_only)
		words = row_words(&check->function->annotation.function, row);
	if (shown.arrow != record->text_row.arrow ||
	    !take_but_for_blanks(&words, text_row_instruction(&shown)))
		return false;
	words = slice_trim(words);
	return !words.length || record->text_row.is_cut || strchr("#/;@!<", words.text[0]);
}

static void check_words(struct view_check *check, const struct line_pair *pair,
			const struct cells *cells, const struct cells *main)
{
	const struct record *record = record_of(check, pair->row);
	const bool is_same = equal_but_for_blanks(cells->text, main->text);

	if (check->view != VIEW_ADDRESSES) {
		if (!is_same)
			view_fault(check, pair->row, FAULT_CHANGED_ROW, pair->line, "%.*s",
				   SLICE_ARGS(pair->main));
	} else if (!record->fault && kind_is_code(record->kind) && !record->relocated &&
		   (!is_same || arrow_is_local(record->text_row.arrow)) &&
		   !has_own_words(check, pair->row, cells)) {
		view_fault(check, pair->row, is_same ? FAULT_ADDRESS : FAULT_CHANGED_ROW,
			   pair->line, "%" PRIx64 ": %.*s", record->address,
			   SLICE_ARGS(record->words));
	}
}

/* A perf may show a block's IPC on each of its rows, or on the last alone. */
static void check_ipc(struct view_check *check)
{
	const struct timed_block *block = &check->function->block;
	const struct line_pair *const end = check->lines.items + check->lines.count;
	uint32_t count = 0;

	for (const struct line_pair *pair = check->lines.items; pair < end; pair++)
		if (pair->row == NO_ROW ? pair->is_unlisted && count && pair + 1 < end &&
						  pair[1].row <= block->last :
					  pair->row >= block->first && pair->row <= block->last)
			count++;

	const uint32_t right = count * 100 / BLOCK_CYCLES;

	for (const struct line_pair *pair = check->lines.items; pair < end; pair++) {
		const struct cells cells = cells_read(pair->line, check->view);
		const uint32_t ipc = hundredths_in(&cells, COLUMN_IPC);
		const bool is_last = pair->row == block->last;

		if (pair->row == NO_ROW)
			continue;
		if (pair->row < block->first || pair->row > block->last) {
			if (ipc || number_in(&cells, COLUMN_CYCLES))
				view_fault(check, pair->row, FAULT_IPC, pair->line,
					   "no IPC and no cycles");
		} else if ((ipc != right && (ipc || is_last)) ||
			   number_in(&cells, COLUMN_CYCLES) != (is_last ? BLOCK_CYCLES : 0)) {
			view_fault(check, pair->row, FAULT_IPC, pair->line,
				   "IPC %" PRIu32 ".%02" PRIu32
				   ", and %d cycles on the block's last row",
				   right / 100, right % 100, BLOCK_CYCLES);
		}
	}
}

static void check_rows(struct view_check *check)
{
	const enum perf_view like = view_specs[check->view].is_stdio ? VIEW_STDIO : VIEW_STDIO2;

	for (size_t i = 0; i < check->lines.count; i++) {
		const struct line_pair *pair = &check->lines.items[i];

		if (pair->row == NO_ROW)
			continue;

		const struct cells cells = cells_read(pair->line, check->view);
		const struct cells main = cells_read(pair->main, like);

		if (cells.has_stray_figure)
			view_fault(check, pair->row, FAULT_CHANGED_ROW, pair->line, "%.*s",
				   SLICE_ARGS(pair->main));
		check_margin(check, pair, &cells, &main);
		check_label(check, pair, &cells, &main);
		check_words(check, pair, &cells, &main);
		if (check->view == VIEW_JUMPS &&
		    (cells.of[COLUMN_LABEL].text.length || cells.of[COLUMN_JUMPS].text.length))
			check_jump_count(check, pair, &cells);
	}
	if (check->view == VIEW_CYCLES)
		check_ipc(check);
}

/* perf finds a kernel's names in its own way, so these rows go before the judge again. */
static void check_kcore(struct view_check *check)
{
	struct free_text_function annotation = check->function->annotation;
	struct records records = { 0 };

	annotation.rows = xcalloc(annotation.function.count, sizeof(*annotation.rows));
	for (size_t i = 0; i < check->lines.count; i++) {
		const struct line_pair *pair = &check->lines.items[i];
		const struct cells cells = cells_read(pair->line, check->view);
		const struct slice label = cells.of[COLUMN_LABEL].text;

		if (pair->row == NO_ROW)
			continue;

		struct text_row *row = &annotation.rows[pair->row].text_row;

		*row = text_row_parse(slice_between(label.length ? label.text : cells.text.text,
						    slice_end(cells.text)));
		row->line = pair->line;
		row->is_cut = record_of(check, pair->row)->text_row.is_cut;
		check_percent(check, pair, hundredths_in(&cells, COLUMN_PERCENT),
			      perf_function_percent(check->function, pair->row), "cycles");
	}
	verify_free_text(&(struct record_sink){ .records = &records }, &annotation);
	for (size_t row = 0; row < records.count; row++) {
		const struct record *record = &records.items[row];

		if (record->fault && record->text_row.line.length &&
		    record->fault != record_of(check, row)->fault &&
		    !equal_but_for_blanks(record->text_row.text,
					  record_of(check, row)->text_row.text))
			view_fault(check, row, record->fault, record->text_row.line, "%.*s",
				   SLICE_ARGS(record->detail));
	}
	records_free(&records);
	free(annotation.rows);
}

/* Returns false, after reporting it, if the view has more or fewer lines than the main one. */
static bool pair_lines(struct view_check *check, struct slice text)
{
	const struct line_pair *suspect = NULL, *last = NULL;
	size_t count = count_lines(text);

	/* A kernel's symbol has no size, so a library reads on past the function's rows. */
	if (check->view == VIEW_KCORE && check->function->annotation.input.is_bytes_only &&
	    count > check->lines.count)
		count = check->lines.count;
	for (size_t i = 0; i < check->lines.count; i++) {
		struct line_pair *pair = &check->lines.items[i];

		pair->line = take_line(&text);
		last = pair->row == NO_ROW ? last : pair;
		if (count != check->lines.count && !suspect && pair->row != NO_ROW &&
		    !slice_equal(cells_read(pair->line, check->view).of[COLUMN_MNEMONIC].text,
				 cells_read(pair->main, VIEW_STDIO2).of[COLUMN_MNEMONIC].text))
			suspect = pair;
	}
	suspect = suspect ? suspect : last;
	if (count != check->lines.count && suspect)
		view_fault(check, suspect->row, FAULT_CHANGED_ROW, suspect->line,
			   "%.*s, in %zu lines and not %zu", SLICE_ARGS(slice_trim(suspect->main)),
			   check->lines.count, count);
	return count == check->lines.count;
}

/* This tells that the view was run, and has its text or its failure. */
static void add_head(const struct view_check *check)
{
	const struct perf_function *function = check->function;
	const struct view_failure *failure = &function->failures[check->view];
	struct record head = function->judged.items[0];
	struct buffer text = { 0 };

	if (check->view == VIEW_TUI) {
		tui_add_changes(&text, function->printed[check->view]);
	} else if (check->view >= MAIN_VIEWS) {
		buffer_add(&text, function->headings[check->view]);
		buffer_add(&text, function->printed[check->view]);
	}
	head.view = view_specs[check->view].name;
	head.is_always_exact = view_specs[check->view].has_types;
	head.fault = failure->fault;
	head.detail = failure->reason;
	head.text_row =
		(struct text_row){ .above = buffer_slice(&text), .quote = failure->backtrace };
	sink_add(check->sink, &head);
	buffer_free(&text);
}

void extra_judge(const struct perf_function *function, enum perf_view view,
		 const struct record_sink *sink)
{
	struct view_check check = { function, view, sink, .lines = main_lines(function, view) };
	struct slice heading = function->headings[view];

	add_head(&check);
	if (view == VIEW_TUI && !function->failures[view].fault) {
		tui_check(&check);
	} else if (!function->failures[view].fault && !view_specs[view].has_types &&
		   pair_lines(&check, function->printed[view])) {
		if (view >= MAIN_VIEWS)
			(view == VIEW_KCORE ? check_kcore : check_rows)(&check);
		view_check_columns(&check, take_line(&heading));
	}
	free(check.lines.items);
	free(check.reported.items);
}
