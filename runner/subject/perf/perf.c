/* perf as a subject: puts each listing's functions into files, runs perf, and judges its rows. */
#include "core/base/memory.h"
#include "runner/input/case_files.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"
#include "runner/subject/perf/columns.h"
#include "runner/subject/perf/extra_views.h"
#include "runner/subject/perf/join.h"
#include "runner/subject/perf/probe.h"
#include "runner/subject/perf/real_file.h"
#include "runner/subject/perf/replay.h"
#include "runner/subject/perf/script.h"
#include "runner/subject/perf/stub.h"

#include <inttypes.h>

enum {
	/*
	 * This bounds memory. A whole libc fits, so that the other functions run beside its
	 * longest, which can take perf as long as all of them.
	 */
	QUEUED_ROW_LIMIT = 1 << 19,
};

/* The listing that is being read. */
struct reading {
	struct job *job;
	struct real_file real;	    /* without a path if there is none */
	bool is_of_real;	    /* that file is the input itself */
	struct symbols known;	    /* those that came with the listing */
	struct symbols debug;	    /* all that xanno has found for the real file */
	struct perf_functions read; /* and not yet in a file */
	size_t rows;
	bool has_symbols_file;
	bool wants_extra_views;
	bool has_own_symbols; /* perf finds functions in the real file */
};

struct perf {
	struct driver driver;
	struct probes probes;
	unsigned int flags; /* of enum read_flag */
	struct reading reading;
	uint32_t files; /* how many were written */

	/* What waits for perf, in the listings' order. */
	struct perf_functions queue;
	size_t queued_rows;
	ARRAY_OF(struct binary *) binaries;
	struct runs runs;
	size_t first_open_run; /* those before it belong to other cases */
};

static struct binary *add_binary(struct perf *perf)
{
	struct binary *binary = xcalloc(1, sizeof(*binary));

	*LIST_ADD(&perf->binaries) = binary; /* NOLINT(bugprone-sizeof-expression): pointers */
	return binary;
}

/* Takes functions that are placed in one file, by rising address. */
static void add_runs(struct perf *perf, struct perf_function *const *functions, size_t count)
{
	replay_write_rows(perf->driver.workdir.folder, functions, count);
	for (size_t i = 0; i < count; i++) {
		char *reason = probes_reason_to_skip(&perf->probes, &perf->driver, functions[i]);

		if (reason)
			driver_fail(&perf->driver, functions[i], FAULT_UNSUPPORTED, reason);
		perf->driver.works |= reason != NULL;
	}
	runs_add(&perf->runs, perf->first_open_run, VIEW_STDIO2, functions, count);
}

/* Returns false if the file has no symbol for any code, so that perf can do nothing with it. */
static bool place_in_real_file(struct perf *perf)
{
	struct reading *reading = &perf->reading;
	struct binary *binary = add_binary(perf);
	struct perf_functions taken = { 0 };

	binary->debug_symbols = reading->debug;
	reading->debug = (struct symbols){ 0 };
	if (!real_file_describe(&reading->real, binary))
		return false;
	for (size_t i = 0; i < reading->read.count; i++) {
		struct perf_function *function = reading->read.items[i];
		struct function *listed = &function->annotation.function;
		const struct slice object = function_object(listed);

		if ((reading->is_of_real || !object.length || slice_is(object, OBJECT_NAME)) &&
		    (!taken.count ||
		     listed->start >= taken.items[taken.count - 1]->annotation.function.end) &&
		    real_file_take(&reading->real, binary, listed)) {
			perf_function_place(function, binary);
			perf_functions_add(&taken, function);
		}
	}
	if (!taken.count)
		return reading->has_own_symbols;
	binary->path = xasprintf("/stub-%" PRIu32, ++perf->files);
	workdir_add_file(&perf->driver.workdir, binary->path, reading->real.path);
	add_runs(perf, taken.items, taken.count);
	free((void *)taken.items);
	return true;
}

static void place_in_stubs(struct perf *perf)
{
	const struct reading *reading = &perf->reading;
	struct perf_functions left = { 0 };

	for (size_t i = 0; i < reading->read.count; i++)
		if (!reading->read.items[i]->binary)
			perf_functions_add(&left, reading->read.items[i]);
	for (size_t done = 0, count = 0; done < left.count; done += count) {
		struct binary *binary = add_binary(perf);

		count = stub_count(left.items + done, left.count - done);
		binary->path = xasprintf("/stub-%" PRIu32, ++perf->files);
		binary->has_symbols_file = reading->has_symbols_file;
		stub_write(binary, perf->driver.workdir.folder, left.items + done, count,
			   symbols_in(&reading->known, 0));
		add_runs(perf, left.items + done, count);
	}
	free((void *)left.items);
}

