#include "core/base/markup.h"

#include "core/base/choices.h"

#define ESCAPES "&lt;|&gt;|&amp;|&quot;|&#39;|&#x27;|&nbsp;|&#160;"
#define ESCAPED "<>&\"''  "
#define OPENING_TAGS "{code|{noformat|```|<pre>|<pre |<code>|[code]"
#define CLOSING_TAGS "{code}|{noformat}|```|</pre>|</code>|[/code]|<br>|<br/>|<br />"

bool markup_is_in(struct slice text)
{
	/* Each kind has a character that is rare in listings. In a closing tag, that is the second.
	 */
	for (const char *rare = "&{`/"; *rare; rare++) {
		struct slice rest = text;

		for (const char *at; rest.length && (at = memchr(rest.text, *rare, rest.length));
		     rest = slice_between(at + 1, slice_end(text))) {
			const char *start = at - (*rare == '/' && at > text.text);

			if ((*rare != '/' || *start == '<' || *start == '[') &&
			    choices_match(ESCAPES "|{code|{noformat|" CLOSING_TAGS,
					  slice_between(start, slice_end(text)), AT_START))
				return true;
		}
	}
	return false;
}

static size_t length_of(const char *choice)
{
	return strcspn(choice, "|");
}

/* "{code:java}" and "<pre class=x>" run on to their closing bracket. */
static struct slice without_opening_tags(struct slice line)
{
	for (const char *tag; (tag = choices_search(OPENING_TAGS, line, AT_START));) {
		const char *end = *tag == '`' ? line.text + 2 :
				  *tag == '{' ? slice_find(line, "}") :
						slice_find(line, *tag == '<' ? ">" : "]");

		if (!end)
			break;
		line = slice_between(end + 1, slice_end(line));
	}
	return line;
}

/* "call 401000 ", but not the bytes of "401007: 00 00 00 ". */
static bool ends_in_address(struct slice text)
{
	const bool has_blank = text.length && is_blank(*(slice_end(text) - 1));
	const struct slice last = slice_take_last_word(&text), before = slice_take_last_word(&text);

	return has_blank && last.length && hex_value(*(slice_end(last) - 1)) >= 0 &&
	       !slice_ends_with(before, ":") &&
	       !(before.length == last.length && word_is_hex(before, &(uint64_t){ 0 }));
}

static struct slice without_closing_tags(struct slice line)
{
	for (const char *tag; line.length && (tag = choices_search(CLOSING_TAGS, line, AT_END));) {
		const struct slice rest = slice_head(line, line.length - length_of(tag));

		/* In "call 401000 <br>" it is a name. */
		if (slice_is((struct slice){ tag, length_of(tag) }, "<br>") &&
		    ends_in_address(rest))
			break;
		line = slice_trim_end(rest);
	}
	return line;
}

struct slice markup_remove(struct buffer *scratch, struct slice line)
{
	line = without_closing_tags(without_opening_tags(slice_trim_end(line)));
	/* What escapes one angle escapes them all. */
	if (slice_find(line, "<"))
		return line;
	scratch->length = 0;
	while (line.length) {
		const int escape = line.text[0] == '&' ? choices_find(ESCAPES, line, AT_START) : -1;

		buffer_add_char(scratch, *(escape < 0 ? line.text : &ESCAPED[escape]));
		line = slice_skip(line, escape < 0 ? 1 : slice_before(line, ";").length + 1);
	}
	return buffer_slice(scratch);
}
