#include "runner/view/spool.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <errno.h>
#include <unistd.h>

struct piece {
	struct entry entry; /* without its function; first, so that it points to the piece */
	uint64_t start;
	uint64_t end;
};

struct spool {
	int fd; /* -1 until there is more than the output's buffer holds */
	uint64_t written;
	struct output output;
	struct ranking ranking;
	struct entries pieces;
};

static _Noreturn void die_of_spool(void)
{
	die("cannot keep the output for sorting in %s: %s; set TMPDIR to a folder with room",
	    temporary_folder(), strerror(errno));
}

static void write_spool(void *context, struct slice text)
{
	struct spool *spool = context;

	if (spool->fd < 0)
		spool->fd = temporary_file();
	if (spool->fd < 0 || !fd_write_all(spool->fd, text))
		die_of_spool();
	spool->written += text.length;
}

struct spool *spool_open(struct ranking ranking)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));

	spool->fd = -1;
	spool->ranking = ranking;
	spool->output = (struct output){ .write = write_spool, .context = spool };
	return spool;
}

static struct piece *piece_at(const struct spool *spool, size_t index)
{
	return (struct piece *)spool->pieces.items[index];
}

/* Ends the last piece, and returns where. */
static uint64_t end_piece(struct spool *spool)
{
	const uint64_t end = spool->written + spool->output.buffer.length;

	if (spool->pieces.count)
		piece_at(spool, spool->pieces.count - 1)->end = end;
	return end;
}

struct output *spool_add(struct spool *spool, const struct entry *entry)
{
	struct piece *piece = xcalloc(1, sizeof(*piece));
	struct entry bare = *entry;

	bare.function = NULL;
	bare.heat = NULL;
	entry_copy(&piece->entry, &bare, spool->ranking.event_count);
	piece->start = end_piece(spool);
	entries_add(&spool->pieces, &piece->entry);
	return &spool->output;
}

/* A piece starts in the file or the buffer, and may go on from the one into the other. */
static void copy_piece(const struct spool *spool, const struct piece *piece, struct output *output)
{
	char block[64 * 1024];
	uint64_t at = piece->start;

	while (at < piece->end && at < spool->written) {
		const uint64_t left = piece->end - at;
		const ssize_t count =
			pread(spool->fd, block, left < sizeof(block) ? (size_t)left : sizeof(block),
			      (off_t)at);

		if (count <= 0)
			die_of_spool();
		buffer_add(&output->buffer, (struct slice){ block, (size_t)count });
		output_end_row(output);
		at += (uint64_t)count;
	}
	if (at < piece->end)
		buffer_add(&output->buffer,
			   (struct slice){ spool->output.buffer.text + (at - spool->written),
					   (size_t)(piece->end - at) });
}

void spool_copy(struct spool *spool, struct output *output, const char *separator)
{
	end_piece(spool);
	entries_sort(&spool->pieces, spool->ranking);
	for (size_t i = 0; i < spool->pieces.count; i++) {
		if (i)
			buffer_add_string(&output->buffer, separator);
		copy_piece(spool, piece_at(spool, i), output);
	}
}

void spool_close(struct spool *spool)
{
	if (!spool)
		return;
	entries_free(&spool->pieces);
	buffer_free(&spool->output.buffer);
	if (spool->fd >= 0)
		close(spool->fd);
	free(spool);
}
