#include "runner/view/spool.h"

#include "core/base/memory.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <errno.h>
#include <unistd.h>

struct piece {
	const struct spool *spool;
	struct count *totals; /* NULL without samples */
	uint32_t order;
	uint64_t start;
	uint64_t end;
};

struct spool {
	int fd; /* -1 until there is more than the output's buffer holds */
	uint64_t written;
	struct output output;
	size_t event_count;
	enum percent_type percent_type;
	struct {
		struct piece *items;
		size_t count;
		size_t capacity;
	} pieces;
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

struct spool *spool_open(void)
{
	struct spool *spool = xcalloc(1, sizeof(*spool));

	spool->fd = -1;
	spool->output = (struct output){ .write = write_spool, .context = spool };
	return spool;
}

/* Ends the last piece, and returns where. */
static uint64_t end_piece(struct spool *spool)
{
	const uint64_t end = spool->written + spool->output.buffer.length;

	if (spool->pieces.count)
		spool->pieces.items[spool->pieces.count - 1].end = end;
	return end;
}

struct output *spool_add(struct spool *spool, const struct match *match)
{
	const struct heat *heat = match->heat;
	const uint64_t start = end_piece(spool);
	struct piece *piece = LIST_ADD(&spool->pieces);

	*piece = (struct piece){ .spool = spool, .order = match->order, .start = start };
	spool->event_count = heat->event_count;
	spool->percent_type = heat->percent_type;
	if (heat->sampled) {
		piece->totals = xcalloc(heat->event_count, sizeof(*piece->totals));
		memcpy(piece->totals, heat->totals, heat->event_count * sizeof(*piece->totals));
	}
	return &spool->output;
}

static int compare_pieces(const void *left, const void *right)
{
	const struct piece *a = left;
	const struct piece *b = right;
	int order = !a->totals - !b->totals;

	if (a->totals && b->totals)
		order = counts_compare(a->totals, b->totals, a->spool->event_count,
				       a->spool->percent_type);
	return order ? order : (a->order > b->order) - (a->order < b->order);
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
	if (!spool->pieces.count)
		return;
	end_piece(spool);
	qsort(spool->pieces.items, spool->pieces.count, sizeof(struct piece), compare_pieces);
	for (size_t i = 0; i < spool->pieces.count; i++) {
		if (i)
			buffer_add_string(&output->buffer, separator);
		copy_piece(spool, &spool->pieces.items[i], output);
	}
}

void spool_close(struct spool *spool)
{
	if (!spool)
		return;
	for (size_t i = 0; i < spool->pieces.count; i++)
		free(spool->pieces.items[i].totals);
	free(spool->pieces.items);
	buffer_free(&spool->output.buffer);
	if (spool->fd >= 0)
		close(spool->fd);
	free(spool);
}
