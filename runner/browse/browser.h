/* The terminal browser: its state, which browser.c changes and screen.c shows. */
#ifndef RUNNER_BROWSE_BROWSER_H
#define RUNNER_BROWSE_BROWSER_H

#include "runner/browse/sheet.h"
#include "runner/browse/targets.h"

struct cursor {
	size_t selected;
	size_t top; /* the first on the screen */
};

/* Where the reader was before a move that Left undoes. */
struct visit {
	struct spot spot;
	size_t lines_above; /* how far down the screen its line was */
	bool is_call;
	bool is_unrelated; /* the move followed no branch, so a return must not go back past it */
};

enum prompt {
	PROMPT_NONE,
	PROMPT_FUNCTION,
	PROMPT_SEARCH,
};

struct browser {
	struct catalog *catalog;
	struct view view;
	size_t event;	/* that rows and functions are ranked by */
	bool lists_all; /* the functions without samples too, even while no name is asked for */

	struct entries listed; /* the catalog owns them */
	struct cursor list;
	struct buffer filter;

	struct entry *entry; /* the one that is shown; NULL while the list is */
	struct sheet sheet;
	struct cursor code;
	size_t shift; /* the columns that are scrolled off to the left */
	ARRAY_OF(struct visit) visits;
	struct spot last_table;
	size_t last_case;

	struct buffer search;
	bool is_stepping; /* through one search's matches, which are one visit */

	enum prompt prompt;
	struct buffer message;
	struct buffer first_warnings; /* from opening the file; shown until the first key */
	bool shows_help;
	bool is_done;
};

/*
 * Runs until the reader quits, and opens at the view's one function, if it has one. Returns false
 * after printing why it could not start.
 */
bool browse(struct view view, struct listing_request request, const char *perf);

/* How many functions or lines fit on the screen. */
size_t screen_page_size(const struct browser *browser);

/* Also scrolls the selection into view. */
void screen_draw(struct browser *browser);

#endif
