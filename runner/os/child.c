#include "runner/os/child.h"

#include "core/base/memory.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/progress.h"
#include "runner/os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static sigset_t child_signal(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	return set;
}

/* What a new child needs. Its parent makes all of it, since the two may share their memory. */
struct launch {
	const struct task *task;
	struct strvec environment;
	int streams[3];
	int report; /* gets an errno if the task does not start */
	pid_t parent;
};

static bool is_named_in(const char *const *entries, const char *variable)
{
	const size_t length = strcspn(variable, "=");

	for (; entries && *entries; entries++)
		if (strcspn(*entries, "=") == length && strncmp(*entries, variable, length) == 0)
			return true;
	return false;
}

static struct strvec environment_with(const char *const *changes)
{
	struct strvec all = { 0 };

	for (char *const *own = environ; *own; own++)
		if (!is_named_in(changes, *own))
			strvec_add(&all, *own);
	for (; changes && *changes; changes++)
		if (strchr(*changes, '=') && !is_named_in(changes + 1, *changes))
			strvec_add(&all, *changes);
	return all;
}

static bool prepare(const struct launch *launch)
{
	const struct task *task = launch->task;
	const struct rlimit limit = { task->file_size_limit, task->file_size_limit };
	const sigset_t blocked = child_signal();

	setpgid(0, 0);
	/* The parent may not run again before a signal ends it, so the child tracks itself. */
	cleanup_track(getpid());
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_UNBLOCK, &blocked, NULL);
	for (int fd = 0; fd < 3; fd++)
		if (dup2(launch->streams[fd], fd) < 0)
			return false;
	if (task->file_size_limit)
		setrlimit(RLIMIT_FSIZE, &limit); /* fails only under a lower limit */
	return getppid() == launch->parent && (!task->folder || chdir(task->folder) == 0);
}

static _Noreturn void run_in_child(const struct launch *launch)
{
	const struct task *task = launch->task;

	if (prepare(launch)) {
		if (!task->function) {
			execvpe(task->argv[0], task->argv, launch->environment.items);
		} else if (close(launch->report) == 0) {
			cleanup_disown();
			environ = launch->environment.items;

			const int status = task->function(task->context);

			fflush(stdout);
			cleanup_run();
			_exit(status);
		}
	}

	const int reason = errno;

	fd_write_all(launch->report, (struct slice){ (const char *)&reason, sizeof(reason) });
	_exit(STATUS_TROUBLE);
}

/*
 * With a corpus in memory, fork() costs a third of a run of perf. posix_spawn() would be as quick
 * as vfork(), but can neither set a limit nor let the child track itself.
 */
static pid_t spawn(const struct launch *launch)
{
	/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	const pid_t pid = launch->task->function ? fork() : vfork();

	if (pid == 0)
		run_in_child(launch);
	/* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
	return pid;
}

void child_block_signal(void)
{
	const sigset_t blocked = child_signal();

	/* It is blocked for sleep_until(). If it were ignored, the status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	pthread_sigmask(SIG_BLOCK, &blocked, NULL);
}

void child_start(struct child *child, const struct task *task, int out)
{
	const struct slice nothing = { 0 };
	int report[2];

	cleanup_prepare();
	*child = (struct child){
		.out = out < 0 ? memory_file(nothing) : -1,
		.err = memory_file(nothing),
		.pipe = -1,
		.seconds = task->seconds ? task->seconds : DEFAULT_TIME_LIMIT,
	};
	child->deadline = clock_milliseconds() + (int64_t)child->seconds * 1000;
	if (pipe2(report, O_CLOEXEC) != 0)
		die("cannot make a pipe: %s", strerror(errno));

	struct launch launch = {
		task,
		environment_with(task->environment),
		{ memory_file(task->input), out < 0 ? child->out : out, child->err },
		report[1],
		getpid(),
	};

	child_block_signal();
	fflush(NULL);
	if ((child->pid = spawn(&launch)) < 0)
		die("cannot start a process: %s", strerror(errno));
	strvec_free(&launch.environment);
	close(launch.streams[0]);
	close(report[1]);
	if (read(report[0], &child->start_error, sizeof(child->start_error)) <= 0)
		child->start_error = 0;
	close(report[0]);
}

/* Leaves the child a zombie, so that its process group stays ours to kill. */
bool child_has_ended(const struct child *child)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	       info.si_pid != 0;
}

void child_sleep_until(int64_t deadline)
{
	const int64_t left = deadline - clock_milliseconds();
	const struct timespec span = { (time_t)(left / 1000), (long)(left % 1000 * 1000000) };
	const sigset_t wanted = child_signal();

	if (left > 0)
		sigtimedwait(&wanted, NULL, &span);
}

