/*
 *	pump  /stub-1 [Percent: local period]
 *	        │ 2:┌─→inc    %ecx
 *	   7.00 │   │→ call   drain
 *	        │   ├──cmp    $0x5,%eax
 *	  53.00 │   └──jne    2
 */
#include "runner/subject/perf/tui.h"

#include "core/base/memory.h"
#include "core/model/arch.h"
#include "runner/os/text.h"

/* A line of a screen. */
struct screen_line {
	struct slice whole;
	struct slice art; /* from the first piece of a jump's arrow on; empty if it has none */
};

static size_t line_of_row(const struct line_pairs *lines, size_t row)
{
	for (size_t i = 0; i < lines->count; i++)
		if (lines->items[i].row == row)
			return i;
	return SIZE_MAX;
}

/* A call that the main view has misread, or a callee that it has failed on, has its fault there. */
static size_t line_of_call(const struct perf_function *function, const struct line_pairs *lines)
{
	const struct perf_function *callee = function->callee;
	const struct record *call = &function->judged.items[function->call];
	struct slice words = call->text_row.text;

	if (!callee || callee->annotation.failure || call->fault ||
	    !meaning_is_direct(&call->meaning) ||
	    !perf_function_is_named(callee, slice_take_last_word(&words)))
		return SIZE_MAX;
	return line_of_row(lines, function->call);
}

struct tui_tour tui_plan(const struct perf_function *function, char *const *argv)
{
	const struct line_pairs lines = main_lines(function, VIEW_TUI);
	const struct tui_tour tour = { argv, lines.count, line_of_call(function, &lines) };

	free(lines.items);
	return tour;
}

static struct slice take_screen(struct slice *screens)
{
	const struct slice screen = slice_before(*screens, SCREEN_END);

	*screens = slice_skip(*screens, screen.length);
	slice_take(screens, SCREEN_END);
	return screen;
}

void tui_add_changes(struct buffer *out, struct slice screens)
{
	for (struct slice before = { 0 }; screens.length;) {
		const struct slice screen = take_screen(&screens);

		for (struct slice rest = screen; rest.length;) {
			const struct slice line = take_line(&rest);

			if (!slice_equal(line, take_line(&before)))
				buffer_printf(out, "%.*s\n", SLICE_ARGS(line));
		}
		before = screen;
	}
}

static struct screen_line line_at(struct slice screen, size_t index)
{
	struct screen_line line = { 0 };

	for (size_t i = 0; i <= index; i++)
		line.whole = take_line(&screen);

	struct slice rest = slice_skip(line.whole, slice_before(line.whole, "│").length);

	/* The pieces are box characters, from U+2500 to U+253F. */
	if (slice_take(&rest, "│"))
		line.art = slice_skip(rest, slice_before(rest, "\xe2\x94").length);
	return line;
}

static bool has_title_of(const struct perf_function *function, struct slice screen)
{
	const struct slice title = line_at(screen, HEADER_LINES - 1).whole;

	return count_characters(title) >= SHOWN_WIDTH ||
	       perf_function_is_named(function, slice_before(title, "  "));
}

/* Whether a line that no arrow is drawn over has what the main view has. */
static bool shows_row(struct slice line, struct slice main)
{
	const struct cells cells = cells_read(line, VIEW_TUI),
			   right = cells_read(main, VIEW_STDIO2);
	struct slice rest = right.text;

	for (size_t i = 0; i < main.length; i++)
		if ((uint8_t)main.text[i] > 0x7f && (uint8_t)main.text[i] != 0xe2 &&
		    !is_utf8_continuation(main.text[i]))
			return true; /* In the C locale, such a name is spelt out in hex. */
	return slice_equal(cells.of[COLUMN_LABEL].text, right.of[COLUMN_LABEL].text) &&
	       take_but_for_blanks(&rest, cells.text) &&
	       (!slice_trim(rest).length || count_characters(line) + 1 >= SHOWN_WIDTH);
}

static bool shows_percent(struct slice line, struct slice main)
{
	const struct cell cell = cells_read(line, VIEW_TUI).of[COLUMN_PERCENT];
	const struct cell right = cells_read(main, VIEW_STDIO2).of[COLUMN_PERCENT];

	return cell.is_title || right.is_title ?
		       cell.is_title == right.is_title || !right.text.length :
		       slice_equal(cell.text, right.text);
}

static void check_rows(struct view_check *check, struct slice screen, bool is_back)
{
	for (size_t i = 0; i < check->lines.count; i++) {
		struct line_pair *pair = &check->lines.items[i];
		const struct screen_line line = line_at(screen, HEADER_LINES + i);

		if (pair->row == NO_ROW || line.art.length)
			continue;
		if (!pair->line.length)
			pair->line = line.whole;
		if (is_back && !slice_equal(line.whole, pair->line))
			view_fault(check, check->function->call, FAULT_TUI_CALL, line.whole,
				   "after coming back: %.*s", SLICE_ARGS(pair->line));
		else if (slice_equal(line.whole, pair->line) &&
			 (!shows_row(line.whole, pair->main) ||
			  !shows_percent(line.whole, pair->main)))
			view_fault(check, pair->row, FAULT_CHANGED_ROW, line.whole, "%.*s",
				   SLICE_ARGS(pair->main));
	}
}

