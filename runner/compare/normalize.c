#include "runner/compare/normalize.h"

#include "core/analyze/flow.h"
#include "core/base/memory.h"
#include "core/judge/raw_row.h"
#include "core/model/naming.h"
#include "core/model/operands.h"
#include "core/render/cells.h"
#include "runner/compare/speller.h"

#include <inttypes.h>

/* ".rodata+0x20" and ".LC3" are as much a matter of layout as an address is. */
static void add_place(struct speller *speller, struct normalized_line *line,
		      const struct insn *insn)
{
	const struct note *note = function_note(insn->function, insn->index);
	const struct place *place = &insn->place;
	const struct slice callee =
		function_text(insn->function, note->callee.length ? note->callee : note->slot);
	const uint32_t section = section_of_place(speller, insn);

	if (place->has_address && function_contains(insn->function, place->address)) {
		add_label(speller, line, place->address);
	} else if (callee.length) {
		buffer_printf(&speller->text, "%s%.*s", note->slot.length ? "&" : "",
			      SLICE_ARGS(callee));
	} else if (add_switch_values(speller, section, place->address)) {
		return;
	} else if (note->string.length && image_bytes(speller->image, section, place->address, 1)) {
		add_whole_string(speller, section, place->address);
	} else if (place->symbol.length && !choices_match(".|*ABS*", place->symbol, AT_START)) {
		cell_add_place(&speller->text, place);
	} else {
		leave_out(speller);
	}
}

/* An absolute high part is a plain number, unless an address of the function is made from it. */
static bool begins_address(const struct speller *speller, uint64_t high)
{
	const struct function *function = &speller->function;

	if (speller->image->global_pointer &&
	    function->start + high - speller->image->global_pointer + 0x8000 < 0x10000)
		return true;
	for (size_t row = 0; row < function->count; row++) {
		const uint64_t address = function_insn(function, row).place.address;

		if (function->rows[row].keeps_operands && !function->rows[row].relocated &&
		    ((uint32_t)(address - high + 0x8000) < 0x10000 ||
		     (address & UINT16_MAX) == high))
			return true;
	}
	return false;
}

/* Whether the row has a part of an address among its numbers; and if so, which number it is. */
static bool find_part(const struct speller *speller, const struct insn *insn, uint64_t *number)
{
	const struct flow_row *row = speller->flow ? &speller->flow[insn->index] : NULL;

	if (!row || insn->relocated)
		return false;
	*number = row->effect.immediate == insn->place.address && insn->keeps_operands ?
			  row->effect.immediate :
			  row->effect.displacement;
	if (row->operand.address.type == VALUE_ADDRESS && row->effect.operation == OPERATION_HIGH)
		return true;
	if (row->effect.operation == OPERATION_HIGH && row->operand.address.type == VALUE_NUMBER)
		return begins_address(speller, row->effect.displacement);
	return insn->keeps_operands ||
	       (row->operand.address.type == VALUE_ADDRESS && row->effect.has_displacement);
}

/* Leaves out the numbers of a high part, and of any other row the one that is `part`. */
static void add_operands_without(struct buffer *out, struct slice operands, bool is_high,
				 uint64_t part)
{
	for (struct slice rest = operands; operands.length; operands = rest) {
		uint64_t number = 0;

		if (!words_take_number(&rest, &number)) {
			buffer_add(out, operands);
			return;
		}

		const char *start = rest.text;

		while (start > operands.text && (is_word_character(start[-1]) || start[-1] == '-'))
			start--;
		buffer_add(out, slice_between(operands.text, start));
		/* A displacement is dropped, as one of 0 is: "[x3, #16]" becomes "[x3]". */
		if (!is_high && (uint32_t)number != (uint32_t)part)
			buffer_add(out, slice_between(start, rest.text));
		else if (slice_starts_with(rest, "]") && slice_ends_with(buffer_slice(out), ", #"))
			out->length -= strlen(", #");
		else if (is_high || !slice_starts_with(rest, "("))
			buffer_add_string(out, LEFT_OUT);
	}
}

/* ".word 0x1e0e" among Arm's code, which some row adds to the PC or to the GOT's address. */
static bool is_distance_in_pool(const struct speller *speller, const struct insn *insn)
{
	uint64_t word = 0;

	if (insn->kind != KIND_DATA || !speller->flow || !operand_number(insn, 0, &word))
		return false;
	for (const struct flow_row *row = speller->flow;
	     row < speller->flow + insn->function->count; row++)
		if (row->has_constant_base && row->operand.address.type == VALUE_ADDRESS &&
		    (row->effect.is_pc_relative ?
			     row->base.number == word :
			     row->effect.index && (uint32_t)(row->operand.address.number -
							     row->base.number) == word))
			return true;
	return false;
}

/*
 * The variable or function that an immediate would point into, were it an address. annotate shows
 * no such name, but without it a function that only moved would differ.
 */
