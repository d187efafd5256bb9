#include "runner/corpus/update/case_ini.h"

#include "core/base/memory.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static struct slice before_any(struct slice text, const char *stops)
{
	size_t length = 0;

	while (length < text.length && !(text.text[length] && strchr(stops, text.text[length])))
		length++;
	return slice_head(text, length);
}

static struct slice content_of(struct slice line)
{
	slice_take(&line, BYTE_ORDER_MARK);
	return slice_trim(without_line_end(line));
}

/* Where a key stands or can be inserted, as offsets in the text; 0 for what is not there. */
struct layout {
	size_t after_listings;	      /* past the last key of the last [listing] section */
	size_t after_section;	      /* the same, of the section that is wanted */
	ARRAY_OF(struct slice) lines; /* that set the key */
};

static struct layout find_key(struct slice text, const char *listing, const char *key)
{
	struct layout layout = { 0 };
	bool in_listing = false;
	bool in_wanted = false;

	for (struct slice rest = text; rest.length;) {
		const struct slice line = take_raw_line(&rest);
		struct slice content = content_of(line);

		if (!content.length || content.text[0] == ';' || content.text[0] == '#')
			continue;
		if (slice_take(&content, "[")) {
			in_listing = slice_take(&content, "listing ");
			in_wanted = in_listing && slice_is(before_any(content, "]"), listing);
		} else if (in_wanted && slice_is(slice_trim_end(before_any(content, "=:")), key)) {
			*LIST_ADD(&layout.lines) = line;
		}
		if (in_listing)
			layout.after_listings = text.length - rest.length;
		if (in_wanted)
			layout.after_section = text.length - rest.length;
	}
	return layout;
}

/* A long list goes on under the same key. The last line gets no line end. */
static void add_key(struct buffer *out, const char *key, const struct strvec *values,
		    const char *line_end)
{
	size_t start = out->length;

	buffer_printf(out, "%s =", key);
	for (size_t i = 0; i < values->count; i++) {
		if (strlen(values->items[i]) > CASE_VALUE_LIMIT)
			die("'%s' passes case.ini's limit of %d characters", values->items[i],
			    CASE_VALUE_LIMIT);
		if (i && out->length - start + strlen(values->items[i]) > CASE_VALUE_LIMIT / 2) {
			start = out->length;
			buffer_printf(out, "%s%s =", line_end, key);
		}
		buffer_add_char(out, ' ');
		shell_add_arg(out, values->items[i]);
	}
}

/* The value replaces the first line that sets the key. Of the others, only comments stay. */
static void replace_lines(struct buffer *out, struct slice old, const struct layout *layout,
			  struct slice value)
{
	const char *copied = old.text;

	for (size_t i = 0; i < layout->lines.count; i++) {
		const struct slice line = layout->lines.items[i];
		const struct slice content = content_of(line);
		const struct slice comment = case_comment_of(content);
		const bool is_kept = i == 0 || comment.length;

		buffer_add(out, slice_between(copied, is_kept ? content.text : line.text));
		if (i == 0)
			buffer_add(out, value);
		buffer_add(out, i == 0 ? comment : slice_trim_start(comment));
		copied = slice_end(is_kept ? content : line);
	}
	buffer_add(out, slice_between(copied, slice_end(old)));
}

void case_ini_set(struct buffer *text, const char *listing, const char *key,
		  const struct strvec *values)
{
	const struct slice old = buffer_slice(text);
	const char *line_end = slice_find(old, "\r\n") ? "\r\n" : "\n";
	const struct layout layout = find_key(old, listing, key);
	struct buffer value = { 0 };
	struct buffer out = { 0 };

	if (strlen(listing) > CASE_VALUE_LIMIT)
		die("listing name '%s' passes case.ini's limit of %d characters", listing,
		    CASE_VALUE_LIMIT);
	add_key(&value, key, values, line_end);
	if (layout.lines.count) {
		replace_lines(&out, old, &layout, buffer_slice(&value));
	} else {
		const size_t fallback = layout.after_listings ? layout.after_listings : old.length;
		const size_t at = layout.after_section ? layout.after_section : fallback;

		buffer_add(&out, slice_head(old, at));
		if (at && old.text[at - 1] != '\n' && old.text[at - 1] != '\r')
			buffer_add_string(&out, line_end);
		if (!layout.after_section)
			buffer_printf(&out, "%s[listing %s]%s", line_end, listing, line_end);
		buffer_printf(&out, "%s%s", buffer_string(&value), line_end);
		buffer_add(&out, slice_skip(old, at));
	}
	free(layout.lines.items);
	buffer_free(&value);
	buffer_free(text);
	*text = out;
}

void case_ini_start(struct buffer *text, const char *shows)
{
	buffer_printf(text, "format = %d\n", CASE_FORMAT);
	if (shows)
		buffer_printf(text, "shows = %s\n", shows);
}
