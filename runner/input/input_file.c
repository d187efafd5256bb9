#include "runner/input/input_file.h"

#include "core/base/choices.h"
#include "core/base/memory.h"
#include "core/recording/recording.h"
#include "runner/os/child.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/stdin.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	COPY_LIMIT_GIB = 4
};

static const struct packing {
	const char *magic;
	const char *command;
	const char *suffix;
} packings[] = {
	{ "\x1f\x8b", "gzip -dc", ".gz" },
	{ "\3757zXZ", "xz -dc", ".xz" },
	{ "\x28\xb5\x2f\xfd", "zstd -dcq", ".zst" },
};

bool input_file_is_elf(const struct input_file *file)
{
	return choices_match("\177ELF|!<arch>\n|!<thin>\n", input_file_head(file), AT_START);
}

bool input_file_is_core(const struct input_file *file)
{
	uint8_t type[2];

	return slice_starts_with(input_file_head(file), ELFMAG) &&
	       pread(file->fd, type, sizeof(type), EI_NIDENT) == sizeof(type) &&
	       type[file->head[EI_DATA] == ELFDATA2MSB] == ET_CORE;
}

bool input_file_is_recording(const struct input_file *file)
{
	return recording_starts(input_file_head(file));
}

static size_t read_file(void *context, char *into, size_t size, struct error *error)
{
	struct input_file *file = context;
	const size_t left = file->head_length - file->head_read, count = left < size ? left : size;
	const struct stream rest = stream_of_fd(&file->fd);

	if (!left)
		return rest.read(rest.context, into, size, error);
	memcpy(into, file->head + file->head_read, count);
	file->head_read += count;
	return count;
}

struct stream input_file_stream(struct input_file *file)
{
	return (struct stream){ read_file, file };
}

void stream_read_all(struct stream stream, struct buffer *text, struct error *error)
{
	for (size_t count = 1; count; text->length += count) {
		buffer_reserve(text, BUFSIZ);
		count = stream.read(stream.context, text->text + text->length, BUFSIZ, error);
	}
}

static bool read_head(struct input_file *file, struct error *error)
{
	const struct stream stream = stream_of_fd(&file->fd);

	file->head_length = file->head_read = 0;
	if (file->fd < 0)
		return error_set(error, 0, "%s", strerror(errno));
	for (size_t count = 1; count && file->head_length < sizeof(file->head);
	     file->head_length += count)
		count = stream.read(stream.context, file->head + file->head_length,
				    sizeof(file->head) - file->head_length, error);
	return !error_is_set(error);
}

static bool refuse_size(struct error *error)
{
	return error_set(error, 0,
			 "this passes the limit of %d GiB for what is piped or compressed; "
			 "give the plain file's name",
			 COPY_LIMIT_GIB);
}

static void copy_to(struct input_file *file, int out, struct error *error)
{
	char block[64 * 1024];
	uint64_t total = 0;

	for (size_t count;
	     !error_is_set(error) && (count = read_file(file, block, sizeof(block), error));) {
		if ((total += count) >> 30 >= COPY_LIMIT_GIB)
			refuse_size(error);
		else if (!fd_write_all(out, (struct slice){ block, count }))
			error_set(error, 0, "%s: %s; set TMPDIR", temporary_folder(),
				  strerror(errno));
	}
}

static void unpack_to(const struct input_file *file, const struct packing *packing, int out,
		      struct error *error)
{
	struct strvec argv = { 0 };
	struct outcome outcome;
	struct child child;

	strvec_split(&argv, packing->command);
	strvec_add(&argv, "--");
	strvec_add(&argv, file->copy);
	child_start(&child,
		    &(struct task){ argv.items, .file_size_limit = (uint64_t)COPY_LIMIT_GIB << 30 },
		    out);
	child_finish(&child, &outcome);
	if (lseek(out, 0, SEEK_END) >> 30 >= COPY_LIMIT_GIB) {
		refuse_size(error);
	} else if (!outcome_succeeded(&outcome)) {
		char *what = outcome_describe(&outcome);

		error_set(error, 0, "cannot unpack this: %s %s", argv.items[0], what);
		free(what);
	}
	outcome_free(&outcome);
	strvec_free(&argv);
}

static void close_current(struct input_file *file)
{
	if (file->fd > STDIN_FILENO)
		close(file->fd);
	if (file->copy)
		unlink(file->copy);
	free(file->copy);
}

/* Goes on in a scratch file that holds the same bytes or, with a packing, what they unpack to. */
static bool replace(struct input_file *file, const struct packing *packing, struct error *error)
{
	char *path = xasprintf("%s/input-XXXXXX", scratch_folder());
	const int out = mkostemp(path, O_CLOEXEC);

	if (out < 0)
		error_set(error, 0, "%s: %s", path, strerror(errno));
	else if (packing)
		unpack_to(file, packing, out, error);
	else
		copy_to(file, out, error);
	close_current(file);
	file->fd = out;
	file->copy = path;
	lseek(out, 0, SEEK_SET);
	return !error_is_set(error) && read_head(file, error);
}

bool input_file_open(struct input_file *file, const char *path, struct error *error)
{
	const bool is_stdin = path_is_stdin(path);
	struct stat status;

	*file = (struct input_file){ .name = xstrdup(path_label(path)) };
	file->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	if (!read_head(file, error))
		return false;
	for (const struct packing *packing = packings; packing < packings + ARRAY_SIZE(packings);
	     packing++) {
		if (!slice_starts_with(input_file_head(file), packing->magic))
			continue;
		if (slice_ends_with(slice_of(file->name), packing->suffix))
			file->name[strlen(file->name) - strlen(packing->suffix)] = '\0';
		return replace(file, NULL, error) && replace(file, packing, error);
	}
	if ((input_file_is_elf(file) || input_file_is_recording(file)) &&
	    (is_stdin || fstat(file->fd, &status) != 0 || !S_ISREG(status.st_mode)))
		return replace(file, NULL, error);
	return true;
}

bool input_file_take(struct input_file *file, struct input_file *opened, const char *path,
		     struct error *error)
{
	if (!opened || !opened->name)
		return input_file_open(file, path, error);
	*file = *opened;
	*opened = (struct input_file){ 0 };
	return true;
}

void input_file_close(struct input_file *file)
{
	close_current(file);
	free(file->name);
}
