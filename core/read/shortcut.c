#include "core/read/shortcut.h"

#include "core/base/vector.h"
#include "core/model/arch.h"
#include "core/read/columns.h"

_Static_assert(WIDEST_BYTES == 2 * sizeof(vector) && (int)WIDEST_BYTES <= BUFFER_PADDING,
	       "a column of bytes is read as two vectors, which may reach into the padding");

static inline size_t bytes_column(const struct layout *layout)
{
	return layout->colon + strlen(":\t");
}

static void learn_groups(struct layout *layout, size_t width)
{
	uint32_t digits = 0;

	layout->group_width = width;
	for (size_t i = 0; i < WIDEST_BYTES; i++) {
		const size_t within = i % (width + 1);

		digits |= (uint32_t)(within < width) << i;
		layout->groups[i].digits = within == width - 1 ? digits : 0;
		layout->groups[i].byte_count = (uint32_t)((i / (width + 1) + 1) * width / 2);
	}
}

void layout_learn(struct layout *layout, const struct line *line)
{
	const char *const start = line->whole.text;
	const size_t varying = line->digits < 8 ? line->digits : 8;
	const size_t colon = line->margin + line->digits;
	const size_t text =
		line->text.length && !line->is_respelt ? (size_t)(line->text.text - start) : 0;
	struct slice groups = line->bytes;

	layout->colon = 0;
	if (!text || line->name.length || colon < 8 || colon > 16 || line->digits < 2 ||
	    (line->byte_count ? groups : line->text).text != start + colon + 2 ||
	    start[colon] != ':' || start[text - 1] != '\t' || start[line->margin + 1] == 'x' ||
	    text > colon + 3 + WIDEST_BYTES || (!line->byte_count && start[text] == '.'))
		return;

	const size_t width = slice_take_word(&groups).length;

	if (width && width != layout->group_width)
		learn_groups(layout, width);
	memcpy(layout->separator, start + colon, 2);
	layout->colon = colon;
	layout->text = text;
	layout->column = (uint32_t)(((UINT64_C(1) << (text - bytes_column(layout))) - 1) >> 1);
	layout->head_mask = chunk_head(UINT64_MAX, colon - 8);
	layout->head = chunk_load(start) & layout->head_mask;
	layout->address_mask = ~chunk_head(UINT64_MAX, 8 - varying);
	layout->tail = chunk_load(start + colon - 8) & ~layout->address_mask;
	layout->last_address = line->address | ((UINT64_C(1) << 4 * varying) - 1);
}

/* The eight characters before the colon, without the last two, which change on most rows. */
static inline uint64_t address_stem(const struct layout *layout, uint64_t address)
{
	return chunk_head(layout->tail | (chunk_of_hex((uint32_t)address) & layout->address_mask),
			  6);
}

/* Whether the line has this address, and a mnemonic where the layout has one. */
static inline bool fits(const char *line, const struct layout *layout, uint64_t address,
			uint64_t stem)
{
	const char *const colon = line + layout->colon;
	const char *const text = line + layout->text;

	return chunk_head(chunk_load(colon - 8), 6) == stem &&
	       colon[-2] == "0123456789abcdef"[address >> 4 & 0xf] &&
	       colon[-1] == "0123456789abcdef"[address & 0xf] &&
	       (chunk_load(line) & layout->head_mask) == layout->head &&
	       memcmp(colon, layout->separator, 2) == 0 && text[-1] == '\t' &&
	       (uint8_t)(*text - 'a') < 26;
}

/* Which of sixteen characters are hex digits, and above those bits, which are blanks. */
static inline uint64_t digits_and_blanks(const char *text)
{
	const vector block = vector_load(text);

	return vector_bits(vector_in_range(block, '0', 10) | vector_in_range(block, 'a', 6)) |
	       (uint64_t)vector_bits(block == ' ') << 32;
}

/* The column's whole groups. There are none if anything else but blanks stands in it. */
static inline struct hex_groups read_groups(const char *column, const struct layout *layout)
{
	const uint64_t found = digits_and_blanks(column) |
			       (layout->column >> 16 ? digits_and_blanks(column + 16) << 16 : 0);
	const uint32_t digits = layout->column & ~(uint32_t)(found >> 32);
	const unsigned int last = 31 ^ (unsigned int)__builtin_clz(digits | 1);

	if (digits & ~found || digits != layout->groups[last].digits || !digits)
		return (struct hex_groups){ 0 };
	return (struct hex_groups){ { column, last + 1 },
				    layout->group_width,
				    layout->groups[last].byte_count };
}

/* Without bytes, only the next address tells a row's size. Returns 0 if it cannot be one. */
static inline uint32_t size_by_address(const char *colon, uint64_t before, const struct arch *arch)
{
	const uint8_t size =
		(uint8_t)(hex_value(colon[-2]) * 16 + hex_value(colon[-1]) - (uint8_t)before);

	return size <= arch->longest_insn && !(size & (arch->shortest_insn - 1)) ? size : 0;
}

