/* What the browser shows: a heading, the list or the code or the help, and a last line. */
#include "runner/browse/browser.h"

#include "core/base/clean.h"
#include "core/model/short_name.h"
#include "core/profile/names.h"
#include "core/render/colour.h"
#include "runner/browse/frames.h"
#include "runner/browse/terminal.h"

#include <inttypes.h>

enum {
	SHORTEST_NAME = 12 /* columns that a name keeps, whatever follows it */
};

static const char *const help[] = {
	"↑ ↓ PgUp PgDn Home End   select a row or a function",
	"Enter →                  follow a jump, a call, a table's next case, a return",
	"← Backspace              go back",
	"H, Tab, Shift+Tab        the hottest row, the next hottest, the previous",
	"/, n, N                  search, the next match, the previous",
	"f                        a function, NAME+0xOFFSET or an address",
	"< >                      scroll sideways",
	"q Esc                    to the list of functions; q there quits",
	"Q Ctrl+C                 quit",
	"",
	"s   source                             k   source positions",
	"o   objdump's own text                 @   addresses in place of offsets",
	"j   the lines of all jumps             J   how many jumps land on a row",
	"O   offsets of targets, calls or all   t   percent, period or samples",
	"c   least and most cycles              e   rank by the next event",
	"p   local or global percent            b   percent of period or of samples",
	"i   a row's inlined calls              P   write the function to a file",
};

static bool shows_code(const struct browser *browser)
{
	return browser->entry && browser->prompt != PROMPT_FUNCTION;
}

static size_t heading_height(const struct browser *browser)
{
	return shows_code(browser) && browser->entry->heat ? 2 : 1;
}

static size_t pane_height(const struct browser *browser)
{
	return shows_code(browser) ? frames_height(browser->sheet.longest_chain) : 0;
}

size_t screen_page_size(const struct browser *browser)
{
	const size_t frame = heading_height(browser) + pane_height(browser) + 1;

	return terminal_height() > frame ? terminal_height() - frame : 1;
}

static void scroll_to(struct cursor *cursor, size_t count, size_t height)
{
	if (cursor->top + height > count)
		cursor->top = count > height ? count - height : 0;
	if (cursor->selected < cursor->top)
		cursor->top = cursor->selected;
	if (cursor->selected >= cursor->top + height)
		cursor->top = cursor->selected - height + 1;
}

/* A long name gives way to the facts after it: first its arguments, and then its end. */
static void add_name_and_facts(struct buffer *out, struct slice name, bool is_short,
			       struct slice facts)
{
	const size_t taken = terminal_width_of(buffer_slice(out)) + terminal_width_of(facts);
	const size_t room =
		terminal_width() > taken + SHORTEST_NAME ? terminal_width() - taken : SHORTEST_NAME;
	struct buffer brief = { 0 };

	if ((is_short && name_can_be_shortened(name)) || terminal_width_of(name) > room) {
		name_add_short(&brief, name);
		name = buffer_slice(&brief);
	}
	if (terminal_width_of(name) > room) {
		buffer_add(out, slice_cut(name, room - strlen("...")));
		name = slice_of("...");
	}
	buffer_add(out, name);
	buffer_add(out, facts);
	buffer_free(&brief);
}

/* The file that a function is in, if there may be several; or else nothing. */
static struct slice file_of(const struct entry *entry)
{
	if (entry->reason)
		return entry->dso;
	if (listing_file_is_indexed(entry->file->listing))
		return catalog_file_dso(entry->file, entry->bounds.section);
	return entry->function->addresses_repeat ? function_object(entry->function) : slice_of("");
}

static bool has_namesake(const struct entries *entries, const struct entry *entry)
{
	for (size_t i = 0; i < entries->count; i++)
		if (entries->items[i] != entry &&
		    strcmp(entries->items[i]->name, entry->name) == 0 &&
		    slice_equal(file_of(entries->items[i]), file_of(entry)))
			return true;
	return false;
}

