/*
 * Shares a file's functions among threads. The workers take turns to read a part, which is a run of
 * whole functions; or where the file allows, read its segments side by side. Each then analyses its
 * own part and does the caller's work on it, and the parts' results are joined in the listing's
 * order. So no result depends on the number of workers.
 */
#ifndef RUNNER_INPUT_WORKERS_H
#define RUNNER_INPUT_WORKERS_H

#include "runner/input/listing_file.h"

enum {
	WORKER_LIMIT = 8 /* more would only wait for their turn to read */
};

struct work_item {
	const struct function *function;
	const struct image *image;
	bool is_first;	     /* in the listing */
	unsigned int worker; /* below WORKER_LIMIT; no two visits at a time have the same */
	void *held; /* keeps the part's results; NULL if all before are joined, so none need wait */
};

struct work {
	void *context;
	size_t held_size; /* it is zeroed when a part starts */

	/* Optional. Sees each function before it is analysed, one at a time and in order. */
	void (*see)(void *context, const struct function *function);
	/* Runs in several threads at once, but in only one of them with nothing held. */
	void (*visit)(void *context, const struct work_item *item);
	/* Frees what is held. With `is_wanted`, which an earlier error clears, passes it on first.
	 */
	void (*join)(void *context, void *held, bool is_wanted);

	/*
	 * Allows segments. Their functions, which have no source, bypass `see` and have wrong input
	 * lines. A visit to one may be for nothing, if its results prove to be unwanted.
	 */
	bool may_cut;

	const char *doing; /* names the work in the progress line; or NULL */
};

/* Reads the file to its end or to an error, which listing_file_close() reports. 0 jobs are one. */
void workers_run(struct listing_file *file, unsigned int jobs, const struct work *work);

#endif
