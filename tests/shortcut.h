/* Reads a listing with and without the reader's shortcut, for the unit tests and the fuzzer. */
#ifndef TESTS_SHORTCUT_H
#define TESTS_SHORTCUT_H

#include "core/read/reader.h"

#include <inttypes.h>

static inline void add_raw_rows(struct buffer *out, const struct function *function)
{
	buffer_printf(out, "%.*s %.*s %.*s %" PRIx64 " %" PRIx64 "\n",
		      SLICE_ARGS(function_object(function)), SLICE_ARGS(function_section(function)),
		      SLICE_ARGS(function_name(function)), function->start, function->end);
	for (size_t row = 0; row < function->count; row++) {
		const struct insn insn = function_insn(function, row);
		const struct position position = function_position(function, row);
		struct relocation relocation;

		buffer_printf(
			out,
			"%" PRIu64 " %" PRIx64 " %" PRIu32 " '%.*s' '%.*s' %.*s:%" PRIu32 " %.*s\n",
			insn.input_line, insn.address, insn.size, SLICE_ARGS(insn.bytes),
			SLICE_ARGS(insn.text), SLICE_ARGS(function_text(function, position.file)),
			position.line, SLICE_ARGS(function_text(function, position.source)));
		for (size_t i = 0; function_relocation(function, row, i, &relocation); i++)
			buffer_printf(out, "%" PRIx64 " %.*s\n", relocation.address,
				      SLICE_ARGS(relocation.symbol));
	}
}

/* Adds all that the reader has left, closes it, and returns how many rows took the shortcut. */
static inline uint64_t add_raw_rest(struct buffer *out, struct reader *reader)
{
	struct error error = { 0 };

	for (const struct function *function; (function = reader_next(reader, &error));)
		add_raw_rows(out, function);
	reader_warning(reader, &error);
	buffer_printf(out, "%" PRIu64 " %s", error.line, error.message);

	const uint64_t count = reader_shortcut_rows(reader);

	reader_close(reader);
	return count;
}

static inline uint64_t add_raw_listing(struct buffer *out, struct slice text,
				       const struct listing_options *options)
{
	return add_raw_rest(out, reader_open(stream_of_slice(&text), options));
}

/* Adds to `*shortcut_rows` how many rows were compared. */
static inline bool shortcut_changes_nothing(struct slice text, struct listing_options options,
					    uint64_t *shortcut_rows)
{
	struct buffer quick = { 0 }, general = { 0 };

	*shortcut_rows += add_raw_listing(&quick, text, &options);
	options.without_shortcut = true;

	const bool is_same = add_raw_listing(&general, text, &options) == 0 &&
			     slice_equal(buffer_slice(&quick), buffer_slice(&general));

	buffer_free(&quick);
	buffer_free(&general);
	return is_same;
}

#endif
