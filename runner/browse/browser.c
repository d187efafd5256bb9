/* What each key does. */
#include "runner/browse/moves.h"

#include "core/base/memory.h"
#include "runner/browse/terminal.h"

/* A whole name goes first, and then those that start so: vfs_read before __pfx_vfs_read. */
static int fit_of(const struct entry *entry, struct slice name)
{
	return symbol_matches(slice_of(entry->name), name) +
	       slice_equal(slice_head(slice_of(entry->name), name.length), name);
}

static void add_matching(struct entries *matching, const struct entries *entries,
			 const struct browser *browser, const char *filter)
{
	for (size_t i = 0; i < entries->count; i++)
		if (*filter ? strcasestr(entries->items[i]->name, filter) != NULL :
			      entries->items[i]->totals || browser->lists_all)
			entries_add(matching, entries->items[i]);
}

static void list_functions(struct browser *browser)
{
	struct catalog *catalog = browser->catalog;
	const char *filter = buffer_string(&browser->filter);
	size_t room = !*filter && browser->view.top ? browser->view.top : SIZE_MAX;
	struct ranking ranking = catalog->ranking;
	struct entries matching = { 0 };

	if (*filter)
		catalog_list(catalog);
	add_matching(&matching, &catalog->entries, browser, filter);
	add_matching(&matching, &catalog->unread, browser, filter);
	ranking.first_event = browser->event;
	entries_sort(&matching, ranking);
	browser->listed.count = 0;
	browser->list = (struct cursor){ 0 };
	for (int fit = *filter ? 2 : 0; fit >= 0; fit--) {
		for (size_t i = 0; i < matching.count && room; i++) {
			if (*filter && fit_of(matching.items[i], slice_of(filter)) != fit)
				continue;
			entries_add(&browser->listed, matching.items[i]);
			room -= !matching.items[i]->reason;
		}
	}
	free(matching.items);
}

/* What matches no name in the list may be a place, an alias, or a function of another file. */
static void open_listed(struct browser *browser)
{
	const char *filter = buffer_string(&browser->filter);
	const bool is_address = slice_starts_with(slice_of(filter), "0x");
	struct entry *entry = browser->listed.count && !is_address ?
				      browser->listed.items[browser->list.selected] :
				      NULL;

	if (entry && entry->reason)
		browser_say(browser, "%s: %s", entry->name, entry->reason);
	else if (entry && catalog_load(browser->catalog, entry))
		move_to(browser, spot_opening(entry, browser->event));
	else if (!entry && *filter)
		move_to(browser, spot_find(browser->catalog, filter, browser->event));
}

/* Returns whether the key is one that moves. */
static bool move_cursor(struct cursor *cursor, size_t count, size_t page, int key)
{
	const bool is_up = key == PRESSED_UP || key == PRESSED_PAGE_UP || key == PRESSED_HOME;
	const size_t room = is_up ? cursor->selected : count - cursor->selected - (count != 0);
	size_t step = 1;

	if (key == PRESSED_PAGE_UP || key == PRESSED_PAGE_DOWN || key == ' ')
		step = page;
	else if (key == PRESSED_HOME || key == PRESSED_END)
		step = count;
	else if (key != PRESSED_UP && key != PRESSED_DOWN)
		return false;
	step = step < room ? step : room;
	cursor->selected = is_up ? cursor->selected - step : cursor->selected + step;
	if (step > 1)
		cursor->top = !is_up		 ? cursor->top + step :
			      cursor->top > step ? cursor->top - step :
						   0;
	return true;
}

static bool move_in_list(struct browser *browser, int key)
{
	return move_cursor(&browser->list, browser->listed.count, screen_page_size(browser), key);
}

static void clear_filter(struct browser *browser)
{
	browser->filter.length = 0;
	list_functions(browser);
}

static void find_match(struct browser *browser, bool is_forward)
{
	if (slice_trim_start(buffer_slice(&browser->search)).length)
		move_to_match(browser, is_forward);
	else
		browser_say(browser, "Press / to search");
}

/* Returns whether the key changed the text. */
static bool edit(struct buffer *text, int key)
{
	if (key == PRESSED_BACKSPACE) {
		while (text->length && is_utf8_continuation(text->text[--text->length]))
			;
		return true;
	}
	if (key < ' ' || key > UINT8_MAX)
		return false;
	buffer_add_char(text, (char)key);
	return true;
}

static void key_in_prompt(struct browser *browser, int key)
{
	const bool is_search = browser->prompt == PROMPT_SEARCH;

	if (key == PRESSED_ENTER || key == PRESSED_ESCAPE)
		browser->prompt = PROMPT_NONE;
	if (is_search) {
		edit(&browser->search, key);
		if (key == PRESSED_ENTER)
			find_match(browser, true);
	} else if (key == PRESSED_ENTER) {
		open_listed(browser);
		if (!browser->listed.count)
			clear_filter(browser);
	} else if (key == PRESSED_ESCAPE) {
		clear_filter(browser);
	} else if (edit(&browser->filter, key)) {
		list_functions(browser);
	} else {
		move_in_list(browser, key);
	}
}

