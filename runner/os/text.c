#include "runner/os/text.h"

#include "core/base/clean.h"

struct slice take_line(struct slice *text)
{
	const char *end = text->length ? memchr(text->text, '\n', text->length) : NULL;
	const struct slice line = end ? slice_between(text->text, end) : *text;

	*text = slice_skip(*text, line.length + (end != NULL));
	return line;
}

size_t count_lines(struct slice text)
{
	size_t count = 0;

	for (; text.length; count++)
		take_line(&text);
	return count;
}

struct slice take_raw_line(struct slice *text)
{
	const struct slice whole = *text;

	while (text->length && text->text[0] != '\n' && text->text[0] != '\r')
		*text = slice_skip(*text, 1);
	slice_take(text, "\r");
	slice_take(text, "\n");
	return slice_head(whole, whole.length - text->length);
}

struct slice without_line_end(struct slice line)
{
	line.length -= slice_ends_with(line, "\n");
	line.length -= slice_ends_with(line, "\r");
	return line;
}

bool is_made_of(const char *string, const char *others)
{
	for (const char *c = string; *c; c++)
		if (!is_letter(*c) && !is_digit(*c) && !strchr(others, *c))
			return false;
	return *string;
}

void text_add_brief(struct buffer *out, struct slice text, size_t limit)
{
	const size_t start = out->length;

	text = slice_trim(text);
	for (size_t i = 0; i < text.length; i++) {
		if (out->length - start >= limit && !is_utf8_continuation(text.text[i])) {
			buffer_add_string(out, "...");
			return;
		}
		if (!is_blank(text.text[i]))
			buffer_add_char(out, text.text[i]);
		else if (!is_blank(text.text[i - 1]))
			buffer_add_char(out, ' ');
	}
}

struct slice keep_clean(struct arena *arena, struct slice text)
{
	struct buffer cleaned = { 0 };

	if (clean_is_plain(text))
		return arena_copy(arena, text);
	clean_add(&cleaned, text);
	text = arena_copy(arena, buffer_slice(&cleaned));
	buffer_free(&cleaned);
	return text;
}
