#include "core/read/log/registers.h"

#include "core/read/log/words.h"

#include <inttypes.h>

enum {
	SHORTEST_VALUE = 8, /* digits */
	ROW_OF_NAMES = 8,
};

static bool is_one_of(struct slice name, struct slice names)
{
	while (names.length) {
		const struct slice choice = slice_take_token(&names);
		size_t same = 0;

		while (same < name.length && same < choice.length &&
		       (name.text[same] | ' ') == choice.text[same])
			same++;
		if (same == name.length && same == choice.length)
			return true;
		slice_take(&names, "|");
	}
	return false;
}

/* Returns the register's number, or -1. */
static int find_register(const struct log_form *form, struct slice name, struct slice *shown)
{
	struct slice rest = slice_of(form->registers);

	for (int number = 0; name.length && rest.length; number++) {
		const struct slice names = slice_take_word(&rest);

		*shown = slice_before(names, "|");
		if (is_one_of(name, names))
			return number;
	}
	return -1;
}

static void set(struct log_report *report, uint64_t number, uint64_t value)
{
	if (number >= LOG_REGISTER_LIMIT || report->known_registers >> number & 1)
		return;
	report->known_registers |= UINT32_C(1) << number;
	report->registers[number] = value;
}

static bool is_value(struct slice word, uint64_t *value)
{
	return word.length >= SHORTEST_VALUE && word_is_hex(word, value);
}

static struct slice take_any_token(struct slice *text)
{
	while (text->length && !is_word_character(text->text[0]))
		*text = slice_skip(*text, 1);
	return slice_take_token(text);
}

/* "RAX: 0000000000000000", "RSP: 0018:ffffc90000003e00", "r9 : 00000000", "a0 9000000000001000" */
static void read_named(struct log_report *report, const struct log_form *form, struct slice line)
{
	for (struct slice name, shown; (name = take_any_token(&line)).length;) {
		const int number = find_register(form, name, &shown);
		struct slice rest = line, word = take_any_token(&rest);
		uint64_t value = 0;

		if (word.length < SHORTEST_VALUE && slice_take(&rest, ":"))
			word = slice_take_token(&rest);
		if (number >= 0 && is_value(word, &value))
			set(report, (uint64_t)number, value);
	}
}

/* Reads the values that end the line, and returns how many there are. */
static uint64_t read_row(struct log_report *report, struct slice line, uint64_t first)
{
	const struct slice values = log_trailing_numbers(line, SHORTEST_VALUE);
	uint64_t count = 0, value = 0;

	for (struct slice rest = values; is_value(slice_take_word(&rest), &value);)
		set(report, first + count++, value);
	return count;
}

void log_registers_read(struct log_report *report, const struct slice *lines, size_t count)
{
	const struct log_form *form = report->machine.arch->log;

	for (size_t i = 0; form && i < count; i++) {
		const struct log_words row = log_find_words(lines[i], form->register_rows);
		struct slice rest = slice_trim_start(row.after);
		uint64_t first = 0;

		if (!row.found.length) {
			read_named(report, form, lines[i]);
		} else if (slice_take_decimal(&rest, &first) &&
			   slice_starts_with(slice_trim_start(rest), ":")) {
			/* mips leaves a gap for k0 and k1, at the end of their line. */
			read_row(report, rest, first);
		} else {
			uint64_t next = row.choice * ROW_OF_NAMES;
			const uint64_t width = read_row(report, row.after, next);

			for (next += width; width < ROW_OF_NAMES &&
					    next < UINT64_C(2) * ROW_OF_NAMES && i + 1 < count &&
					    read_row(report, lines[i + 1], next) == width && width;
			     next += width)
				i++;
		}
	}
}

void log_registers_add_used(struct buffer *out, const struct log_report *report,
			    struct slice instruction)
{
	const struct log_form *form = report->machine.arch ? report->machine.arch->log : NULL;
	const char *name = slice_find(instruction, " <");
	uint32_t left = form ? report->known_registers : 0;

	/* The address before a name may be spelt like a register: "a0 <pump+0xa0>". */
	if (name) {
		instruction = slice_between(instruction.text, name);
		while (instruction.length && is_word_character(*(slice_end(instruction) - 1)))
			instruction.length--;
	}
	slice_take_word(&instruction);
	for (struct slice token, shown; left && (token = take_any_token(&instruction)).length;) {
		const int number = find_register(form, token, &shown);

		if (number < 0 || !(left >> number & 1))
			continue;
		left &= ~(UINT32_C(1) << number);
		buffer_printf(out, "%s%.*s=0x%" PRIx64, out->length ? " " : "", SLICE_ARGS(shown),
			      report->registers[number]);
	}
}
