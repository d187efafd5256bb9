#include "core/base/markup.h"

#include "core/base/choices.h"

#define ESCAPES "&lt;|&gt;|&amp;|&quot;|&#39;|&#x27;|&nbsp;|&#160;"
#define ESCAPED "<>&\"''  "
#define OPENING_TAGS "{code|{noformat|```|<pre>|<pre |<code>|[code]"
#define CLOSING_TAGS "{code}|{noformat}|```|</pre>|</code>|[/code]|<br>|<br/>|<br />"

bool markup_is_in(struct slice text)
{
	/* Each starts at a character that is rare in listings, or has one of a few after it. */
	static const struct {
		char first;
		const char *seconds;
	} starts[] = {
		{ '&', "lgaqn#" }, { '{', "cn" }, { '`', "`" }, { '<', "/bpc" }, { '[', "c/" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		struct slice rest = text;

		for (const char *at; rest.length > 1 &&
				     (at = memchr(rest.text, starts[i].first, rest.length - 1));) {
			rest = slice_between(at, slice_end(rest));
			if (strchr(starts[i].seconds, at[1]) &&
			    choices_match(ESCAPES "|" OPENING_TAGS "|" CLOSING_TAGS, rest,
					  AT_START))
				return true;
			rest = slice_skip(rest, 1);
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

static struct slice without_closing_tags(struct slice line)
{
	for (const char *tag; line.length && (tag = choices_search(CLOSING_TAGS, line, AT_END));) {
		const struct slice rest = slice_head(line, line.length - length_of(tag));

		/* In "call 401000 <br>" it is a name. */
		if (slice_is((struct slice){ tag, length_of(tag) }, "<br>") && rest.length > 1 &&
		    is_blank(rest.text[rest.length - 1]) &&
		    hex_value(rest.text[rest.length - 2]) >= 0)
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
