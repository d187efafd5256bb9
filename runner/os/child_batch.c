#include "runner/os/child_batch.h"

#include "core/base/memory.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	BATCH_LIMIT = 32,   /* tasks in one child */
	BATCHES_WANTED = 64 /* with fewer tasks than this, each has a child to itself */
};

/* How a task ended, and how much its child had written by then. The child shares this memory. */
struct mark {
	bool is_set;
	int status;
	size_t out_end, err_end;
};

struct batch {
	const struct task *tasks;
	struct outcome *outcomes;
	struct mark *marks;
	size_t count;
};

static int run_batch(void *context)
{
	const struct batch *batch = context;

	for (size_t i = 0; i < batch->count; i++) {
		const int status = batch->tasks[i].function(batch->tasks[i].context);

		fflush(NULL);
		batch->marks[i] =
			(struct mark){ true, status, (size_t)lseek(STDOUT_FILENO, 0, SEEK_CUR),
				       (size_t)lseek(STDERR_FILENO, 0, SEEK_CUR) };
	}
	return 0;
}

static void copy_between(struct buffer *to, const struct buffer *from, size_t start, size_t end)
{
	buffer_add(to, slice_skip(slice_head(buffer_slice(from), end), start));
}

/* Gives the tasks that ran their outcomes, and takes them out of the batch. */
static void share_outcome(struct batch *batch, const struct outcome *whole)
{
	struct mark last = { .is_set = true };

	for (size_t done = 0; batch->count && last.is_set; done++) {
		struct mark mark = *batch->marks;
		struct outcome *outcome = batch->outcomes;

		/* The earlier tasks have used some of this one's time, so it starts anew. */
		if (!mark.is_set && whole->ending == ENDING_TIMED_OUT && done)
			return;
		*outcome = (struct outcome){ ENDING_EXITED, .code = mark.status };
		if (!mark.is_set) {
			*outcome = (struct outcome){ whole->ending, .code = whole->code };
			mark.out_end = whole->out.length;
			mark.err_end = whole->err.length;
		}
		copy_between(&outcome->out, &whole->out, last.out_end, mark.out_end);
		copy_between(&outcome->err, &whole->err, last.err_end, mark.err_end);
		last = mark;
		*batch = (struct batch){ batch->tasks + 1, outcome + 1, batch->marks + 1,
					 batch->count - 1 };
	}
}

/* Returns how many batches still have tasks. Those come first. */
static size_t run_round(struct batch *batches, size_t count, unsigned int parallel,
			const char *doing)
{
	struct task *tasks = xcalloc(count, sizeof(*tasks));
	struct outcome *outcomes = xcalloc(count, sizeof(*outcomes));
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		tasks[i] = *batches[i].tasks;
		tasks[i].function = run_batch;
		tasks[i].context = &batches[i];
	}
	children_run(tasks, outcomes, count, parallel, doing);
	for (size_t i = 0; i < count; i++) {
		share_outcome(&batches[i], &outcomes[i]);
		outcome_free(&outcomes[i]);
		if (batches[i].count)
			batches[left++] = batches[i];
	}
	free(tasks);
	free(outcomes);
	return left;
}

void children_run_batched(const struct task *tasks, struct outcome *outcomes, size_t count,
			  unsigned int parallel, const char *doing)
{
	const size_t even = count / BATCHES_WANTED + 1;
	const size_t size = even < BATCH_LIMIT ? even : BATCH_LIMIT;
	const size_t bytes = (count + 1) * sizeof(struct mark);
	struct mark *marks =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct batch *batches = xcalloc(count, sizeof(*batches));
	size_t left = 0;

	if (marks == MAP_FAILED)
		die_out_of_memory();
	for (size_t first = 0; first < count; first += size)
		batches[left++] = (struct batch){ tasks + first, outcomes + first, marks + first,
						  count - first < size ? count - first : size };
	while (left)
		left = run_round(batches, left, parallel, doing);
	munmap(marks, bytes);
	free(batches);
}