/* Where the layout has no bytes: whether the text is words, and starts with no hex number. */
static inline bool is_words(struct slice text)
{
	const size_t digits = (size_t)__builtin_ctz(~(uint32_t)digits_and_blanks(text.text));

	return (digits % 2 || (digits < text.length && !is_blank(text.text[digits]))) &&
	       digits < sizeof(vector) && columns_read_like_insn(text);
}

/* The characters that may start a comment. */
struct markers {
	vector first;
	vector second;
	bool are_all;
};

static struct markers markers_of(const struct arch *arch)
{
	const char *const *all = arch->comment_markers;

	return (struct markers){ (vector){ 0 } + (signed char)(all[0] ? *all[0] : '\n'),
				 (vector){ 0 } + (signed char)(all[0] && all[1] ? *all[1] : '\n'),
				 !all[0] || !all[1] || !all[2] };
}

/*
 * The next newline, which must exist; or NULL if ": " comes first, as before a relocation. Clears
 * `*lacks_comment` at a marker.
 */
static inline const char *find_newline(const char *text, const struct markers *markers,
				       bool *lacks_comment)
{
	for (;;) {
		const vector block = vector_load(text);
		const vector found = (block == '\n') | (block == ':') | (block == markers->first) |
				     (block == markers->second);
		const uint32_t bits = vector_bits(found);

		if (!bits) {
			text += sizeof(vector);
			continue;
		}
		text += __builtin_ctz(bits);
		if (*text == '\n')
			return text;
		if (*text++ != ':')
			*lacks_comment = false;
		else if (is_blank(*text))
			return NULL;
	}
}

static struct slice bytes_and_text(const struct function *function, const struct row *row)
{
	return function_text(function,
			     (struct span){ row->bytes.start, row->text.start + row->text.length -
								      row->bytes.start });
}

/* A kernel pads with a million int3. If all the rows from `first` on are alike, they share a text.
 */
static void share_text(struct function *function, struct row *first, const struct row *end)
{
	const struct slice shared = bytes_and_text(function, first);

	for (const struct row *row = first + 1; row < end; row++)
		if (!slice_equal(bytes_and_text(function, row), shared))
			return;
	for (struct row *row = first + 1; row < end; row++) {
		row->bytes = first->bytes;
		row->text = first->text;
	}
	function->text.length = first->text.start + first->text.length;
}

static inline __attribute__((always_inline)) size_t read_rows(struct function *function,
							      const struct layout *restrict layout,
							      struct input *input, uint64_t last,
							      bool has_bytes)
{
	const struct slice ahead = buffer_part(&input->window, input_ahead(input));
	const char *const last_newline = layout->colon ? slice_find_last(ahead, '\n') : NULL;

	if (!last_newline)
		return 0;

	const struct arch *const arch = function->machine.arch;
	const struct markers markers = markers_of(arch);
	struct row *const first = &function->rows[function->count];
	struct row *const limit = &function->rows[function->capacity];
	struct row *row = first;
	uint64_t address = first[-1].address;
	uint64_t stem = address_stem(layout, address);
	uint32_t input_line = (uint32_t)(input->line_number - function->input_line);
	/* The lines are copied together at the end, and the spans point to where they will be. */
	const uint32_t copy = (uint32_t)function->text.length;
	const char *line = ahead.text;

	if (last > layout->last_address)
		last = layout->last_address;
	for (; row < limit && layout->text < (size_t)(last_newline + 1 - line); row++) {
		const uint32_t step = has_bytes ?
					      row[-1].size :
					      size_by_address(line + layout->colon, address, arch);

		address += step;
		if ((address & 0xff) < step)
			stem = address_stem(layout, address);
		if (address > last || address <= row[-1].address ||
		    !fits(line, layout, address, stem))
			break;

		const struct hex_groups groups =
			has_bytes ? read_groups(line + bytes_column(layout), layout) :
				    (struct hex_groups){ 0 };
		const uint32_t start = copy + (uint32_t)(line - ahead.text);
		bool lacks_comment = markers.are_all;
		const char *const newline =
			find_newline(line + layout->text, &markers, &lacks_comment);

		if (!newline || (has_bytes && !groups.byte_count))
			break;

		const struct slice text =
			slice_trim_end(slice_between(line + layout->text, newline));

		if (has_bytes ? columns_are_dump(groups, text) ||
					last_group_is_mnemonic(groups, text, arch) :
				!is_words(text))
			break;
		row[-1].size = step;
		*row = (struct row){
			.address = address,
			.size = groups.byte_count,
			.input_line = ++input_line,
			.bytes = { start + (uint32_t)bytes_column(layout),
				   (uint32_t)groups.text.length },
			.text = { start + (uint32_t)layout->text, (uint32_t)text.length },
			.lacks_comment = lacks_comment,
		};
		line = newline + 1;
	}

	const size_t count = (size_t)(row - first);

	function->count += count;
	buffer_add(&function->text, slice_between(ahead.text, line));
	if (count > 1)
		share_text(function, first, row);
	input_skip(input, (size_t)(line - ahead.text), count);
	return count;
}

size_t shortcut_read_rows(struct function *function, const struct layout *layout,
			  struct input *input, uint64_t last)
{
	/* Each call is compiled for its own case. */
	return layout->column ? read_rows(function, layout, input, last, true) :
				read_rows(function, layout, input, last, false);
}
