/* gdb's disassemble and x/i, crash's dis, and lldb's disassemble. */
#include "core/base/choices.h"
#include "core/model/distance.h"
#include "core/read/columns.h"
#include "core/read/dialect/dialect.h"

/* Adds "sweep+0x13" for "sweep+19". */
static void add_name(struct buffer *out, struct slice name, uint64_t offset)
{
	const bool is_negative = offset >> 63;

	buffer_add(out, name);
	if (!offset)
		return;
	buffer_add_string(out, is_negative ? "-0x" : "+0x");
	buffer_add_hex(out, is_negative ? 0 - offset : offset, 0);
}

/* Splits "sweep+19", "sweep + 19", "+0x13" or "-40". */
static struct slice split_name(struct slice text, uint64_t *offset)
{
	size_t start = text.length;

	while (start && is_word_character(text.text[start - 1]))
		start--;

	const struct slice before = slice_trim_end(slice_head(text, start));
	const bool is_negative = slice_ends_with(before, "-");

	if (!(is_negative || slice_ends_with(before, "+")) ||
	    !slice_is_distance(slice_skip(text, start), offset)) {
		*offset = 0;
		return text;
	}
	*offset = is_negative ? 0 - *offset : *offset;
	return slice_trim_end(slice_head(before, before.length - 1));
}

/* "je 0x401013 <sweep+19>  // b.none" */
static void add_gdb_text(struct buffer *out, struct slice text)
{
	const char *open = slice_find(text, " <"), *close = slice_find_last(text, '>');
	uint64_t offset = 0;

	if (!open || !close || close < open) {
		buffer_add(out, text);
		return;
	}

	const struct slice name = split_name(slice_between(open + 2, close), &offset);

	buffer_add(out, slice_between(text.text, open + 2));
	add_name(out, name, offset);
	buffer_add(out, slice_between(close, slice_end(text)));
}

/*
 *	je     0x1170                    ; <+48> at m.cc:2:48
 *	callq  0x1180                    ; symbol stub for: puts
 *	jle    974                       ; <+22>
 *
 * The comment names the address before it, unless it is a value or a string. An address that is
 * not in hex is known only by such an offset from `origin`, the function's start.
 */
static void add_lldb_text(struct dialects *dialects, struct slice text, uint64_t origin)
{
	struct slice words = slice_trim_end(slice_before(text, " ; "));
	struct slice comment = slice_trim_start(slice_skip(text, words.length));
	const char *blank = slice_find_last(words, ' ');
	const struct slice last =
		blank ? slice_between(blank + 1, slice_end(words)) : (struct slice){ 0 };
	const bool is_local = slice_starts_with(comment, "; <+");
	uint64_t offset = 0;

	if (!slice_take(&comment, "; ") || !slice_is_distance(last, &offset) ||
	    !(is_local || slice_starts_with(last, "0x")) ||
	    choices_match("\"|=|imm =|(", comment, AT_START)) {
		buffer_add(&dialects->text, text);
		return;
	}
	comment = slice_before(slice_before(comment, " [inlined] "), " at ");

	const bool is_stub = slice_take(&comment, "symbol stub for: ");
	struct slice name = split_name(is_local ? slice_before(comment, ">") : comment, &offset);

	if (is_local)
		name = buffer_slice(&dialects->function);
	buffer_add(&dialects->text,
		   slice_starts_with(last, "0x") ? words : slice_between(words.text, last.text));
	if (!slice_starts_with(last, "0x")) {
		buffer_add_string(&dialects->text, "0x");
		buffer_add_hex(&dialects->text, origin + offset, 0);
	}
	if (!name.length)
		return;
	buffer_add_string(&dialects->text, " <");
	add_name(&dialects->text, name, offset);
	buffer_add_string(&dialects->text, is_stub ? "@plt>" : ">");
}

/* "0x401004", or before its program runs, lldb's "tub[0x401004]". */
static bool take_address(struct slice *text, struct line *line)
{
	struct slice rest = *text;
	const struct slice word = slice_take_word(&(struct slice){ rest.text, rest.length });
	const char *open = choices_match("]|]:", word, AT_END) ? slice_find_last(word, '[') : NULL;

	if (open)
		rest = slice_between(open + 1, slice_end(rest));
	if (!slice_take(&rest, "0x") || !slice_take_hex(&rest, &line->address) ||
	    (open && !slice_take(&rest, "]")))
		return false;
	line->digits = text->length - rest.length;
	*text = rest;
	return true;
}

/* " <sweep+4>:" or " <+4>:", where the title has the name; or just ":". */
static bool take_label(struct dialects *dialects, struct slice *text, struct line *line,
		       uint64_t *offset)
{
	if (slice_take(text, ":"))
		return text->length && is_blank(text->text[0]);
	*text = slice_trim_start(*text);

	const struct slice label = slice_before(slice_before(*text, ">:\t"), ">: ");

	if (label.length == text->length || !slice_starts_with(label, "<"))
		return false;

	const struct slice name = split_name(slice_skip(label, 1), offset);

	dialects->name.length = 0;
	if (name.length || dialects->function.length)
		add_name(&dialects->name, name.length ? name : buffer_slice(&dialects->function),
			 *offset);
	line->name = buffer_slice(&dialects->name);
	*text = slice_skip(*text, label.length + strlen(">:"));
	return true;
}

