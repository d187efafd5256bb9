#include "core/render/text.h"

#include "core/profile/names.h"
#include "core/render/colour.h"
#include "core/render/gutter.h"

enum {
	TAB_WIDTH = 8,
	WIDEST_MNEMONIC = 32, /* garbage that is longer is shown whole, and widens no other row */
	OPERANDS_WIDTH = 32,  /* a position stands after this, unless the operands are longer */
};

struct writer {
	struct buffer *out;
	const struct function *function;
	const struct heat *heat;
	struct text_options options;
	struct margins margins;
	bool has_margin; /* add_margin() has anything to do */

	/* The columns, from left to right. */
	struct heat_columns heat_columns;
	struct gutter gutter; /* with no lanes unless arrows are wanted */
	bool has_mark;
	size_t jump_count_width; /* 0 when there is no such column */
	size_t label_width;
	size_t mnemonic_width;
};

static enum colour shade(const struct writer *writer, enum colour colour)
{
	return colour_if(writer->margins.style.colour, colour);
}

static void add_title(const struct writer *writer)
{
	colour_start(writer->out, shade(writer, COLOUR_TITLE));
	cell_add_title(writer->out, writer->function);
	buffer_add_char(writer->out, ':');
	colour_end(writer->out, shade(writer, COLOUR_TITLE));
	if (writer->function->report.cause.length) {
		buffer_add_string(writer->out, "  ");
		buffer_add(writer->out,
			   function_text(writer->function, writer->function->report.cause));
	}
	if (writer->heat)
		heat_add_shares(writer->out, writer->heat);
	buffer_add_char(writer->out, '\n');
	if (writer->heat)
		heat_columns_add_titles(writer->out, &writer->heat_columns, writer->heat);
}

/* The margin has moved the tab stops, so tabs become blanks. */
static void add_expanded(struct buffer *out, struct slice line)
{
	size_t column = 0;

	for (size_t i = 0; i < line.length; i++) {
		if (line.text[i] == '\t') {
			buffer_add_blanks(out, TAB_WIDTH - column % TAB_WIDTH);
			column = 0;
		} else {
			buffer_add_char(out, line.text[i]);
			column += !is_utf8_continuation(line.text[i]);
		}
	}
}

/* The margin of a line that stands between two rows. */
static void start_aside(const struct writer *writer)
{
	const enum colour lines = shade(writer, colour_if(writer->gutter.lanes.count, COLOUR_JUMP));

	buffer_add_blanks(writer->out, writer->heat_columns.width);
	colour_start(writer->out, lines);
	gutter_add_passing(writer->out, &writer->gutter);
	colour_end(writer->out, lines);
	colour_start(writer->out, shade(writer, COLOUR_SOURCE));
}

static void end_aside(const struct writer *writer)
{
	colour_end(writer->out, shade(writer, COLOUR_SOURCE));
	buffer_add_char(writer->out, '\n');
}

static void add_source_line(const struct writer *writer, struct slice line)
{
	start_aside(writer);
	buffer_add_string(writer->out, "; ");
	add_expanded(writer->out, line);
	end_aside(writer);
}

static void add_source(const struct writer *writer, struct slice source)
{
	while (source.length) {
		const char *newline = memchr(source.text, '\n', source.length);
		const struct slice line = newline ? slice_between(source.text, newline) : source;

		if (slice_trim_end(line).length)
			add_source_line(writer, slice_trim_end(line));
		source = slice_skip(source, line.length + (newline != NULL));
	}
}

static uint64_t label_of(const struct writer *writer, uint64_t address)
{
	return address - (cell_label_is_address(&writer->options) ? 0 : writer->function->origin);
}

