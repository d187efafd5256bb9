#include "runner/os/cleanup.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/*
 * A process that gets SIGKILL cannot clean up, so a watchdog process does it. The two share this
 * memory. The watchdog sleeps on a pipe, which closes when xanno ends in any way.
 */
static struct tracked {
	volatile pid_t groups[2 * CHILD_LIMIT];
	char scratch[PATH_MAX];
} * tracked;

static pid_t watchdog;
static int watchdog_pipe = -1;

static _Noreturn void watch(int pipe_end)
{
	sigset_t all;
	char nothing = 0;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setpgid(0, 0); /* out of reach of a signal to xanno's group */
	dup2(pipe_end, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	while (read(STDIN_FILENO, &nothing, 1) > 0)
		;
	for (size_t i = 0; i < ARRAY_SIZE(tracked->groups); i++)
		if (tracked->groups[i])
			kill(-tracked->groups[i], SIGKILL);
	/* It tries twice, since a child may still have been writing there as it died. */
	for (int tries = 0; tries < 2 && access(tracked->scratch, F_OK) == 0; tries++) {
		if (fork() == 0) {
			execl("/bin/rm", "rm", "-rf", "--", tracked->scratch, (char *)NULL);
			_exit(STATUS_TROUBLE);
		}
		wait(NULL);
	}
	_exit(STATUS_OK);
}

/* This runs in a signal handler too. */
void cleanup_run(void)
{
	if (!tracked)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(tracked->groups); i++) {
		const pid_t group = tracked->groups[i];

		if (group) {
			kill(-group, SIGKILL);
			tracked->groups[i] = 0;
			waitpid(group, NULL, 0);
		}
	}
	cleanup_disown();
	waitpid(watchdog, NULL, 0);
}

void cleanup_disown(void)
{
	if (tracked)
		close(watchdog_pipe);
	tracked = NULL;
}

static void end_on_signal(int number)
{
	cleanup_run();
	raise(number); /* SA_RESETHAND has put the default action back */
}

/* With these handlers, the clean-up is over before xanno's parent sees it end. */
static void install_handlers(void)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	struct sigaction action = { .sa_handler = end_on_signal, .sa_flags = (int)SA_RESETHAND };
	struct sigaction before;

	atexit(cleanup_run);
	at_quick_exit(cleanup_run);
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(endings[i], &action, NULL);
}

void cleanup_prepare(void)
{
	int ends[2];

	if (tracked)
		return;

	void *shared = mmap(NULL, sizeof(*tracked), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (shared == MAP_FAILED || pipe2(ends, O_CLOEXEC) != 0 || (watchdog = fork()) < 0)
		die("cannot start a process: %s", strerror(errno));
	watchdog_pipe = ends[1];
	tracked = shared;
	if (watchdog == 0)
		watch(ends[0]);
	close(ends[0]);
	install_handlers();
}

static void replace_group(pid_t old, pid_t new)
{
	for (size_t i = 0; i < ARRAY_SIZE(tracked->groups); i++) {
		if (tracked->groups[i] == old) {
			tracked->groups[i] = new;
			return;
		}
	}
}

void cleanup_track(pid_t group)
{
	replace_group(0, group);
}

void cleanup_untrack(pid_t group)
{
	replace_group(group, 0);
}

const char *scratch_folder(void)
{
	cleanup_prepare();
	if (tracked->scratch[0])
		return tracked->scratch;

	const char *parent = temporary_folder();
	char *absolute = realpath(parent, NULL);
	char *path = absolute ? PATH_OF("%s/xanno-XXXXXX", absolute) : NULL;

	if (!path || !mkdtemp(path))
		die("cannot make a scratch folder in %s: %s; set TMPDIR", parent, strerror(errno));
	memcpy(tracked->scratch, path, sizeof(tracked->scratch));
	free(absolute);
	return tracked->scratch;
}
