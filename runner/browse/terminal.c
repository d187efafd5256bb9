#include "runner/browse/terminal.h"

#include "core/base/clean.h"
#include "core/render/colour.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum {
	ESCAPE = 033,
	ESCAPE_DELAY = 50, /* milliseconds to wait for the rest of a key's sequence */
};

static const int endings[] = { SIGHUP,	SIGINT, SIGQUIT, SIGPIPE, SIGTERM,
			       SIGABRT, SIGBUS, SIGFPE,	 SIGILL,  SIGSEGV };

static struct {
	SCREEN *screen;
	bool is_utf8;
	bool has_colour;
	bool holds_messages;
	bool shows_progress; /* on the shell's screen */
	int stopping_key;    /* or 0 */
	int real_stderr;
	off_t messages_taken;
	struct sigaction earlier[ARRAY_SIZE(endings)];
} terminal;

static void erase_progress(void)
{
	if (terminal.shows_progress)
		fd_write_all(STDOUT_FILENO, slice_of("\r\033[K"));
	terminal.shows_progress = false;
}

static void print_messages(void)
{
	char text[1024];
	off_t at = terminal.messages_taken;

	erase_progress();
	for (ssize_t count; (count = pread(STDERR_FILENO, text, sizeof(text), at)) > 0; at += count)
		fd_write_all(terminal.real_stderr, (struct slice){ text, (size_t)count });
}

/* This runs in a signal handler too. */
void terminal_close(void)
{
	if (!terminal.holds_messages)
		return;
	terminal.holds_messages = false;
	if (terminal.screen)
		endwin();
	terminal.screen = NULL;
	print_messages();
	dup2(terminal.real_stderr, STDERR_FILENO);
}

static void end_on_signal(int number)
{
	terminal_close();
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaction(endings[i], &terminal.earlier[i], NULL);
	raise(number);
}

static void install_handlers(void)
{
	const struct sigaction action = { .sa_handler = end_on_signal };

	cleanup_prepare(); /* or its handlers would replace these when objdump first runs */
	atexit(terminal_close);
	at_quick_exit(terminal_close);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (sigaction(endings[i], NULL, &terminal.earlier[i]) == 0 &&
		    terminal.earlier[i].sa_handler != SIG_IGN)
			sigaction(endings[i], &action, NULL);
}

void terminal_hold_messages(void)
{
	install_handlers();
	terminal.real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	dup2(memory_file(slice_of("")), STDERR_FILENO);
	terminal.holds_messages = true;
}

void terminal_open(bool has_colour)
{
	/* A listing may have come through stdin. */
	FILE *keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	const char *name = getenv("TERM");

	if (!keyboard)
		die("cannot read keys from /dev/tty: %s; use 'xanno annotate'", strerror(errno));
	setlocale(LC_CTYPE, "");
	terminal.is_utf8 = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	print_messages();
	terminal.messages_taken = lseek(STDERR_FILENO, 0, SEEK_END);
	terminal.screen = newterm(NULL, stdout, keyboard);
	if (!terminal.screen || !tigetstr("cup"))
		die("TERM=%s cannot move its cursor, or is unknown; use 'xanno annotate'",
		    name ? name : "");
	terminal.messages_taken = 0; /* so the browser opens with them */
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	set_escdelay(ESCAPE_DELAY);
	terminal.has_colour = has_colour && start_color() == OK && use_default_colors() == OK;
	for (int colour = COLOR_RED; terminal.has_colour && colour <= COLOR_WHITE; colour++)
		init_pair((short)colour, (short)colour, -1);
}

void terminal_take_message(struct buffer *message)
{
	struct buffer text = { 0 };
	size_t count = 0;

	lseek(STDERR_FILENO, 0, SEEK_SET);
	fd_read_all(STDERR_FILENO, &text);
	for (struct slice rest = slice_skip(buffer_slice(&text), (size_t)terminal.messages_taken);
	     rest.length;) {
		struct slice line = take_line(&rest);

		slice_take(&line, "xanno: ");
		if (count++)
			buffer_add_string(message, "  ");
		else
			message->length = 0;
		buffer_add(message, line);
	}
	terminal.messages_taken = (off_t)text.length;
	buffer_free(&text);
}

size_t terminal_width(void)
{
	return (size_t)COLS;
}

size_t terminal_height(void)
{
	return (size_t)LINES;
}

/* Takes "\033[1;31m", if the text starts with such. */
static bool take_colour(struct slice *text, attr_t *attributes)
{
	if (!slice_take(text, "\033["))
		return false;
	*attributes = A_NORMAL;
	for (uint64_t code = 0; slice_take_decimal(text, &code); slice_take(text, ";")) {
		if (code == 1)
			*attributes |= A_BOLD;
		else if (code == 2)
			*attributes |= A_DIM;
		else if (code > 30)
			*attributes |= (attr_t)COLOR_PAIR((int)code - 30);
	}
	slice_take(text, "m");
	return true;
}

