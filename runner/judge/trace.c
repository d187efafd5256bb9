#include "runner/judge/trace.h"

#include "core/base/memory.h"
#include "runner/input/demangle.h"
#include "runner/judge/records.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

/* A fact's words are so many addresses, and then any names. */
static const struct {
	const char *name;
	size_t least_addresses, most_addresses;
	bool has_names;
} forms[] = {
	[FACT_RAN] = { "ran", 0, 0, false },
	[FACT_AT] = { "at", 1, SIZE_MAX, false },
	[FACT_VALUE] = { "value", 1, SIZE_MAX, false },
	[FACT_INSIDE] = { "inside", 0, 0, true },
	[FACT_HOLDS] = { "holds", 0, 0, true },
	[FACT_STRING] = { "string", 1, 1, false },
	[FACT_TO] = { "to", 1, 1, true },
	[FACT_NEXT] = { "next", 1, 1, true },
};

static bool fits_form(struct slice words, enum fact_kind kind)
{
	size_t count = 0;

	for (; words.length && count < forms[kind].most_addresses; count++) {
		const struct slice word = slice_take_word(&words);

		if (!slice_is(word, "?") && !word_is_hex(word, &(uint64_t){ 0 }))
			return false;
	}
	return count >= forms[kind].least_addresses && (!words.length || forms[kind].has_names);
}

static bool add_fact(struct trace *trace, uint64_t row, struct slice rest)
{
	const struct slice name = slice_take_word(&rest);

	for (enum fact_kind kind = 0; kind < ARRAY_SIZE(forms); kind++) {
		if (slice_is(name, forms[kind].name) && fits_form(rest, kind)) {
			*LIST_ADD(&trace->facts) = (struct fact){ row, kind, slice_trim(rest) };
			return true;
		}
	}
	return false;
}

static void add_symbol(struct trace *trace, struct slice name)
{
	char *demangled = demangle(name);

	table_add(&trace->symbols, name);
	if (demangled)
		table_add(&trace->symbols, slice_of(demangled));
	free(demangled);
}

/* Returns what is wrong with a line between the heading and the end, or NULL. */
static const char *read_line(struct trace *trace, struct slice line)
{
	const struct slice first = slice_take_word(&line);
	uint64_t row = 0;

	if (slice_is(first, "symbol") && line.length)
		add_symbol(trace, slice_trim(line));
	else if (slice_is(first, "every-case") && !line.length)
		trace->takes_every_case = true;
	else if (!word_is_hex(first, &row) || !add_fact(trace, row, line))
		return "this is no line of a trace";
	else if (trace->facts.count > 1 && trace->facts.items[trace->facts.count - 2].row > row)
		return "the rows are out of order";
	return NULL;
}

/* Skips empty lines, and returns an empty slice at the end. */
static struct slice next_line(struct slice *rest, uint64_t *number)
{
	struct slice line = { 0 };

	for (; rest->length && !line.length; ++*number)
		line = slice_trim(take_line(rest));
	return line;
}

bool trace_parse(struct trace *trace, struct slice text, struct error *error)
{
	uint64_t number = 0, crc = 0;

	*trace = (struct trace){ .symbols.item_size = 1 };

	struct slice rest = keep_lines(&trace->text, text, error), line = next_line(&rest, &number);

	if (error_is_set(error))
		return false;
	if (!slice_is(slice_take_word(&line), "xanno-trace"))
		return error_set(error, 0, "this is no trace; make one with scripts/record-trace");
	if (!slice_is(slice_trim(line), "1"))
		return error_set(error, number, "this trace is of a later format than 1");
	line = next_line(&rest, &number);
	if (!slice_is(slice_take_word(&line), "text-crc32") ||
	    !word_is_hex(slice_trim(line), &crc) || crc > UINT32_MAX)
		return error_set(error, number, "the program's text-crc32 must stand here");
	trace->text_crc = (uint32_t)crc;
	while (line = next_line(&rest, &number), !slice_is(line, "end")) {
		const char *why = line.length ? read_line(trace, line) : "the trace is cut short";

		if (why)
			return error_set(error, number, "%s; record it again", why);
	}
	return !next_line(&rest, &number).length ||
	       error_set(error, number, "text follows the trace's end; give one run at a time");
}

void trace_load(struct trace *trace, const char *path)
{
	struct buffer text = { 0 };
	struct error error = { 0 };

	xfile_read(path, &text);
	trace_parse(trace, buffer_slice(&text), &error);
	buffer_free(&text);
	if (error_is_set(&error))
		die_about(path, &error);
}

void trace_free(struct trace *trace)
{
	arena_free(&trace->text);
	table_free(&trace->symbols);
	free(trace->facts.items);
}

struct facts trace_facts(const struct trace *trace, uint64_t row)
{
	const struct fact *items = trace->facts.items;
	size_t first = 0, end = 0;

	COUNT_LEADING(first, trace->facts.count, at, items[at].row < row);
	COUNT_LEADING(end, trace->facts.count, at, items[at].row <= row);
	return end ? (struct facts){ items + first, items + end } : (struct facts){ 0 };
}
