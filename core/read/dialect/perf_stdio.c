/* perf annotate --stdio, which puts its columns and a colon before each line of objdump's. */
#include "core/read/columns.h"
#include "core/read/dialect/dialect.h"

/* "12.50", "12,50", "7", or from an old perf's -l, "pump.c:12". */
static bool is_column(struct slice word)
{
	const char *colon = slice_find_last(word, ':');

	if (colon)
		word = slice_between(colon + 1, slice_end(word));
	slice_take_decimal(&word, &(uint64_t){ 0 });
	if (slice_take(&word, ".") || slice_take(&word, ","))
		slice_take_decimal(&word, &(uint64_t){ 0 });
	return !word.length && !(colon && (colon + 1 == word.text || !is_digit(colon[1])));
}

/* With -l, a hot row ends in "// pump.c:12". */
static struct slice without_position(struct slice text)
{
	const char *slashes = slice_find_last(text, '/');
	const char *colon = slice_find_last(text, ':');

	if (!slashes || !colon || colon < slashes || !is_digit(*(slice_end(text) - 1)))
		return text;
	for (const char *at = slashes; at > text.text + 1; at--)
		if (slice_starts_with(slice_between(at - 2, slice_end(text)), " // "))
			return slice_trim_end(slice_between(text.text, at - 2));
	return text;
}

/* "  100.00 :   1157:   add    $0x3,%rax" */
static bool read_row(struct line *line, struct slice text, const struct arch *arch)
{
	if (!slice_take_hex(&text, &line->address) || !slice_take(&text, ":"))
		return false;
	columns_parse(line, without_position(text), arch);
	return true;
}

/* "         : 5    0000000000001150 <churn>:", where a newer perf has added the number. */
static void read_other_line(struct line *line, struct slice text, const struct arch *arch)
{
	struct slice rest = text;
	const struct slice number = slice_take_word(&rest);

	line_parse(line, number.length < 8 && is_column(number) ? rest : text, arch);
	if (line->type == LINE_ROW || line->type == LINE_AMBIGUOUS ||
	    line->type == LINE_BARE_HEADING)
		line->type = LINE_TEXT;
	line->whole = slice_skip(line->whole, line->margin);
	line->margin = 0;
}

bool perf_stdio_read(struct dialects *dialects, struct line *line, struct slice text,
		     const struct arch *arch)
{
	size_t columns = 0;

	if (!is_digit(text.text[0]) && text.text[0] != ':' && dialects->current != DIALECT_PERF) {
		if (!slice_find(text, "Source code & Disassembly of "))
			return false;
		dialects->current = DIALECT_PERF;
		line->type = LINE_TITLE;
		return true;
	}
	for (struct slice word; !slice_is(word = slice_take_word(&text), ":"); columns++)
		if (!word.length || !is_column(word))
			return false;
	text = slice_trim_start(text);
	if (columns && !read_row(line, text, arch))
		return false;
	if (!columns && dialects->current == DIALECT_OBJDUMP)
		return false;
	if (columns)
		line->is_certain = dialects->current != DIALECT_OBJDUMP;
	else
		read_other_line(line, text, arch);
	if (dialects->current != DIALECT_OBJDUMP)
		dialects->current = DIALECT_PERF;
	return true;
}