static const char *ascii_for(struct slice character)
{
	static const char *const likenesses[][2] = {
		{ "↓", "v" }, { "↑", "^" }, { "→", ">" },      { "←", "<" },
		{ "│", "|" }, { "─", "-" }, { "┌└├┴┬┼", "+" }, { "╭", "," },
	};

	for (size_t i = 0; i < ARRAY_SIZE(likenesses); i++)
		if (memmem(likenesses[i][0], strlen(likenesses[i][0]), character.text,
			   character.length))
			return likenesses[i][1];
	return "?";
}

/* Takes one character, and returns it as this terminal can show it. */
static struct slice take_character(struct slice *text, size_t *width)
{
	size_t length = 1;
	wchar_t wide = 0;

	while (length < text->length && is_utf8_continuation(text->text[length]))
		length++;

	const struct slice character = slice_head(*text, length);

	*text = slice_skip(*text, length);
	*width = 1;
	if (length == 1 && character.text[0] >= ' ' && character.text[0] <= '~')
		return character;
	if (!terminal.is_utf8 ||
	    mbrtowc(&wide, character.text, length, &(mbstate_t){ 0 }) != length ||
	    wcwidth(wide) < 0)
		return slice_of(length > 1 ? ascii_for(character) : "?");
	*width = (size_t)wcwidth(wide);
	return character;
}

size_t terminal_width_of(struct slice text)
{
	size_t total = 0;

	for (size_t width = 0; text.length; total += width, width = 0)
		if (!take_colour(&text, &(attr_t){ 0 }))
			take_character(&text, &width);
	return total;
}

void terminal_add_plain(struct buffer *out, struct slice text)
{
	while (text.length) {
		if (take_colour(&text, &(attr_t){ 0 }))
			continue;
		buffer_add_char(out, text.text[0]);
		text = slice_skip(text, 1);
	}
}

void terminal_put(size_t line, struct slice text, size_t shift, bool is_reversed)
{
	const attr_t base = is_reversed ? A_REVERSE : A_NORMAL;
	attr_t attributes = A_NORMAL;

	if (line >= terminal_height())
		return;
	attrset(A_NORMAL);
	mvhline((int)line, 0, ' ' | base, COLS);
	for (size_t column = 0, width = 0; text.length; column += width, width = 0) {
		if (take_colour(&text, &attributes))
			continue;

		const struct slice character = take_character(&text, &width);

		if (column + width > shift + terminal_width())
			break;
		attrset((int)(terminal.has_colour && !is_reversed ? attributes : base));
		if (column >= shift)
			mvaddnstr((int)line, (int)(column - shift), character.text,
				  (int)character.length);
	}
}

void terminal_refresh(void)
{
	refresh();
}

void terminal_show_progress(const char *text)
{
	struct buffer line = { 0 };
	struct winsize size = { 0 };

	clean_add_name(&line, slice_of(text));
	buffer_add_string(&line, "...");
	if (terminal.screen) {
		terminal_put(terminal_height() - 1, buffer_slice(&line), 0, false);
		refresh();
	} else if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col) {
		erase_progress();
		/* A line that wrapped could not be erased. */
		fd_write_all(STDOUT_FILENO, slice_cut(buffer_slice(&line), size.ws_col - 1U));
		terminal.shows_progress = true;
	}
	buffer_free(&line);
}

bool terminal_is_stopped(void)
{
	if (!terminal.screen || terminal.stopping_key)
		return terminal_was_stopped();
	nodelay(stdscr, true);

	const int key = getch();

	nodelay(stdscr, false);
	if (key == 'q' || key == 'Q' || key == ESCAPE)
		terminal.stopping_key = key;
	else if (key != ERR)
		ungetch(key);
	return terminal_was_stopped();
}

bool terminal_was_stopped(void)
{
	return terminal.stopping_key != 0;
}

int terminal_take_stopping_key(void)
{
	const int key = terminal.stopping_key;

	terminal.stopping_key = 0;
	return key ? key : PRESSED_NOTHING;
}

int terminal_key(void)
{
	static const int keys[][2] = {
		{ '\n', PRESSED_ENTER },	  { KEY_ENTER, PRESSED_ENTER },
		{ ESCAPE, PRESSED_ESCAPE },	  { KEY_BACKSPACE, PRESSED_BACKSPACE },
		{ '\b', PRESSED_BACKSPACE },	  { 0177, PRESSED_BACKSPACE },
		{ KEY_BTAB, PRESSED_BACK_TAB },	  { KEY_UP, PRESSED_UP },
		{ KEY_DOWN, PRESSED_DOWN },	  { KEY_LEFT, PRESSED_LEFT },
		{ KEY_RIGHT, PRESSED_RIGHT },	  { KEY_PPAGE, PRESSED_PAGE_UP },
		{ KEY_NPAGE, PRESSED_PAGE_DOWN }, { KEY_HOME, PRESSED_HOME },
		{ KEY_END, PRESSED_END },	  { KEY_F(1), PRESSED_F1 },
	};

	errno = 0;

	const int key = getch();

	if (key == ERR)
		return errno == EINTR ? PRESSED_NOTHING : TERMINAL_GONE;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (key == keys[i][0])
			return keys[i][1];
	return key > UINT8_MAX ? PRESSED_NOTHING : key;
}