/* How the arrow of a jump from one line to another starts in a third. */
static const char *piece_at(size_t line, size_t from, size_t to, bool is_fused)
{
	if (line == to)
		return to < from ? "┌─→" : "└─→";
	if (line == from)
		return to < from ? "└──" : is_fused ? "├──" : "┌──";
	if (is_fused && line + 1 == from)
		return to < from ? "├──" : "┌──";
	return (line > from) != (line > to) ? "│" : "";
}

static bool starts_with_art(struct slice art, const char *piece)
{
	return *piece ? slice_starts_with(art, piece) : !art.length;
}

/*
 * A mark must be a pair that can fuse. Processors differ in which do, but all fuse a compare of
 * registers with a jump on its equality.
 */
static void check_fusion(struct view_check *check, size_t row, bool is_marked, struct slice line)
{
	const struct function *function = &check->function->annotation.function;
	const struct insn jump = function_insn(function, row);
	const struct insn first = function_insn(function, row - 1);
	const struct arch *arch = function->machine.arch;
	const bool may = arch->fuses && arch->fuses(&first, &jump);
	const bool must =
		may && (slice_is(jump.name, "je") || slice_is(jump.name, "jne")) &&
		(slice_starts_with(first.name, "cmp") || slice_starts_with(first.name, "test")) &&
		!slice_find(first.operands, "(") && !slice_find(first.operands, "[");

	if (is_marked ? !may : must)
		view_fault(check, row, FAULT_TUI_FUSED, line, "%s is %sfused with the jump",
			   is_marked ? "the row above" : "the compare", is_marked ? "not " : "");
}

static void check_arrow(struct view_check *check, struct slice screen, size_t from)
{
	const size_t row = check->lines.items[from].row;
	const struct record *jump = &check->function->judged.items[row];
	const struct function *function = &check->function->annotation.function;
	const bool is_jump = arrow_is_local(jump->text_row.arrow);
	const size_t target = function_row_at(function, jump->meaning.target);
	const size_t to = is_jump ? line_of_row(&check->lines, target) : from;
	const struct screen_line above = line_at(screen, HEADER_LINES + from - 1);
	const bool is_fused =
		is_jump && from && slice_starts_with(above.art, to < from ? "├──" : "┌──");
	size_t column = 0;

	if (is_jump && (!record_jumps_as_shown(jump) || to == SIZE_MAX || to == from ||
			function->rows[target].address != jump->meaning.target))
		return;
	if (is_jump && from && row)
		check_fusion(check, row, is_fused, above.whole);
	for (size_t i = 0; i < check->lines.count; i++) {
		const struct screen_line line = line_at(screen, HEADER_LINES + i);
		const char *piece = is_jump ? piece_at(i, from, to, is_fused) : "";
		const size_t own = count_characters(
			slice_head(line.whole, line.whole.length - line.art.length));

		/* The mark of a fused row may cover the head of an arrow that ends there. */
		if ((!starts_with_art(line.art, piece) &&
		     !(is_fused && i == to && i + 1 == from)) ||
		    (*piece && column && own != column))
			view_fault(check, row, FAULT_TUI_ARROW, line.whole,
				   "with the row at %jx selected, %s%s", (uintmax_t)jump->address,
				   *piece ? "this line has " : "no arrow here", piece);
		column = *piece ? own : column;
	}
}

/* Returns false if perf has lost its way, so that the later screens mean nothing. */
static bool check_call(struct view_check *check, struct slice *screens)
{
	const struct perf_function *function = check->function, *callee = function->callee;
	const struct slice there = take_screen(screens), back = take_screen(screens);
	const struct line_pairs lines = main_lines(callee, VIEW_TUI);
	const struct screen_line first = line_at(there, HEADER_LINES);
	const struct slice name = function_name(&callee->annotation.function);
	const bool has_followed = has_title_of(callee, there);

	if (!has_followed)
		view_fault(check, function->call, FAULT_TUI_CALL,
			   line_at(there, HEADER_LINES - 1).whole, "Enter shows %.*s",
			   SLICE_ARGS(name));
	else if (lines.count && !first.art.length && !shows_row(first.whole, lines.items[0].main))
		view_fault(check, function->call, FAULT_TUI_CALL, first.whole, "Enter shows %.*s",
			   SLICE_ARGS(lines.items[0].main));
	else if (back.length && !has_title_of(function, back))
		view_fault(check, function->call, FAULT_TUI_TITLE,
			   line_at(back, HEADER_LINES - 1).whole,
			   "after coming back, the title names %.*s",
			   SLICE_ARGS(function_name(&function->annotation.function)));
	if (has_followed)
		check_rows(check, back, true);
	free(lines.items);
	return has_followed && back.length;
}

void tui_check(struct view_check *check)
{
	const size_t call = line_of_call(check->function, &check->lines);
	struct slice screens = check->function->printed[VIEW_TUI];

	for (size_t i = 0; i < check->lines.count; i++) {
		const struct slice screen = take_screen(&screens);
		const size_t row = check->lines.items[i].row;

		if (!screen.length) {
			view_fault(check, row, FAULT_CHANGED_ROW, screen,
				   "perf goes on until it is told to quit");
			break;
		}
		if (!i && !has_title_of(check->function, screen))
			view_fault(check, row, FAULT_TUI_TITLE,
				   line_at(screen, HEADER_LINES - 1).whole,
				   "the title names the function");
		check_rows(check, screen, false);
		if (row != NO_ROW)
			check_arrow(check, screen, i);
		if (i == call && !check_call(check, &screens))
			break;
	}
	view_check_columns(check, (struct slice){ 0 });
}
