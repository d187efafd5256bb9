#include "core/render/cells.h"

#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/symbols.h"
#include "core/profile/names.h"

/* A note shows no more than these. JSON has the rest. */
enum {
	STRING_WIDTH = 48, /* bytes */
	CASES_SHOWN = 8,
};

const char *labels_name(enum labels labels)
{
	static const char *const names[] = { "targets", "calls", "all" };

	return names[labels];
}

void cell_add_prefixes(struct buffer *out, const struct function *function, const struct row *row)
{
	struct slice prefixes =
		slice_head(function_text(function, row->text), row->name.start - row->text.start);

	for (struct slice word; (word = slice_take_word(&prefixes)).length;) {
		buffer_add(out, word);
		buffer_add_char(out, ' ');
	}
}

void cell_add_place(struct buffer *out, const struct place *place)
{
	if (place->symbol.length) {
		const uint64_t offset = (uint64_t)place->offset;

		buffer_add(out, place->symbol);
		if (!offset)
			return;
		buffer_add_string(out, place->offset < 0 ? "-0x" : "+0x");
		buffer_add_hex(out, place->offset < 0 ? 0 - offset : offset, 0);
	} else if (place->has_address) {
		buffer_add_string(out, "0x");
		buffer_add_hex(out, place->address, 0);
	}
}

void cell_add_position(struct buffer *out, struct slice file, uint32_t line)
{
	buffer_add(out, path_base(file));
	buffer_add_char(out, ':');
	buffer_add_decimal(out, line, 0);
}

void cell_add_title(struct buffer *out, const struct function *function)
{
	if (function->report.number)
		buffer_add(out, function_text(function, function->report.place));
	else
		cell_add_place(
			out, &(struct place){ true, function->start, function_name(function), 0 });
}

/* "1c", or "2+1" for the second byte of the row at 2. */
static void add_local_target(struct buffer *out, const struct insn *jump, enum form form)
{
	const struct row *landing = &jump->function->rows[jump->target_row];
	const uint64_t target = jump->place.address;
	const uint64_t label = row_covers(landing, target) ? landing->address : target;

	buffer_add_hex(out, form == FORM_ADDRESSES ? label : label - jump->function->origin, 0);
	if (label != target) {
		buffer_add_char(out, '+');
		buffer_add_hex(out, target - label, 0);
	}
}

static void add_named_operands(struct buffer *out, const struct insn *insn, enum form form)
{
	struct place printed = { 0 };
	struct slice span;

	if (insn->indirect || !(insn->flags & LINK_FIRST))
		buffer_add(out, slice_between(insn->operands.text, insn->replaced.text));
	if (insn->local) {
		add_local_target(out, insn, form);
	} else if (insn->function->report.is_unplaced && !insn->place.symbol.length) {
		distance_add(out, insn->function->machine, insn->place.address - insn->address);
	} else if (place_is_known(&insn->place) && !insn->keeps_operands) {
		cell_add_place(out, &insn->place);
	} else if (insn->relocated && !place_is_known(&insn->place)) {
		buffer_add_char(out, '?');
	} else if (operands_end_in_address(insn->replaced, &printed, &span)) {
		/* The false name of "412000 <filler+0xff8>" goes, and its address stays. */
		printed = place_at(printed.address);
		cell_add_place(out, &printed);
	}
	buffer_add(out, slice_between(slice_end(insn->replaced), slice_end(insn->operands)));
}

static void add_raw_operands(struct buffer *out, const struct insn *insn)
{
	const size_t start = out->length;
	struct relocation relocation;

	buffer_add(out, insn->operands);
	if (insn->operands.length && insn->comment.length)
		buffer_add_string(out, "  ");
	buffer_add(out, insn->comment);
	for (size_t i = 0; function_relocation(insn->function, insn->index, i, &relocation); i++) {
		if (out->length > start)
			buffer_add_string(out, "  ");
		buffer_add(out, relocation.type);
		buffer_add_char(out, ' ');
		cell_add_place(out, &(struct place){ .symbol = relocation.symbol,
						     .offset = relocation.addend });
	}
}

