/*
 * A row is judged by its arrow, its target, the operands kept and its label. If those are right, it
 * must also use the labels and names that the subject had.
 */
#include "core/judge/free_text.h"

#include "core/base/choices.h"
#include "core/judge/free_text_names.h"
#include "core/judge/judge.h"
#include "core/model/operands.h"

/* Removes and returns the next run of letters and digits. */
static struct slice take_token(struct slice *text)
{
	while (text->length && !is_word_character(text->text[0]))
		*text = slice_skip(*text, 1);
	return slice_take_token(text);
}

/* Removes from `text` all up to the last token of `wanted`, if they all stand there in order. */
static bool take_tokens(struct slice *text, struct slice wanted)
{
	for (struct slice token = take_token(&wanted); token.length; token = take_token(&wanted)) {
		while (!slice_equal(take_token(text), token)) {
			if (!text->length)
				return false;
		}
	}
	return true;
}

/*
 * Whether a shown instruction still has the mnemonic and each operand that objdump printed. Only a
 * nop's operands, a direct call's link register and an address with its name may go.
 */
static bool keeps_operands(const struct free_text_check *row, const struct own_reading *own)
{
	const struct meaning *meaning = &row->meaning;
	struct slice before = own->operands, after = { 0 }, text = row->text;

	if (meaning->kind == KIND_NOP && own->kind == KIND_NOP)
		return true;
	if (own->replaced.length) {
		/* One place is one operand, whatever the words say. */
		if (count_operands(own->replaced) > 1)
			return false;
		before = slice_between(own->operands.text, own->replaced.text);
		after = slice_between(slice_end(own->replaced), slice_end(own->operands));
	}
	if (meaning->kind == KIND_CALL && !meaning->indirect && count_operands(before) == 1)
		before.length = 0;
	if (row->input->is_bytes_only)
		return !row->respelling || row->respelling->keeps(own, before, after, text);
	return take_tokens(&text, own->mnemonic) && take_tokens(&text, before) &&
	       take_tokens(&text, after);
}

/* Whether all the operands stand there as objdump wrote them, but for blanks. */
static bool keeps_objdumps_operands(const struct free_text_check *row)
{
	const struct slice operands = row->own.operands;
	struct slice text = row->text;

	if (row->input->is_bytes_only)
		return !meaning_is_direct(&row->meaning) &&
		       (!row->respelling ||
			row->respelling->keeps(&row->own, operands, (struct slice){ 0 }, text));
	slice_take_word(&text);
	for (; operands.length && text.length; text = slice_skip(text, 1)) {
		struct slice rest = text;

		if (is_blank(text.text[0]) && take_but_for_blanks(&rest, operands) &&
		    (!rest.length || is_blank(rest.text[0])))
			return true;
	}
	return false;
}

/* xanno gives a system call no arrow, but to see a call in it is as fair. */
static bool may_have_any_arrow(const struct free_text_check *row)
{
	return choices_match(row->raw.rules->trap_names, row->own.name, WHOLE);
}

/* "bcl 20,31,.+4" reads the program counter by way of a call. */
static bool only_links(const struct free_text_check *row)
{
	return !row->meaning.conditional &&
	       row->meaning.target == row->raw.address + row->raw.size &&
	       row->own.replaced.text != row->own.operands.text;
}

/* The listing does not tell whether the padding before the next function is a part of this one. */
static bool may_be_inside(const struct free_text_check *row)
{
	return !row->input->is_real_file && meaning_is_direct(&row->meaning) &&
	       row->meaning.target == row->raw.function->end && row->function_is_padded;
}

static enum fault judge_jump_arrow(const struct free_text_check *row)
{
	const enum arrow arrow = row->arrow;
	const uint64_t from = row->raw.address, to = row->meaning.target;

	if (row->own.relocated && !row->meaning.indirect)
		return FAULT_NONE; /* the subject sees only the placeholder */
	if (!row->is_local && arrow_is_local(arrow))
		return row->meaning.indirect ? FAULT_FALSE_TARGET : FAULT_FALSE_LOCAL;
	if (!row->is_local)
		return FAULT_NONE;
	if (arrow == ARROW_OUT)
		return only_links(row) ? FAULT_NONE : FAULT_NOT_LOCAL;
	return arrow == (to > from ? ARROW_DOWN : ARROW_UP) ? FAULT_NONE : FAULT_TARGET;
}

