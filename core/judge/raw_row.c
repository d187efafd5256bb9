#include "core/judge/raw_row.h"

size_t comment_marker_length(struct slice text)
{
	if (slice_starts_with(text, "## ")) /* Mach-O's */
		return 3;
	/* "#8" is an immediate on arm, and "r0!" a write-back. */
	if (slice_starts_with(text, "//") || slice_starts_with(text, "# ") ||
	    slice_starts_with(text, "! "))
		return 2;
	return slice_starts_with(text, ";") || slice_starts_with(text, "@");
}

/* Removes and returns the next run of letters and digits, or else removes one character. */
static struct slice take_token_or_skip(struct slice *text)
{
	const struct slice token = slice_take_token(text);

	*text = slice_skip(*text, !token.length);
	return token;
}

/* Removes all up to the end of the next word that is a number in hex, with or without "0x". */
static bool take_number(struct slice *text, uint64_t *number)
{
	while (text->length) {
		struct slice word = take_token_or_skip(text);

		slice_take(&word, "0x");
		if (slice_take_hex(&word, number) && !word.length)
			return true;
	}
	return false;
}

bool words_take_number(struct slice *text, uint64_t *number)
{
	while (text->length) {
		const bool is_negative = slice_take(text, "-");
		struct slice word = is_negative ? slice_take_token(text) : take_token_or_skip(text);

		if (slice_take_number(&word, number) && !word.length) {
			*number = is_negative ? 0 - *number : *number;
			return true;
		}
	}
	return false;
}

/* Finds the next " <" that follows a number in hex, and leaves the text at what comes after it. */
static bool take_named_number(struct slice *text, uint64_t *number)
{
	for (const char *angle; text->length && (angle = memchr(text->text, '<', text->length));) {
		const char *open = angle > text->text && angle[-1] == ' ' ? angle - 1 : text->text;
		struct slice word = slice_between(open, open);

		while (word.text > text->text && is_word_character(word.text[-1]))
			word = slice_between(word.text - 1, open);
		*text = slice_between(angle + 1, slice_end(*text));
		slice_take(&word, "0x");
		/* In "a0 << 2" it is a shift. */
		if (word_is_hex(word, number) && text->length && !slice_starts_with(*text, "< "))
			return true;
	}
	return false;
}

/* A symbol's name may hold anything, as "<??loop>" does, so a mark does not count in one. */
static bool has_mark(const char *marks, struct slice text)
{
	struct slice rest = text;

	if (!choices_match(marks, text, ANYWHERE))
		return false;
	slice_take_word(&rest);
	return !take_named_number(&rest, &(uint64_t){ 0 }) ||
	       choices_match(marks, slice_between(text.text, rest.text), ANYWHERE) ||
	       choices_match(marks, text, AT_END);
}

enum kind raw_row_kind(const struct raw_row *row)
{
	const struct slice text = row->text;

	if (!text.length)
		return KIND_DATA;
	if (choices_match(row->rules->invalid_names, text, AT_START) ||
	    has_mark(row->rules->invalid_marks, text))
		return KIND_INVALID;
	if (text.text[0] >= 'a' && text.text[0] <= 'z')
		return KIND_OTHER;
	if (comment_marker_length(text) ||
	    choices_match("(bad)|<unknown>|<illegal>|.ins|Address ", text, AT_START))
		return KIND_INVALID;
	/* LLVM wraps some MIPS instructions in directives, and the first stands in their place. */
	return text.text[0] == '.' && !slice_starts_with(text, ".set") ? KIND_DATA : KIND_OTHER;
}

bool raw_row_is_doubtful(const struct raw_row *row)
{
	return has_mark(row->rules->doubtful_marks, row->text);
}

bool words_have_address(struct slice text, uint64_t address)
{
	for (uint64_t number = 0; take_number(&text, &number);)
		if (number == address &&
		    (!text.length || is_blank(text.text[0]) || strchr(",)", text.text[0])))
			return true;
	return false;
}

struct slice words_name_at(struct slice text, uint64_t address)
{
	for (uint64_t number = 0; take_named_number(&text, &number);)
		if (number == address)
			return text;
	return (struct slice){ 0 };
}

bool words_have_named_address(struct slice text)
{
	return take_named_number(&text, &(uint64_t){ 0 });
}

size_t count_operands(struct slice text)
{
	size_t count = 0;
	bool in_operand = false, in_brackets = false;

	for (size_t i = 0; i < text.length && text.text[i] != '<'; i++) {
		if (text.text[i] == '[' || text.text[i] == ']')
			in_brackets = text.text[i] == '[';
		if (text.text[i] == ',' && !in_brackets) {
			in_operand = false;
		} else if (!in_operand && !is_blank(text.text[i])) {
			in_operand = true;
			count++;
		}
	}
	return count;
}
