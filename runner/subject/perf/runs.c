#include "runner/subject/perf/runs.h"

#include "core/base/memory.h"
#include "runner/os/progress.h"
#include "runner/os/text.h"
#include "runner/subject/perf/backtrace.h"
#include "runner/subject/perf/output.h"
#include "runner/subject/perf/replay.h"
#include "runner/subject/perf/tui.h"

#include <inttypes.h>

enum {
	ROWS_PER_SECOND = 500, /* a long run gets more, lest a busy machine be taken for a hang */
	TIMEOUT_LIMIT = 8,     /* after so many runs that hang, the others get little time */
	SHORT_SECONDS = 2,
	RUNS_PER_PROCESSOR = 16,  /* in one batch, after which the hangs are counted */
	OUTPUT_PER_RUN = 4 << 20, /* bytes; a perf that writes more than these allow is ended */
	OUTPUT_PER_ROW = 1024,
};

/* A run that ended badly, and whose functions run again apart. */
struct bad_run {
	struct run run;
	enum fault failure;
	char *reason;
};

struct retries {
	struct runs next;
	ARRAY_OF(struct bad_run) bad;
};

static void add_to(struct run *run, struct perf_function *function)
{
	run->items[run->count++] = function;
	run->rows += function->annotation.function.count;
}

/* --stdio2 tells the functions of a file apart by nothing but their names. */
static bool has_namesake(const struct run *run, const struct perf_function *added)
{
	for (const struct symbol *symbol =
		     binary_symbol_at(added->binary, added->annotation.function.start);
	     symbol; symbol = symbols_next_alias(added->annotation.input.symbols, symbol))
		for (size_t i = 0; i < run->count; i++)
			if (run->items[i]->binary == added->binary &&
			    perf_function_is_named(run->items[i], symbol->name))
				return true;
	return false;
}

static const struct arch *arch_of(const struct perf_function *function)
{
	return function->annotation.function.machine.arch;
}

static bool can_join(const struct run *run, const struct perf_function *added)
{
	return run->count < RUN_LIMIT && arch_of(run->items[0]) == arch_of(added) &&
	       (run->view != VIEW_KCORE || run->items[0]->binary == added->binary) &&
	       run->items[0]->has_source == added->has_source && !has_namesake(run, added);
}

void runs_add(struct runs *runs, size_t first_open, enum perf_view view,
	      struct perf_function *const *functions, size_t count)
{
	struct run *run = runs->count > first_open ? &runs->items[runs->count - 1] : NULL;

	for (size_t i = 0; i < count; i++) {
		if (functions[i]->annotation.failure)
			continue;
		if (!run || !can_join(run, functions[i]))
			run = LIST_ADD(runs);
		run->view = view;
		add_to(run, functions[i]);
	}
}

/* What a run needs while it lasts. */
struct launch {
	struct perf_command command;
	struct tui_tour tour;
};

static struct task prepare(struct driver *driver, const struct run *run, struct launch *launch)
{
	const struct perf_function *first = run->items[0];
	const char *dash = run->view ? "-" : "",
		   *suffix = run->view ? view_specs[run->view].name : "";
	const unsigned int extra = (unsigned int)(run->rows / ROWS_PER_SECOND);
	struct buffer data = { 0 };

	launch->command =
		(struct perf_command){ run->name ? xasprintf("%s%s%s", run->name, dash, suffix) :
						   xasprintf("%s-%" PRIu32 "%s%s",
							     arch_of(first)->tools.uname,
							     ++driver->commands, dash, suffix),
				       run->view, .first = first };
	recording_build(&data, run->items, run->count, run->view, driver->style);

	struct task task =
		perf_command_prepare(&launch->command, &driver->workdir, buffer_slice(&data));

