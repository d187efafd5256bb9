/* A borrowed run of bytes. It has no terminator, and whoever made it says how long it lives. */
#ifndef CORE_BASE_SLICE_H
#define CORE_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct slice {
	const char *text; /* may be NULL when length is 0 */
	size_t length;
};

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * A binary search. Of `total` items, those for which `test` holds come first; this sets `count` to
 * their number. `at` names the index within the test.
 */
#define COUNT_LEADING(count, total, at, test)                                                      \
	do {                                                                                       \
		(count) = 0;                                                                       \
		for (size_t limit_ = (total); (count) < limit_;) {                                 \
			const size_t at = (count) + (limit_ - (count)) / 2;                        \
			if (test)                                                                  \
				(count) = (at) + 1;                                                \
			else                                                                       \
				limit_ = (at);                                                     \
		}                                                                                  \
	} while (0)

/* For printf's "%.*s". */
#define SLICE_ARGS(slice) (int)(slice).length, (slice).length ? (slice).text : ""

/* <ctype.h> follows the locale, and listings do not. */
static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_word_character(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* Whether the byte is a later one of a character. */
static inline bool is_utf8_continuation(char c)
{
	return ((uint8_t)c & 0xc0) == 0x80;
}

/* For each byte, 1 more than its value as a lower-case hex digit, or 0. */
extern const uint8_t hex_digits[256];

/* The value of a hex digit, or -1. objdump prints addresses and bytes in lower case only. */
static inline int hex_value(char c)
{
	return hex_digits[(unsigned char)c] - 1;
}

static inline struct slice slice_of(const char *string)
{
	return (struct slice){ string, strlen(string) };
}

static inline struct slice slice_between(const char *start, const char *end)
{
	return (struct slice){ start, (size_t)(end - start) };
}

static inline const char *slice_end(struct slice slice)
{
	return slice.length ? slice.text + slice.length : slice.text;
}

/* The first `count` bytes, and what follows them. `count` is at most the length. */
static inline struct slice slice_head(struct slice slice, size_t count)
{
	return (struct slice){ slice.text, count };
}

static inline struct slice slice_skip(struct slice slice, size_t count)
{
	return count ? (struct slice){ slice.text + count, slice.length - count } : slice;
}

/* At most the first `limit` bytes, cut between characters. */
static inline struct slice slice_cut(struct slice slice, size_t limit)
{
	if (slice.length <= limit)
		return slice;
	while (limit && is_utf8_continuation(slice.text[limit]))
		limit--;
	return slice_head(slice, limit);
}

static inline bool slice_equal(struct slice a, struct slice b)
{
	return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

static inline bool slice_is(struct slice slice, const char *string)
{
	return slice_equal(slice, slice_of(string));
}

static inline bool slice_has_prefix(struct slice slice, struct slice prefix)
{
	return slice.length >= prefix.length &&
	       slice_equal(slice_head(slice, prefix.length), prefix);
}

static inline bool slice_has_suffix(struct slice slice, struct slice suffix)
{
	return slice.length >= suffix.length &&
	       slice_equal(slice_skip(slice, slice.length - suffix.length), suffix);
}

static inline bool slice_starts_with(struct slice slice, const char *prefix)
{
	return slice_has_prefix(slice, slice_of(prefix));
}

static inline bool slice_ends_with(struct slice slice, const char *suffix)
{
	return slice_has_suffix(slice, slice_of(suffix));
}

static inline struct slice slice_trim_start(struct slice slice)
{
	while (slice.length && is_blank(slice.text[0]))
		slice = slice_skip(slice, 1);
	return slice;
}

static inline struct slice slice_trim_end(struct slice slice)
{
	while (slice.length && is_blank(slice.text[slice.length - 1]))
		slice.length--;
	return slice;
}

static inline struct slice slice_trim(struct slice slice)
{
	return slice_trim_end(slice_trim_start(slice));
}

/* The slice_take functions remove something from the front, or return false and change nothing. */
static inline bool slice_take(struct slice *slice, const char *prefix)
{
	if (!slice_starts_with(*slice, prefix))
		return false;
	*slice = slice_skip(*slice, strlen(prefix));
	return true;
}

/* The same at the end. */
static inline bool slice_drop(struct slice *slice, const char *suffix)
{
	if (!slice_ends_with(*slice, suffix))
		return false;
	slice->length -= strlen(suffix);
	return true;
}

/* One to sixteen hex digits, without "0x". */
static inline bool slice_take_hex(struct slice *slice, uint64_t *value)
{
	uint64_t sum = 0;
	size_t count = 0;

	for (uint8_t digit;
	     count < slice->length && (digit = hex_digits[(uint8_t)slice->text[count]]); count++)
		sum = sum * 16 + digit - 1;
	if (count == 0 || count > 16)
		return false;
	*value = sum;
	*slice = slice_skip(*slice, count);
	return true;
}

bool slice_take_decimal(struct slice *slice, uint64_t *value);

/* Decimal, or hex after "0x". */
static inline bool slice_take_number(struct slice *slice, uint64_t *value)
{
	struct slice rest = *slice;

	if (slice_take(&rest, "0x") ? !slice_take_hex(&rest, value) :
				      !slice_take_decimal(&rest, value))
		return false;
	*slice = rest;
	return true;
}

/* Removes and returns the letters, digits and underscores at the front, which may be none. */
static inline struct slice slice_take_token(struct slice *slice)
{
	struct slice token = slice_head(*slice, 0);

	while (token.length < slice->length && is_word_character(slice->text[token.length]))
		token.length++;
	*slice = slice_skip(*slice, token.length);
	return token;
}

/* Removes blanks, then removes and returns all up to the next blank. */
struct slice slice_take_word(struct slice *slice);

/* The first or last place where something stands, or NULL. */
const char *slice_find(struct slice slice, const char *string);
const char *slice_find_last(struct slice slice, char c);

/* All up to the first place where the mark stands, or else the whole. */
static inline struct slice slice_before(struct slice slice, const char *mark)
{
	const char *found = slice_find(slice, mark);

	return found ? slice_between(slice.text, found) : slice;
}

/* Whether the word is one to sixteen hex digits and no more. */
bool word_is_hex(struct slice word, uint64_t *value);

/* Removes trailing blanks, then removes and returns all back to the next blank. */
struct slice slice_take_last_word(struct slice *text);

/* What follows the last slash. */
struct slice path_base(struct slice path);

/* For qsort(): -1, 0 or 1. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

/* For qsort() on an array of uint64_t. */
static inline int compare_numbers_at(const void *left, const void *right)
{
	return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Orders by unsigned bytes, as strcmp() does. */
int slice_compare(struct slice a, struct slice b);

#endif
