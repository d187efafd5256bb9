#include "runner/subject/perf/view_check.h"

#include "core/base/memory.h"
#include "runner/os/text.h"

bool record_jumps_as_shown(const struct record *record)
{
	uint64_t offset = 0;

	return !record->relocated && kind_is_code(record->kind) &&
	       meaning_is_direct(&record->meaning) && judge_is_local(record, &record->meaning) &&
	       text_ends_in_number(text_row_instruction(&record->text_row), &offset) &&
	       offset == record->meaning.target - record->start;
}

struct line_pairs main_lines(const struct perf_function *function, enum perf_view view)
{
	const struct function *listed = &function->annotation.function;
	const enum perf_view main = view_specs[view].is_stdio ? VIEW_STDIO : VIEW_STDIO2;
	struct line_pairs lines = { 0 };
	const bool may_have_source =
		function->has_source || function->annotation.input.is_bytes_only;
	size_t next = 0, next_of_library = 0;

	for (struct slice rest = function->printed[main]; rest.length;) {
		struct line_pair pair = { NO_ROW, .main = take_line(&rest) };

		for (; next < listed->count; next++) {
			const struct text_row *row = &function->annotation.rows[next].text_row;
			const struct slice own = main == VIEW_STDIO ? row->other_line : row->line;

			if (own.length && own.text > pair.main.text)
				break;
			if (own.length && own.text == pair.main.text)
				pair.row = next;
		}
		if (next_of_library < function->library_rows.count &&
		    function->library_rows.items[next_of_library].text == pair.main.text) {
			pair.is_unlisted = pair.row == NO_ROW;
			next_of_library++;
		}
		/* The TUI hides the source, and with it LLVM's "main():". */
		if (view != VIEW_TUI || pair.row != NO_ROW || pair.is_unlisted || !may_have_source)
			*LIST_ADD(&lines) = pair;
	}
	return lines;
}

void view_fault(struct view_check *check, size_t row, enum fault fault, struct slice line,
		const char *format, ...)
{
	struct record record = check->function->judged.items[row == NO_ROW ? 0 : row];
	const uint64_t key = (fault_is_of_column(fault) ? 0 : row) * FAULT_COUNT + fault;
	va_list arguments;

	for (size_t i = 0; i < check->reported.count; i++)
		if (check->reported.items[i] == key)
			return;
	*LIST_ADD(&check->reported) = key;
	va_start(arguments, format);

	char *right = xvasprintf(format, arguments);

	va_end(arguments);
	record.view = view_specs[check->view].name;
	record.starts_function = false;
	record.fault = fault;
	record.text_row = (struct text_row){ .line = slice_trim_end(line) };
	record.text_row.quote =
		record.text_row.line.length ? record.text_row.line : slice_of("nothing");
	record.detail = slice_of(right);
	sink_add(check->sink, &record);
	free(right);
}

static enum fault fault_of_column(enum column column, enum perf_view view)
{
	static const enum fault faults[COLUMN_COUNT] = {
		[COLUMN_PERCENT] = FAULT_PERCENT_COLUMN,
		[COLUMN_SECOND_PERCENT] = FAULT_PERCENT_COLUMN,
		[COLUMN_PERIOD] = FAULT_COUNT_COLUMN,
		[COLUMN_SAMPLES] = FAULT_COUNT_COLUMN,
		[COLUMN_IPC] = FAULT_IPC_COLUMN,
		[COLUMN_CYCLES] = FAULT_IPC_COLUMN,
		[COLUMN_RULE] = FAULT_PERCENT_COLUMN,
		[COLUMN_JUMPS] = FAULT_COUNT_COLUMN,
		[COLUMN_LABEL] = FAULT_LABEL_COLUMN,
		[COLUMN_MNEMONIC] = FAULT_MNEMONIC_COLUMN,
		[COLUMN_OPERANDS] = FAULT_OPERAND_COLUMN,
	};
	const enum margin margin = view_specs[view].margin;

	return column == COLUMN_RULE && (margin == MARGIN_PERIOD || margin == MARGIN_SAMPLES) ?
		       FAULT_COUNT_COLUMN :
		       faults[column];
}

/* The lines that are judged, and for each column the one that stands for the others. */
struct grid {
	ARRAY_OF(struct grid_line) lines;
	const struct grid_line *usual[COLUMN_COUNT];
};

struct grid_line {
	size_t row;
	struct slice text;
	struct cells cells;
};

static bool has_figure(const struct grid_line *line, enum column column)
{
	return line->cells.of[column].text.length && !line->cells.of[column].is_title;
}

/* Where most lines have the column, this finds one of those. */
static const struct grid_line *find_usual(const struct grid *grid, enum column column)
{
	const struct grid_line *usual = NULL;
	size_t lead = 0;

	for (size_t i = 0; i < grid->lines.count; i++) {
		const struct grid_line *line = &grid->lines.items[i];

		if (!has_figure(line, column))
			continue;
		if (!lead && (!usual || i + 1 < grid->lines.count))
			usual = line;
		if (cell_edge(&line->cells, column) == cell_edge(&usual->cells, column))
			lead++;
		else if (lead)
			lead--;
	}
	return usual;
}

/* A title need only stand over its figures. */
static bool lines_up(const struct grid_line *line, const struct grid_line *usual,
		     enum column column)
{
	const struct cell *cell = &line->cells.of[column];

	if (!usual || !cell->text.length)
		return true;
	if (cell->is_title)
		return cell->start < usual->cells.of[column].end &&
		       usual->cells.of[column].start < cell->end;
	return cell_edge(&line->cells, column) == cell_edge(&usual->cells, column);
}

/* What follows a column that is out of line has only been pushed along. */
static void check_line(struct view_check *check, const struct grid *grid,
		       const struct grid_line *line, enum column first, enum column end)
{
	for (enum column column = first; column < end && column < COLUMN_COUNT; column++) {
		if (!lines_up(line, grid->usual[column], column)) {
			view_fault(check, line->row, fault_of_column(column, check->view),
				   line->text, "%.*s",
				   SLICE_ARGS(slice_trim_end(grid->usual[column]->text)));
			return;
		}
	}
}

void view_check_columns(struct view_check *check, struct slice heading)
{
	const struct function *listed = &check->function->annotation.function;
	const bool is_stdio = view_specs[check->view].is_stdio;
	struct grid grid = { 0 };

	for (size_t i = 0; i < check->lines.count; i++) {
		const struct line_pair *pair = &check->lines.items[i];

		if (pair->row != NO_ROW && kind_is_code(listed->rows[pair->row].kind))
			*LIST_ADD(&grid.lines) =
				(struct grid_line){ pair->row, pair->line,
						    cells_read(pair->line, check->view) };
	}
	for (enum column column = 0; column < COLUMN_COUNT; column++)
		grid.usual[column] = find_usual(&grid, column);
	/* --stdio keeps the disassembler's spacing. Extra views have the main one's operands. */
	for (size_t i = 0; i < grid.lines.count; i++)
		check_line(check, &grid, &grid.lines.items[i], 0,
			   is_stdio		      ? COLUMN_MNEMONIC :
			   check->view == VIEW_STDIO2 ? COLUMN_COUNT :
							COLUMN_OPERANDS);
	if (is_stdio)
		check_line(check, &grid,
			   &(struct grid_line){ 0, heading, cells_read(heading, check->view) },
			   COLUMN_RULE, COLUMN_RULE + 1);
	free(grid.lines.items);
}
