#include "core/read/dialect/dialect.h"

#include "core/base/choices.h"
#include "core/base/input.h"
#include "core/base/markup.h"

static bool read_foreign(struct dialects *dialects, struct line *line, struct slice text,
			 const struct arch *arch)
{
	return debugger_read(dialects, line, text, arch) ||
	       perf_stdio_read(dialects, line, text, arch) || decodecode_read(line, text, arch) ||
	       bpftool_read(line, text);
}

/* gdb sorts by source line for /m, and a function cannot be put together from that. */
static bool check_order(struct dialects *dialects, const struct line *line, struct error *error)
{
	if (line->type != LINE_ROW || !dialects->is_in_order)
		return true;
	if (line->address < dialects->address)
		return error_set(error, 0,
				 "gdb's disassemble /m is not in the order of addresses; use /s");
	dialects->address = line->address;
	return true;
}

/* "-  401003:	78 04	js ...". Without bytes, only diff's own header tells it from source code. */
static bool is_changed_row(const struct dialects *dialects, struct slice text,
			   const struct arch *arch)
{
	if (!choices_match("+|-|< |! ", text, AT_START))
		return false;

	struct dialects fresh = { 0 };
	struct line line = { 0 };

	text = slice_trim_start(slice_skip(text, 1));
	if (text.length && !read_foreign(&fresh, &line, text, arch))
		line_parse(&line, text, arch);
	dialects_free(&fresh);
	return line.type == LINE_HEADING ||
	       (line.type == LINE_ROW && line.text.length && !line.doubtful &&
		(line.byte_count || dialects->has_diff_header));
}

/* "@@ -1,6 +1,6 @@", or from a plain diff "3c3" and "3,4d2". */
static bool is_diff_header(struct slice text)
{
	if (slice_starts_with(text, "@@ -"))
		return true;
	for (size_t i = 0; i < text.length; i++)
		if (!is_digit(text.text[i]) && (!i || !strchr(",acd", text.text[i])))
			return false;
	return choices_match("a|c|d", text, ANYWHERE) && text.length < 8;
}

static bool read_plain(struct dialects *dialects, struct line *line, struct slice text,
		       const struct arch *arch, struct error *error)
{
	const struct slice whole = slice_trim_end(text), inner = input_unquote(whole);

	line->whole = whole;
	line->margin = whole.length - inner.length;
	line->name.length = line->text.length = 0;
	if (inner.length && read_foreign(dialects, line, inner, arch)) {
		line->is_respelt = line->type != LINE_POSITION || dialects->current != DIALECT_PERF;
		return check_order(dialects, line, error);
	}
	line_parse(line, text, arch);

	const bool may_be_source = dialects->has_file_line && dialects->current == DIALECT_OBJDUMP;
	const char *refusal =
		line->type == LINE_ROW || may_be_source ? NULL : dialect_refusal(inner);

	if (refusal)
		return error_set(error, 0, "%s", refusal);
	if (line->type == LINE_TEXT && is_changed_row(dialects, inner, arch))
		return error_set(
			error, 0,
			"this is a diff of two listings; annotate each, or compare the two files with xanno diff --function");
	dialects->has_diff_header |= line->type == LINE_TEXT && is_diff_header(inner);
	dialects->has_file_line |= line->type == LINE_FILE;
	if (line->type == LINE_HEADING || (line->type == LINE_ROW && line->byte_count)) {
		dialects->current = DIALECT_OBJDUMP;
		dialects->is_in_order = false;
	}
	return true;
}

/* Source text keeps its markup, since a program may well deal in HTML. */
bool dialects_read(struct dialects *dialects, struct line *line, struct slice text,
		   const struct arch *arch, struct error *error)
{
	const struct slice plain =
		dialects->has_markup ? markup_remove(&dialects->without_markup, text) : text;

	return read_plain(dialects, line, plain, arch, error) &&
	       (line->type != LINE_TEXT || plain.length == text.length ||
		read_plain(dialects, line, text, arch, error));
}

void dialects_free(struct dialects *dialects)
{
	buffer_free(&dialects->without_markup);
	buffer_free(&dialects->function);
	buffer_free(&dialects->file);
	buffer_free(&dialects->name);
	buffer_free(&dialects->text);
}
