#include "runner/input/elf/objdump_runs.h"

#include "runner/input/elf/objdump.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/progress.h"
#include "runner/os/text.h"

#include <errno.h>
#include <unistd.h>

/*
 * An only run comes through a pipe. Several write into temporary files, because a pipe that nobody
 * reads would stall them, and each is read while it grows.
 */
struct run {
	struct strvec argv;
	struct child child;
	int fd;
	off_t offset; /* up to which that has been read */
};

struct runs {
	struct run *items;
	size_t count;
	size_t started;
	size_t current;
	unsigned int jobs;
	struct outcome outcome;
	bool has_other_members; /* an archive has non-ELF ones, at which GNU objdump fails last */
};

static void start_run(const struct runs *runs, struct run *run)
{
	const struct task task = objdump_task(&run->argv);

	if (runs->count == 1) {
		child_start_piped(&run->child, &task);
		return;
	}
	run->fd = temporary_file();
	if (run->fd < 0)
		die("%s: %s; set TMPDIR, or use -j1", temporary_folder(), strerror(errno));
	child_start(&run->child, &task, run->fd);
}

/* Keeps each job busy, but fills no more temporary files than two for each. */
static void start_more(struct runs *runs)
{
	size_t running = 0;

	for (size_t i = runs->current; i < runs->started && runs->started < runs->count; i++)
		running += !child_has_ended(&runs->items[i].child);
	while (running++ < runs->jobs && runs->started < runs->count &&
	       runs->started - runs->current < 2 * (size_t)runs->jobs)
		start_run(runs, &runs->items[runs->started++]);
}

struct runs *runs_start(const struct strvec *command, const char *path, const struct image *image,
			const struct parts *parts, unsigned int jobs)
{
	struct runs *runs = xcalloc(1, sizeof(*runs));

	runs->has_other_members = image->has_other_members;
	runs->jobs = jobs ? jobs : 1;
	runs->count = parts->count ? parts->count : 1;
	runs->items = xcalloc(runs->count, sizeof(*runs->items));
	for (size_t i = 0; i < runs->count; i++) {
		runs->items[i].fd = -1;
		strvec_add_all(&runs->items[i].argv, command);
		if (parts->count)
			part_add_options(&parts->items[i], image, &runs->items[i].argv);
		objdump_add_file(&runs->items[i].argv, path);
	}
	start_more(runs);
	return runs;
}

static bool has_succeeded(const struct runs *runs)
{
	struct slice rest = buffer_slice(&runs->outcome.err);
	bool is_excused =
		runs->has_other_members && runs->outcome.ending == ENDING_EXITED && rest.length;

	while (is_excused && rest.length)
		is_excused = slice_ends_with(take_line(&rest), ": file format not recognized");
	return is_excused || outcome_succeeded(&runs->outcome);
}

/* A second "file format" line would announce a second file, so a later run is read from below it.
 */
static bool skip_file_heading(struct run *run)
{
	char head[8192];
	const ssize_t count = pread(run->fd, head, sizeof(head), 0);
	const char *section = slice_find((struct slice){ head, count > 0 ? (size_t)count : 0 },
					 "\nDisassembly of section ");

	run->offset = section ? section - head : 0;
	return section;
}

/* As child_read(), for the run that writes into a file. */
static size_t read_growing(struct runs *runs, struct run *run, char *into, size_t size)
{
	const int64_t deadline = clock_milliseconds() + (int64_t)run->child.seconds * 1000;

	for (bool is_over = false; !is_over;) {
		is_over = child_has_ended(&run->child) || clock_milliseconds() >= deadline;
		start_more(runs);

		const ssize_t count = run->offset || run == runs->items || skip_file_heading(run) ?
					      pread(run->fd, into, size, run->offset) :
					      0;

		if (count < 0)
			die("cannot read objdump's output: %s", strerror(errno));
		run->offset += count;
		if (count)
			return (size_t)count;
		if (!is_over)
			child_sleep_until(clock_milliseconds() + 3);
	}
	child_stop(&run->child, &runs->outcome);
	close(run->fd);
	run->fd = -1;
	return 0;
}

static size_t read_runs(void *context, char *into, size_t size, struct error *error)
{
	struct runs *runs = context;

	for (; runs->current < runs->count; runs->current++) {
		struct run *run = &runs->items[runs->current];
		size_t count = 0;

		if (runs->current == runs->started)
			start_more(runs);
		if (run->child.pid) {
			outcome_free(&runs->outcome);
			count = runs->count == 1 ?
					child_read(&run->child, into, size, &runs->outcome) :
					read_growing(runs, run, into, size);
		}
		if (count)
			return count;
		if (!has_succeeded(runs)) {
			objdump_explain(run->argv.items[0], &runs->outcome, error);
			break;
		}
	}
	return 0;
}

struct stream runs_stream(struct runs *runs)
{
	return (struct stream){ read_runs, runs };
}

const struct outcome *runs_outcome(const struct runs *runs)
{
	return runs->current == runs->count ? &runs->outcome : NULL;
}

void runs_end(struct runs *runs)
{
	for (struct run *run = runs->items; run < runs->items + runs->count; run++) {
		if (run->child.pid) {
			outcome_free(&runs->outcome);
			child_stop(&run->child, &runs->outcome);
		}
		if (run->fd >= 0)
			close(run->fd);
		strvec_free(&run->argv);
	}
	outcome_free(&runs->outcome);
	free(runs->items);
	free(runs);
}
