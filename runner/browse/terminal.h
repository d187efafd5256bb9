/* The screen and the keyboard, through ncurses. However xanno ends, the terminal is restored. */
#ifndef RUNNER_BROWSE_TERMINAL_H
#define RUNNER_BROWSE_TERMINAL_H

#include "core/base/buffer.h"

/* A key is a byte, or one of these. */
enum {
	PRESSED_ENTER = 256,
	PRESSED_ESCAPE,
	PRESSED_BACKSPACE,
	PRESSED_BACK_TAB,
	PRESSED_UP,
	PRESSED_DOWN,
	PRESSED_LEFT,
	PRESSED_RIGHT,
	PRESSED_PAGE_UP,
	PRESSED_PAGE_DOWN,
	PRESSED_HOME,
	PRESSED_END,
	PRESSED_F1,
	PRESSED_NOTHING, /* as after a resize */
	TERMINAL_GONE,
};

/* From here on, stderr is kept off the screen. Call this first. */
void terminal_hold_messages(void);

/* Dies if the terminal cannot be used. The messages so far are left on the shell's screen too. */
void terminal_open(bool has_colour);

/* Prints the messages that were not taken. */
void terminal_close(void);

/* Replaces `message` with those that were printed since the previous call, if any was. */
void terminal_take_message(struct buffer *message);

size_t terminal_width(void);
size_t terminal_height(void);

/* Text is clean UTF-8, with the colours of colour.h. */
size_t terminal_width_of(struct slice text);
void terminal_add_plain(struct buffer *out, struct slice text);

/* Fills a line with the text, less its first `shift` columns. */
void terminal_put(size_t line, struct slice text, size_t shift, bool is_reversed);

void terminal_refresh(void);

/* Shows what is being done at once: on the last line, or before terminal_open() on the shell's. */
void terminal_show_progress(const char *text);

int terminal_key(void);

/* Whether the next key, if one is waiting, is q, Q or Esc. It then stays so until it is taken. */
bool terminal_is_stopped(void);

/* The same without a look at the keyboard. */
bool terminal_was_stopped(void);

/* That key, or PRESSED_NOTHING. */
int terminal_take_stopping_key(void);

#endif