	if (run->view == VIEW_TUI) {
		launch->tour = tui_plan(first, task.argv);
		task.function = tui_tour_run;
		task.context = &launch->tour;
	} else if (run->is_traced) {
		task.function = backtrace_run;
		task.context = (void *)launch->command.argv.items;
	}
	task.seconds = driver->subject->seconds;
	if (!task.seconds)
		task.seconds =
			(driver->timeouts < TIMEOUT_LIMIT ? DEFAULT_SECONDS : SHORT_SECONDS) +
			extra;
	task.file_size_limit = OUTPUT_PER_RUN + (uint64_t)run->rows * OUTPUT_PER_ROW;
	buffer_free(&data);
	return task;
}

void driver_fail(struct driver *driver, struct perf_function *function, enum fault failure,
		 char *reason)
{
	function->annotation.failure = failure;
	function->annotation.reason = arena_copy(&driver->text, slice_of(reason));
	free(reason);
}

/* The failure of a main view is that of the whole function. */
static void fail_in_view(struct driver *driver, struct perf_function *function, enum perf_view view,
			 struct view_failure failure)
{
	failure.reason = keep_clean(&driver->text, failure.reason);
	failure.backtrace = keep_clean(&driver->text, failure.backtrace);
	function->failures[view] = failure;
	if (view < MAIN_VIEWS) {
		function->annotation.failure = failure.fault;
		function->annotation.reason = failure.reason;
		function->annotation.backtrace = failure.backtrace;
	}
}

static bool is_block_of(const struct block *block, const struct run *run, size_t index)
{
	const struct perf_function *function = run->items[index];

	if (run->view == VIEW_STDIO)
		return block->sample_count == recording_sample_count(index);
	/* The other views of --stdio have a run for each function. */
	return view_specs[run->view].is_stdio ||
	       ((run->view == VIEW_KCORE || slice_ends_with(block->path, function->binary->path)) &&
		perf_function_is_named(function, block->name));
}

static void take_output(struct driver *driver, const struct run *run, struct slice output)
{
	if (run->view == VIEW_TUI || view_specs[run->view].has_types) {
		/* A function may use no type that perf knows. */
		run->items[0]->printed[run->view] = keep_clean(
			&driver->text,
			output.length || run->view == VIEW_TUI ? output : slice_of("\n"));
		return;
	}
	for (struct block block; output_take_block(&output, run->view, &block);) {
		for (size_t i = 0; i < run->count; i++) {
			struct perf_function *function = run->items[i];
			struct buffer heading = { 0 };

			if (!is_block_of(&block, run, i))
				continue;
			block_add_heading(&heading, &block);
			function->headings[run->view] =
				keep_clean(&driver->text, buffer_slice(&heading));
			function->printed[run->view] = keep_clean(&driver->text, block.lines);
			buffer_free(&heading);
		}
	}
}

/* How a run ended that did not show a function, and how to see that again. */
static char *describe(const struct driver *driver, const struct run *run,
		      const struct perf_command *command, const struct outcome *outcome)
{
	char *ending = outcome_describe(outcome);
	struct buffer out = { 0 };

	if (run->view == VIEW_STDIO)
		buffer_add_string(&out, "--stdio ");
	buffer_add_string(&out, outcome_succeeded(outcome) ? "did not show it" : ending);
	if (outcome_succeeded(outcome) && outcome->err.length) {
		struct slice said = buffer_slice(&outcome->err);

		buffer_add_char(&out, ':');
		for (const size_t limit = out.length + 200; said.length && out.length < limit;) {
			buffer_add_char(&out, ' ');
			text_add_brief(&out, take_line(&said), limit - out.length + 1);
		}
	}
	out.length = slice_trim_end(buffer_slice(&out)).length;
	if (driver->workdir.is_kept)
		buffer_printf(&out, "; run %s/%s.sh", driver->workdir.folder, command->name);

	free(ending);
	return xbuffer_detach(&out);
}

