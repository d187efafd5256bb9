#include "runner/input/workers.h"

#include "core/analyze/analyze.h"
#include "core/base/memory.h"
#include "runner/os/child.h"
#include "runner/os/progress.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
	PART_ROWS = 4096,	/* a part ends with the function that reaches this many */
	HUGE_ROWS = 128 * 1024, /* only one such function is in memory at a time */
	OPEN_PARTS = 16,	/* how many may have been read and not yet joined */
};

struct open_part {
	struct segment *segment; /* or NULL */
	void *held;		 /* or NULL */
	struct error error;
	bool is_done;
};

struct pool {
	struct listing_file *file;
	const struct work *work;
	unsigned int jobs;

	pthread_mutex_t reading; /* guards the file, and what follows here */
	size_t parts_read;
	size_t parts_to_last_segment;
	size_t rows_read;
	bool is_all_read;
	struct progress progress;

	pthread_mutex_t
		joining; /* guards the rest, though the atomic ones may be read without it */
	pthread_cond_t has_joined;
	struct segments *segments; /* or NULL */
	struct open_part parts[OPEN_PARTS];
	atomic_size_t parts_joined;
	atomic_bool has_failed;
	struct error error; /* the first in the listing's order */
};

struct worker {
	struct pool *pool;
	unsigned int number;
	pthread_t thread;
	struct analyzer analyzer;

	size_t part;
	ARRAY_OF(struct function) copies; /* all but the function that fills the part */
	struct function *last;		  /* that one, or NULL */
	struct function spare;		  /* traded for the reader's, to save copying a long one */
	bool is_reading;		  /* `last` is still the reader's own */
};

static void wait_for_joined(struct pool *pool, size_t count)
{
	pthread_mutex_lock(&pool->joining);
	while (pool->parts_joined < count)
		pthread_cond_wait(&pool->has_joined, &pool->joining);
	pthread_mutex_unlock(&pool->joining);
}

static void read_functions(struct worker *worker, struct error *error)
{
	struct pool *pool = worker->pool;
	const struct work *work = pool->work;
	size_t rows = 0;

	while ((worker->last = listing_file_read(pool->file, error))) {
		if (work->see)
			work->see(work->context, worker->last);
		rows += worker->last->count;
		progress_show(&pool->progress, pool->rows_read += worker->last->count);
		if (rows >= PART_ROWS || pool->jobs == 1)
			return;
		function_copy(LIST_ADD(&worker->copies), worker->last);
	}
	pool->is_all_read = true;
}

/* Returns false if the part must come from the file's own reader, which is then free. */
static bool cut_segment(struct pool *pool, struct open_part *part)
{
	if (!pool->segments)
		return false;
	pthread_mutex_lock(&pool->joining);
	part->segment = segments_cut(pool->segments);
	pthread_mutex_unlock(&pool->joining);
	if (part->segment) {
		pool->parts_to_last_segment = pool->parts_read;
		return true;
	}
	wait_for_joined(pool, pool->parts_to_last_segment);
	segments_restart(pool->segments);
	return false;
}

/* Returns false if none is left. `has_more` tells whether another may follow. */
static bool read_part(struct worker *worker, bool *has_more)
{
	struct pool *pool = worker->pool;

	pthread_mutex_lock(&pool->reading);
	if (pool->is_all_read || pool->has_failed) {
		pthread_mutex_unlock(&pool->reading);
		return false;
	}
	worker->part = pool->parts_read++;
	if (worker->part >= OPEN_PARTS)
		wait_for_joined(pool, worker->part - OPEN_PARTS + 1);

	struct open_part *part = &pool->parts[worker->part % OPEN_PARTS];

	worker->last = NULL;
	if (!cut_segment(pool, part))
		read_functions(worker, &part->error);
	*has_more = !pool->is_all_read;
	worker->is_reading = worker->last && (pool->jobs == 1 || worker->last->count >= HUGE_ROWS);
	if (worker->is_reading) {
		wait_for_joined(pool, worker->part); /* so that its output need not be held */
		return true;
	}
	if (worker->last) {
		const struct function last = *worker->last;

		*worker->last = worker->spare;
		worker->spare = last;
		worker->last = &worker->spare;
	}
	pthread_mutex_unlock(&pool->reading);
	return true;
}

static void join_held(const struct pool *pool, struct open_part *part)
{
	const bool is_confirmed = !part->segment || segments_confirm(pool->segments, part->segment);

	if (part->held)
		pool->work->join(pool->work->context, part->held,
				 is_confirmed && !pool->has_failed);
	free(part->held);
	part->held = NULL;
}

