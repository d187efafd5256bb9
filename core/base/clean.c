#include "core/base/clean.h"

#define REPLACEMENT "\xef\xbf\xbd"

enum {
	NO_BREAK_SPACE = 0xa0,
	ZERO_WIDTH_SPACE = 0x200b,
	BYTE_ORDER_MARK = 0xfeff,
};

/* All ones or all zeros, as a vector comparison gives. */
static inline uint8_t is_unusual(char c)
{
	const int8_t shifted = (int8_t)((uint8_t)c + 1); /* DEL and above turn negative, or 0 */

	return (uint8_t)(-(shifted <= ' ') ^ -(c == '\t') ^ -(c == '\n'));
}

bool clean_is_plain(struct slice text)
{
	enum {
		RUN = 256
	};
	uint8_t unusual = 0;

	/* Runs of a fixed length with no early exit: compilers make vector code of these. */
	for (; text.length >= RUN && !unusual; text = slice_skip(text, RUN)) {
#pragma GCC unroll 16
		for (size_t i = 0; i < RUN; i++)
			unusual |= is_unusual(text.text[i]);
	}
	for (size_t i = 0; i < text.length && !unusual; i++)
		unusual = is_unusual(text.text[i]);
	return !unusual;
}

/* The length of "ESC [ 3 3 m", or of grep's "ESC [ K"; 0 for anything else. */
static size_t colour_escape_length(struct slice text)
{
	size_t length = 2;

	if (!slice_starts_with(text, "\033["))
		return 0;
	while (length < text.length && (is_digit(text.text[length]) || text.text[length] == ';'))
		length++;
	if (length < text.length && (text.text[length] == 'm' || text.text[length] == 'K'))
		return length + 1;
	return 0;
}

/* The length of the multi-byte character at the front, or 0 if it is not well formed. */
static size_t decode_utf8(struct slice text, uint32_t *code)
{
	static const uint32_t least[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const uint8_t lead = (uint8_t)text.text[0];
	const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;

	if (lead < 0xc0 || lead > 0xf4 || text.length < length)
		return 0;
	*code = lead & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if (!is_utf8_continuation(text.text[i]))
			return 0;
		*code = *code << 6 | ((uint8_t)text.text[i] & 0x3fU);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

/* C1 controls, line separators, and the marks that make a terminal reorder what it shows. */
static bool is_control(uint32_t code)
{
	return code < 0xa0 || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

/* Adds the clean form of whatever unusual thing is at the front, and returns its length. */
static size_t add_unusual(struct buffer *out, struct slice text)
{
	const size_t escape = colour_escape_length(text);
	uint32_t code = 0;

	if (escape)
		return escape;

	const size_t length = decode_utf8(text, &code);

	if (!length || is_control(code))
		buffer_add_string(out, REPLACEMENT);
	else if (code == NO_BREAK_SPACE)
		buffer_add_char(out, ' ');
	else if (code != BYTE_ORDER_MARK && code != ZERO_WIDTH_SPACE)
		buffer_add(out, slice_head(text, length));
	return length ? length : 1;
}

/* Whether all eight bytes lie from the blank to the tilde. */
static bool are_printable(uint64_t chunk)
{
	return !((chunk | (chunk - EACH_BYTE(' ')) | (chunk + EACH_BYTE(1))) & EACH_BYTE(0x80));
}

static void add(struct buffer *out, struct slice text, bool is_name)
{
	while (text.length) {
		size_t plain = 0;

		while (plain + sizeof(uint64_t) <= text.length &&
		       are_printable(chunk_load(text.text + plain)))
			plain += sizeof(uint64_t);
		while (plain < text.length && !is_unusual(text.text[plain]) &&
		       !(is_name && text.text[plain] < ' '))
			plain++;
		buffer_add(out, slice_head(text, plain));
		text = slice_skip(text, plain);
		if (text.length)
			text = slice_skip(text, add_unusual(out, text));
	}
}

void clean_add(struct buffer *out, struct slice text)
{
	add(out, text, false);
}

void clean_add_name(struct buffer *out, struct slice name)
{
	add(out, name, true);
}