/* Whether perf was built without what the view needs, or is older than that. */
static bool lacks_view(enum perf_view view, const struct outcome *outcome)
{
	const struct slice said = buffer_slice(&outcome->err);

	return (view == VIEW_TUI || view_specs[view].has_types) &&
	       outcome->ending == ENDING_EXITED &&
	       (slice_find(said, "unknown option") || slice_find(said, "missing DWARF support"));
}

static enum fault failure_of(const struct run *run, const struct outcome *outcome,
			     struct slice notes)
{
	/* symbol__annotate: unsupported arch alpha */
	if (outcome->ending == ENDING_EXITED && !notes.length && run->view < MAIN_VIEWS &&
	    slice_find(buffer_slice(&outcome->err), "unsupported arch"))
		return FAULT_UNSUPPORTED;
	if (lacks_view(run->view, outcome))
		return FAULT_UNSUPPORTED;
	if (outcome->ending == ENDING_CRASHED)
		return FAULT_CRASHED;
	return outcome->ending == ENDING_TIMED_OUT ? FAULT_TIMED_OUT : FAULT_MISSING;
}

/* The notes prove whether objdump gave the rows of a function that perf has shown. */
static void check_disassembler(struct driver *driver, struct perf_function *function,
			       struct slice notes)
{
	const char *wanted = driver->subject->disassembler;

	if (!wanted && !notes.length)
		subject_is_broken(driver->subject, JOB_REFUSED,
				  xstrdup("showed rows without running the objdump that it was "
					  "given; name its disassembler with --disassembler"));
	if (wanted && replay_was_asked(notes, function))
		driver_fail(driver, function, FAULT_FELL_BACK,
			    xasprintf("took objdump in place of %s", wanted));
}

/* The function that perf last asked objdump for gets a run of its own. With no such, each does. */
static void split(const struct run *run, struct slice notes, bool has_crashed, struct runs *next)
{
	struct run others = { .view = run->view };
	bool has_suspect = false;

	for (size_t i = 0; i < run->count; i++)
		has_suspect |= replay_was_asked_last(notes, run->items[i]);
	for (size_t i = 0; i < run->count; i++) {
		struct run *part = has_suspect && !replay_was_asked_last(notes, run->items[i]) ?
					   &others :
					   LIST_ADD(next);

		part->view = run->view;
		part->is_traced = has_crashed && part != &others;
		add_to(part, run->items[i]);
	}
	if (others.count)
		*LIST_ADD(next) = others;
}

static void take_outcome(struct driver *driver, const struct run *run,
			 const struct perf_command *command, const struct outcome *outcome,
			 struct retries *later)
{
	struct run absent = { .view = run->view };
	char *reason = describe(driver, run, command, outcome);
	struct buffer notes = { 0 };

	if (outcome->ending == ENDING_NOT_STARTED)
		subject_is_broken(driver->subject, JOB_NOT_STARTED, outcome_describe(outcome));
	perf_command_read_notes(command, &driver->workdir, &notes);

	const enum fault failure = failure_of(run, outcome, buffer_slice(&notes));
	const bool wants_trace =
		failure == FAULT_CRASHED && !run->is_traced && run->view != VIEW_TUI;
	const bool is_final = (run->count == 1 && !wants_trace) || failure == FAULT_UNSUPPORTED ||
			      (failure == FAULT_TIMED_OUT && driver->timeouts >= TIMEOUT_LIMIT);

	driver->timeouts += failure == FAULT_TIMED_OUT;
	driver->works |= failure != FAULT_MISSING;
	/* After a bad end, even a function that was shown whole may be the cause. */
	if (outcome_succeeded(outcome))
		take_output(driver, run, buffer_slice(&outcome->out));
	else if (!is_final)
		*LIST_ADD(&later->bad) = (struct bad_run){ *run, failure, xstrdup(reason) };
	for (size_t i = 0; i < run->count; i++) {
		struct perf_function *function = run->items[i];

		if (function->printed[run->view].length) {
			driver->works = true;
			if (run->view < MAIN_VIEWS)
				check_disassembler(driver, function, buffer_slice(&notes));
		} else if (is_final) {
			fail_in_view(driver, function, run->view,
				     (struct view_failure){
					     failure, slice_of(reason),
					     backtrace_find(buffer_slice(&outcome->err)) });
		} else {
			add_to(&absent, function);
		}
	}
	split(&absent, buffer_slice(&notes), failure == FAULT_CRASHED, &later->next);
	buffer_free(&notes);
	free(reason);
}