static void collect(int fd, struct buffer *contents)
{
	if (fd < 0)
		return;

	const off_t size = lseek(fd, 0, SEEK_END);

	/* No more than it needs, since every later fork copies the page tables. */
	if (size > 0)
		buffer_reserve(contents, (size_t)size);
	if (size < 0 || (size && pread(fd, contents->text, (size_t)size, 0) != size))
		die("cannot read a child's output: %s", strerror(errno));
	contents->length = (size_t)size;
	close(fd);
}

void child_stop(struct child *child, struct outcome *outcome)
{
	const bool ended = child_has_ended(child);
	int status = 0;

	kill(-child->pid, SIGKILL); /* and whatever it left running */
	cleanup_untrack(child->pid);
	waitpid(child->pid, &status, 0);
	child->pid = 0;
	if (child->start_error)
		*outcome = (struct outcome){ ENDING_NOT_STARTED, .code = child->start_error };
	else if (!ended)
		*outcome = (struct outcome){ ENDING_TIMED_OUT, .code = (int)child->seconds };
	else if (WIFSIGNALED(status))
		*outcome = (struct outcome){ ENDING_CRASHED, .code = WTERMSIG(status) };
	else
		*outcome = (struct outcome){ ENDING_EXITED, .code = WEXITSTATUS(status) };
	collect(child->out, &outcome->out);
	collect(child->err, &outcome->err);
	if (child->pipe >= 0)
		close(child->pipe);
}

void child_finish(struct child *child, struct outcome *outcome)
{
	const int64_t deadline = clock_milliseconds() + (int64_t)child->seconds * 1000;

	while (!child_has_ended(child) && clock_milliseconds() < deadline)
		child_sleep_until(deadline);
	child_stop(child, outcome);
}

void child_start_piped(struct child *child, const struct task *task)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		die("cannot make a pipe: %s", strerror(errno));
	child_start(child, task, ends[1]);
	close(ends[1]);
	child->pipe = ends[0];
}

size_t child_read(struct child *child, char *into, size_t size, struct outcome *outcome)
{
	if (!child->pid)
		return 0;

	struct pollfd wanted = { .fd = child->pipe, .events = POLLIN };
	const bool is_silent = poll(&wanted, 1, (int)child->seconds * 1000) == 0;
	const ssize_t count = is_silent ? 0 : read(child->pipe, into, size);

	if (count < 0)
		die("cannot read a child's output: %s", strerror(errno));
	if (!count)
		(is_silent ? child_stop : child_finish)(child, outcome);
	return (size_t)count;
}

void child_run(const struct task *task, struct outcome *outcome)
{
	children_run(task, outcome, 1, 1, NULL);
}

void children_run(const struct task *tasks, struct outcome *outcomes, size_t count,
		  unsigned int parallel, const char *doing)
{
	struct slot {
		struct child child;
		size_t task;
	} *slots = xcalloc(parallel, sizeof(*slots));
	struct progress progress = progress_start(doing, count);
	size_t started = 0;

	for (size_t finished = 0; finished < count;) {
		const size_t finished_before = finished;
		int64_t wake = clock_milliseconds() + 1000;

		for (struct slot *slot = slots; slot < slots + parallel; slot++) {
			struct child *child = &slot->child;

			if (child->pid &&
			    (child_has_ended(child) || clock_milliseconds() >= child->deadline)) {
				child_stop(child, &outcomes[slot->task]);
				finished++;
			}
			if (!child->pid && started < count) {
				slot->task = started++;
				child_start(child, &tasks[slot->task], -1);
			}
			if (child->pid && child->deadline < wake)
				wake = child->deadline;
		}
		progress_show(&progress, finished);
		if (finished == finished_before)
			child_sleep_until(wake);
	}
	progress_end(&progress);
	free(slots);
}

unsigned int processor_count(void)
{
	cpu_set_t usable;
	const int count = sched_getaffinity(0, sizeof(usable), &usable) ? 1 : CPU_COUNT(&usable);

	return count < CHILD_LIMIT ? (unsigned int)count : CHILD_LIMIT;
}

char *outcome_describe(const struct outcome *outcome)
{
	struct slice said = buffer_slice(&outcome->err);

	while (slice_take(&said, "\n"))
		;
	said = take_line(&said);
	said = slice_head(said, said.length < 400 ? said.length : 400);
	switch (outcome->ending) {
	case ENDING_NOT_STARTED:
		return xasprintf("would not start: %s", strerror(outcome->code));
	case ENDING_TIMED_OUT:
		return xasprintf("timed out after %d s", outcome->code);
	case ENDING_CRASHED:
		return xasprintf("crashed: %s", strsignal(outcome->code));
	case ENDING_EXITED:
		break;
	}
	return xasprintf("exited with status %d%s%.*s", outcome->code, said.length ? ": " : "",
			 SLICE_ARGS(said));
}

void outcome_free(struct outcome *outcome)
{
	buffer_free(&outcome->out);
	buffer_free(&outcome->err);
}
