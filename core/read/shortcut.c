#include "core/read/shortcut.h"

#include "core/base/chunk.h"

/* Three chunks hold the widest column of bytes that objdump prints unless it is asked to. */
enum {
	BYTE_CHUNKS = 3
};

/*
 *	  401000:	48 89 e5             	mov    %rsp,%rbp
 *	        ^	^                    	^
 *	    colon	bytes			text
 */
struct layout {
	size_t colon;
	size_t bytes;
	size_t text;
	size_t group_width;	  /* in digits */
	unsigned int group_shift; /* its logarithm */
	uint64_t byte_masks[BYTE_CHUNKS];

	/* The line's first eight characters and the eight before its colon, less the digits that
	 * vary. */
	uint64_t head;
	uint64_t head_mask;
	uint64_t tail;
	uint64_t digit_mask;
	uint64_t last_address; /* above it, another digit would change */
};

static bool learn_layout(struct layout *layout, const struct line *row)
{
	const char *const line = row->whole.text;
	const size_t varying = row->digits < 8 ? row->digits : 8;

	if (!row->byte_count || !row->text.length || row->name.length)
		return false;
	layout->colon = row->margin + row->digits;
	layout->bytes = (size_t)(row->bytes.text - line);
	layout->text = (size_t)(row->text.text - line);
	if (layout->colon < 8 || layout->colon > 16 || layout->bytes != layout->colon + 2 ||
	    line[layout->text - 1] != '\t' || line[row->margin + 1] == 'x')
		return false;

	size_t width = layout->text - layout->bytes;

	for (size_t i = 0; i < BYTE_CHUNKS; i++) {
		layout->byte_masks[i] = chunk_head(UINT64_MAX, width);
		width -= width < 8 ? width : 8;
	}
	layout->group_width = chunk_span(row->bytes, false);
	layout->group_shift = (unsigned int)__builtin_ctzll(layout->group_width);
	layout->head_mask = chunk_head(UINT64_MAX, layout->colon - 8);
	layout->head = chunk_load(line) & layout->head_mask;
	layout->digit_mask = ~chunk_head(UINT64_MAX, 8 - varying);
	layout->tail = chunk_load(line + layout->colon - 8) & ~layout->digit_mask;
	layout->last_address = row->address | ((UINT64_C(1) << 4 * varying) - 1);
	return width == 0;
}

/* One branch for all the tests, since they nearly always pass. */
static inline bool fits(const char *line, const struct layout *layout, uint64_t address)
{
	const uint64_t tail = layout->tail | (chunk_of_hex((uint32_t)address) & layout->digit_mask);

	return (int)((chunk_load(line) & layout->head_mask) == layout->head) &
	       (chunk_load(line + layout->colon - 8) == tail) & (line[layout->colon] == ':') &
	       (hex_value(line[layout->bytes]) >= 0) &
	       (line[layout->bytes + layout->group_width] == ' ') &
	       (line[layout->text - 1] == '\t') & ((uint8_t)(line[layout->text] - 'a') < 26);
}

static inline size_t count_byte_digits(const char *column, const struct layout *layout)
{
	uint64_t counts = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < BYTE_CHUNKS; i++)
		counts += (chunk_visible(chunk_load(column + 8 * i)) & layout->byte_masks[i]) >> 7;
	return (size_t)(counts * EACH_BYTE(1) >> 56);
}

/* Fills in the row after `insn[-1]` from a line that fits, or returns false. */
static inline bool take_row(struct insn *insn, struct arena *arena, struct slice line,
			    const struct layout *layout)
{
	const struct slice columns = slice_trim_end(slice_skip(line, layout->bytes));
	const size_t text_start = layout->text - layout->bytes;
	const size_t digits = count_byte_digits(columns.text, layout);

	/* A colon may belong to a relocation that -w put on the same line. */
	if (digits & (layout->group_width - 1) ||
	    memchr(columns.text + text_start, ':', columns.length - text_start))
		return false;

	char *copy = arena_allocate(arena, columns.length);

	if (!copy)
		return false;
	chunk_copy(copy, columns);
	insn_start(insn, insn[-1].address + insn[-1].size, insn[-1].input_line + 1);
	insn->size = (uint32_t)(digits / 2);
	insn->file = insn[-1].file;
	insn->line = insn[-1].line;
	insn->bytes = (struct slice){ copy, digits + (digits >> layout->group_shift) - 1 };
	insn->text = (struct slice){ copy + text_start, columns.length - text_start };
	return true;
}

void shortcut_read_rows(struct reader *reader)
{
	struct draft *draft = &reader->draft;
	struct function *function = &draft->function;
	const struct slice ahead = input_ahead(&reader->input);
	const char *const end = slice_end(ahead);
	const char *line = ahead.text;
	struct layout layout;

	if (!ahead.length || !learn_layout(&layout, &reader->line))
		return;

	const uint64_t last = layout.last_address < reader->extent.last ? layout.last_address :
									  reader->extent.last;
	struct insn *const first = &function->insns[function->count];
	struct insn *const limit = &function->insns[draft->insn_capacity];
	struct insn *insn = first;

	for (; insn < limit && insn[-1].address < last && insn[-1].size <= last - insn[-1].address;
	     insn++) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));

		if (!newline || (size_t)(newline - line) <= layout.text ||
		    !fits(line, &layout, insn[-1].address + insn[-1].size) ||
		    !take_row(insn, &draft->text, slice_between(line, newline), &layout))
			break;
		line = newline + 1;
	}
	function->count += (size_t)(insn - first);
	input_skip(&reader->input, (size_t)(line - ahead.text), (uint64_t)(insn - first));
	reader->trail.address = insn[-1].address;
	reader->trail.size = draft->last_byte_count = insn[-1].size;
}