static enum fault judge_arrow(const struct free_text_check *row)
{
	const enum arrow arrow = row->arrow;
	const enum kind kind = row->meaning.kind;

	if (!kind_is_branch(kind))
		return !arrow || may_have_any_arrow(row) ? FAULT_NONE : FAULT_FALSE_ARROW;
	if (!arrow)
		return FAULT_NO_ARROW;
	if (kind == KIND_JUMP && arrow != ARROW_BACK)
		return judge_jump_arrow(row);
	if (kind == KIND_JUMP)
		return FAULT_WRONG_ARROW;
	return arrow == (kind == KIND_RET ? ARROW_BACK : ARROW_OUT) ? FAULT_NONE :
								      FAULT_WRONG_ARROW;
}

static enum fault judge_target(const struct free_text_check *row)
{
	const uint64_t target = row->meaning.target;
	uint64_t number = 0;
	const bool is_offset = text_ends_in_number(row->text, &number) &&
			       number == target - row->raw.function->start;

	if (row->own.relocated || (is_offset && row->is_local) || keeps_objdumps_operands(row))
		return FAULT_NONE;

	const enum naming naming = naming_of(row, target);

	if (naming == NAMING_EXACT)
		return FAULT_NONE;
	if (naming == NAMING_NONE && !is_offset)
		return FAULT_TARGET;
	/* In a stripped file, objdump names a target after whatever symbol comes before. */
	if (!row->input->is_real_file && !row->is_local && !has_symbol_for(row, target) &&
	    (naming || row->own.place.symbol.length))
		return FAULT_NONE;
	return naming ? FAULT_LOST_OFFSET : FAULT_BARE_OFFSET;
}

/* "call *0x401000(,%rax,8)" shown as "call pump": the last word is none of objdump's. */
static bool invents_target(const struct free_text_check *row)
{
	struct slice rest = row->text, last = { 0 };

	while (rest.length)
		last = slice_take_word(&rest);
	return row->meaning.indirect && last.length < row->text.length && last.length > 1 &&
	       !text_has_operand(row->raw.text, last, false);
}

/* "call *0x804903e" shown as "call *804903e" */
static bool drops_only_0x(const struct free_text_check *row)
{
	struct slice operand = row->own.operands, text = row->text;

	slice_take_word(&text);
	text = slice_trim_start(text);
	return slice_take(&operand, "*0x") && slice_take(&text, "*") && slice_equal(operand, text);
}

/* A row that is no direct branch may show the name of what it refers to, in the operand's place. */
static enum fault judge_operands(const struct free_text_check *row)
{
	struct own_reading own = row->own;
	struct place place = own.place;

	if (row->meaning.kind == KIND_NOP || drops_only_0x(row))
		return FAULT_NONE;
	if (names_pointer(row))
		return slice_find(row->text, "*") ? FAULT_NONE : FAULT_LOST_INDIRECTION;
	/* The name beside an adrp page is no use, but it stands for the right address. */
	if (!kind_is_branch(own.kind) &&
	    !operands_end_in_address(own.operands, &place, &own.replaced) &&
	    own.in_comment.has_address)
		place = own.in_comment;
	/* What stands before the target of a branch that is always taken decides nothing. */
	if (meaning_is_direct(&row->meaning) && !row->meaning.conditional && own.replaced.length)
		own.operands = slice_between(own.replaced.text, slice_end(own.operands));
	if (!keeps_operands(row, &own))
		return invents_target(row) ? FAULT_FALSE_TARGET : FAULT_LOST_OPERAND;
	if (meaning_is_direct(&row->meaning) || !own.replaced.length || !place.has_address ||
	    keeps_objdumps_operands(row))
		return FAULT_NONE;
	if (naming_of(row, place.address) != NAMING_EXACT)
		return row->meaning.indirect ? FAULT_FALSE_TARGET : FAULT_WRONG_NAME;
	return FAULT_NONE;
}

static enum fault judge_instruction(const struct free_text_check *row, bool is_cut)
{
	enum fault fault = judge_arrow(row);

	if (fault == FAULT_FALSE_LOCAL && may_be_inside(row))
		return FAULT_NONE;
	if (fault || is_cut)
		return fault;
	if (meaning_is_direct(&row->meaning))
		fault = judge_target(row);
	if (row->own.indirect && !row->meaning.indirect)
		return fault; /* its one operand is the target */
	return fault ? fault : judge_operands(row);
}

