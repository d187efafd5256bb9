#include "runner/os/child_batch.h"

#include "runner/os/message.h"

enum {
	BATCH_LIMIT = 32,   /* tasks in one child */
	BATCHES_WANTED = 64 /* with fewer tasks than this, each has a child to itself */
};

struct batch {
	const struct task *tasks;
	struct outcome *outcomes;
	size_t count;
};

void batch_end_task(int status)
{
	fprintf(stderr, "%c%d\n", '\0', status);
	printf("%c%d\n", '\0', status);
	fflush(stdout); /* so that a crash is blamed on the right task */
}

bool batch_take_result(struct slice *stream, int *status, struct slice *text)
{
	const char *end;

	for (struct slice rest = *stream;
	     rest.length && (end = memchr(rest.text, 0, rest.length));) {
		uint64_t number = 0;

		rest = slice_between(end + 1, slice_end(rest));
		if (slice_take_decimal(&rest, &number) && number <= UINT8_MAX &&
		    slice_take(&rest, "\n")) {
			*status = (int)number;
			*text = slice_between(stream->text, end);
			*stream = rest;
			return true;
		}
	}
	*text = *stream;
	return false;
}

static int run_batch(void *context)
{
	const struct batch *batch = context;

	for (size_t i = 0; i < batch->count; i++)
		batch_end_task(batch->tasks[i].function(batch->tasks[i].context));
	return 0;
}

/* Gives the tasks that ran their outcomes, and takes them out of the batch. */
static void share_outcome(struct batch *batch, const struct outcome *whole)
{
	struct slice out = buffer_slice(&whole->out), err = buffer_slice(&whole->err), text;
	bool has_ended = true;

	for (size_t done = 0; batch->count && has_ended; done++) {
		struct outcome *outcome = batch->outcomes;
		int status = whole->code;

		has_ended = batch_take_result(&out, &status, &text);
		/* The earlier tasks have used some of this one's time, so it starts anew. */
		if (!has_ended && whole->ending == ENDING_TIMED_OUT && done)
			return;
		*outcome = (struct outcome){ has_ended ? ENDING_EXITED : whole->ending,
					     .code = status };
		buffer_add(&outcome->out, text);
		batch_take_result(&err, &status, &text);
		buffer_add(&outcome->err, text);
		*batch = (struct batch){ batch->tasks + 1, outcome + 1, batch->count - 1 };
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
	struct batch *batches = xcalloc(count, sizeof(*batches));
	size_t left = 0;

	for (size_t first = 0; first < count; first += size)
		batches[left++] = (struct batch){ tasks + first, outcomes + first,
						  count - first < size ? count - first : size };
	while (left)
		left = run_round(batches, left, parallel, doing);
	free(batches);
}
