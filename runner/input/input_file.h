/* A file that a user names, or stdin, opened so that its first bytes can decide how it is read. */
#ifndef RUNNER_INPUT_INPUT_FILE_H
#define RUNNER_INPUT_INPUT_FILE_H

#include "core/base/input.h"

struct input_file {
	int fd;
	char *copy; /* a scratch file that `fd` is open on in the input's place, or NULL */
	char *name; /* what a copy is to be called: "xfs.ko" for "xfs.ko.xz" */
	char head[8];
	size_t head_length;
	size_t head_read; /* how much of that the stream has given */
};

/*
 * A compressed file is unpacked, and an ELF file or a recording from a pipe is saved, since those
 * are read more than once. Close the file whether or not this succeeds.
 */
bool input_file_open(struct input_file *file, const char *path, struct error *error);
void input_file_close(struct input_file *file);

/* Takes over `opened` if that is an open file, and leaves it zeroed. Otherwise opens the path. */
bool input_file_take(struct input_file *file, struct input_file *opened, const char *path,
		     struct error *error);

static inline struct slice input_file_head(const struct input_file *file)
{
	return (struct slice){ file->head, file->head_length };
}

/* Whether it starts as an ELF file or an archive does. */
bool input_file_is_elf(const struct input_file *file);

bool input_file_is_core(const struct input_file *file);
bool input_file_is_recording(const struct input_file *file);

/* All of it, from its first byte. */
struct stream input_file_stream(struct input_file *file);

/* Adds all that a stream has left. */
void stream_read_all(struct stream stream, struct buffer *text, struct error *error);

#endif
