#include "core/read/log/words.h"

#include "core/base/choices.h"
#include "core/base/input.h"

/* "BUG: " does not stand in "DEBUG: ". */
static const char *find_at_word(struct slice line, struct slice words)
{
	for (struct slice rest = line; rest.length >= words.length;) {
		const char *at = memchr(rest.text, words.text[0], rest.length - words.length + 1);

		if (!at)
			break;
		rest = slice_between(at, slice_end(line));
		if (slice_has_prefix(rest, words) &&
		    (at == line.text || !is_word_character(*at) || !is_word_character(at[-1])))
			return at;
		rest = slice_skip(rest, 1);
	}
	return NULL;
}

struct log_words log_find_words(struct slice line, const char *choices)
{
	struct log_words best = { .before = line };

	for (size_t choice = 0; choices && *choices; choice++) {
		const struct slice words = { choices, strcspn(choices, "|") };
		const char *at = find_at_word(line, words);

		choices += words.length + (choices[words.length] != '\0');
		if (at && (at < slice_end(best.before) ||
			   (at == best.found.text && words.length > best.found.length)))
			best = (struct log_words){ slice_between(line.text, at),
						   { at, words.length },
						   slice_between(at + words.length,
								 slice_end(line)),
						   choice };
	}
	return best;
}

struct slice log_trailing_numbers(struct slice line, size_t digits)
{
	const char *start = slice_end(line);

	for (struct slice rest = line, word; (word = slice_take_last_word(&rest)).length;) {
		const char *semicolon = slice_find_last(word, ';'); /* of /dev/kmsg's prefix */
		struct slice number = word =
			semicolon ? slice_between(semicolon + 1, slice_end(word)) : word;

		if (slice_take(&number, "<"))
			slice_drop(&number, ">");
		if (number.length < digits ||
		    !(word_is_hex(number, &(uint64_t){ 0 }) || slice_is(number, "XXXXXXXX")))
			break;
		start = word.text;
		if (semicolon)
			break;
	}
	return slice_between(start, slice_end(line));
}

/* Where "10:00:00" starts, or NULL. */
static const char *find_clock(struct slice text)
{
	static const char shape[] = "00:00:00";

	for (; text.length >= strlen(shape); text = slice_skip(text, 1)) {
		size_t same = 0;

		while (shape[same] &&
		       (shape[same] == ':' ? text.text[same] == ':' : is_digit(text.text[same])))
			same++;
		if (!shape[same])
			return text.text;
	}
	return NULL;
}

struct slice log_without_prefix(struct slice text)
{
	const char *clock = find_clock(text);

	if (clock) {
		text = slice_between(clock, slice_end(text));
		slice_take_word(&text);
	}
	for (struct log_words end; (end = log_find_words(text, "]|;|kernel: ")).found.length;)
		text = end.after;
	return input_unquote(text);
}

/* "[   12.000001]", which is the kernel's own and the most exact. */
static struct slice find_uptime(struct slice prefix)
{
	for (const char *open; (open = slice_find(prefix, "["));) {
		struct slice rest = prefix =
			slice_trim_start(slice_between(open + 1, slice_end(prefix)));

		if (slice_take_decimal(&rest, &(uint64_t){ 0 }) && slice_take(&rest, ".") &&
		    slice_take_token(&rest).length)
			return slice_between(prefix.text, rest.text);
	}
	return (struct slice){ 0 };
}

struct slice log_time_of(struct slice prefix)
{
	const struct slice uptime = find_uptime(prefix);
	const char *clock = find_clock(prefix);

	if (uptime.length || !clock)
		return uptime;

	struct slice rest = slice_between(clock, slice_end(prefix));
	struct slice head = slice_between(prefix.text, slice_end(slice_take_word(&rest)));
	const char *end = slice_end(head) - slice_ends_with(head, "]");
	struct slice first = slice_take_last_word(&head);

	/* A day stands in the words before: "May  1", or logcat's "05-01". */
	for (size_t words = 0; first.text == clock && words < 2; words++) {
		const struct slice word = slice_take_last_word(&head);

		if (word.length && (is_digit(word.text[0]) || (words && is_letter(word.text[0]))))
			clock = first.text = word.text;
	}
	return slice_between(first.text + (first.text[0] == '['), end);
}

bool log_kmsg_time(struct slice prefix, uint64_t *microseconds)
{
	prefix = input_unquote(prefix);
	for (size_t field = 0; field < 3; field++)
		if (!slice_take_decimal(&prefix, microseconds) || !slice_take(&prefix, ","))
			return false;
	return true;
}

bool log_has_kernel_prefix(struct slice line)
{
	return find_uptime(line).length || log_kmsg_time(line, &(uint64_t){ 0 }) ||
	       slice_find(line, " kernel: ");
}
