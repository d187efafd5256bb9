#include "core/read/log/code.h"

#include "core/base/choices.h"
#include "core/base/input.h"
#include "core/read/log/words.h"

enum {
	DUMP_UNITS = 16 /* powerpc's, which take two lines */
};

static bool add_unit(struct log_code *code, struct slice digits)
{
	uint64_t value = 0;

	if (code->count == LOG_UNIT_LIMIT || !word_is_hex(digits, &value) ||
	    (code->unit ? digits.length != (size_t)2 * code->unit :
			  digits.length != 2 && digits.length != 4 && digits.length != 8))
		return false;
	code->unit = (uint8_t)(digits.length / 2);
	code->units[code->count++] = (uint32_t)value;
	return true;
}

static void mark(struct log_code *code)
{
	code->has_mark = true;
	code->marked = code->count;
}

/* "74 0f <e8> 0b", "f9400001 (b9400020)", "XXXXXXXX <0fe00000>". Returns false at its end. */
static bool take_numbers(struct log_code *code, struct slice text)
{
	for (struct slice word; (word = slice_take_word(&text)).length;) {
		const char *open = slice_find(slice_skip(word, 1), "<");

		/* Some put the mark in place of the blank before it. */
		if (open) {
			text = slice_between(open, slice_end(text));
			word = slice_between(word.text, open);
		}
		if (word.length > 2 && strchr("<(", word.text[0]) &&
		    strchr(">)", *(slice_end(word) - 1))) {
			word = slice_between(word.text + 1, slice_end(word) - 1);
			mark(code);
		}

		const bool is_unreadable = choices_match("XXXXXXXX|????????|????|??", word, WHOLE);

		if (is_unreadable && !code->has_mark) {
			code->count = 0;
		} else if (is_unreadable || !add_unit(code, word)) {
			code->is_cut = !is_unreadable && !text.length;
			return false;
		}
	}
	return true;
}

/* s390 has a line for each instruction: ">000000000012345a: a7f4fff0  brc 15,000000000012343a" */
static bool take_row(struct log_code *code, struct slice line)
{
	for (const char *colon; (colon = slice_find(line, ": "));
	     line = slice_between(colon + 1, slice_end(line))) {
		const size_t width = 16;
		const struct slice before = slice_between(line.text, colon);
		struct slice rest = slice_between(colon + 1, slice_end(line));
		struct slice bytes = slice_take_word(&rest);
		uint64_t address = 0;

		if (before.length < width || bytes.length % 4 || bytes.length > 12 ||
		    !word_is_hex(slice_skip(before, before.length - width), &address) ||
		    !word_is_hex(bytes, &(uint64_t){ 0 }))
			continue;
		if (slice_ends_with(slice_head(before, before.length - width), ">")) {
			mark(code);
			code->address = address;
		}
		for (; bytes.length; bytes = slice_skip(bytes, 2))
			add_unit(code, slice_head(bytes, 2));
		return true;
	}
	return false;
}

/* A mailer wraps a long line of code, and the rest has no prefix. */
static bool is_wrapped_rest(const struct log_code *code, struct slice line)
{
	struct log_code rest = { .unit = code->unit };

	return take_numbers(&rest, input_unquote(line)) && rest.count &&
	       !(rest.has_mark && code->has_mark);
}

size_t log_code_read(struct log_code *code, struct slice text, const struct slice *below,
		     size_t count)
{
	const size_t digits = 8;
	size_t taken = 0;

	*code = (struct log_code){ .has_title = true };
	if (take_row(code, text)) {
		while (taken < count && take_row(code, below[taken]))
			taken++;
		return taken;
	}

	/* powerpc prints lines of eight words: under the title, or for a task each after one. */
	const bool is_under_title = !slice_trim(text).length;

	for (bool goes_on = take_numbers(code, text); goes_on && taken < count; taken++) {
		const bool is_dump =
			code->count < DUMP_UNITS &&
			(is_under_title || (code->unit == digits / 2 && !code->has_mark));

		text = is_wrapped_rest(code, below[taken]) ? input_unquote(below[taken]) :
		       is_dump ? log_trailing_numbers(below[taken], digits) :
				 (struct slice){ 0 };
		if (!text.length)
			break;
		goes_on = take_numbers(code, text);
	}
	return taken;
}
