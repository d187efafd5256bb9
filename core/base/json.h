/*
 * Writes JSON into a buffer, and sets the commas itself. All text must be clean (clean.h), but for
 * the CR, SOH and ESC that a program's own strings may have. Most of this is inline so that a key
 * is copied as a constant.
 */
#ifndef CORE_BASE_JSON_H
#define CORE_BASE_JSON_H

#include "core/base/buffer.h"
#include "core/base/vector.h"

struct json {
	struct buffer *out;
	bool in_html;	  /* escapes '<', so that no text can end the script element around it */
	bool needs_comma; /* a value came last */
};

/* Starts a value: an object's member, or with a NULL key an array's element. */
static inline __attribute__((always_inline)) void json_key(struct json *json, const char *key)
{
	struct buffer *out = json->out;
	const size_t length = key ? strlen(key) : 0;

	buffer_reserve(out, length + strlen(",\"\":"));

	char *at = out->text + out->length;

	*at = ',';
	at += json->needs_comma;
	json->needs_comma = true;
	if (key) {
		at[0] = at[1 + length] = '"';
		memcpy(at + 1, key, length); /* NOLINT(bugprone-not-null-terminated-result) */
		at[2 + length] = ':';
		at += length + 3;
	}
	out->length = (size_t)(at - out->text);
}

/* Opens an object with '{' or an array with '['. */
static inline void json_open(struct json *json, const char *key, char bracket)
{
	json_key(json, key);
	buffer_add_char(json->out, bracket);
	json->needs_comma = false;
}

static inline void json_close(struct json *json, char bracket)
{
	buffer_add_char(json->out, bracket);
	json->needs_comma = true;
}

/* Closes an object that has a line to itself. */
static inline void json_close_line(struct json *json)
{
	buffer_add_string(json->out, "}\n");
	json->needs_comma = false;
}

/* A string that the caller adds to `out` in pieces. It is escaped when it is closed. */
static inline size_t json_open_string(struct json *json, const char *key)
{
	json_key(json, key);
	buffer_add_char(json->out, '"');
	return json->out->length;
}

/* Escapes the buffer's text from `start` on. */
void json_escape(const struct json *json, size_t start);

static inline void json_close_string(struct json *json, size_t start)
{
	const struct buffer *out = json->out;
	bool needs_escape = json->in_html;

	for (size_t at = start; at < out->length && !needs_escape; at += sizeof(vector)) {
		const vector block = vector_load(out->text + at);
		const uint32_t found = vector_bits(vector_in_range(block, 0, ' ') | (block == '"') |
						   (block == '\\'));

		needs_escape = found && at + (size_t)__builtin_ctz(found) < out->length;
	}
	if (needs_escape)
		json_escape(json, start);
	buffer_add_char(json->out, '"');
}

static inline void json_string(struct json *json, const char *key, struct slice text)
{
	const size_t start = json_open_string(json, key);

	buffer_add(json->out, text);
	json_close_string(json, start);
}

static inline void json_number(struct json *json, const char *key, uint64_t number)
{
	json_key(json, key);
	buffer_add_decimal(json->out, number, 0);
}

/* A string of hex digits after `prefix`, because many readers' numbers have only 53 bits. */
static inline void json_hex(struct json *json, const char *key, const char *prefix, uint64_t number)
{
	json_open_string(json, key);
	buffer_add_string(json->out, prefix);
	buffer_add_hex(json->out, number, 0);
	buffer_add_char(json->out, '"');
}

/* These three leave the member out if its value is empty, false or 0. */
static inline void json_text(struct json *json, const char *key, struct slice text)
{
	if (text.length)
		json_string(json, key, text);
}

static inline void json_flag(struct json *json, const char *key, bool flag)
{
	if (flag) {
		json_key(json, key);
		buffer_add_string(json->out, "true");
	}
}

static inline void json_nonzero(struct json *json, const char *key, int64_t number)
{
	if (!number)
		return;
	json_key(json, key);
	if (number < 0)
		buffer_add_char(json->out, '-');
	buffer_add_decimal(json->out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number, 0);
}

#endif