static void ask_for_function(struct browser *browser)
{
	browser->prompt = PROMPT_FUNCTION;
	clear_filter(browser);
}

static void key_in_list(struct browser *browser, int key)
{
	if (key == PRESSED_ENTER || key == PRESSED_RIGHT)
		open_listed(browser);
	else if (key == '/')
		ask_for_function(browser);
	else if (key == PRESSED_ESCAPE)
		clear_filter(browser);
	else if (key == 'q')
		browser->is_done = true;
	else
		move_in_list(browser, key);
}

/* Returns whether the key is a view's. */
static bool change_view(struct view *view, int key)
{
	static const enum show next_show[] = {
		[SHOW_PERCENT] = SHOW_PERIOD,
		[SHOW_PERIOD] = SHOW_SAMPLES,
		[SHOW_SAMPLES] = SHOW_PERCENT,
	};
	const struct {
		char key;
		bool *flag;
	} switches[] = {
		{ 's', &view->margins.source },
		{ 'k', &view->margins.line_numbers },
		{ 'i', &view->margins.inlines },
		{ 'j', &view->margins.arrows },
		{ 'c', &view->margins.style.minmax_cycles },
		{ 'o', &view->text.raw },
		{ 'J', &view->text.jump_counts },
		{ '@', &view->text.full_addresses },
	};

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		if (key == switches[i].key) {
			*switches[i].flag = !*switches[i].flag;
			/* A chain of inlined calls is a part of a position. */
			view->margins.inlines &= key != 'k';
			view->margins.line_numbers |= view->margins.inlines;
			return true;
		}
	}
	if (key == 'O')
		view->text.labels = (view->text.labels + 1) % (LABELS_ALL + 1);
	else if (key == 't')
		view->margins.style.show = next_show[view->margins.style.show];
	return key == 'O' || key == 't';
}

static void write_function(struct browser *browser)
{
	char *path = sheet_write_file(&browser->sheet, &browser->view);

	if (path)
		browser_say(browser, "Wrote %s", path);
	free(path);
}

static void key_in_code(struct browser *browser, int key)
{
	const size_t sideways = terminal_width() / 2;

	if (key == PRESSED_ENTER || key == PRESSED_RIGHT) {
		move_along_branch(browser);
	} else if (key == PRESSED_LEFT || key == PRESSED_BACKSPACE) {
		move_back(browser);
	} else if (key == 'q' || key == PRESSED_ESCAPE) {
		move_to_list(browser);
	} else if (key == 'H' || key == '\t' || key == PRESSED_BACK_TAB) {
		move_by_heat(browser, key == 'H' ? 0 : key == '\t' ? 1 : -1);
	} else if (key == '/') {
		browser->prompt = PROMPT_SEARCH;
		browser->search.length = 0;
		browser->is_stepping = false;
	} else if (key == 'n' || key == 'N') {
		find_match(browser, key == 'n');
	} else if (key == 'P') {
		write_function(browser);
	} else if (key == '>') {
		browser->shift += sideways;
	} else if (key == '<') {
		browser->shift = browser->shift > sideways ? browser->shift - sideways : 0;
	} else if (change_view(&browser->view, key)) {
		browser_lay_out(browser);
		if ((key == 's' || key == 'k') && !browser->entry->function->positions.count)
			browser_say(browser, "This function has no source here; that takes -g, and "
					     "for a listing objdump -S");
		else if (key == 'i' && !browser->entry->function->inlined_calls.count)
			browser_say(browser, "This function has no inlined calls here; that takes "
					     "an ELF file built with -g");
	} else {
		move_cursor(&browser->code, browser->sheet.lines.count, screen_page_size(browser),
			    key);
	}
}

static void rank_by_next_event(struct browser *browser)
{
	const struct profile *profile = &browser->catalog->profile.profile;

	if (profile->event_count < 2) {
		browser_say(browser, "There is no other event");
		return;
	}
	browser->event = (browser->event + 1) % profile->event_count;
	list_functions(browser);
	browser_say(browser, "Ranking by %.*s", SLICE_ARGS(profile->events[browser->event].name));
}