static void run_batch(struct driver *driver, const struct run *runs, size_t count,
		      struct retries *later)
{
	struct launch *launches = xcalloc(count, sizeof(*launches));
	struct task *tasks = xcalloc(count, sizeof(*tasks));
	struct outcome *outcomes = xcalloc(count, sizeof(*outcomes));

	for (size_t i = 0; i < count; i++)
		tasks[i] = prepare(driver, &runs[i], &launches[i]);
	children_run(tasks, outcomes, count, driver->subject->parallel, NULL);
	for (size_t i = 0; i < count; i++) {
		take_outcome(driver, &runs[i], &launches[i].command, &outcomes[i], later);
		outcome_free(&outcomes[i]);
		perf_command_free(&launches[i].command);
	}
	free(outcomes);
	free(tasks);
	free(launches);
}

/* If none of its functions fails alone as the run did, the first takes the blame. */
static void blame_whole_run(struct driver *driver, const struct bad_run *bad)
{
	const struct run *run = &bad->run;

	for (size_t i = 0; i < run->count; i++)
		if (run->items[i]->failures[run->view].fault == bad->failure)
			return;

	char *reason = run->count == 1 ?
			       xasprintf("once, and not again, %s", bad->reason) :
			       xasprintf("with %zu other function%s, and not alone, %s",
					 run->count - 1, plural(run->count - 1), bad->reason);

	fail_in_view(driver, run->items[0], run->view,
		     (struct view_failure){ bad->failure, .reason = slice_of(reason) });
	free(reason);
}

static int by_falling_rows(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	const int order = compare_numbers(b->rows, a->rows);
	const int by_file = strcmp(a->items[0]->binary->path, b->items[0]->binary->path);

	if (order || by_file)
		return order ? order : by_file;
	if (a->view != b->view)
		return compare_numbers(a->view, b->view);
	return compare_numbers(a->items[0]->annotation.function.start,
			       b->items[0]->annotation.function.start);
}

void driver_run_views(struct driver *driver, struct runs *runs)
{
	const size_t most = (size_t)driver->subject->parallel * RUNS_PER_PROCESSOR;
	struct retries later = { 0 };

	while (runs->count) {
		struct progress line = progress_start("running perf", runs->count);

		/* The longest start first, so that none is left on one core. */
		qsort(runs->items, runs->count, sizeof(*runs->items), by_falling_rows);
		for (size_t done = 0; done < runs->count; done += most) {
			progress_show(&line, done);
			run_batch(driver, runs->items + done,
				  runs->count - done < most ? runs->count - done : most, &later);
		}
		progress_end(&line);
		free(runs->items);
		*runs = later.next;
		later.next = (struct runs){ 0 };
	}
	for (size_t i = later.bad.count; i--;) {
		blame_whole_run(driver, &later.bad.items[i]);
		free(later.bad.items[i].reason);
	}
	free(later.bad.items);
}

void driver_run(struct driver *driver, struct runs *runs)
{
	struct runs first = *runs;

	*runs = (struct runs){ 0 };
	for (enum perf_view view = 0; view < MAIN_VIEWS; view++) {
		for (size_t r = 0; r < first.count; r++) {
			const struct run *run = &first.items[r];
			struct run left = { .view = view, .name = run->name };

			for (size_t i = 0; i < run->count; i++)
				if (!run->items[i]->annotation.failure)
					add_to(&left, run->items[i]);
			if (left.count)
				*LIST_ADD(runs) = left;
		}
		driver_run_views(driver, runs);
	}
	free(first.items);
}
