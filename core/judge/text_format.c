#include "core/judge/text_format.h"

#include "core/judge/notes.h"
#include "core/judge/places.h"
#include "core/model/short_name.h"

bool take_words(struct slice *text, struct slice words)
{
	/* Most often they stand there just as they are. */
	if (slice_has_prefix(*text, words) &&
	    (words.length == text->length || is_blank(text->text[words.length]))) {
		*text = slice_skip_padding(slice_skip(*text, words.length));
		return true;
	}
	for (struct slice word; (word = slice_take_word(&words)).length;)
		if (!slice_equal(slice_take_word(text), word))
			return false;
	*text = slice_trim_start(*text);
	return true;
}

static uint64_t label_of(const struct raw_row *row, const struct text_style *style,
			 uint64_t address)
{
	return style->raw || style->full_addresses ? address : address - row->function->origin;
}

/* A line that starts with the function's name stands above its first row, and above no other. */
static enum fault judge_title(const struct raw_row *row, const struct text_row *text,
			      const struct text_style *style, struct buffer *right)
{
	const struct raw_function *function = row->function;
	struct slice title = text->title;

	if (row->index != text->gap)
		return title.length ? FAULT_FUNCTION : FAULT_NONE;
	if (function->report.number)
		buffer_add(right, function->report.place);
	else if (style->short_names && function->name.length)
		name_add_short(right, function->name);
	else
		spell_place(right, &(struct place){ true, function->start, function->name, 0 });
	if (title.length > right->length && strchr(":( ", title.text[right->length]))
		title.length = right->length;
	return slice_equal(title, buffer_slice(right)) ? FAULT_NONE : FAULT_FUNCTION;
}

static enum fault judge_label(const struct raw_row *row, const struct record *record,
			      struct landing landing, const struct text_style *style,
			      struct buffer *right)
{
	const struct text_row *text = &record->text_row;
	const uint64_t label = label_of(row, style, row->address);
	const bool needs_label = landing.is_labelled || style->raw || style->labels_all ||
				 (style->labels_calls && record->kind == KIND_CALL);
	const uint32_t count = style->jump_counts ? landing.jumps : 0;

	if (text->is_marked != record->marked || text->is_unsure != record->unsure)
		return FAULT_FALSE_LABEL;
	if (text->has_label != needs_label || (needs_label && text->label != label)) {
		buffer_add_string(right, needs_label ? "the label " : "no label");
		if (needs_label)
			buffer_add_hex(right, label, 0);
		return text->has_label ? FAULT_FALSE_LABEL : FAULT_NO_LABEL;
	}
	/* In a row without a count, a number before the label may be the profile's. */
	if (text->count == count || (style->has_profile && !count))
		return FAULT_NONE;
	buffer_add_decimal(right, count, 0);
	return FAULT_JUMP_COUNT;
}

/* The mnemonic, objdump's operands and comment, and then each relocation. */
static bool is_raw(const struct raw_row *row, const struct record *record, struct slice comment,
		   struct buffer *right)
{
	struct slice text = text_row_instruction(&record->text_row);
	struct relocation relocation;

	if (!take_words(&text, record->mnemonic))
		return false;
	buffer_printf(right, "%.*s %.*s", SLICE_ARGS(record->operands), SLICE_ARGS(comment));
	for (size_t i = 0; raw_row_relocation(row, i, &relocation); i++) {
		buffer_printf(right, " %.*s ", SLICE_ARGS(relocation.type));
		spell_place(right, &(struct place){ .symbol = relocation.symbol,
						    .offset = relocation.addend });
	}
	return take_words(&text, buffer_slice(right)) && !text.length;
}

/* "1c", or "2+1" for the second byte of the row at 2. */
static void spell_local_target(struct buffer *out, const struct raw_row *row,
			       const struct text_style *style, uint64_t target)
{
	const struct raw_row landing = raw_row_at(row->function, target);
	const uint64_t label = raw_row_covers(&landing, target) ? landing.address : target;

	buffer_add_hex(out, label_of(row, style, label), 0);
	if (label != target) {
		buffer_add_char(out, '+');
		buffer_add_hex(out, target - label, 0);
	}
}

