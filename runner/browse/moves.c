#include "runner/browse/moves.h"

#include "core/base/memory.h"
#include "runner/browse/targets.h"
#include "runner/browse/terminal.h"

void browser_say(struct browser *browser, const char *format, ...)
{
	va_list arguments;

	browser->message.length = 0;
	va_start(arguments, format);
	buffer_vprintf(&browser->message, format, arguments);
	va_end(arguments);
}

static struct spot selected_spot(const struct browser *browser)
{
	return (struct spot){ browser->entry,
			      browser->sheet.lines.items[browser->code.selected].row };
}

static void select_line(struct browser *browser, size_t line, size_t lines_above)
{
	browser->code = (struct cursor){ line, line > lines_above ? line - lines_above : 0 };
}

/* Puts a line that is out of view in the middle. */
static void reveal_line(struct browser *browser, size_t line)
{
	const size_t height = screen_page_size(browser), above = line - browser->code.top;

	select_line(browser, line, above < height ? above : height / 2);
}

/* Returns the row's line. */
static size_t lay_out(struct browser *browser, struct spot spot)
{
	catalog_add_source(browser->catalog, spot.entry, &browser->view.margins);
	if (spot.entry != browser->entry)
		browser->code.top = browser->shift = 0;
	browser->entry = spot.entry;
	sheet_lay_out(&browser->sheet, spot.entry, &browser->view);
	return browser->sheet.line_of_row[spot.row];
}

void browser_lay_out(struct browser *browser)
{
	const size_t above = browser->code.selected - browser->code.top;

	if (browser->entry)
		select_line(browser, lay_out(browser, selected_spot(browser)), above);
}

static void go(struct browser *browser, struct spot spot, struct visit visit)
{
	if (browser->entry) {
		visit.spot = selected_spot(browser);
		visit.lines_above = browser->code.selected - browser->code.top;
		*LIST_ADD(&browser->visits) = visit;
	}
	browser->is_stepping = false;
	reveal_line(browser, lay_out(browser, spot));
}

void move_to(struct browser *browser, struct spot spot)
{
	if (spot.entry)
		go(browser, spot, (struct visit){ .is_unrelated = spot.entry != browser->entry });
}

void move_to_list(struct browser *browser)
{
	browser->entry = NULL;
	browser->visits.count = 0;
}

void move_back(struct browser *browser)
{
	browser->is_stepping = false;
	if (!browser->visits.count) {
		move_to_list(browser);
		return;
	}

	const struct visit visit = browser->visits.items[--browser->visits.count];

	select_line(browser, lay_out(browser, visit.spot), visit.lines_above);
}

static void return_to_caller(struct browser *browser)
{
	for (size_t at = browser->visits.count; at-- && !browser->visits.items[at].is_unrelated;) {
		if (browser->visits.items[at].is_call) {
			browser->visits.count = at + 1;
			move_back(browser);
			return;
		}
	}
	browser_say(browser, "No call was followed to get here");
}

static void follow_target(struct browser *browser, struct spot from, size_t count)
{
	const bool is_call = from.entry->function->rows[from.row].kind == KIND_CALL;
	const bool is_again =
		browser->last_table.entry == from.entry && browser->last_table.row == from.row;
	const size_t nth = is_again ? (browser->last_case + 1) % count : 0;
	const struct spot target = spot_target(browser->catalog, from, nth);

	if (target.entry)
		go(browser, target, (struct visit){ .is_call = is_call });
	if (count == 1)
		return;
	browser->last_table = from;
	browser->last_case = nth;
	browser_say(browser, "Case %zu of %zu; go back and follow again for the next", nth + 1,
		    count);
}

void move_along_branch(struct browser *browser)
{
	const struct spot from = selected_spot(browser);
	const struct function *function = from.entry->function;
	const struct slice arrow = cell_arrow(function, &function->rows[from.row]);
	const size_t count = spot_target_count(from);

	if (browser->sheet.line_of_row[from.row] != browser->code.selected ||
	    (!arrow.length && !count))
		browser_say(browser, "This is not a jump, a call or a return");
	else if (slice_is(arrow, "←"))
		return_to_caller(browser);
	else if (count)
		follow_target(browser, from, count);
	else
		browser_say(browser, "The listing does not say where this goes");
}

struct hot_row {
	uint64_t weight;
	size_t row;
};

static int compare_hot_rows(const void *left, const void *right)
{
	const struct hot_row *a = left;
	const struct hot_row *b = right;

	return a->weight != b->weight ? compare_numbers(b->weight, a->weight) :
					compare_numbers(a->row, b->row);
}

void move_by_heat(struct browser *browser, int step)
{
	const struct heat *heat = browser->entry->heat;
	struct hot_row *rows = xcalloc(browser->entry->function->count, sizeof(*rows));
	size_t count = 0, at = 0;

	for (size_t row = 0; heat && row < browser->entry->function->count; row++) {
		const struct count samples = heat_count(heat, row, browser->event);

		if (samples.hits)
			rows[count++] =
				(struct hot_row){ count_weight(samples, heat->percent_type), row };
	}
	qsort(rows, count, sizeof(*rows), compare_hot_rows);
	while (at < count && rows[at].row != selected_spot(browser).row)
		at++;
	if (count) {
		at = step < 0 ? (at + count - 1) % count : step && at + 1 < count ? at + 1 : 0;
		reveal_line(browser, browser->sheet.line_of_row[rows[at].row]);
		browser_say(browser, "Hot row %zu of %zu", at + 1, count);
	} else {
		browser_say(browser, "This function has no samples");
	}
	free(rows);
}

/* Shows the first match in the sheet, after its first `skipped` lines in the search's direction. */
static bool show_match(struct browser *browser, struct entry *entry, const struct sheet *sheet,
		       size_t skipped, bool is_forward)
{
	for (size_t i = skipped, end = 0; i < sheet->lines.count; i++) {
		const size_t line = is_forward ? i : sheet->lines.count - 1 - i;
		const struct spot spot = { entry, sheet->lines.items[line].row };

		if (!sheet_line_holds(sheet, line, buffer_slice(&browser->search), &end))
			continue;
		if (!browser->is_stepping)
			move_to(browser, spot);
		else if (entry != browser->entry)
			browser->visits.items[browser->visits.count - 1].is_unrelated = true;
		lay_out(browser, spot);
		reveal_line(browser, line);
		browser->is_stepping = true;
		browser->shift = end > terminal_width() ? end - terminal_width() * 3 / 4 : 0;
		return true;
	}
	return false;
}

void move_to_match(struct browser *browser, bool is_forward)
{
	const struct catalog *catalog = browser->catalog;
	const size_t count = catalog->entries.count, line = browser->code.selected;
	const size_t skipped = is_forward ? line + 1 : browser->sheet.lines.count - line;
	struct sheet sheet = { 0 };
	size_t first = 0;
	bool unread = !catalog->files.items[0]->is_listed;
	bool found = false;

	while (catalog->entries.items[first] != browser->entry)
		first++;
	for (size_t turn = 0; !found && turn <= count; turn++) {
		struct entry *entry =
			catalog->entries
				.items[(is_forward ? first + turn : first + count - turn) % count];

		unread |= !entry->function;
		if (!entry->function)
			continue;
		sheet_lay_out(&sheet, entry, &browser->view);
		found = show_match(browser, entry, &sheet, turn ? 0 : skipped, is_forward);
	}
	sheet_free(&sheet);
	if (!found)
		browser_say(browser, "Nothing matches \"%s\"%s", buffer_string(&browser->search),
			    unread ? " in the functions read so far" : "");
}