/* Returns false if the rest of the part is not wanted. */
static bool visit_function(struct worker *worker, struct function *function, bool is_first)
{
	const struct pool *pool = worker->pool;
	const struct work *work = pool->work;
	struct open_part *part = &worker->pool->parts[worker->part % OPEN_PARTS];
	const struct image *image = listing_file_image(pool->file);
	struct error error = { 0 };

	if (!listing_file_analyze(pool->file, &worker->analyzer, function, &error)) {
		part->error = error; /* the reader's, if any, comes later in the listing */
		return false;
	}
	if (pool->parts_joined == worker->part)
		join_held(pool, part);
	else if (!part->held)
		part->held = xcalloc(1, work->held_size);
	if (pool->has_failed)
		return false;
	/* A worker that runs alone goes by one number, so that only one's memory grows huge. */
	work->visit(work->context,
		    &(struct work_item){ function, image, is_first,
					 worker->is_reading ? 0 : worker->number, part->held });
	return true;
}

/* Whoever ends the oldest part joins it, and all after it that are done. */
static void end_part(struct pool *pool, size_t number)
{
	pthread_mutex_lock(&pool->joining);
	pool->parts[number % OPEN_PARTS].is_done = true;
	for (struct open_part *part;
	     (part = &pool->parts[pool->parts_joined % OPEN_PARTS])->is_done;
	     pool->parts_joined++) {
		join_held(pool, part);
		if (!pool->has_failed && error_is_set(&part->error)) {
			pool->error = part->error;
			pool->has_failed = true;
		}
		*part = (struct open_part){ 0 };
	}
	pthread_cond_broadcast(&pool->has_joined);
	pthread_mutex_unlock(&pool->joining);
}

static void visit_segment(struct worker *worker, struct open_part *part)
{
	const struct work *work = worker->pool->work;
	struct work_item item = { .image = listing_file_image(worker->pool->file),
				  .worker = worker->number,
				  .held = part->held = xcalloc(1, work->held_size) };

	while ((item.function = segment_next(part->segment, &worker->analyzer, &worker->spare)))
		work->visit(work->context, &item);
}

static void do_part(struct worker *worker)
{
	struct open_part *part = &worker->pool->parts[worker->part % OPEN_PARTS];
	bool is_wanted = true;

	if (part->segment)
		visit_segment(worker, part);
	for (size_t i = 0; i < worker->copies.count; i++) {
		is_wanted = is_wanted &&
			    visit_function(worker, &worker->copies.items[i], !worker->part && !i);
		function_free(&worker->copies.items[i]);
	}
	if (is_wanted && worker->last)
		visit_function(worker, worker->last, !worker->part && !worker->copies.count);
	worker->copies.count = 0;
	end_part(worker->pool, worker->part);
	if (!worker->last || !worker->is_reading)
		return;
	/* Otherwise each worker's spare would come to be as large. */
	if (worker->last->count >= HUGE_ROWS)
		function_free(worker->last);
	pthread_mutex_unlock(&worker->pool->reading);
}

static void *do_parts(void *context)
{
	struct worker *worker = context;

	while (read_part(worker, &(bool){ false }))
		do_part(worker);
	analyzer_free(&worker->analyzer);
	function_free(&worker->spare);
	free(worker->copies.items);
	return NULL;
}

void workers_run(struct listing_file *file, unsigned int jobs, const struct work *work)
{
	struct pool pool = { file,
			     work,
			     jobs > WORKER_LIMIT ? WORKER_LIMIT : jobs + !jobs,
			     .progress = progress_start(work->doing, 0),
			     .reading = PTHREAD_MUTEX_INITIALIZER,
			     .joining = PTHREAD_MUTEX_INITIALIZER,
			     .has_joined = PTHREAD_COND_INITIALIZER };
	struct worker workers[WORKER_LIMIT] = { { .pool = &pool } };
	unsigned int count = 1;
	bool has_more = false;

	if (work->may_cut && pool.jobs > 1)
		pool.segments = listing_file_segments(file);
	/* A file of one part needs no thread. If one cannot be had, the others do its share. */
	read_part(workers, &has_more);
	child_block_signal();
	for (; has_more && count < pool.jobs; count++) {
		workers[count] = (struct worker){ &pool, .number = count };
		if (pthread_create(&workers[count].thread, NULL, do_parts, &workers[count]))
			break;
	}
	do_part(workers);
	do_parts(workers);
	while (--count)
		pthread_join(workers[count].thread, NULL);
	progress_end(&pool.progress);
	listing_file_fail(file, &pool.error);
}
