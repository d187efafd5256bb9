#include "core/read/oops.h"

#include "core/base/choices.h"
#include "core/model/symbol_offset.h"

/* What follows the mark, or a slice with no text. */
static struct slice after(struct slice line, const char *mark)
{
	const char *found = slice_find(line, mark);

	return found ? slice_between(found + strlen(mark), slice_end(line)) : (struct slice){ 0 };
}

/* Without "<4>[   12.000002][  T123] ", or syslog's "May  1 10:00:00 host kernel: ". */
static struct slice without_stamp(struct slice line)
{
	struct slice rest = after(line, " kernel: ");

	line = slice_trim_start(rest.text ? rest : line);
	while (slice_take(&line, "> "))
		line = slice_trim_start(line);
	if (line.length > 3 && line.text[0] == '<' && line.text[2] == '>')
		line = slice_skip(line, 3);
	while (slice_starts_with(line, "[") && (rest = after(line, "]")).text)
		line = slice_trim_start(rest);
	return line;
}

static bool add_units(struct oops *oops, struct slice digits, size_t width)
{
	for (; digits.length >= width && oops->count < OOPS_UNIT_LIMIT;
	     digits = slice_skip(digits, width)) {
		struct slice unit = slice_head(digits, width);
		uint64_t value = 0;

		if (!slice_take_hex(&unit, &value) || unit.length)
			return false;
		oops->units[oops->count++] =
			(struct oops_unit){ (uint32_t)value, (uint8_t)(width / 2) };
	}
	return !digits.length;
}

static void mark(struct oops *oops)
{
	oops->has_mark = true;
	oops->marked = oops->count;
}

/* "74 0f <e8> 0b", "f9400001 (b9400020)", "XXXXXXXX 60000000 <0fe00000>" */
static bool take_words(struct oops *oops, struct slice text)
{
	for (struct slice word; (word = slice_take_word(&text)).length;) {
		if (word.length > 2 && strchr("<(", word.text[0]) &&
		    strchr(">)", *(slice_end(word) - 1))) {
			word = slice_between(word.text + 1, slice_end(word) - 1);
			mark(oops);
		}
		/* What could not be read ends the code, or comes before its start. */
		if (choices_match("XXXXXXXX|????????|????", word, WHOLE) && oops->has_mark)
			return true;
		if (choices_match("XXXXXXXX|????????|????", word, WHOLE))
			oops->count = 0;
		else if ((word.length != 2 && word.length != 4 && word.length != 8) ||
			 !add_units(oops, word, word.length))
			return false;
	}
	return true;
}

/* s390 has a line for each instruction: ">000000000012345a: a7f4fff0  brc 15,000000000012343a" */
static bool take_row(struct oops *oops, struct slice text)
{
	const bool is_marked = slice_take(&text, ">");
	uint64_t address = 0;

	if (!slice_take(&text, "#"))
		slice_take(&text, "*");
	if (!slice_take_hex(&text, &address) || !slice_take(&text, ": "))
		return false;
	if (is_marked) {
		mark(oops);
		oops->address = address;
	}
	return add_units(oops, slice_take_word(&text), 2);
}

bool oops_take_code(struct oops *oops, struct slice line)
{
	struct slice text = without_stamp(line);
	const struct slice code = after(text, "Code: ");
	const bool starts = !oops->in_code &&
			    (code.text || slice_is(slice_trim_end(text), "Instruction dump:"));
	const struct oops before = *oops;

	if (!starts && !oops->in_code)
		return false;
	text = slice_trim(starts ? code : text);
	if (text.length ? take_row(oops, text) || take_words(oops, text) : starts)
		return oops->in_code = true;
	*oops = before;
	return false;
}

/* The last "sweep+0x4/0x14" of the text, which may be in parentheses. */
static void take_function(struct oops *oops, struct slice text)
{
	oops->function.length = 0;
	for (struct slice word; (word = slice_take_word(&text)).length;) {
		const char *colon = slice_find_last(word, ':');
		struct symbol_offset place;

		word = colon ? slice_between(colon + 1, slice_end(word)) : word;
		slice_take(&word, "(");
		if (symbol_offset_parse(&place, word) && place.size) {
			buffer_set(&oops->function, place.name);
			oops->offset = place.offset;
			oops->size = place.size;
		}
	}
}

void oops_take_other(struct oops *oops, struct slice line)
{
	static const enum oops_counter counters[] = { OOPS_UNKNOWN, OOPS_RIP,	 OOPS_EIP, OOPS_EIP,
						      OOPS_PC,	    OOPS_NIP,	 OOPS_PSW, OOPS_PSW,
						      OOPS_UNKNOWN, OOPS_UNKNOWN };
	const struct slice text = without_stamp(line);
	const int found = choices_find(
		"RIP: |EIP: |EIP is at |pc : |NIP [|Krnl PSW :|User PSW :|PC is at |epc ", text,
		AT_START);

	/* A name is good for one piece of code. */
	if (oops->in_code || choices_match("Code: |cut here|end trace", text, ANYWHERE)) {
		oops->count = oops->function.length = 0;
		oops->address = 0;
		oops->has_mark = oops->in_code = oops->in_trace = false;
	}
	/* powerpc prints its code last, after a trace that has the counters of other frames. */
	oops->in_trace |= oops->counter == OOPS_NIP && slice_starts_with(text, "Call Trace:");
	oops->in_trace &= !choices_match("Oops|BUG", text, ANYWHERE);
	/* 32-bit Arm follows "PC is at" with "pc : [<c0101234>]". */
	if (found < 0 || oops->in_trace || slice_starts_with(text, "pc : [<"))
		return;
	oops->counter = counters[found + 1];
	take_function(oops, text);
}