static void measure_columns(struct writer *writer)
{
	const struct function *function = writer->function;
	uint32_t most_jumps = 0;
	size_t widest = 0;

	for (const struct row *row = function->rows; row < function->rows + function->count;
	     row++) {
		const size_t width = cell_form(&writer->options, row->kind) == FORM_NOP ?
					     strlen("nop") :
					     row->name.length;

		if (width > widest && width <= WIDEST_MNEMONIC)
			widest = width;
		writer->has_mark |= row->marked;
		if (row->jump_sources > most_jumps)
			most_jumps = row->jump_sources;
	}
	writer->mnemonic_width = widest;
	writer->jump_count_width = writer->options.jump_counts ? decimal_width(most_jumps) : 0;
	writer->label_width = hex_width(label_of(writer, function->end - 1));
	if (writer->heat)
		heat_columns_measure(&writer->heat_columns, writer->heat, function->count,
				     &writer->margins.style);
}

static void add_jump_count(const struct writer *writer, const struct row *row)
{
	if (row->jump_sources)
		buffer_add_decimal(writer->out, row->jump_sources, writer->jump_count_width);
	else
		buffer_add_blanks(writer->out, writer->jump_count_width);
	buffer_add_char(writer->out, ' ');
}

static void add_label(struct buffer *out, const struct writer *writer, const struct row *row)
{
	static const char separator[] = ": ";

	if (cell_has_label(&writer->options, row->kind, row->labelled)) {
		buffer_add_hex(out, label_of(writer, row->address), writer->label_width);
		buffer_add_string(out, separator);
	} else {
		buffer_add_blanks(out, writer->label_width + strlen(separator));
	}
}

static void add_arrow(struct buffer *out, const struct writer *writer, const struct row *row,
		      size_t index)
{
	if (writer->margins.arrows && row_fuses_with_next(writer->function, index)) {
		buffer_add_string(out, "╭ ");
	} else if (kind_is_branch(row->kind)) {
		buffer_add(out, cell_arrow(writer->function, row));
		buffer_add_char(out, ' ');
	} else {
		buffer_add_string(out, "  ");
	}
}

static void add_words(struct buffer *out, const struct writer *writer, const struct row *row)
{
	const enum form form = cell_form(&writer->options, row->kind);
	const size_t start = out->length;

	if (form == FORM_NOP)
		buffer_add_string(out, "nop");
	else
		cell_add_mnemonic(out, writer->function, row);

	const size_t end = out->length, width = end - start;

	buffer_add_blanks(
		out, (width < writer->mnemonic_width ? writer->mnemonic_width - width : 0) + 1);

	const size_t padded = out->length;

	cell_add_operands(out, writer->function, row, form);
	if (out->length == padded)
		out->length = end;
}

static void add_note(const struct writer *writer, size_t index)
{
	struct buffer *out = writer->out;
	const size_t end = out->length;

	buffer_add_string(out, "  # ");

	const size_t start = out->length;

	cell_add_note(out, writer->function, index, cell_form(&writer->options, KIND_OTHER));
	if (out->length == start)
		out->length = end;
}

/* " in take, from lock.h:40 in lock, from pump.c:12" */
static void add_inlined(struct buffer *out, const struct function *function, uint32_t number)
{
	for (const struct inlined_call *call; (call = function_inlined(function, number));
	     number = call->outer) {
		buffer_add_string(out, " in ");
		name_add_brief(out, function_text(function, call->callee));
		buffer_add_string(out, ", from ");
		cell_add_position(out, function_text(function, call->file), call->line);
	}
}

/* "// pump.c:12", where that changes. `start` and `end` bound the row from its arrow on. */
static void add_position(const struct writer *writer, size_t index, size_t start, size_t end)
{
	const struct function *function = writer->function;
	const struct position position = function_position(function, index);
	const struct position before = index && !function->rows[index - 1].hidden ?
					       function_position(function, index - 1) :
					       (struct position){ 0 };
	const struct slice file = function_text(function, position.file);
	size_t room = strlen("  ") + writer->mnemonic_width + 1 + OPERANDS_WIDTH;

	if (!position.line || (position.line == before.line &&
			       (!writer->margins.inlines || position.inlined == before.inlined) &&
			       slice_equal(file, function_text(function, before.file))))
		return;
	for (size_t i = start; room && i < end; i++)
		room -= !is_utf8_continuation(writer->out->text[i]);
	buffer_add_blanks(writer->out, room + 1);
	colour_start(writer->out, shade(writer, COLOUR_SOURCE));
	buffer_add_string(writer->out, "// ");
	cell_add_position(writer->out, file, position.line);
	if (writer->margins.inlines)
		add_inlined(writer->out, function, position.inlined);
	colour_end(writer->out, shade(writer, COLOUR_SOURCE));
}

