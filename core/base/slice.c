#include "core/base/slice.h"

const uint8_t hex_digits[256] = {
	['0'] = 1,  ['1'] = 2,	['2'] = 3,  ['3'] = 4,	['4'] = 5,  ['5'] = 6,
	['6'] = 7,  ['7'] = 8,	['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
	['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

bool slice_take_decimal(struct slice *slice, uint64_t *value)
{
	uint64_t sum = 0;
	size_t count = 0;

	for (; count < slice->length && is_digit(slice->text[count]); count++) {
		const uint64_t digit = (uint64_t)slice->text[count] - '0';

		if (count >= 19 && sum > (UINT64_MAX - digit) / 10)
			return false;
		sum = sum * 10 + digit;
	}
	if (count == 0)
		return false;
	*value = sum;
	*slice = slice_skip(*slice, count);
	return true;
}

struct slice slice_take_word(struct slice *slice)
{
	const struct slice rest = slice_trim_start(*slice);
	size_t length = 0;

	while (length < rest.length && !is_blank(rest.text[length]))
		length++;
	*slice = slice_skip(rest, length);
	return slice_head(rest, length);
}

const char *slice_find(struct slice slice, const char *string)
{
	while (slice.length) {
		const char *first = memchr(slice.text, string[0], slice.length);

		if (!first)
			break;
		slice = slice_between(first, slice_end(slice));
		if (slice_starts_with(slice, string))
			return first;
		slice = slice_skip(slice, 1);
	}
	return NULL;
}

const char *slice_find_last(struct slice slice, char c)
{
	for (size_t i = slice.length; i > 0; i--)
		if (slice.text[i - 1] == c)
			return &slice.text[i - 1];
	return NULL;
}

int slice_compare(struct slice a, struct slice b)
{
	const size_t common = a.length < b.length ? a.length : b.length;
	const int order = common ? memcmp(a.text, b.text, common) : 0;

	return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool word_is_hex(struct slice word, uint64_t *value)
{
	return slice_take_hex(&word, value) && !word.length;
}

struct slice slice_take_last_word(struct slice *text)
{
	const struct slice whole = slice_trim_end(*text);

	*text = whole;
	while (text->length && !is_blank(text->text[text->length - 1]))
		text->length--;
	return slice_skip(whole, text->length);
}

struct slice path_base(struct slice path)
{
	const char *slash = slice_find_last(path, '/');

	return slash ? slice_between(slash + 1, slice_end(path)) : path;
}