static void judge(struct perf *perf, struct perf_function *function)
{
	const struct record_sink sink = job_sink(function->job, perf->flags);
	struct driver *driver = &perf->driver;
	const char *disassembler = driver->subject->disassembler;

	function->annotation.input.is_bytes_only = disassembler != NULL;
	function->annotation.is_other_dialect = function->job->is_other_dialect && !disassembler;
	if (!function->annotation.failure && !join_rows(function, &driver->text))
		driver_fail(driver, function, FAULT_MISSING,
			    xstrdup("showed its name, but not its rows"));
	if (!function->annotation.failure && disassembler &&
	    !probes_know_rows(&perf->probes, function))
		driver_fail(driver, function, FAULT_FELL_BACK,
			    xasprintf("took another disassembler in place of %s", disassembler));
	verify_free_text(&(struct record_sink){ .records = &function->judged },
			 &function->annotation);
	for (size_t i = 0; i < function->judged.count; i++)
		sink_add(&sink, &function->judged.items[i]);
	for (enum perf_view view = 0; view < MAIN_VIEWS && !function->annotation.failure; view++)
		extra_judge(function, view, &sink);
	if (!function->views)
		records_free(&function->judged);
}

static void judge_extra_views(struct perf *perf)
{
	struct runs runs = extra_runs(&perf->queue);

	driver_run_views(&perf->driver, &runs);
	for (size_t i = 0; i < perf->queue.count; i++) {
		struct perf_function *function = perf->queue.items[i];
		const struct record_sink sink = job_sink(function->job, perf->flags);

		for (enum perf_view view = MAIN_VIEWS; view < VIEW_COUNT; view++)
			if (function->views >> view & 1 && !function->annotation.failure)
				extra_judge(function, view, &sink);
	}
}

static void judge_queue(struct perf *perf)
{
	struct driver *driver = &perf->driver;

	driver_run(driver, &perf->runs);
	if (perf->queue.count && !driver->works) {
		const struct perf_function *first = perf->queue.items[0];
		const struct symbol *symbol =
			binary_symbol_at(first->binary, first->annotation.function.start);

		subject_is_broken(driver->subject, JOB_REFUSED,
				  xasprintf("annotated nothing: for %.*s, it %.*s",
					    SLICE_ARGS(symbol->name),
					    SLICE_ARGS(first->annotation.reason)));
	}
	for (size_t i = 0; i < perf->queue.count; i++)
		judge(perf, perf->queue.items[i]);
	judge_extra_views(perf);
}

static void empty_queue(struct perf *perf)
{
	for (size_t i = 0; i < perf->queue.count; i++)
		perf_function_free(perf->queue.items[i]);
	for (size_t i = 0; i < perf->binaries.count; i++)
		binary_free(perf->binaries.items[i]);
	arena_free(&perf->driver.text);
	perf->queue.count = perf->binaries.count = perf->queued_rows = perf->first_open_run = 0;
}

static void flush(struct perf *perf)
{
	judge_queue(perf);
	empty_queue(perf);
}

/* Where the input is the real file, what has no symbol there is no function to perf. */
static void queue_what_was_read(struct perf *perf)
{
	struct reading *reading = &perf->reading;
	const size_t first = perf->queue.count;

	if (!reading->read.count)
		return;
	reading->has_own_symbols = reading->real.path && place_in_real_file(perf);
	if (!reading->has_own_symbols || !reading->is_of_real)
		place_in_stubs(perf);
	for (size_t i = 0; i < reading->read.count; i++) {
		if (reading->read.items[i]->binary)
			perf_functions_add(&perf->queue, reading->read.items[i]);
		else
			perf_function_free(reading->read.items[i]);
	}
	if (reading->wants_extra_views)
		extra_choose(perf->queue.items + first, perf->queue.count - first,
			     perf->driver.subject->only_view);
	reading->wants_extra_views = false;
	/* A kernel has the architecture of its recording, which for a library names this host. */
	for (size_t i = first; i < perf->queue.count && perf->driver.style.is_of_this_host; i++)
		if (host_arch_unlike(perf->queue.items[i]->annotation.function.machine.arch))
			perf->queue.items[i]->views &= ~(UINT32_C(1) << VIEW_KCORE);
	perf->queued_rows += reading->rows;
	reading->read.count = reading->rows = 0;
}

static void copy_symbols(struct symbols *to, const struct symbols *from)
{
	symbols_free(to);
	for (size_t i = 0; i < from->count; i++)
		if (from->items[i].name.length)
			symbols_add(to, &from->items[i]);
	symbols_sort(to);
}