/*
 *	=> 0x0000000000401004 <+4>:	e8 0b 00 00 00	call   0x401014 <rinse>
 *	->  0x100003f84 <+4>:  0xf8408401  ldr    x1, [x0], #0x8
 *	0xffffffff81001000 <sweep>:     nopl   0x0(%rax,%rax,1) [FTRACE NOP]
 */
static bool read_row(struct dialects *dialects, struct line *line, struct slice text,
		     const struct arch *arch)
{
	const bool is_lldb_mark = slice_take(&text, "-> ");
	const bool is_marked = is_lldb_mark || slice_take(&text, "=> ");
	uint64_t offset = 0;

	text = slice_trim_start(text);
	if (!take_address(&text, line) || !take_label(dialects, &text, line, &offset))
		return false;
	text = slice_before(slice_trim_start(text), " [FTRACE ");
	/* lldb has "0x" before an instruction's word; gdb's x/x has it before each word of data. */
	if (slice_take(&text, "0x") && slice_find(text, "\t0x"))
		return false;
	dialects->text.length = 0;
	if (is_lldb_mark || dialects->current == DIALECT_LLDB || slice_find(text, " ; <+"))
		add_lldb_text(dialects, text, line->address - offset);
	else
		add_gdb_text(&dialects->text, text);
	columns_parse(line, buffer_slice(&dialects->text), arch);
	if (line->doubtful || !line->text.length)
		return false;
	line->is_marked = is_marked;
	line->is_certain = dialects->current != DIALECT_OBJDUMP;
	if (dialects->current == DIALECT_NONE)
		dialects->current = DIALECT_GDB;
	return true;
}

static bool read_title(struct dialects *dialects, struct line *line, struct slice text)
{
	const char *quote = slice_find(text, "`");
	const bool is_gdb = slice_take(&text, "Dump of assembler code ") ||
			    slice_starts_with(text, "Address range ");

	if (!slice_ends_with(text, ":"))
		return false;
	text.length--;
	if (is_gdb && !slice_starts_with(text, "Address range "))
		buffer_set(&dialects->function,
			   slice_take(&text, "for function ") ? text : (struct slice){ 0 });
	else if (!is_gdb && quote && quote > text.text &&
		 !slice_find(slice_between(text.text, quote), " "))
		buffer_set(&dialects->function,
			   slice_before(slice_between(quote + 1, slice_end(text)), " at "));
	else if (!is_gdb)
		return false;
	dialects->current = is_gdb ? DIALECT_GDB : DIALECT_LLDB;
	dialects->is_in_order = is_gdb;
	dialects->address = 0;
	line->type = LINE_TITLE;
	return true;
}

/* gdb's "pump.c:" and "12\t\ttotal += level;", and crash's "/usr/src/linux/fs/open.c: 12". */
static bool read_source(struct dialects *dialects, struct line *line, struct slice text)
{
	const struct slice path = slice_before(text, ":");
	struct slice rest = slice_skip(text, path.length);
	uint64_t number = 0;

	if (slice_take(&rest, ":") && slice_find(path, ".") && !slice_find(path, " ") &&
	    !slice_find(path, "\t")) {
		if (!rest.length && dialects->is_in_order) {
			buffer_set(&dialects->file, path);
			line->type = LINE_BLANK;
			return true;
		}
		line->name = path;
		if (!slice_take(&rest, " ") || !slice_take_decimal(&rest, &number) || rest.length)
			return false;
	} else {
		line->name = buffer_slice(&dialects->file);
		rest = text;
		if (!dialects->is_in_order || !slice_take_decimal(&rest, &number) ||
		    (rest.length && !is_blank(rest.text[0])))
			return false;
		line->text = slice_skip(rest, rest.length != 0);
	}
	line->type = LINE_POSITION;
	line->number = (uint32_t)number;
	return true;
}

/*
 *	0x0000000000401005 in ladle () at tub.c:3
 *	1: x/4i $pc
 *
 * Where gdb has stopped, and the title of a display. Each starts as a row may. x86 has an "in" too.
 */
static bool is_gdb_remark(struct slice text)
{
	uint64_t number = 0;

	if (!slice_take(&text, "0x"))
		return slice_take_decimal(&text, &number) && slice_take(&text, ": ") &&
		       (choices_match("x/|/x |$", text, AT_START) ||
			(slice_take_token(&text).length && slice_starts_with(text, " = ")));
	if (!slice_take_hex(&text, &number))
		return false;
	return slice_take(&text, " in ") && text.length && !is_blank(text.text[0]) &&
	       slice_find(text, " (");
}

bool debugger_read(struct dialects *dialects, struct line *line, struct slice text,
		   const struct arch *arch)
{
	if (slice_is(text, "End of assembler dump.")) {
		dialects->is_in_order = false;
		dialects->function.length = 0;
		line->type = LINE_TITLE;
		return true;
	}
	if (is_gdb_remark(text)) {
		line->type = LINE_BLANK;
		return true;
	}
	return read_row(dialects, line, text, arch) || read_title(dialects, line, text) ||
	       (dialects->current != DIALECT_OBJDUMP && read_source(dialects, line, text));
}
