#include "core/render/json.h"

#include "core/render/cells.h"

void json_add_hundredths(struct json *json, const char *key, uint64_t hundredths)
{
	json_key(json, key);
	buffer_add_hundredths(json->out, hundredths, 0);
}

/* `counts` has one for each event. */
static void add_counts(struct json *json, const struct count *counts, size_t event_count)
{
	json_open(json, "samples", '[');
	for (size_t event = 0; event < event_count; event++)
		json_number(json, NULL, counts[event].hits);
	json_close(json, ']');
	json_open(json, "period", '[');
	for (size_t event = 0; event < event_count; event++)
		json_number(json, NULL, counts[event].period);
	json_close(json, ']');
}

static void add_samples(struct json *json, const struct heat *heat, size_t row)
{
	add_counts(json, &heat->counts[row * heat->event_count], heat->event_count);
	json_open(json, "percent", '[');
	for (size_t event = 0; event < heat->event_count; event++)
		json_add_hundredths(json, NULL, heat_percent(heat, row, event));
	json_close(json, ']');
}

void json_add_shares(struct json *json, const struct heat *heat)
{
	json_open(json, "shares", '[');
	for (size_t event = 0; event < heat->event_count; event++)
		json_add_hundredths(json, NULL, heat_share(heat, event));
	json_close(json, ']');
}

void json_add_unread(struct json *json, struct slice name, const struct heat *heat,
		     const char *reason)
{
	if (heat->dso.length)
		json_string(json, "function", name);
	json_string(json, "dso", heat->dso.length ? heat->dso : name);
	json_string(json, "unread", slice_of(reason));
	add_counts(json, heat->totals, heat->event_count);
	json_add_shares(json, heat);
}

void json_add_heat(struct json *json, const struct heat *heat, size_t row)
{
	if (heat_row_is_sampled(heat, row))
		add_samples(json, heat, row);
	if (heat->timings && heat->timings[row].ipc)
		json_add_hundredths(json, "ipc", heat->timings[row].ipc);
	if (heat->timings && heat->timings[row].cycles)
		json_number(json, "cycles", heat->timings[row].cycles);
}

static void add_place(struct json *json, const struct insn *insn)
{
	const bool direct = insn_is_direct(insn);

	if (insn->place.has_address)
		json_hex(json, direct ? "target" : "ref", "0x", insn->place.address);
	json_text(json, direct ? "symbol" : "ref_symbol", insn->place.symbol);
	json_nonzero(json, direct ? "symbol_offset" : "ref_offset", insn->place.offset);
}

static void add_note(struct json *json, const struct function *function, const struct note *note)
{
	json_text(json, "slot", function_text(function, note->slot));
	json_text(json, "callee", function_text(function, note->callee));
	json_text(json, "string", function_text(function, note->string));
	json_text(json, "acts_as", slice_of(acts_as_name(note->acts_as)));
	if (!note->target_count)
		return;
	json_open(json, "targets", '[');
	for (uint32_t i = 0; i < note->target_count; i++)
		json_hex(json, NULL, "0x", function->targets.items[note->first_target + i]);
	json_close(json, ']');
}

static void add_inlined(struct json *json, const struct function *function, uint32_t number)
{
	json_open(json, "inlined", '[');
	for (const struct inlined_call *call; (call = function_inlined(function, number));
	     number = call->outer) {
		json_open(json, NULL, '{');
		json_text(json, "function", function_text(function, call->callee));
		json_text(json, "file", function_text(function, call->file));
		json_nonzero(json, "line", call->line);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void add_report(struct json *json, const struct function *function, size_t row)
{
	struct slice registers = function_text(function, function->report.registers);

	json_number(json, "report", function->report.number);
	json_flag(json, "unsure", row < function->report.unsure_rows);
	if (!function->rows[row].marked || !registers.length)
		return;
	json_open(json, "registers", '{');
	for (struct slice pair; (pair = slice_take_word(&registers)).length;) {
		char *name = xslicedup(slice_take_token(&pair));

		json_text(json, name, slice_skip(pair, strlen("=")));
		free(name);
	}
	json_close(json, '}');
}

static void add_row(struct json *json, const struct function *function, size_t index)
{
	const struct row *row = &function->rows[index];

	json_hex(json, "address", "0x", row->address);
	json_number(json, "offset", row->address - function->origin);
	if (function->addresses_repeat) {
		json_text(json, "object", function_object(function));
		json_text(json, "section", function_section(function));
	}

	const size_t mnemonic = json_open_string(json, "mnemonic");

	cell_add_mnemonic(json->out, function, row);
	json_close_string(json, mnemonic);
	if (row->operands.length) {
		const size_t operands = json_open_string(json, "operands");

		buffer_add_part(json->out, &function->text, row->operands);
		json_close_string(json, operands);
	}
	json_text(json, "kind", slice_of(kind_name(row->kind)));
	json_flag(json, "conditional", row->conditional);
	json_flag(json, "indirect", row->indirect);
	if (row->reference) {
		const struct insn insn = function_insn(function, index);

		add_place(json, &insn);
		add_note(json, function, function_note(function, index));
	}
	json_flag(json, "local", row->local);
	json_nonzero(json, "jump_sources", row->jump_sources);
	json_flag(json, "marked", row->marked);
	json_flag(json, "patched", row->patched);
	if (function->report.number)
		add_report(json, function, index);
	if (function->positions.count) {
		const struct position position = function_position(function, index);

		json_text(json, "file", function_text(function, position.file));
		json_nonzero(json, "line", position.line);
		if (position.inlined)
			add_inlined(json, function, position.inlined);
	}
}

/* Flattened, so that each key is copied as a constant. */
__attribute__((flatten)) void json_write_rows(struct output *output,
					      const struct function *function,
					      const struct heat *heat, size_t first_row, size_t end)
{
	struct buffer opening = { 0 }; /* the same for every row */
	struct json first = { .out = &opening };

	json_open(&first, NULL, '{');
	json_text(&first, "function", function_name(function));
	if (heat)
		json_text(&first, "dso", heat->dso);
	for (size_t row = first_row; row < end; row++) {
		struct json json = { .out = &output->buffer, .needs_comma = first.needs_comma };

		if (function->rows[row].hidden)
			continue;
		buffer_add_part(json.out, &opening, (struct span){ 0, (uint32_t)opening.length });
		add_row(&json, function, row);
		if (heat)
			json_add_heat(&json, heat, row);
		json_close_line(&json);
		output_end_row(output);
	}
	buffer_free(&opening);
}

void json_write(struct output *output, const struct function *function, const struct heat *heat)
{
	json_write_rows(output, function, heat, 0, function->count);
}
