#include "runner/input/segments.h"

#include <unistd.h>

enum {
	SHORTEST_SEGMENT = 256 * 1024,
	LONGEST_SEGMENT = 4 * 1024 * 1024, /* its output is held, and each thread has one */
	LEAD_IN = 2048,			   /* enough for a heading, and a row or two above it */
};

struct segment {
	int fd;
	uint64_t position; /* of the stream */
	uint64_t start, end;
	struct reader_fork fork;
	struct error error; /* which the file's own reader will find again, with its line */
};

static size_t read_at_position(void *context, char *into, size_t size, struct error *error)
{
	struct segment *segment = context;
	const ssize_t count = pread(segment->fd, into, size, (off_t)segment->position);

	if (count < 0)
		return error_set(error, 0, "cannot read this file to its end");
	segment->position += (size_t)count;
	return (size_t)count;
}

/* The end of what looks like a heading, or of the file; 0 if neither comes soon enough. */
static uint64_t find_end(int fd, uint64_t start)
{
	char block[16 * 1024];

	for (uint64_t at = start + SHORTEST_SEGMENT; at < start + LONGEST_SEGMENT;
	     at += sizeof(block)) {
		const ssize_t count = pread(fd, block, sizeof(block), (off_t)at);
		const char *found =
			slice_find((struct slice){ block, count > 0 ? (size_t)count : 0 }, ">:");

		if (found)
			return at + (size_t)(found - block);
		if (count < (ssize_t)sizeof(block))
			return UINT64_MAX;
	}
	return 0;
}

struct segment *segments_cut(struct segments *segments)
{
	const struct reader *reader = *segments->reader;
	const uint64_t start = segments->next ? segments->next : reader_offset(reader) - 1;

	if (segments->has_gap || start == UINT64_MAX || start < LEAD_IN || !reader_can_fork(reader))
		return NULL;

	const uint64_t end = find_end(segments->fd, start);

	if (!end)
		return NULL;

	struct segment *segment = xmalloc(sizeof(*segment));

	*segment = (struct segment){ segments->fd, start - LEAD_IN, start, .end = end };
	segment->fork =
		fork_open(reader, (struct stream){ read_at_position, segment }, segment->position);
	segments->next = end;
	return segment;
}

void segments_restart(struct segments *segments)
{
	segments->next = 0;
	segments->has_gap = false;
}

struct function *segment_next(struct segment *segment, struct analyzer *analyzer,
			      struct function *spare)
{
	struct reader *reader = segment->fork.reader;

	if (!segment->fork.first_line) {
		reader_trade_memory(reader, spare);
		fork_skip_to(&segment->fork, segment->start);
	}

	struct function *function =
		reader_offset(reader) <= segment->end ? reader_next(reader, &segment->error) : NULL;

	if (function && analyze(analyzer, function, reader_image(reader), &segment->error))
		return function;
	reader_trade_memory(reader, spare);
	return NULL;
}

bool segments_confirm(struct segments *segments, struct segment *segment)
{
	if (segments->has_gap || error_is_set(&segment->error)) {
		fork_close(&segment->fork);
		segments->has_gap = true;
	} else {
		segments->has_gap = !fork_take_over(&segment->fork, segments->reader);
	}
	free(segments->has_gap ? segment : segments->last_confirmed);
	if (!segments->has_gap)
		segments->last_confirmed = segment;
	return !segments->has_gap;
}

void segments_free(struct segments *segments)
{
	free(segments->last_confirmed);
}
