/* The page's data: blocks of JSON, which the viewer parses when it needs them. */
#include "core/render/page/page.h"

#include "core/model/arch.h"
#include "core/model/short_name.h"
#include "core/profile/names.h"
#include "core/render/json.h"
#include "core/render/lanes.h"

struct writer {
	struct json json;
	const struct function *function;
	const struct heat *heat;
	struct lanes lanes;
	struct buffer operands;
	struct buffer other_form;
};

static struct json open_block(struct output *output, const char *class, char bracket)
{
	struct json json = { .out = &output->buffer, .in_html = true };

	buffer_printf(json.out, "<script type=\"application/json\" class=\"%s\">", class);
	json_open(&json, NULL, bracket);
	return json;
}

static void close_block(struct json *json, char bracket)
{
	json_close(json, bracket);
	buffer_add_string(json->out, "</script>\n");
}

static void add_events(struct json *json, const struct heat *heat)
{
	json_open(json, "events", '[');
	for (size_t event = 0; event < heat->event_count; event++)
		json_string(json, NULL, heat->events[event].name);
	json_close(json, ']');
	json_open(json, "totals", '[');
	for (size_t event = 0; event < heat->event_count; event++) {
		json_open(json, NULL, '{');
		json_number(json, "samples", heat->events[event].total.hits);
		json_number(json, "period", heat->events[event].total.period);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_flag(json, "global", percent_is_global(heat->percent_type));
	json_flag(json, "byHits",
		  heat->percent_type == PERCENT_LOCAL_HITS ||
			  heat->percent_type == PERCENT_GLOBAL_HITS);
}

void page_write_settings(struct output *output, const struct function *first,
			 const struct heat *heat, const struct text_options *options,
			 const struct margins *margins)
{
	static const char *const shows[] = { "percent", "samples", "period" };
	struct json json = open_block(output, "settings", '{');

	if (first) {
		json_text(&json, "title", path_base(function_object(first)));
		json_text(&json, "arch", slice_of(first->machine.arch->name));
	}
	if (heat)
		add_events(&json, heat);
	json_text(&json, "show", slice_of(shows[margins->style.show]));
	json_text(&json, "labels", slice_of(labels_name(options->labels)));
	json_flag(&json, "raw", options->raw);
	json_flag(&json, "jumpCounts", options->jump_counts);
	json_flag(&json, "addresses", options->full_addresses);
	json_flag(&json, "source", margins->source);
	json_flag(&json, "positions", margins->line_numbers);
	json_flag(&json, "inlines", margins->inlines);
	json_flag(&json, "minmax", margins->style.minmax_cycles);
	close_block(&json, '}');
}

static void add_shares(struct json *json, const struct heat *heat)
{
	if (heat->sampled)
		json_add_shares(json, heat);
	if (heat->timings) {
		json_add_hundredths(json, "ipc", heat->average_ipc);
		json_add_hundredths(json, "coverage", (uint64_t)heat->coverage * 10);
	}
}

static void add_aliases(struct json *json, const struct function *function)
{
	size_t count = 0;

	for (size_t i = 0; i < function->aliases.count; i++) {
		if (slice_equal(function_alias(function, i), function_name(function)))
			continue;
		if (!count++)
			json_open(json, "aliases", '[');
		json_string(json, NULL, function_alias(function, i));
	}
	if (count)
		json_close(json, ']');
}

static void add_mark(struct json *json, const struct function *function)
{
	const struct row *row = cell_marked_row(function);

	if (row)
		json_hex(json, "marked", "", row->address - function->origin);
	json_text(json, "faultPlace", function_text(function, function->report.place));
	json_text(json, "faultCause", function_text(function, function->report.cause));
}

static void add_brief_name(struct json *json, const struct function *function)
{
	struct buffer brief = { 0 };

	name_add_brief(&brief, function_name(function));
	if (brief.length < function->name.length)
		json_text(json, "brief", buffer_slice(&brief));
	buffer_free(&brief);
}

/* All that the list of functions, and a call from another function, need to know. */
static void write_heading(struct output *output, const struct function *function,
			  const struct heat *heat)
{
	struct json json = open_block(output, "heading", '{');
	const size_t name = json_open_string(&json, "name");

	cell_add_title(json.out, function);
	json_close_string(&json, name);
	add_brief_name(&json, function);
	add_aliases(&json, function);
	if (heat)
		json_text(&json, "dso", heat->dso);
	if (function->addresses_repeat) {
		json_text(&json, "object", function_object(function));
		json_text(&json, "section", function_section(function));
	}
	json_hex(&json, "origin", "", function->origin);
	json_hex(&json, "size", "", function->end - function->origin);
	json_number(&json, "count", function->count);
	add_mark(&json, function);
	if (heat)
		add_shares(&json, heat);
	close_block(&json, '}');
}

static struct slice operands_in(struct buffer *out, const struct insn *insn, enum form form)
{
	out->length = 0;
	cell_add_operands(out, insn->function, &insn->function->rows[insn->index], form);
	return buffer_slice(out);
}

static void add_branch(struct writer *writer, const struct insn *insn)
{
	struct json *json = &writer->json;

	json_text(json, "arrow",
		  cell_arrow(writer->function, &writer->function->rows[insn->index]));
	if (insn->local) {
		json_number(json, "to", insn->target_row);
		json_number(json, "lane", writer->lanes.lines[insn->target_row].lane);
		json_text(json, "full", operands_in(&writer->other_form, insn, FORM_ADDRESSES));
	} else if (insn_is_direct(insn)) {
		json_text(json, "symbol", insn->place.symbol);
		if (insn->place.has_address)
			json_hex(json, "target", "", insn->place.address);
		else if (insn->place.offset)
			json_hex(json, "addend", "", (uint64_t)insn->place.offset);
	}
}

static struct slice note_in(struct buffer *out, const struct insn *insn, enum form form)
{
	out->length = 0;
	cell_add_note(out, insn->function, insn->index, form);
	return buffer_slice(out);
}

/* The cases of a table that lie in other functions, such as a cold part. */
static void add_far_cases(struct json *json, const struct function *function,
			  const struct note *note)
{
	size_t count = 0;

	for (uint32_t i = 0; i < note->target_count; i++) {
		const uint64_t target = function->targets.items[note->first_target + i];

		if (function_contains(function, target))
			continue;
		if (!count++)
			json_open(json, "farCases", '[');
		json_hex(json, NULL, "", target);
	}
	if (count)
		json_close(json, ']');
}

/* "cases" has the row and the lane of each jump that a table or a static key stands for. */
static void add_note(struct writer *writer, const struct insn *insn)
{
	struct json *json = &writer->json;
	const struct note *note = function_note(writer->function, insn->index);
	uint32_t target = 0;

	json_text(json, "note", note_in(&writer->other_form, insn, FORM_OFFSETS));
	json_text(json, "callee", function_text(writer->function, note->callee));
	if (!note->target_count)
		return;
	add_far_cases(json, writer->function, note);
	json_text(json, "fullNote", note_in(&writer->other_form, insn, FORM_ADDRESSES));
	json_open(json, "cases", '[');
	for (size_t cursor = 0;
	     function_next_edge(writer->function, insn->index, &cursor, &target);) {
		json_open(json, NULL, '[');
		json_number(json, NULL, target);
		json_number(json, NULL, writer->lanes.lines[target].lane);
		json_close(json, ']');
	}
	json_close(json, ']');
}

/* ["take","lock.h:7",2]: the callee, where it was called, and the outer call, counted from 1. */
static void add_inlined_calls(struct json *json, const struct function *function)
{
	json_open(json, "inlinedCalls", '[');
	for (size_t i = 0; i < function->inlined_calls.count; i++) {
		const struct inlined_call *call = &function->inlined_calls.items[i];

		json_open(json, NULL, '[');

		size_t start = json_open_string(json, NULL);

		name_add_brief(json->out, function_text(function, call->callee));
		json_close_string(json, start);
		start = json_open_string(json, NULL);
		cell_add_position(json->out, function_text(function, call->file), call->line);
		json_close_string(json, start);
		json_number(json, NULL, call->outer);
		json_close(json, ']');
	}
	json_close(json, ']');
}

/* Each part of a position is written where it changes; 0 ends a line or a chain of calls. */
static void add_source(struct json *json, const struct function *function, size_t row)
{
	const struct position position = function_position(function, row);
	const struct position before =
		row ? function_position(function, row - 1) : (struct position){ 0 };
	const struct slice file = function_text(function, position.file);

	if (!slice_equal(file, function_text(function, before.file)))
		json_text(json, "file", path_base(file));
	if (position.line != before.line)
		json_number(json, "line", position.line);
	if (position.inlined != before.inlined)
		json_number(json, "inlined", position.inlined);
	json_text(json, "source", function_text(function, position.source));
	if (!row && function->inlined_calls.count)
		add_inlined_calls(json, function);
}

static void add_profile(struct json *json, const struct heat *heat, size_t row)
{
	json_add_heat(json, heat, row);
	if (heat->timings && heat->timings[row].has_ipc && !heat->timings[row].ipc)
		json_number(json, "ipc", 0);
	if (heat->timings && heat->timings[row].cycles) {
		json_number(json, "least", heat->timings[row].least_cycles);
		json_number(json, "most", heat->timings[row].most_cycles);
	}
}

static void add_details(struct writer *writer, const struct insn *insn)
{
	const struct slice raw = operands_in(&writer->other_form, insn, FORM_RAW);
	struct json *json = &writer->json;

	if (insn->kind != KIND_OTHER)
		json_text(json, "kind", slice_of(kind_name(insn->kind)));
	if (!slice_equal(raw, buffer_slice(&writer->operands)))
		json_text(json, "raw", raw);
	if (kind_is_branch(insn->kind))
		add_branch(writer, insn);
	add_note(writer, insn);
	if (insn->labelled)
		json_number(json, "jumps", insn->jump_sources);
	json_flag(json, "marked", writer->function->rows[insn->index].marked);
	json_flag(json, "unsure", insn->index < writer->function->report.unsure_rows);
	json_flag(json, "fused", row_fuses_with_next(writer->function, insn->index));
	add_source(json, writer->function, insn->index);
	if (writer->heat)
		add_profile(json, writer->heat, insn->index);
}

/* ["1c","jne","4",{"kind":"jump",...}], on a line of its own. Most rows have no details. */
static void add_row(struct writer *writer, size_t row)
{
	const struct insn insn = function_insn(writer->function, row);
	struct json *json = &writer->json;

	json_key(json, NULL);
	buffer_add_char(json->out, '\n');
	json->needs_comma = false;
	json_open(json, NULL, '[');
	json_hex(json, NULL, "", insn.address - writer->function->origin);

	const size_t mnemonic = json_open_string(json, NULL);

	cell_add_mnemonic(json->out, writer->function, &writer->function->rows[row]);
	json_close_string(json, mnemonic);
	json_string(json, NULL, operands_in(&writer->operands, &insn, FORM_OFFSETS));

	const size_t without_details = json->out->length;

	json_open(json, NULL, '{');
	add_details(writer, &insn);
	if (json->needs_comma)
		json_close(json, '}');
	else
		json->out->length = without_details;
	json_close(json, ']');
}

void page_write_function(struct output *output, const struct function *function,
			 const struct heat *heat)
{
	struct writer writer = { .function = function, .heat = heat };

	lanes_assign(&writer.lanes, function);
	write_heading(output, function, heat);
	writer.json = open_block(output, "rows", '[');
	for (size_t row = 0; row < function->count; row++) {
		add_row(&writer, row);
		output_end_row(output);
	}
	buffer_add_char(&output->buffer, '\n');
	close_block(&writer.json, ']');
	lanes_free(&writer.lanes);
	buffer_free(&writer.operands);
	buffer_free(&writer.other_form);
}

void page_write_unread(struct output *output, struct slice name, const struct heat *heat,
		       const char *reason)
{
	struct json json = open_block(output, "unread", '{');

	json_add_unread(&json, name, heat, reason);
	close_block(&json, '}');
}

void page_write_end(struct output *output)
{
	struct json json = open_block(output, "end", '{');

	close_block(&json, '}');
}
