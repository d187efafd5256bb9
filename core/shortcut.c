#include "core/shortcut.h"

#include "core/chunk.h"

/*
 *	  401000:	48 89 e5             	mov    %rsp,%rbp
 *	  ^     ^	^                    	^
 *	  margin colon	bytes			text
 */
struct layout {
	size_t margin;
	size_t colon;
	size_t bytes;
	size_t text;
	size_t stride; /* from one group of bytes to the next */
	size_t groups; /* how many the column has room for */
};

static bool learn_layout(struct layout *layout, const struct line *row)
{
	if (!row->byte_count || !row->text.length || row->name.length)
		return false;
	layout->margin = row->margin;
	layout->colon = row->margin + row->digits;
	layout->bytes = (size_t)(row->bytes.text - row->whole.text);
	layout->text = (size_t)(row->text.text - row->whole.text);
	layout->stride = chunk_span(row->bytes, false) + 1;
	layout->groups = (layout->text - layout->bytes) / layout->stride;
	return layout->bytes == layout->colon + 2 && row->text.text[-1] == '\t' &&
	       row->whole.text[row->margin + 1] != 'x';
}

static inline bool has_address(const char *line, const char *before, const struct layout *layout,
			       uint64_t address)
{
	const size_t digits = layout->colon - layout->margin;
	const size_t checked = digits < 4 ? digits : 4;
	const size_t fixed = layout->colon - checked;
	uint64_t differs = 0;

	/* All but the last digits are those of the row before; a carry takes the long way. */
	for (size_t at = 0; at < fixed; at += 8)
		differs |= chunk_head(chunk_load(line + at) ^ chunk_load(before + at), fixed - at);
	for (size_t i = 0; i < checked; i++)
		differs |= (uint8_t)(line[layout->colon - 1 - i] ^
				     "0123456789abcdef"[address >> 4 * i & 0xf]);
	return !differs;
}

static inline bool has_columns(const char *line, const struct layout *layout)
{
	return (line[layout->colon] == ':') & is_blank(line[layout->colon + 1]) &
	       (hex_value(line[layout->bytes]) >= 0) & (line[layout->bytes + layout->stride - 1] == ' ') &
	       (line[layout->text - 1] == '\t') & (line[layout->text] >= 'a' && line[layout->text] <= 'z');
}

void shortcut_read_rows(struct reader *reader)
{
	struct draft *draft = &reader->draft;
	struct function *function = &draft->function;
	const struct slice ahead = input_ahead(&reader->input);
	const char *const end = slice_end(ahead);
	const char *before = reader->line.whole.text;
	const char *line = ahead.text;
	struct layout layout;

	if (!ahead.length || !learn_layout(&layout, &reader->line))
		return;

	struct insn *const first = &function->insns[function->count];
	struct insn *const limit = &function->insns[draft->insn_capacity];
	struct insn *insn = first;
	const size_t digits = layout.colon - layout.margin;
	const uint64_t carry = first[-1].address | (digits < 4 ? (UINT64_C(1) << 4 * digits) - 1 : 0xffff);
	const uint64_t last = carry < reader->extent.last ? carry : reader->extent.last;
	uint64_t address = first[-1].address + first[-1].size;

	for (; insn < limit && address <= last && address > insn[-1].address; insn++) {
		const char *newline = memchr(line, '\n', (size_t)(end - line));

		if (!newline || (size_t)(newline - line) <= layout.text || !has_columns(line, &layout) ||
		    !has_address(line, before, &layout, address))
			break;

		const struct slice columns = slice_trim_end(slice_between(line + layout.bytes, newline));
		const struct slice text = slice_skip(columns, layout.text - layout.bytes);
		size_t groups = 0;

		if (memchr(text.text, ':', text.length)) /* as in a relocation that -w puts there */
			break;
		for (size_t i = 0; i < layout.groups; i++)
			groups += columns.text[i * layout.stride] > ' ';

		char *copy = arena_allocate(&draft->text, columns.length);

		if (!copy)
			break;
		chunk_copy(copy, columns);
		insn_start(insn, address, insn[-1].input_line + 1);
		insn->size = (uint32_t)(groups * (layout.stride / 2));
		insn->file = insn[-1].file;
		insn->line = insn[-1].line;
		insn->bytes = (struct slice){ copy, groups * layout.stride - 1 };
		insn->text = (struct slice){ copy + (layout.text - layout.bytes), text.length };
		address += insn->size;
		line = newline + 1;
	}
	function->count += (size_t)(insn - first);
	input_skip(&reader->input, (size_t)(line - ahead.text), (uint64_t)(insn - first));
	reader->trail.address = insn[-1].address;
	reader->trail.size = draft->last_byte_count = insn[-1].size;
}
