#include "runner/subject/perf/terminal.h"

#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/subject/perf/backtrace.h"
#include "runner/subject/perf/console.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEY_UP "\033[A"
#define KEY_DOWN "\033[B"

/* It toggles the numbers of source lines, which are hidden. */
#define KEY_WITHOUT_EFFECT "k"

enum {
	SCREEN_WIDTH = SHOWN_WIDTH + 1, /* the last column has the scroll bar */
	SPARE_LINES = 4, /* for the header and the line of help, so that nothing scrolls */
};

struct terminal {
	int master, slave;
	pid_t pid; /* 0 once perf has ended */
	int status;
	struct console screen;
	struct buffer output; /* not yet drawn */
};

static bool is_readable(int fd, long nanoseconds)
{
	return ppoll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1,
		     &(struct timespec){ 0, nanoseconds }, NULL) > 0;
}

static void draw_output(struct terminal *terminal)
{
	struct buffer *output = &terminal->output;

	for (char bytes[4096]; is_readable(terminal->master, 0);) {
		const ssize_t count = read(terminal->master, bytes, sizeof(bytes));

		if (count <= 0)
			return;
		buffer_add(output, (struct slice){ bytes, (size_t)count });

		const size_t left = console_draw(&terminal->screen, buffer_slice(output));

		memmove(output->text, output->text + output->length - left, left);
		output->length = left;
	}
}

/*
 * perf draws before it reads a key. So once it has read one more, which has no effect, the screen
 * is complete, however slow the machine is.
 */
static void press(struct terminal *terminal, const char *key)
{
	char *keys = xasprintf("%s" KEY_WITHOUT_EFFECT, key);

	fd_write_all(terminal->master, slice_of(keys));
	while (terminal->pid && is_readable(terminal->slave, 0)) {
		if (is_readable(terminal->master, 500000))
			draw_output(terminal);
		else if (waitpid(terminal->pid, &terminal->status, WNOHANG))
			terminal->pid = 0;
	}
	draw_output(terminal);
	free(keys);
}

static void press_and_print(struct terminal *terminal, const char *key)
{
	struct buffer text = { 0 };

	press(terminal, key);
	console_print(&terminal->screen, SHOWN_WIDTH, &text);
	if (terminal->pid)
		printf("%s" SCREEN_END, buffer_string(&text));
	buffer_free(&text);
}

/* perf takes its keys from its controlling terminal, so it needs a session of its own. */
static void start(struct terminal *terminal, const struct tui_tour *tour)
{
	const struct winsize size = { (unsigned short)(tour->lines + SPARE_LINES),
				      .ws_col = SCREEN_WIDTH };
	struct termios modes = { 0 };

	cfmakeraw(&modes);
	cfsetspeed(&modes, B38400);
	terminal->screen = console_new(size.ws_row, size.ws_col);
	if (openpty(&terminal->master, &terminal->slave, NULL, &modes, &size) != 0 ||
	    (terminal->pid = fork()) < 0)
		die("cannot make a terminal for perf: %s", strerror(errno));
	if (terminal->pid)
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	close(terminal->master);
	setenv("TERM", CONSOLE_TYPE, true);
	unsetenv("LINES");
	unsetenv("COLUMNS");
	if (setsid() >= 0 && ioctl(terminal->slave, TIOCSCTTY, 0) == 0 &&
	    dup2(terminal->slave, STDIN_FILENO) >= 0 && dup2(terminal->slave, STDOUT_FILENO) >= 0)
		execvp(tour->argv[0], tour->argv);
	_exit(127);
}

int tui_tour_run(void *context)
{
	const struct tui_tour *tour = context;
	struct terminal terminal = { 0 };

	start(&terminal, tour);
	for (size_t line = 1; line < tour->lines; line++)
		press(&terminal, KEY_UP);
	for (size_t line = 0; line < tour->lines; line++) {
		press_and_print(&terminal, line ? KEY_DOWN : "");
		if (line == tour->call_line) {
			press_and_print(&terminal, "\r");
			press_and_print(&terminal, "q");
		}
	}
	while (terminal.pid)
		press(&terminal, "q");
	console_free(&terminal.screen);
	buffer_free(&terminal.output);
	return end_as_child(terminal.status);
}
