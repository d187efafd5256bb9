#include "core/read/stray.h"

#include "core/base/choices.h"

/* "0x401000", "[0x401000]", "00401000", or with a colon as little as "2a:". */
static bool is_address(struct slice word, uint64_t *address)
{
	const bool has_colon = choices_match(":|:*", word, AT_END);

	while (word.length && !is_word_character(word.text[0]))
		word = slice_skip(word, 1);
	while (word.length && !is_word_character(*(slice_end(word) - 1)))
		word.length--;

	const bool has_prefix = slice_take(&word, "0x");

	return word_is_hex(word, address) &&
	       (has_colon ? has_prefix || is_digit(word.text[0]) : word.length >= 6);
}

/* "P4D", and the "sp" of "ip 00401005 sp 7ffc1000", stand in dumps of registers. */
static bool labels_a_register(struct slice word, struct slice next)
{
	uint64_t value = 0;

	slice_take(&next, "0x");
	return word.length <= 8 && word_is_hex(next, &value) && (next.length >= 6 || !value) &&
	       !choices_match("j|b|call", word, AT_START);
}

static bool is_like_mnemonic(struct slice word)
{
	for (size_t i = 0; i < word.length; i++)
		if (!is_letter(word.text[i]) &&
		    !(i && (is_digit(word.text[i]) || word.text[i] == '.')))
			return false;
	return word.length && word.length < 20 &&
	       !choices_match("a|at|by|file|from|in|is|of|on|to|was|with|R|T|t|W|w|D|d|r|g|l", word,
			      WHOLE);
}

/* Bytes and a "<pump+4>:" may stand between the two. An instruction ends its line, unlike prose. */
static bool has_instruction(struct slice rest)
{
	struct slice word = slice_take_word(&rest);

	while (word.length && (word.text[0] == '<' ||
			       (word.length % 2 == 0 && word_is_hex(word, &(uint64_t){ 0 }))))
		word = slice_take_word(&rest);
	if (!is_like_mnemonic(word))
		return false;

	const struct slice first = slice_take_word(&rest), second = slice_take_word(&rest);

	if (labels_a_register(word, first) || choices_match(":|=", first, WHOLE))
		return false;
	return !is_like_mnemonic(first) || !is_like_mnemonic(second) ||
	       choices_match("PTR|ptr", second, WHOLE);
}

void strays_add(struct strays *strays, struct slice text, uint64_t input_line)
{
	uint64_t address = 0;

	/* Other tools put marks, percents, positions or time stamps before the address. */
	for (size_t words = 0; words < 6 && text.length; words++) {
		if (!is_address(slice_take_word(&text), &address) || !has_instruction(text))
			continue;
		if (!strays->open_count++) {
			strays->first_open_line = input_line;
			strays->first_open_address = address;
		}
		return;
	}
}

void strays_close(struct strays *strays, bool are_no_rows)
{
	if (!are_no_rows && !strays->count)
		strays->first_line = strays->first_open_line;
	strays->count += are_no_rows ? 0 : strays->open_count;
	strays->open_count = 0;
}