static void add_function(void *context, const struct function *function, const struct image *image)
{
	struct perf *perf = context;
	struct reading *reading = &perf->reading;
	size_t first = 0;

	if (!reading->read.count && reading->has_symbols_file)
		copy_symbols(&reading->known, &image->symbols);
	if (!reading->read.count && reading->is_of_real && perf->driver.subject->disassembler)
		copy_symbols(&reading->debug, &image->symbols);
	while (first < function->count && !row_has_words(function, first))
		first++;
	if (first == function->count)
		return;
	perf_function_copy(&reading->read, function)->job = reading->job;
	reading->rows += function->count;
	if (reading->rows >= QUEUED_ROW_LIMIT) {
		queue_what_was_read(perf);
		flush(perf);
	}
}

static void read_job(struct perf *perf, struct job *job, bool wants_extra_views)
{
	struct listing_request request = job_request(job);
	const char *path = path_is_stdin(request.path) ? "" : request.path;
	const int folder = (int)(strlen(path) - path_base(slice_of(path)).length);
	const bool is_of_case = slice_ends_with(slice_of(path), LISTING_SUFFIX) &&
				file_exists(PATH_OF("%.*scase.ini", folder, path));
	const char *object = PATH_OF("%.*s" OBJECT_NAME, folder, path);
	const char *symbols = PATH_OF("%.*s" SYMBOLS_NAME, folder, path);
	const bool has_object = is_of_case && file_exists(object);
	struct reading *reading = &perf->reading;

	if (!request.symbols_path && is_of_case && file_exists(symbols))
		request.symbols_path = symbols;
	*reading = (struct reading){ job, .has_symbols_file = request.symbols_path != NULL,
				     .wants_extra_views = wants_extra_views };
	if (!reading->has_symbols_file)
		reading->is_of_real =
			real_file_open(&reading->real, has_object ? object : path) && !has_object;
	request.any_source = true;
	request.source = reading->is_of_real && reading->real.has_lines;
	job->records.column_moved = column_moved;
	job->state = JOB_DONE;
	job->has_records = job->is_judged =
		listing_visit(&request, add_function, perf, job->file.path ? NULL : &job->error);
	queue_what_was_read(perf);
	real_file_close(&reading->real);
	symbols_free(&reading->known);
	symbols_free(&reading->debug);
	free((void *)reading->read.items);
}

/*
 * A function's verdict must not depend on what else was selected. So it shares a run only with
 * those of its input, or in a corpus of its case, which a pattern selects whole.
 */
static bool is_of_same_case(const struct job *job, const struct job *before)
{
	return job->case_name && before->case_name &&
	       strcmp(job->case_name, before->case_name) == 0;
}

/* Of a case's listings, the first in the words that perf asks for gets the extra views. */
static size_t choose_listing(const struct jobs *jobs, size_t first)
{
	for (size_t i = first;
	     i < jobs->count && is_of_same_case(&jobs->items[i], &jobs->items[first]); i++)
		if (!jobs->items[i].is_other_dialect)
			return i;
	return first;
}

static void perf_read(struct subject *subject, struct jobs *jobs, unsigned int flags)
{
	struct perf *perf = subject->state;

	perf->flags = flags;
	for (size_t i = 0, chosen = 0; i < jobs->count; i++) {
		if (!i || !is_of_same_case(&jobs->items[i], &jobs->items[i - 1])) {
			chosen = choose_listing(jobs, i);
			if (perf->queued_rows >= QUEUED_ROW_LIMIT)
				flush(perf);
			perf->first_open_run = perf->runs.count;
		}
		read_job(perf, &jobs->items[i], i == chosen);
	}
	flush(perf);
}

static void perf_write_script(struct subject *subject, const struct script_request *request,
			      struct buffer *out)
{
	struct job job = { request->path, request->arch, .name = request->path };

	subject_start(subject);

	struct perf *perf = subject->state;

	perf->flags = READ_AND_KEEP;
	read_job(perf, &job, true);
	judge_queue(perf);
	script_write(out, request, &perf->driver, &perf->queue, &job.records);
	empty_queue(perf);
	job_free(&job);
	subject_stop(subject);
}

static void perf_start(struct subject *subject)
{
	struct perf *perf = xcalloc(1, sizeof(*perf));

	subject->state = perf;
	perf->driver.subject = subject;
	/* For another machine's recording, perf takes a cross objdump and none of its libraries. */
	perf->driver.style =
		(struct recording_style){ subject->in_target_order, subject->disassembler != NULL };
	workdir_open(&perf->driver.workdir, subject);
}

static void perf_stop(struct subject *subject)
{
	struct perf *perf = subject->state;

	workdir_close(&perf->driver.workdir);
	probes_free(&perf->probes);
	free((void *)perf->queue.items);
	free((void *)perf->binaries.items);
	free(perf);
}

const struct subject_ops perf_ops = {
	.kind = "perf",
	.make_arguments = "-C tools/perf",
	.is_scored = true,
	.has_own_baselines = true,
	.has_extra_views = true,
	.can_keep = true,
	.has_disassemblers = true,
	.read = perf_read,
	.write_script = perf_write_script,
	.start = perf_start,
	.stop = perf_stop,
};
