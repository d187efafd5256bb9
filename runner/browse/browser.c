/* What each key does. */
#include "runner/browse/moves.h"

#include "core/base/memory.h"
#include "runner/browse/terminal.h"

static uint32_t share_of(const struct entry *entry, size_t event)
{
	return entry->heat ? heat_share(entry->heat, event) : 0;
}

/* A whole name goes first, and then those that start so: vfs_read before __pfx_vfs_read. */
static int fit_of(const struct entry *entry, struct slice name)
{
	return symbol_matches(slice_of(entry->name), name) +
	       slice_equal(slice_head(slice_of(entry->name), name.length), name);
}

static int compare_listed(const void *left, const void *right, void *context)
{
	const struct entry *a = *(struct entry *const *)left;
	const struct entry *b = *(struct entry *const *)right;
	const struct browser *browser = context;
	const struct slice name = buffer_slice(&browser->filter);
	const int by_name = fit_of(b, name) - fit_of(a, name);
	const int by_heat =
		compare_numbers(share_of(b, browser->event), share_of(a, browser->event));

	return by_name ? by_name : by_heat ? by_heat : compare_numbers(a->order, b->order);
}

static void list_functions(struct browser *browser)
{
	const struct catalogue *catalogue = browser->catalogue;
	const char *filter = buffer_string(&browser->filter);

	browser->listed.count = 0;
	browser->list = (struct cursor){ 0 };
	for (size_t i = 0; i < (*filter ? catalogue->entries.count : catalogue->shown); i++)
		if (strcasestr(catalogue->entries.items[i]->name, filter))
			/* NOLINTNEXTLINE(bugprone-sizeof-expression) */
			*LIST_ADD(&browser->listed) = catalogue->entries.items[i];
	if (browser->listed.count && (*filter || browser->event))
		qsort_r(browser->listed.items, browser->listed.count, sizeof(struct entry *),
			compare_listed, browser);
}

/* What matches no name in the list may be a place, an alias, or a function of another file. */
static void open_listed(struct browser *browser)
{
	const char *filter = buffer_string(&browser->filter);
	const bool is_address = slice_starts_with(slice_of(filter), "0x");
	struct entry *entry = browser->listed.count && !is_address ?
				      browser->listed.items[browser->list.selected] :
				      NULL;

	if (entry && catalogue_load(browser->catalogue, entry))
		move_to(browser, entry_opening(entry, browser->event));
	else if (!entry && *filter)
		move_to(browser, catalogue_find(browser->catalogue, filter));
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
	} else if (key == '>') {
		browser->shift += sideways;
	} else if (key == '<') {
		browser->shift = browser->shift > sideways ? browser->shift - sideways : 0;
	} else if (change_view(&browser->view, key)) {
		browser_lay_out(browser);
		if ((key == 's' || key == 'k') && !browser->entry->function.positions.count)
			browser_say(browser, "This function has no source here; that takes -g, and "
					     "for a listing objdump -S");
		else if (key == 'i' && !browser->entry->function.inlined_calls.count)
			browser_say(browser, "This function has no inlined calls here; that takes "
					     "an ELF file built with -g");
	} else {
		move_cursor(&browser->code, browser->sheet.lines.count, screen_page_size(browser),
			    key);
	}
}

static void rank_by_next_event(struct browser *browser)
{
	const struct strvec *names = &browser->catalogue->event_names;

	if (names->count < 2) {
		browser_say(browser, "There is no other event");
		return;
	}
	browser->event = (browser->event + 1) % names->count;
	list_functions(browser);
	browser_say(browser, "Ranking by %s", names->items[browser->event]);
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
	else if (browser->entry)
		key_in_code(browser, key);
	else
		key_in_list(browser, key);
}

void browse(struct catalogue *catalogue, struct spot start, bool has_colour)
{
	struct browser browser = { catalogue, .view = catalogue->view };

	terminal_open(has_colour);
	terminal_take_message(&browser.first_warnings);
	list_functions(&browser);
	move_to(&browser, start);
	while (!browser.is_done) {
		terminal_take_message(&browser.message);
		screen_draw(&browser);

		const int key = terminal_key();

		if (key != PRESSED_NOTHING)
			use_key(&browser, key);
	}
	sheet_free(&browser.sheet);
	buffer_free(&browser.filter);
	buffer_free(&browser.search);
	buffer_free(&browser.message);
	buffer_free(&browser.first_warnings);
	free(browser.listed.items);
	free(browser.visits.items);
}
