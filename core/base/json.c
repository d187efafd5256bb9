#include "core/base/json.h"

static const char *escape_of(const struct json *json, char c)
{
	static const char *const escapes[256] = {
		['"'] = "\\\"",	   ['\\'] = "\\\\", ['\t'] = "\\t",	  ['\n'] = "\\n",
		['<'] = "\\u003c", ['\r'] = "\\r",  ['\001'] = "\\u0001", ['\033'] = "\\u001b",
	};

	return c != '<' || json->in_html ? escapes[(uint8_t)c] : NULL;
}

void json_escape(const struct json *json, size_t start)
{
	struct buffer *out = json->out;
	struct buffer plain = { 0 };

	while (start < out->length && !escape_of(json, out->text[start]))
		start++;
	buffer_add(&plain, slice_skip(buffer_slice(out), start));
	out->length = start;
	for (size_t i = 0; i < plain.length; i++) {
		const char *escaped = escape_of(json, plain.text[i]);

		if (escaped)
			buffer_add_string(out, escaped);
		else
			buffer_add_char(out, plain.text[i]);
	}
	buffer_free(&plain);
}