static void add_entry(struct buffer *out, const struct browser *browser, const struct entry *entry)
{
	const struct catalog *catalog = browser->catalog;
	const size_t share_width = strlen("100.00");
	struct buffer facts = { 0 };

	if (entry->totals) {
		const uint32_t share =
			count_percent(entry->totals[browser->event],
				      catalog->profile.profile.events[browser->event].total,
				      catalog->ranking.percent_type);

		colour_start(out, colour_of_percent(share));
		buffer_add_hundredths(out, share, share_width);
		colour_end(out, colour_of_percent(share));
	} else if (catalog->has_profile) {
		buffer_add_blanks(out, share_width);
	}
	buffer_add_blanks(out, 2);
	colour_start(&facts, COLOUR_FAINT);
	if (file_of(entry).length)
		buffer_printf(&facts, "  %.*s", SLICE_ARGS(path_base(file_of(entry))));
	if (entry->reason)
		buffer_printf(&facts, "  (%s)", entry->reason);
	else if (has_namesake(&catalog->entries, entry))
		buffer_printf(&facts, "  0x%" PRIx64 "/0x%" PRIx64, entry->bounds.start,
			      entry->bounds.end - entry->bounds.start);
	add_name_and_facts(out, slice_of(entry->name), browser->view.short_names,
			   buffer_slice(&facts));
	buffer_free(&facts);
}

static void draw_list(struct browser *browser, struct buffer *out)
{
	const struct catalog *catalog = browser->catalog;
	const struct slice event = catalog->profile.profile.events[browser->event].name;
	const size_t count = browser->listed.count, height = screen_page_size(browser);
	struct buffer facts = { 0 }, name = { 0 };
	size_t functions = 0;

	scroll_to(&browser->list, count, height);
	for (size_t i = 0; i < count; i++)
		functions += !browser->listed.items[i]->reason;
	if (browser->filter.length) {
		buffer_printf(&facts, ": %zu of %zu functions match \"", functions,
			      catalog->entries.count);
		clean_add_name(&facts, buffer_slice(&browser->filter));
		buffer_add_char(&facts, '"');
	} else {
		buffer_printf(&facts, ": %zu function%s", functions, plural(functions));
	}
	buffer_printf(&facts, "%s%s%.*s", catalog->has_profile ? ", hottest first" : "",
		      event.length ? " by " : "", SLICE_ARGS(event));
	clean_add_name(&name, slice_of(catalog->name));
	add_name_and_facts(out, path_base(buffer_slice(&name)), false, buffer_slice(&facts));
	terminal_put(0, buffer_slice(out), 0, false);
	for (size_t at = browser->list.top; at < browser->list.top + height; at++) {
		out->length = 0;
		if (at < count)
			add_entry(out, browser, browser->listed.items[at]);
		terminal_put(1 + at - browser->list.top, buffer_slice(out), 0,
			     at == browser->list.selected && count);
	}
	buffer_free(&facts);
	buffer_free(&name);
}

/* The file's folder gives way before the function's name does. */
static void add_shares(struct buffer *facts, const struct entry *entry)
{
	const size_t start = facts->length;
	struct heat heat = *entry->heat;

	heat_add_shares(facts, &heat);
	if (terminal_width_of(slice_of(entry->name)) + terminal_width_of(buffer_slice(facts)) <=
	    terminal_width())
		return;
	facts->length = start;
	heat.dso = path_base(heat.dso);
	heat_add_shares(facts, &heat);
}

/* What a kernel's log says of the fault that the entry is shown for. */
static void add_cause(struct buffer *facts, const struct entry *entry)
{
	const struct slice cause = function_text(entry->function, entry->function->report.cause);
	const size_t taken = terminal_width_of(slice_of(entry->name)) + strlen(":  ");

	if (cause.length && taken < terminal_width())
		buffer_printf(facts, "  %.*s",
			      SLICE_ARGS(slice_cut(cause, terminal_width() - taken)));
}

