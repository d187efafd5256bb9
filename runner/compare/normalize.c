#include "runner/compare/normalize.h"

#include "core/analyze/data.h"
#include "core/base/memory.h"
#include "core/judge/raw_row.h"
#include "core/model/naming.h"
#include "core/model/operands.h"
#include "core/render/cells.h"
#include "runner/compare/switch_cases.h"

#include <inttypes.h>

/* ".rodata+0x20" and ".LC3" are as much a matter of layout as an address is. */
static void add_place(struct speller *speller, struct normalized_line *line,
		      const struct insn *insn, bool is_text)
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
	} else if (starts_jump_table(speller, section, place->address)) {
		buffer_add_string(&speller->text, LEFT_OUT);
	} else if (is_text) {
		add_whole_string(speller, section, place->address);
	} else if (place->symbol.length && !choices_match(".|*ABS*", place->symbol, AT_START)) {
		cell_add_place(&speller->text, place);
	} else {
		leave_out(speller);
	}
}

static bool has_string(const struct speller *speller, const struct insn *insn)
{
	return function_note(insn->function, insn->index)->string.length &&
	       image_bytes(speller->image, section_of_place(speller, insn), insn->place.address, 1);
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

	if (!row)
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

/* Gives the row a guessed place, if something is known to lie there. */
static bool take_guess(struct speller *speller, struct insn *insn, const struct guess *guess)
{
	const struct image *image = speller->image;
	const uint32_t section = image_section_at(image, guess->address);
	struct place place = place_at(guess->address);

	name_place(&place, image, image_symbols(image, 0), false);

	const bool is_known = place.symbol.length || guess->is_used ||
			      data_string(image, section, place.address).length;

	if ((guess->is_weak || !is_known) && !starts_jump_table(speller, section, place.address))
		return false;
	insn->place = place;
	insn->keeps_operands = true;
	return true;
}

static bool guess_place(struct speller *speller, struct insn *insn, struct guess *guess)
{
	return guess_address(speller, insn, guess) && take_guess(speller, insn, guess);
}

static bool guesses_text(const struct speller *speller, const struct guess *guess)
{
	const struct image *image = speller->image;

	return !guess->is_used &&
	       data_string(image, image_section_at(image, guess->address), guess->address).length;
}

/* "movq $0x403008,tally" has a place already, and its immediate may be a second. */
static void respell_immediate(struct speller *speller, struct normalized_line *line,
			      struct insn insn)
{
	const uint64_t number = speller->flow ? speller->flow[insn.index].effect.immediate : 0;
	const struct guess guess = { .address = number };

	if (!speller->image->is_fixed || number >> 16 == 0 || !insn.place.has_address ||
	    number == insn.place.address || !image_section_at(speller->image, number) ||
	    !take_guess(speller, &insn, &guess))
		return;

	char *text = xbuffer_detach(&speller->text);

	add_operands_without(&speller->text, slice_of(text), false, number);
	buffer_add_string(&speller->text, "  # ");
	add_place(speller, line, &insn, guesses_text(speller, &guess));
	free(text);
}

/* "mov 0x10(%ebx),%eax" over "R_386_GOTOFF .bss": the addend is as much layout as the place is. */
static void add_operands_without_addends(struct buffer *out, const struct insn *insn)
{
	const struct reference_rules *rules = reference_rules_of(insn->function->machine.arch);
	struct relocation relocation;
	int64_t addend = 0;

	if (!rules->add_implicit_addend ||
	    !function_relocation(insn->function, insn->index, 0, &relocation) ||
	    !rules->add_implicit_addend(insn, &relocation, &addend)) {
		buffer_add(out, insn->operands);
		return;
	}

	/* In "movl $0x0,0x0", the first number is the relocation's only if that ends the row. */
	const struct slice first = operand_at(insn->operands, 0);
	const bool has_immediate = slice_starts_with(first, "$");
	const bool is_immediate = has_immediate && first.length < insn->operands.length &&
				  relocation.address + 4 == insn->address + insn->size;
	const struct slice rest = slice_skip(insn->operands, first.length);

	if (is_immediate) {
		add_operands_without(out, first, false, (uint64_t)addend);
		buffer_add(out, rest);
	} else if (has_immediate && rest.length) {
		buffer_add(out, first);
		add_operands_without(out, rest, false, (uint64_t)addend);
	} else {
		add_operands_without(out, insn->operands, false, (uint64_t)addend);
	}
}

static void add_operands(struct speller *speller, struct normalized_line *line,
			 const struct insn *insn)
{
	struct buffer *out = &speller->text;
	uint64_t part = 0;

	if (insn->replaced.length) {
		buffer_add(out, slice_between(insn->operands.text, insn->replaced.text));
		if (place_is_known(&insn->place) && !insn->keeps_operands)
			add_place(speller, line, insn, has_string(speller, insn));
		else if (insn->relocated && !place_is_known(&insn->place))
			leave_out(speller);
		else
			buffer_add_string(out, LEFT_OUT);
		buffer_add(out,
			   slice_between(slice_end(insn->replaced), slice_end(insn->operands)));
	} else if (insn->kind == KIND_DATA && speller->image->is_fixed &&
		   operand_number(insn, 0, &part) && function_contains(insn->function, part)) {
		add_label(speller, line, part);
	} else if (is_distance_in_pool(speller, insn)) {
		buffer_add_string(out, LEFT_OUT);
	} else if (speller->is_high_part[insn->index] ||
		   insn_starts_with(insn, insn->function->machine.arch->bytes->rules->pc_adders)) {
		add_operands_without(out, insn->operands, true, 0);
	} else if (insn->relocated) {
		add_operands_without_addends(out, insn);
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

/* "movq $drain,0x0(%rip)" has two relocations, and only one gives its place. */
static void add_other_relocations(struct buffer *out, const struct insn *insn)
{
	struct relocation relocation;

	for (size_t i = 0; function_relocation(insn->function, insn->index, i, &relocation); i++)
		if (!choices_match(".|$|*ABS*", relocation.symbol, AT_START) &&
		    !slice_equal(relocation.symbol, insn->place.symbol))
			buffer_printf(out, "  # %.*s", SLICE_ARGS(relocation.symbol));
}

static struct normalized_line spell_row(struct speller *speller, size_t row)
{
	struct insn insn = function_insn(&speller->function, row);
	struct normalized_line line = { .row = row };
	struct buffer *out = &speller->text;
	bool is_text = has_string(speller, &insn);
	struct guess guess;

	out->length = 0;
	if (insn.kind == KIND_NOP) {
		buffer_add_string(out, "nop");
	} else {
		cell_add_mnemonic(out, insn.function, &insn.function->rows[row]);
		buffer_add_string(out, insn.operands.length ? "\t" : "");
		if (guess_place(speller, &insn, &guess)) {
			add_operands_without(out, insn.operands, false, guess.number);
			is_text = guesses_text(speller, &guess);
		} else {
			add_operands(speller, &line, &insn);
		}
	}
	if (!add_cases(speller, &line, &insn) && insn.keeps_operands) {
		buffer_add_string(out, "  # ");
		add_place(speller, &line, &insn, is_text);
	}
	respell_immediate(speller, &line, insn);
	add_other_relocations(out, &insn);
	line.text = xslicedup(buffer_slice(out));
	return line;
}

static void open_speller(struct speller *speller, const struct function *function)
{
	struct effect_cache cache = { 0 };

	function_copy(&speller->function, function);
	speller->flow = flow_follow(&speller->function, speller->image, &cache);
	effect_cache_free(&cache);
	speller->is_high_part = xcalloc(function->count, sizeof(*speller->is_high_part));
	for (const struct row *row = function->rows; row < function->rows + function->count; row++)
		speller->has_indirect_jump |= row->kind == KIND_JUMP && row->indirect;
	for (size_t row = 0; row < function->count; row++) {
		struct insn insn = function_insn(function, row);
		struct guess guess;

		if (guess_place(speller, &insn, &guess) && guess.high_row != row)
			speller->is_high_part[guess.high_row] = true;
	}
}

void normalize_function(struct normalized *normalized, const struct function *function,
			const struct image *image)
{
	struct speller speller = { .image = image, .normalized = normalized };
	struct normalized_line *rows = xcalloc(function->count, sizeof(*rows));
	bool *is_target = xcalloc(function->count, sizeof(*is_target));

	open_speller(&speller, function);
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
	free(speller.is_high_part);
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
