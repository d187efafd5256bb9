#include "runner/subject/perf/backtrace.h"

#include "core/base/buffer.h"
#include "runner/os/text.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#define MARK "\nxanno: backtrace: "

enum {
	FRAMES_NAMED = 3,
	FRAME_LIMIT = 64, /* a broken stack may have no end */
};

struct walk {
	Dwfl *dwfl;
	struct buffer text;
	unsigned int seen, named;
};

/* The C library only notices the program's mistake, so its frames are left out. */
static int add_frame(Dwfl_Frame *frame, void *context)
{
	struct walk *walk = context;
	Dwarf_Addr pc = 0, start = 0;
	bool is_innermost = false;

	if (!dwfl_frame_pc(frame, &pc, &is_innermost) || walk->seen++ == FRAME_LIMIT)
		return DWARF_CB_ABORT;
	pc -= !is_innermost;

	Dwfl_Module *module = dwfl_addrmodule(walk->dwfl, pc);
	const char *path = dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
	const char *name = dwfl_module_addrname(module, pc);

	if (!path || slice_starts_with(path_base(slice_of(path)), "libc.so"))
		return DWARF_CB_OK;
	buffer_add_string(&walk->text, walk->named ? " < " : "");
	if (name)
		buffer_add_string(&walk->text, name);
	else
		buffer_printf(&walk->text, "%.*s+0x%" PRIx64, SLICE_ARGS(path_base(slice_of(path))),
			      pc - start);
	return ++walk->named < FRAMES_NAMED ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static void print_backtrace(pid_t pid)
{
	static const Dwfl_Callbacks callbacks = { .find_elf = dwfl_linux_proc_find_elf,
						  .find_debuginfo = dwfl_build_id_find_debuginfo };
	struct walk walk = { .dwfl = must(dwfl_begin(&callbacks)) };

	if (dwfl_linux_proc_report(walk.dwfl, pid) == 0 &&
	    dwfl_report_end(walk.dwfl, NULL, NULL) == 0 &&
	    dwfl_linux_proc_attach(walk.dwfl, pid, true) == 0)
		dwfl_getthread_frames(walk.dwfl, pid, add_frame, &walk);
	fprintf(stderr, MARK "%s\n", buffer_string(&walk.text));
	buffer_free(&walk.text);
	dwfl_end(walk.dwfl);
}

int backtrace_run(void *argv)
{
	char *const *words = argv;
	const pid_t pid = fork();
	int status = 0;

	if (pid == 0) {
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		execvp(words[0], words);
		_exit(127);
	}
	while (pid > 0 && waitpid(pid, &status, 0) == pid && WIFSTOPPED(status)) {
		const int signal = WSTOPSIG(status);

		if (signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS ||
		    signal == SIGFPE || signal == SIGILL)
			print_backtrace(pid);
		/* Each exec stops it with SIGTRAP. NOLINTNEXTLINE(performance-no-int-to-ptr) */
		ptrace(PTRACE_CONT, pid, NULL, (void *)(intptr_t)(signal == SIGTRAP ? 0 : signal));
	}
	return end_as_child(status);
}

struct slice backtrace_find(struct slice errors)
{
	const char *mark = slice_find(errors, MARK);
	struct slice rest =
		mark ? slice_between(mark + strlen(MARK), slice_end(errors)) : (struct slice){ 0 };

	return take_line(&rest);
}

int end_as_child(int status)
{
	if (WIFSIGNALED(status)) {
		signal(WTERMSIG(status), SIG_DFL);
		raise(WTERMSIG(status));
	}
	return WEXITSTATUS(status);
}
