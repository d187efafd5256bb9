/* Outside text: cleaning, line ends, and what is refused before any parser sees it. */
#include "core/base/clean.h"
#include "tests/unit/support.h"

#define BAD "\xef\xbf\xbd"

static const struct {
	const char *given;
	const char *clean;
} texts[] = {
	{ "a\tb\n", "a\tb\n" },
	{ "\033[38;5;208mjne\033[0m\033[K", "jne" },
	{ "\033]0;title\a", BAD "]0;title" BAD },
	{ "\033[2J", BAD "[2J" },
	{ "\xef\xbb\xbfpump", "pump" },
	{ "a\xc2\xa0z", "a z" },
	{ "caf\xc3\xa9 \xf0\x9f\xa6\x80", "caf\xc3\xa9 \xf0\x9f\xa6\x80" },
	{ "caf\xe9!", "caf" BAD "!" },
	{ "\xc0\xaf", BAD BAD },		 /* overlong */
	{ "\xed\xa0\x80", BAD BAD BAD },	 /* a surrogate */
	{ "\xf4\x90\x80\x80", BAD BAD BAD BAD }, /* above U+10FFFF */
	{ "\xe2\x86", BAD BAD },		 /* cut short */
	{ "\xc2\x9b"
	  "2J\x7f",
	  BAD "2J" BAD }, /* the 8-bit CSI, and DEL */
	{ "\xe2\x80\xae"
	  "x\xe2\x80\xac",
	  BAD "x" BAD }, /* right-to-left override */
};

START_TEST(cleans)
{
	struct buffer out = { 0 };

	clean_add(&out, slice_of(texts[_i].given));
	ck_assert_str_eq(buffer_string(&out), texts[_i].clean);
	ck_assert(clean_is_plain(slice_of(texts[_i].given)) == (_i == 0));
	buffer_free(&out);
}
END_TEST

START_TEST(a_name_is_one_line)
{
	struct buffer out = { 0 };

	clean_add_name(&out, slice_of("a\nb\tc"));
	ck_assert_str_eq(buffer_string(&out), "a" BAD "b" BAD "c");
	buffer_free(&out);
}
END_TEST

static size_t read_one_byte(void *context, char *into, size_t size, struct error *error)
{
	(void)size;
	return stream_of_slice(context).read(context, into, 1, error);
}

START_TEST(line_ends_may_straddle_reads)
{
	struct slice text = slice_of("one\r\n\r\ntwo\rthree\nfour");
	struct input input = { .stream = _i ? stream_of_slice(&text) :
					      (struct stream){ read_one_byte, &text } };
	struct buffer seen = { 0 };
	struct error error = { 0 };

	for (struct slice line; input_next(&input, &line, &error);)
		buffer_printf(&seen, "[%.*s]", SLICE_ARGS(line));
	ck_assert_str_eq(buffer_string(&seen), "[one][][two][three][four]");
	ck_assert_uint_eq(input.line_number, 5);
	input_free(&input);
	buffer_free(&seen);
}
END_TEST

static size_t read_without_end(void *context, char *into, size_t size, struct error *error)
{
	(void)error;
	*(size_t *)context += size;
	memset(into, 'x', size);
	return size;
}

START_TEST(an_endless_line_is_refused_at_the_limit)
{
	size_t total = 0;
	struct input input = { .stream = { read_without_end, &total } };
	struct error error = { 0 };
	struct slice line;

	ck_assert(!input_next(&input, &line, &error));
	ck_assert_str_eq(error.message, "this line is longer than the limit of 4 MiB");
	ck_assert_uint_lt(total, INPUT_LINE_LIMIT + 1024 * 1024);
	input_free(&input);
}
END_TEST

START_TEST(numbers_are_written_as_printf_would)
{
	struct buffer out = { 0 };

	buffer_add_hex(&out, 0, 0);
	buffer_add_hex(&out, 0x9a, 4);
	buffer_add_hex(&out, 0x1fedcba98, 10);
	buffer_add_hex(&out, UINT64_C(0xffffffff997eb7a0), 17);
	buffer_add_decimal(&out, 0, 2);
	buffer_add_decimal(&out, 100, 4);
	buffer_add_decimal(&out, UINT64_MAX, 21);
	ck_assert_str_eq(buffer_string(&out),
			 "0  9a 1fedcba98 ffffffff997eb7a0 0 100 18446744073709551615");
	buffer_free(&out);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, cleans, 0, ARRAY_SIZE(texts));
	tcase_add_test(tests, a_name_is_one_line);
	tcase_add_loop_test(tests, line_ends_may_straddle_reads, 0, 2);
	tcase_add_test(tests, an_endless_line_is_refused_at_the_limit);
	tcase_add_test(tests, numbers_are_written_as_printf_would);
}
