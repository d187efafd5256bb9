/*
 * Cuts a long listing in a regular file into segments of whole functions, which several threads can
 * read at once, each with a fork (fork.h) of the file's reader.
 */
#ifndef RUNNER_INPUT_SEGMENTS_H
#define RUNNER_INPUT_SEGMENTS_H

#include "core/analyze/analyze.h"
#include "core/read/fork.h"

/* Start one with the first two. It must outlive the reader. */
struct segments {
	int fd;
	struct reader **reader; /* the file's, which each confirmed segment moves on to its end */

	uint64_t next; /* where the next starts; 0 for wherever the reader stands */
	bool has_gap;  /* one was not confirmed, so no later one can be */
	struct segment *last_confirmed;
};

/*
 * Returns NULL if the file's own reader must go on, once all the segments have ended. After it has,
 * segments_restart() allows new ones.
 */
struct segment *segments_cut(struct segments *segments);
void segments_restart(struct segments *segments);

/*
 * Its next function, analysed; or NULL. It borrows the memory of `spare` until then. Only this may
 * run beside the other calls.
 */
struct function *segment_next(struct segment *segment, struct analyzer *analyzer,
			      struct function *spare);

/* Call it on each in turn. Returns whether its functions were the listing's next ones. */
bool segments_confirm(struct segments *segments, struct segment *segment);

void segments_free(struct segments *segments);

#endif
