#include "core/read/fork.h"

#include "core/read/reader_state.h"

#include <inttypes.h>

static bool is_plain(const struct reader *reader)
{
	const struct dialects *dialects = &reader->dialects;
	const struct history *history = &reader->history;

	return dialects->current == DIALECT_OBJDUMP && !dialects->function.length &&
	       !dialects->file.length && !reader->input.has_markup && !history->has_text &&
	       !history->doubts && !history->doubted_count && !reader->strays.count &&
	       !reader->strays.open_count && !reader->wraps.has_joined &&
	       !reader->wraps.has_column && !reader->preamble.file_count &&
	       !reader->addresses_repeat && !reader->sections_at_0 &&
	       !reader_is_relocatable(reader);
}

bool reader_can_fork(const struct reader *reader)
{
	return reader->holding && is_plain(reader) && image_is_empty(reader->options.image);
}

uint64_t reader_offset(const struct reader *reader)
{
	return reader->input.window_offset + reader->input.start;
}

void reader_trade_memory(struct reader *reader, struct function *other)
{
	const struct function own = reader->function;

	reader->function = *other;
	*other = own;
}

/* All that the functions still to come depend on, beyond what is_plain() has settled. */
static void describe(struct buffer *out, const struct reader *reader)
{
	const struct preamble *preamble = &reader->preamble;

	buffer_printf(out, "%" PRIu64 " %" PRIu32 " %zu %zu %d%d%d%d%d%d%d %.*s",
		      reader_offset(reader), reader->file_count, preamble->heading_count,
		      preamble->margin, reader->holding, reader->held_follows, preamble->has_gap,
		      preamble->has_section, reader->history.has_bytes,
		      reader->dialects.has_diff_header, reader->dialects.has_file_line,
		      SLICE_ARGS(buffer_slice(&reader->section)));
}

struct reader_fork fork_open(const struct reader *model, struct stream stream, uint64_t offset)
{
	struct reader *reader = reader_open(stream, &model->options);

	reader->input.window_offset = offset;
	reader->input.line_number = 1; /* or its first bytes would be taken for a file's */
	reader->dialects.current = model->dialects.current;
	reader->dialects.has_file_line = model->dialects.has_file_line;
	reader->dialects.has_diff_header = model->dialects.has_diff_header;
	reader->preamble.llvm_source = model->preamble.llvm_source;
	reader->preamble.margin = model->preamble.margin;
	reader->history = model->history;
	reader->machine = reader->next_machine = model->machine;
	reader->file_count = model->file_count;
	buffer_set(&reader->object, buffer_slice(&model->object));
	buffer_set(&reader->section, buffer_slice(&model->section));
	return (struct reader_fork){ .reader = reader };
}

void fork_skip_to(struct reader_fork *fork, uint64_t offset)
{
	struct reader *reader = fork->reader;
	struct error error = { 0 };

	input_next(&reader->input, &(struct slice){ 0 }, &error);
	while (!error_is_set(&error) && reader_offset(reader) <= offset &&
	       reader_next(reader, &error))
		continue;
	fork->first_line = reader->input.line_number;
	if (!error_is_set(&error))
		describe(&fork->assumed, reader);
}

bool fork_take_over(struct reader_fork *fork, struct reader **reader)
{
	struct reader *before = *reader;
	struct buffer found = { 0 };

	describe(&found, before);

	const bool agrees = reader_can_fork(before) && is_plain(fork->reader) &&
			    slice_equal(buffer_slice(&found), buffer_slice(&fork->assumed));

	if (agrees) {
		fork->reader->input.line_number += before->input.line_number - fork->first_line;
		*reader = fork->reader;
		fork->reader = before;
	}
	buffer_free(&found);
	fork_close(fork);
	return agrees;
}

void fork_close(struct reader_fork *fork)
{
	reader_close(fork->reader);
	buffer_free(&fork->assumed);
}