static void draw_code(struct browser *browser, struct buffer *out)
{
	const struct sheet *sheet = &browser->sheet;
	const size_t height = screen_page_size(browser);
	struct buffer facts = { 0 };

	scroll_to(&browser->code, sheet->lines.count, height);
	buffer_add_char(&facts, ':');
	colour_end(&facts, COLOUR_TITLE);
	add_cause(&facts, browser->entry);
	if (browser->entry->heat) {
		add_shares(&facts, browser->entry);
		terminal_put(1, buffer_part(&sheet->output.buffer, sheet->column_titles),
			     browser->shift, false);
	}
	colour_start(out, COLOUR_TITLE);
	add_name_and_facts(out, slice_of(browser->entry->name), browser->view.short_names,
			   buffer_slice(&facts));
	terminal_put(0, buffer_slice(out), 0, false);
	sheet_draw(sheet, heading_height(browser), height, browser->code.top,
		   browser->code.selected, browser->shift);
	if (pane_height(browser))
		frames_draw(browser->entry->function,
			    sheet->lines.items[browser->code.selected].row,
			    heading_height(browser) + height, pane_height(browser));
	buffer_free(&facts);
}

/* "drain+0x1c  0x40101c  pump.c:12  global-hits" */
static void add_where(struct buffer *out, const struct browser *browser)
{
	static const char *const type_names[] = { [PERCENT_LOCAL_HITS] = "local-hits",
						  [PERCENT_GLOBAL_PERIOD] = "global-period",
						  [PERCENT_GLOBAL_HITS] = "global-hits" };
	const enum percent_type type = browser->catalog->ranking.percent_type;
	const struct function *function = browser->entry->function;
	const size_t row = browser->sheet.lines.items[browser->code.selected].row;
	const uint64_t address = function->rows[row].address;
	const struct position position = function_position(function, row);
	struct buffer facts = { 0 };

	buffer_printf(&facts, "+0x%" PRIx64 "  0x%" PRIx64, address - function->origin, address);
	if (position.line)
		buffer_printf(&facts, "  %.*s:%" PRIu32,
			      SLICE_ARGS(path_base(function_text(function, position.file))),
			      position.line);
	if (type != PERCENT_LOCAL_PERIOD)
		buffer_printf(&facts, "  %s", type_names[type]);
	buffer_add_string(&facts, "  (h for help)");
	add_name_and_facts(out,
			   function->report.number ? function_name(function) :
						     slice_of(browser->entry->name),
			   browser->view.short_names, buffer_slice(&facts));
	buffer_free(&facts);
}

/* Text that is too long for the line before `end` covers those above it. */
static void put_wrapped(size_t end, struct slice text)
{
	const size_t width = terminal_width();
	const size_t lines = (terminal_width_of(text) + width - 1) / width;

	for (size_t line = 0; line < lines; line++)
		terminal_put(end - lines + line, text, line * width, false);
}

static void draw_footer(const struct browser *browser, struct buffer *out)
{
	if (browser->message.length) {
		clean_add_name(out, buffer_slice(&browser->message));
	} else if (browser->prompt) {
		const bool is_search = browser->prompt == PROMPT_SEARCH;

		buffer_add_string(out, is_search ? "Search: " : "Function: ");
		clean_add_name(out, buffer_slice(is_search ? &browser->search : &browser->filter));
		buffer_add_char(out, '_');
	} else if (browser->shows_help) {
		buffer_add_string(out, "Any key closes this help");
	} else if (browser->entry) {
		add_where(out, browser);
	} else {
		buffer_printf(out, "Enter opens, %sf finds, h helps, q quits",
			      browser->filter.length ? "Esc clears the filter, " : "");
	}
	put_wrapped(terminal_height(), buffer_slice(out));
}

static void draw_first_warnings(const struct browser *browser, struct buffer *out)
{
	colour_start(out, COLOUR_WARM);
	clean_add_name(out, buffer_slice(&browser->first_warnings));
	put_wrapped(terminal_height() - 1, buffer_slice(out));
}

void screen_draw(struct browser *browser)
{
	struct buffer out = { 0 };

	if (browser->shows_help)
		for (size_t y = 0; y < terminal_height(); y++)
			terminal_put(y, slice_of(y < ARRAY_SIZE(help) ? help[y] : ""), 0, false);
	else if (shows_code(browser))
		draw_code(browser, &out);
	else
		draw_list(browser, &out);
	out.length = 0;
	draw_first_warnings(browser, &out);
	out.length = 0;
	draw_footer(browser, &out);
	terminal_refresh();
	buffer_free(&out);
}
