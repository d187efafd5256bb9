#include "runner/system/cleanup.h"

#include "runner/system/memory.h"
#include "runner/system/message.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t groups[2 * CHILD_LIMIT];
static char *volatile scratch;

/* This runs in a signal handler too, so it may not walk the folder itself. */
void cleanup_run(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (groups[i]) {
			kill(-groups[i], SIGKILL);
			waitpid(groups[i], NULL, 0);
			groups[i] = 0;
		}
	}
	if (!scratch)
		return;

	const pid_t remover = fork();

	if (remover == 0) {
		setpgid(0, 0); /* out of reach of a second Ctrl-C */
		execl("/bin/rm", "rm", "-rf", "--", scratch, (char *)NULL);
		_exit(STATUS_TROUBLE);
	}
	if (remover > 0)
		waitpid(remover, NULL, 0);
}

static void end_on_signal(int number)
{
	cleanup_run();
	raise(number); /* SA_RESETHAND has put the default action back */
}

static void install_handlers(void)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	static bool installed;
	struct sigaction action = { .sa_handler = end_on_signal, .sa_flags = (int)SA_RESETHAND };
	struct sigaction before;

	if (installed)
		return;
	installed = true;
	atexit(cleanup_run);
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(endings[i], &action, NULL);
}

static void replace_group(pid_t old, pid_t new)
{
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (groups[i] == old) {
			groups[i] = new;
			return;
		}
	}
}

void cleanup_track(pid_t group)
{
	install_handlers();
	replace_group(0, group);
}

void cleanup_untrack(pid_t group)
{
	replace_group(group, 0);
}

void cleanup_disown(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++)
		groups[i] = 0;
	scratch = NULL;
}

const char *scratch_folder(void)
{
	if (scratch)
		return scratch;

	const char *chosen = getenv("TMPDIR");
	const char *parent = chosen && *chosen ? chosen : "/tmp";
	char *absolute = realpath(parent, NULL);
	char *path = absolute ? xasprintf("%s/xanno-XXXXXX", absolute) : NULL;

	install_handlers();
	if (!path || !mkdtemp(path))
		die("cannot make a scratch folder in %s: %s; set TMPDIR", parent, strerror(errno));
	free(absolute);
	scratch = path;
	return path;
}