/* Flattened, so that only what is read of the row gets unpacked. */
__attribute__((flatten)) void cell_add_rewritten_operands(struct buffer *out,
							  const struct function *function,
							  const struct row *row, enum form form)
{
	const struct insn insn = function_insn(function, (size_t)(row - function->rows));

	if (form == FORM_RAW)
		add_raw_operands(out, &insn);
	else if (insn.replaced.length)
		add_named_operands(out, &insn, form);
	else
		buffer_add(out, insn.operands);
}

void cell_add_string(struct buffer *out, struct slice text, size_t width)
{
	static const char specials[] = "\n\t\r\"\\", letters[] = "ntr\"\\";
	size_t length = text.length < width ? text.length : width;

	while (length < text.length && is_utf8_continuation(text.text[length]))
		length++;
	buffer_add_char(out, '"');
	for (size_t i = 0; i < length; i++) {
		const char *special = strchr(specials, text.text[i]);

		if (special)
			buffer_printf(out, "\\%c", letters[special - specials]);
		else if ((uint8_t)text.text[i] < ' ')
			buffer_printf(out, "\\%03o", (unsigned int)text.text[i]);
		else
			buffer_add_char(out, text.text[i]);
	}
	buffer_add_string(out, length < text.length ? "\"..." : "\"");
}

static void add_targets(struct buffer *out, const struct function *function,
			const struct note *note, enum form form)
{
	for (uint32_t i = 0; i < note->target_count && i < CASES_SHOWN; i++) {
		const uint64_t target = function->targets.items[note->first_target + i];
		const bool is_local = function_contains(function, target);

		buffer_add_string(out, is_local ? " " : " 0x");
		buffer_add_hex(
			out,
			is_local && form != FORM_ADDRESSES ? target - function->origin : target, 0);
	}
	if (note->target_count > CASES_SHOWN)
		buffer_add_string(out, " ...");
}

/* A name that the operands already show is not repeated. */
static void add_name(struct buffer *out, const struct insn *insn, const char *mark,
		     struct slice name)
{
	if (!insn->keeps_operands && !insn->place.offset &&
	    slice_equal(symbol_without_version(insn->place.symbol), name))
		return;
	buffer_add_string(out, mark);
	buffer_add(out, name);
}

static void add_reference_note(struct buffer *out, const struct function *function, size_t row,
			       enum form form)
{
	const struct note *note = function_note(function, row);

	if (note->acts_as == ACTS_AS_RET)
		return;
	buffer_add_string(out, acts_as_name(note->acts_as));
	if (!function->has_image || note->acts_as)
		return;

	const struct insn insn = function_insn(function, row);

	if (note->target_count) {
		buffer_add_string(out, insn.kind == KIND_NOP ? "or" : "to");
		add_targets(out, function, note, form);
	} else if (note->callee.length) {
		add_name(out, &insn, "", function_text(function, note->callee));
	} else if (note->slot.length) {
		add_name(out, &insn, "&", function_text(function, note->slot));
	} else if (note->string.length) {
		cell_add_string(out, function_text(function, note->string), STRING_WIDTH);
	} else if (insn.keeps_operands && insn.place.symbol.length) {
		cell_add_place(out, &insn.place);
	}
}

void cell_add_note(struct buffer *out, const struct function *function, size_t row, enum form form)
{
	const size_t start = out->length;

	if (form == FORM_RAW)
		return;
	if (function->rows[row].reference)
		add_reference_note(out, function, row, form);
	if (function->rows[row].patched)
		buffer_add_string(out, out->length > start ? ", patched" : "patched");
	if (function->rows[row].marked && function->report.registers.length) {
		buffer_add_string(out, out->length > start ? ", " : "");
		buffer_add(out, function_text(function, function->report.registers));
	}
}