/* ".-0x1c", where only the distance to a target is known. */
static void spell_distance(struct buffer *out, const struct raw_row *row, uint64_t target)
{
	const uint64_t mask = UINT64_MAX >> (64 - row->function->machine.bits);
	const uint64_t forward = (target - row->address) & mask,
		       back = (row->address - target) & mask;

	buffer_add_string(out, forward <= back ? ".+0x" : ".-0x");
	buffer_add_hex(out, forward <= back ? forward : back, 0);
}

/* A name may stand for one operand, but not for its size or segment. */
static bool is_one_place(struct slice part)
{
	const struct slice bare = slice_before(part, "<");

	return count_operands(part) == 1 &&
	       (bare.length == part.length || slice_ends_with(part, ">")) &&
	       !choices_match("*|:|PTR|ptr", bare, ANYWHERE);
}

/* Whether `before` and `after` are the operands that stand around one place. */
static bool surround_place(const struct record *record, struct slice before, struct slice after)
{
	const struct place *place = record_place(record);
	struct slice rest = record->operands;
	const char *comma = slice_find(rest, ",");

	if (before.length + after.length >= rest.length || !slice_has_prefix(rest, before) ||
	    !slice_has_suffix(rest, after) ||
	    (before.length &&
	     (is_word_character(*(slice_end(before) - 1)) || slice_find(before, "<"))) ||
	    (after.length && (is_word_character(after.text[0]) || slice_find(after, "<"))))
		return false;
	rest = slice_between(rest.text + before.length, slice_end(rest) - after.length);
	/* A direct call may drop its link register, and a conditional one has none to drop. */
	if (record->kind == KIND_CALL && !record->indirect && !record->conditional &&
	    !before.length && count_operands(rest) == 2)
		rest = slice_trim_start(slice_between(comma + 1, slice_end(rest)));
	return is_one_place(rest) &&
	       (!place->has_address || rest.length == record->operands.length ||
		!words_name_at(record->operands, place->address).length ||
		words_have_address(rest, place->address));
}

/* Looks for the place's spelling in the shown operands, with all the others around it. */
static enum fault find_place(const struct record *record, struct slice text, struct slice spelling,
			     enum fault if_absent)
{
	enum fault fault = if_absent;

	for (size_t at = 0; at + spelling.length <= text.length; at++) {
		const struct slice before = slice_head(text, at),
				   after = slice_skip(text, at + spelling.length);

		if ((spelling.length && text.text[at] != spelling.text[0]) ||
		    !slice_equal(slice_between(slice_end(before), after.text), spelling))
			continue;
		if (surround_place(record, before, after))
			return FAULT_NONE;
		if (!after.length && (!at || !is_word_character(text.text[at - 1])))
			fault = FAULT_LOST_OPERAND;
	}
	return fault;
}

static bool last_number(struct slice operands, uint64_t *number)
{
	size_t start = operands.length;

	while (start && is_word_character(operands.text[start - 1]))
		start--;
	operands = slice_skip(operands, start);
	slice_take(&operands, "0x");
	return slice_take_hex(&operands, number) && !operands.length;
}

/* objdump's name for what is no place may go: "adrp x0, 412000 <filler+0xff8>" keeps 0x412000. */
static enum fault judge_unplaced(const struct raw_row *row, const struct record *record,
				 struct slice text, struct buffer *right)
{
	const char *open =
		slice_ends_with(record->operands, ">") ? slice_find(record->operands, "<") : NULL;
	const struct slice bare =
		open ? slice_trim_end(slice_between(record->operands.text, open)) :
		       record->operands;
	struct place printed = place_at(0);

	/* A branch that is new to the decoder and to the subject looks like this. */
	if (slice_equal(text, record->operands))
		return record->evidence == EVIDENCE_FOUND && record->kind == KIND_OTHER &&
				       words_have_named_address(text) &&
				       !choices_match(row->rules->address_takers, record->mnemonic,
						      AT_START) ?
			       FAULT_UNKNOWN_ADDRESS :
			       FAULT_NONE;
	if (slice_equal(text, bare))
		return FAULT_NONE;
	buffer_add(right, record->operands);
	if (!last_number(bare, &printed.address))
		return FAULT_LOST_OPERAND;
	right->length = 0;
	spell_place(right, &printed);
	return find_place(record, text, buffer_slice(right),
			  open ? FAULT_ADDRESS : FAULT_LOST_OPERAND);
}

static enum fault judge_operands(const struct raw_row *row, const struct record *record,
				 struct slice text, const struct text_style *style,
				 struct buffer *right)
{
	const struct place *place = record_place(record);