/* All that stands above a row and to the left of its label. */
static void add_margin(struct writer *writer, size_t index)
{
	const struct function *function = writer->function;
	const struct row *row = &function->rows[index];
	struct buffer *out = writer->out;

	if (writer->margins.source)
		add_source(writer,
			   function_text(function, function_position(function, index).source));
	if (writer->margins.row_starts)
		writer->margins.row_starts[index] = out->length;
	if (writer->heat)
		heat_columns_add_row(out, &writer->heat_columns, writer->heat, index);
	if (writer->gutter.lanes.count) {
		colour_start(out, shade(writer, COLOUR_JUMP));
		gutter_add_row(out, &writer->gutter, function, index);
		colour_end(out, shade(writer, COLOUR_JUMP));
	}
	if (writer->has_mark)
		buffer_add_string(out, row->marked			    ? "=> " :
				       index < function->report.unsure_rows ? "?  " :
									      "   ");
	if (writer->jump_count_width)
		add_jump_count(writer, row);
}

/* Every row of text is written here. */
static void add_row(struct writer *writer, size_t index)
{
	const struct function *function = writer->function;
	const struct row *row = &function->rows[index];
	const enum colour colour = shade(writer, colour_of_kind(row->kind));
	struct buffer *out = writer->out;

	if (writer->has_margin)
		add_margin(writer, index);
	add_label(out, writer, row);
	colour_start(out, colour);

	const size_t start = out->length;

	add_arrow(out, writer, row, index);
	add_words(out, writer, row);
	if (row->keeps_operands || (row->reference && function->notes.count) || row->patched ||
	    row->marked)
		add_note(writer, index);

	const size_t end = out->length;

	colour_end(out, colour);
	if (writer->margins.line_numbers)
		add_position(writer, index, start, end);
	buffer_add_char(out, '\n');
}

/* Adds one line for the rows from here on that are not shown, and returns how many they are. */
static size_t add_gap(struct writer *writer, size_t first)
{
	const size_t start = writer->out->length;
	size_t row = first;

	for (; row < writer->function->count && writer->function->rows[row].hidden; row++) {
		if (writer->gutter.lanes.count)
			gutter_add_row(writer->out, &writer->gutter, writer->function, row);
		writer->out->length = start;
	}
	start_aside(writer);
	buffer_printf(writer->out, "⋮ %zu row%s", row - first, row - first == 1 ? "" : "s");
	end_aside(writer);
	return row - first;
}

void text_write_view(struct output *output, const struct function *function,
		     const struct heat *heat, const struct text_options *options,
		     const struct margins *margins)
{
	struct writer writer = { &output->buffer, function, heat, *options, .margins = *margins };

	measure_columns(&writer);
	if (margins->arrows)
		gutter_start(&writer.gutter, function);
	writer.has_margin = margins->source || margins->row_starts || heat || margins->arrows ||
			    writer.has_mark || writer.jump_count_width;
	add_title(&writer);
	for (size_t row = 0; row < function->count;) {
		if (!function->rows[row].hidden)
			add_row(&writer, row++);
		else
			row += add_gap(&writer, row);
		output_end_row(output);
	}
	gutter_free(&writer.gutter);
}

void text_write_unread(struct output *output, struct slice name, const struct heat *heat,
		       const char *reason, const struct heat_style *style)
{
	const enum colour colour = colour_if(style->colour, COLOUR_TITLE);

	colour_start(&output->buffer, colour);
	buffer_printf(&output->buffer, "%.*s:", SLICE_ARGS(name));
	colour_end(&output->buffer, colour);
	heat_add_shares(&output->buffer, heat);
	buffer_printf(&output->buffer, "; not shown: %s\n", reason);
}

void text_write(struct output *output, const struct function *function)
{
	text_write_view(output, function, NULL, &(struct text_options){ 0 },
			&(struct margins){ 0 });
}