/* As in perf, p changes between local and global, and b between period and hits. */
static void change_percent_type(struct browser *browser, int key)
{
	static const enum percent_type types[2][2] = {
		{ PERCENT_LOCAL_PERIOD, PERCENT_LOCAL_HITS },
		{ PERCENT_GLOBAL_PERIOD, PERCENT_GLOBAL_HITS },
	};
	struct catalog *catalog = browser->catalog;
	const enum percent_type old = catalog->ranking.percent_type;
	const bool is_global = percent_is_global(old) != (key == 'p');
	const bool counts_hits = (old == types[percent_is_global(old)][true]) != (key == 'b');

	if (!catalog->has_profile) {
		browser_say(browser, "There are no samples; give a perf.data file or --samples");
		return;
	}
	catalog_set_percent_type(catalog, types[is_global][counts_hits]);
	if (key == 'b')
		list_functions(browser);
	browser_lay_out(browser);
	browser_say(browser, "A row's percent is now of %s %s",
		    is_global ? "the whole profile's" : "its function's",
		    counts_hits ? "samples" : "period");
}

static void use_key(struct browser *browser, int key)
{
	browser->message.length = browser->first_warnings.length = 0;
	if (key == TERMINAL_GONE || (key == 'Q' && !browser->prompt))
		browser->is_done = true;
	else if (browser->prompt)
		key_in_prompt(browser, key);
	else if (browser->shows_help || key == 'h' || key == '?' || key == PRESSED_F1)
		browser->shows_help = !browser->shows_help;
	else if (key == 'f')
		ask_for_function(browser);
	else if (key == 'e')
		rank_by_next_event(browser);
	else if (key == 'p' || key == 'b')
		change_percent_type(browser, key);
	else if (browser->entry)
		key_in_code(browser, key);
	else
		key_in_list(browser, key);
}

/* A key that stopped objdump leads to the list, or with Q out of the browser. */
static void use_stopping_key(struct browser *browser, int key)
{
	if (key == 'Q')
		browser->is_done = true;
	else if (key != PRESSED_NOTHING)
		move_to_list(browser);
}

static void run(struct browser *browser, struct spot start)
{
	terminal_open(view_has_colour(&browser->view));
	terminal_take_message(&browser->first_warnings);
	entries_sort(&browser->catalog->entries, browser->catalog->ranking); /* for a search */
	list_functions(browser);
	move_to(browser, start);
	while (!browser->is_done) {
		terminal_take_message(&browser->message);
		screen_draw(browser);

		const int key = terminal_key();

		if (key != PRESSED_NOTHING)
			use_key(browser, key);
		use_stopping_key(browser, terminal_take_stopping_key());
	}
}

/* Reads the functions that have samples, and all of a file that cannot be read in parts. */
static bool read_at_start(struct browser *browser)
{
	struct catalog *catalog = browser->catalog;
	bool has_samples = false;

	catalog_want_sampled(catalog, browser->view.top);
	if (!catalog_keep_wanted(catalog, true))
		return false;
	catalog_report_samples(catalog);
	for (size_t i = 0; i < catalog->reports.count; i++)
		if (!catalog->reports.items[i]->function)
			catalog_explain_report(catalog, i);
	for (size_t i = 0; i < catalog->entries.count; i++)
		has_samples |= catalog->entries.items[i]->totals != NULL;
	browser->lists_all = browser->view.all || !has_samples;
	/* A recording's many files are listed only when a name is first asked for. */
	if (browser->lists_all || !catalog->files.items[0]->recorded)
		catalog_list(catalog);
	if (catalog->entries.count)
		return true;
	catalog_want_all(catalog);
	return catalog_keep_wanted(catalog, false);
}

/* Without --function, the browser opens at a paste's mark, at the only function, or at the list. */
static struct spot default_start(struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->entries.count; i++) {
		struct entry *entry = catalog->entries.items[i];

		if ((entry->function && cell_marked_row(entry->function)) ||
		    (catalog->entries.count == 1 && catalog_load(catalog, entry)))
			return spot_opening(entry, 0);
	}
	return (struct spot){ 0 };
}

bool browse(struct view view, struct listing_request request, const char *perf)
{
	const char *wanted = view.functions.count ? view.functions.items[0] : NULL;
	struct catalog catalog = { .announce = terminal_show_progress };

	view.functions = (struct strvec){ 0 };
	request.any_source = true;
	request.is_stopped = terminal_is_stopped;
	terminal_hold_messages();

	bool fine = catalog_open(&catalog, &view, &request, perf);
	struct browser browser = { &catalog, .view = view };
	struct spot start = { 0 };

	if (fine && (fine = read_at_start(&browser)))
		start = wanted ? spot_find(&catalog, wanted, 0) : default_start(&catalog);
	fine &= !wanted || start.entry;
	if (fine)
		run(&browser, start);
	terminal_close();
	sheet_free(&browser.sheet);
	buffer_free(&browser.filter);
	buffer_free(&browser.search);
	buffer_free(&browser.message);
	buffer_free(&browser.first_warnings);
	free(browser.listed.items);
	free(browser.visits.items);
	catalog_free(&catalog);
	return fine;
}