	if (!place_is_known(place) && record->is_placeholder) {
		buffer_add_char(right, '?');

		const enum fault fault =
			find_place(record, text, buffer_slice(right), FAULT_TARGET);

		if (!fault || meaning_is_direct(&record->meaning))
			return fault;
		right->length = 0;
	}
	if (!place_is_known(place))
		return judge_unplaced(row, record, text, right);
	if (place == &record->ref && row->rules->ref_is_beside_value &&
	    slice_equal(text, record->operands))
		return FAULT_NONE;
	if (record->local)
		spell_local_target(right, row, style, place->address);
	else if (row->function->report.is_unplaced && !place->symbol.length)
		spell_distance(right, row, place->address);
	else
		spell_place(right, place);
	return find_place(record, text, buffer_slice(right),
			  record->local	       ? FAULT_ARROW_OR_OFFSET :
			  place->symbol.length ? FAULT_WRONG_NAME :
						 FAULT_ADDRESS);
}

/* Removes the note, which must be the one that the record calls for. */
static bool take_note(const struct raw_row *row, const struct record *record, bool shows_place,
		      const struct text_style *style, struct slice *text, struct buffer *right)
{
	right->length = 0;
	buffer_add_string(right, " # ");
	spell_note(right, row, record, shows_place, style->full_addresses);
	if (record->patched)
		buffer_add_string(right, right->length > strlen(" # ") ? ", patched" : "patched");
	if (row->marked && row->function->report.registers.length)
		buffer_printf(right, "%s%.*s", right->length > strlen(" # ") ? ", " : "",
			      SLICE_ARGS(row->function->report.registers));
	if (right->length > strlen(" # ")) {
		if (!slice_has_suffix(*text, buffer_slice(right)))
			return false;
		*text = slice_trim_end(slice_head(*text, text->length - right->length));
	}
	right->length = 0;
	return true;
}

/* `shows_place` tells whether a name is to stand in the operands, or else in the note. */
static enum fault judge_words(const struct raw_row *row, const struct record *record,
			      bool shows_place, const struct text_style *style,
			      struct buffer *right)
{
	struct slice text = text_row_instruction(&record->text_row);

	if (!take_note(row, record, shows_place, style, &text, right))
		return FAULT_WRONG_NAME;
	if (record->kind == KIND_NOP)
		return slice_is(text, "nop") ? FAULT_NONE : FAULT_LOST_OPERAND;
	if (!take_words(&text, record->mnemonic))
		return FAULT_LOST_OPERAND;
	return shows_place ? judge_operands(row, record, text, style, right) :
			     judge_unplaced(row, record, text, right);
}

static enum fault judge_row(const struct raw_row *row, const struct record *record,
			    struct slice comment, bool may_keep_operands, struct landing landing,
			    const struct text_style *style, struct buffer *right)
{
	enum fault fault = record->text_row.text.length ?
				   judge_title(row, &record->text_row, style, right) :
				   FAULT_LOST_ROW;

	if (fault)
		return fault;
	right->length = 0;
	if (record->text_row.arrow != record_arrow(record))
		return FAULT_ARROW_OR_OFFSET;
	if (style->raw)
		fault = is_raw(row, record, comment, right) ? FAULT_NONE : FAULT_LOST_OPERAND;
	else if (!may_keep_operands || judge_words(row, record, false, style, right))
		fault = judge_words(row, record, true, style, right);
	if (fault)
		return fault;
	right->length = 0;
	return judge_label(row, record, landing, style, right);
}

__attribute__((flatten)) enum fault judge_text(const struct raw_row *row,
					       const struct record *record, struct slice comment,
					       bool may_keep_operands, struct landing landing,
					       const struct text_style *style, struct buffer *right)
{
	if (!style->short_names)
		return judge_row(row, record, comment, may_keep_operands, landing, style, right);

	/* The JSON has the whole names, and has been judged. */
	struct record brief = *record;
	struct slice *const names[] = { &brief.target.symbol, &brief.ref.symbol, &brief.slot,
					&brief.callee };
	struct buffer texts[ARRAY_SIZE(names)] = { { 0 } };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		name_add_short(&texts[i], *names[i]);
		*names[i] = buffer_slice(&texts[i]);
	}

	const enum fault fault =
		judge_row(row, &brief, comment, may_keep_operands, landing, style, right);

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		buffer_free(&texts[i]);
	return fault;
}