/* LLVM is out by 2 in microMIPS's short branches: "b16 0x40100e" goes to 0x401010. */
static bool is_misprinted(const struct free_text_check *row, struct place *printed)
{
	const uint64_t target = row->meaning.target;
	struct slice span;

	return !row->input->is_bytes_only && meaning_is_direct(&row->meaning) &&
	       operands_end_in_address(row->own.operands, printed, &span) &&
	       slice_starts_with(span, "0x") &&
	       printed->address - target + LONGEST_ENCODING <= 2 * (uint64_t)LONGEST_ENCODING &&
	       (printed->symbol.length || printed->address != target - row->raw.address);
}

static struct meaning expected_meaning(const struct own_reading *own, struct meaning meaning)
{
	struct slice operand = own->operands;
	uint64_t value;

	/* Where the bytes leave the high bits open, objdump supplies them. */
	if (meaning.target_bits && own->place.has_address)
		meaning.target = own->place.address;
	/* In "jsri 0x8020 // 8020 <drain>", objdump has read the slot, so that may be shown. */
	if (meaning.indirect && slice_take(&operand, "0x") && slice_take_hex(&operand, &value) &&
	    !operand.length && own->in_comment.has_address && own->in_comment.address == value)
		return direct_branch(meaning.kind, meaning.conditional, value);
	return meaning;
}

/* A misread jump has put its label somewhere, and that is not counted as a second fault. */
static enum fault judge_label(const struct record *record, bool is_target, bool has_misread_jump)
{
	if (!record->text_row.has_label)
		return record->is_reached ? FAULT_NO_LABEL : FAULT_NONE;
	if (record->text_row.label != record->address - record->start)
		return FAULT_FALSE_LABEL;
	return record->is_reached || is_target || has_misread_jump ? FAULT_NONE : FAULT_FALSE_LABEL;
}

/* Fills in the row of a record, and leaves what holds for the whole function. */
static void read_row(struct free_text_check *row, struct raw_row raw, const struct own_reading *own,
		     const struct record *record)
{
	struct place printed;

	row->raw = raw;
	row->own = *own;
	row->arrow = record->text_row.arrow;
	row->text = text_row_instruction(&record->text_row);
	row->meaning = expected_meaning(&row->own, record->meaning);
	/* A subject that gets only the words can only repeat them. */
	if (is_misprinted(row, &printed))
		row->meaning.target = printed.address;
	row->is_local = judge_is_local(record, &row->meaning);
}

static bool is_judged(const struct record *record)
{
	return record->evidence != EVIDENCE_NOT_CODE && !record->text_row.is_joined;
}

void judge_free_text(const struct raw_function *function, const struct own_reading *own,
		     struct record *records, const struct subject_input *input)
{
	const struct respelling *respelling = function->machine.arch->bytes->rules->respelling;
	struct free_text_check row = {
		.function_is_padded = records[function->count - 1].meaning.kind == KIND_NOP,
		.input = input,
	};
	size_t text_end = function->count;
	bool has_misread_jump = false;

	if (input->is_bytes_only && respelling && respelling->applies(function))
		row.respelling = respelling;
	while (text_end && !records[text_end - 1].text_row.text.length)
		text_end--;
	for (size_t i = 0; i < function->count; i++) {
		struct record *record = &records[i];
		const bool is_code = is_judged(record);

		read_row(&row, raw_row_of(function, i), &own[i], record);
		if (is_code && record->text_row.text.length)
			record->fault = judge_instruction(&row, record->text_row.is_cut);
		else if (is_code && (i < text_end || row.meaning.kind != KIND_NOP))
			record->fault = FAULT_LOST_ROW; /* to leave out the padding is a style */
		if (!arrow_is_local(row.arrow))
			continue;

		struct record *target = &records[raw_row_at(function, row.meaning.target).index];

		if (!is_code || record->fault || record->relocated || !row.is_local)
			has_misread_jump = true;
		else
			target->is_reached |= target->address == row.meaning.target;
	}
	for (size_t i = 0; i < function->count; i++) {
		struct record *record = &records[i];

		if (record->fault || !is_judged(record))
			continue;
		read_row(&row, raw_row_of(function, i), &own[i], record);
		if (!i || !record[-1].text_row.is_joined)
			record->fault = judge_label(record, row.own.labelled, has_misread_jump);
		if (!record->fault && row.text.length && !record->text_row.is_cut &&
		    !row.own.relocated)
			record->fault = judge_names(&row);
	}
}