static bool guess_place(const struct speller *speller, const struct insn *insn, struct place *place)
{
	const struct image *image = speller->image;

	*place = place_at(speller->flow ? speller->flow[insn->index].effect.immediate : 0);
	if (!image->is_fixed || place_is_known(&insn->place) || place->address >> 16 == 0 ||
	    !image_section_at(image, place->address))
		return false;
	name_place(place, image, image_symbols(image, 0), false);
	return place->symbol.length != 0;
}

static void add_operands(struct speller *speller, struct normalized_line *line,
			 const struct insn *insn)
{
	struct buffer *out = &speller->text;
	uint64_t part = 0;
	struct place place;

	if (insn->replaced.length) {
		buffer_add(out, slice_between(insn->operands.text, insn->replaced.text));
		if (place_is_known(&insn->place) && !insn->keeps_operands)
			add_place(speller, line, insn);
		else if (insn->relocated && !place_is_known(&insn->place))
			leave_out(speller);
		else
			buffer_add_string(out, LEFT_OUT);
		buffer_add(out,
			   slice_between(slice_end(insn->replaced), slice_end(insn->operands)));
	} else if (is_distance_in_pool(speller, insn)) {
		buffer_add_string(out, LEFT_OUT);
	} else if (insn_starts_with(insn, insn->function->machine.arch->bytes->rules->pc_adders)) {
		add_operands_without(out, insn->operands, true, 0);
	} else if (guess_place(speller, insn, &place)) {
		add_operands_without(out, insn->operands, false, place.address);
		buffer_add_string(out, "  # ");
		cell_add_place(out, &place);
	} else if (find_part(speller, insn, &part)) {
		const enum operation operation = speller->flow[insn->index].effect.operation;
		const char *comma = slice_find(insn->operands, ",");
		const bool is_high = operation == OPERATION_HIGH || operation == OPERATION_TOP;
		/* LLVM prints powerpc's registers as bare numbers, so the result stays as it is. */
		const char *start = is_high && comma && insn->operands.text[0] != '$' ?
					    comma :
					    insn->operands.text;

		buffer_add(out, slice_between(insn->operands.text, start));
		add_operands_without(out, slice_between(start, slice_end(insn->operands)), is_high,
				     part);
		speller->normalized->nameless_count +=
			!is_high && !insn->keeps_operands && !speller->function.has_image;
	} else {
		buffer_add(out, insn->operands);
	}
}

static void add_note(struct speller *speller, struct normalized_line *line, const struct insn *insn)
{
	if (!add_cases(speller, line, insn) && insn->keeps_operands) {
		buffer_add_string(&speller->text, "  # ");
		add_place(speller, line, insn);
	}
}

static struct normalized_line spell_row(struct speller *speller, size_t row)
{
	const struct insn insn = function_insn(&speller->function, row);
	struct normalized_line line = { .row = row };

	speller->text.length = 0;
	if (insn.kind == KIND_NOP) {
		buffer_add_string(&speller->text, "nop");
	} else {
		cell_add_mnemonic(&speller->text, insn.function, &insn.function->rows[row]);
		buffer_add_string(&speller->text, insn.operands.length ? "\t" : "");
		add_operands(speller, &line, &insn);
	}
	add_note(speller, &line, &insn);
	line.text = xslicedup(buffer_slice(&speller->text));
	return line;
}

void normalize_function(struct normalized *normalized, const struct function *function,
			const struct image *image)
{
	struct speller speller = { .image = image, .normalized = normalized };
	struct normalized_line *rows = xcalloc(function->count, sizeof(*rows));
	bool *is_target = xcalloc(function->count, sizeof(*is_target));
	struct effect_cache cache = { 0 };

	function_copy(&speller.function, function);
	speller.flow = flow_follow(&speller.function, image, &cache);
	effect_cache_free(&cache);
	for (size_t row = 0; row < function->count; row++) {
		rows[row] = spell_row(&speller, row);
		for (size_t i = 0; i < rows[row].targets.count; i++)
			is_target[rows[row].targets.items[i]] = true;
	}

	/* The padding after a function depends on the one that follows. */
	size_t count = function->count;

	while (count > 1 && function->rows[count - 1].kind == KIND_NOP && !is_target[count - 1] &&
	       !rows[count - 1].targets.count)
		free(rows[--count].text);
	for (size_t row = 0; row < count; row++) {
		if (is_target[row])
			LIST_ADD(&normalized->lines)->row = row;
		*LIST_ADD(&normalized->lines) = rows[row];
	}
	normalized->row_count = count;
	function_free(&speller.function);
	buffer_free(&speller.text);
	free(speller.flow);
	free(is_target);
	free(rows);
}

void normalized_free(struct normalized *normalized)
{
	for (size_t i = 0; i < normalized->lines.count; i++) {
		free(normalized->lines.items[i].text);
		free(normalized->lines.items[i].targets.items);
	}
	free(normalized->lines.items);
	*normalized = (struct normalized){ 0 };
}
