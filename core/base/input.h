/* Cuts a stream of outside text into clean lines (see clean.h). Every text reader starts here. */
#ifndef CORE_BASE_INPUT_H
#define CORE_BASE_INPUT_H

#include "core/base/buffer.h"

enum {
	INPUT_LINE_LIMIT = 4 * 1024 * 1024
};

struct stream {
	/* Returns how many bytes it stored: 0 at the end, and 0 with `error` set on failure. */
	size_t (*read)(void *context, char *into, size_t size, struct error *error);
	void *context;
};

/* A stream that uses up `*text`. */
struct stream stream_of_slice(struct slice *text);

/* Start one as `{ .stream = stream }`. */
struct input {
	struct stream stream;
	uint64_t line_number; /* of the line last returned */

	struct buffer window;	/* what has been read; `start` on is not yet returned */
	uint64_t window_offset; /* in the stream */
	size_t start;
	size_t searched; /* no line ends between `start` and this */
	struct buffer cleaned;
	bool plain;	   /* the window needs no cleaning */
	bool has_markup;   /* the text so far has some of what markup.h removes */
	bool after_return; /* the last line ended in CR, so an LF may follow */
	bool ended;
};

/*
 * The next line, without its LF, CRLF or CR; valid until the next call. Returns false at the
 * end, and with `error` set for a failed read, a line past the limit or a file that is not text.
 */
bool input_next(struct input *input, struct slice *line, struct error *error);

/* The part of `window` that is not yet returned; empty if it needs cleaning or has markup. */
struct span input_ahead(const struct input *input);

/* Passes over whole lines of that part. */
void input_skip(struct input *input, size_t length, uint64_t lines);

void input_free(struct input *input);

/* The line without its indentation and "> " mail quoting. */
struct slice input_unquote(struct slice line);

#endif
