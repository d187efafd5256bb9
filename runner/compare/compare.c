#include "runner/compare/compare.h"

#include "core/judge/judge.h"
#include "runner/compare/relocations.h"
#include "runner/compare/views.h"
#include "runner/os/text.h"

#include <stdlib.h>

/* The pair of rows that is being compared, and where to note what differs. */
struct row_pair {
	struct changes *changes;
	const char *case_name;
	const struct records *old, *new;
	struct pair pair;
	enum trend trend;
	bool both_right; /* by the bytes */
	bool differs;
	struct buffer what;
};

static void note_change(struct row_pair *row, struct change change, enum quote quote)
{
	changes_add_pair(row->changes, &change, row->case_name, row->pair.old, row->pair.new,
			 quote);
	row->differs = true;
}

static void note(struct row_pair *row, enum cause cause, const char *what)
{
	note_change(row, (struct change){ cause, row->trend, what, false }, QUOTE_ROW);
}

/* Notes a change that the bytes cannot call better or worse. */
static void note_neutral(struct row_pair *row, enum cause cause, const char *what, enum quote quote)
{
	note_change(row, (struct change){ cause, TREND_UNKNOWN, what, false }, quote);
}

static bool same_words(const struct pair *pair)
{
	return slice_equal(pair->old->mnemonic, pair->new->mnemonic) &&
	       slice_equal(pair->old->operands, pair->new->operands);
}

static void compare_kinds(struct row_pair *row)
{
	const struct record *old = row->pair.old, *new = row->pair.new;

	if (old->kind == new->kind && old->conditional == new->conditional &&
	    old->indirect == new->indirect)
		return;
	if (!same_words(&row->pair)) {
		/* One disassembler's nop is another's hint, and its data another's "(bad)". */
		if (row->both_right || (!kind_is_code(old->kind) && !kind_is_code(new->kind)))
			return;
		if (!kind_is_code(old->kind) || !kind_is_code(new->kind)) {
			note_neutral(row, CAUSE_LAYOUT,
				     kind_is_code(new->kind) ? "newly decoded" :
							       "no longer decoded",
				     QUOTE_ROW);
			return;
		}
	}
	row->what.length = 0;
	record_add_kind(&row->what, old);
	buffer_add_string(&row->what, " → ");
	record_add_kind(&row->what, new);
	note(row, CAUSE_KIND, buffer_string(&row->what));
}

/* A relocated place has only its name and offset to tell it by. */
static bool has_moved(const struct place *old, const struct place *new)
{
	if (old->has_address || new->has_address)
		return old->has_address && new->has_address && old->address != new->address;
	return slice_equal(old->symbol, new->symbol) && old->offset != new->offset;
}

static void compare_targets(struct row_pair *row)
{
	const struct record *old = row->pair.old, *new = row->pair.new;
	const bool same_function =
		slice_equal(old->function, new->function) && old->offset == new->offset;

	if (place_is_known(&old->target) != place_is_known(&new->target))
		note(row, CAUSE_TARGET, place_is_known(&new->target) ? "gained" : "lost");
	else if (has_moved(&old->target, &new->target))
		note(row, CAUSE_TARGET, "moved");
	else if (has_moved(&old->ref, &new->ref))
		note(row, CAUSE_TARGET, "data reference moved");
	else if (old->local != new->local && !row->both_right &&
		 (same_function || row->trend != TREND_UNKNOWN))
		note(row, CAUSE_TARGET, new->local ? "outside → local" : "local → outside");
}

static const char *name_change(const struct place *old, const struct place *new)
{
	if (slice_equal(old->symbol, new->symbol))
		return old->offset == new->offset ? NULL : "another offset from the name";
	if (!old->symbol.length)
		return "name gained";
	return new->symbol.length ? "another name" : "name lost";
}

/* Returns whether the operands were bound to change with the names. */
static bool compare_symbols(struct row_pair *row)
{
	const struct record *old = row->pair.old, *new = row->pair.new;
	const char *what = name_change(&old->target, &new->target);

	if (!what && place_is_known(&old->ref) != place_is_known(&new->ref))
		what = place_is_known(&new->ref) ? "data reference gained" : "data reference lost";
	if (!what)
		what = name_change(&old->ref, &new->ref);
	if (!what && old->local != new->local)
		what = "the function ends elsewhere";
	if (what)
		note_neutral(row, CAUSE_SYMBOL, what, QUOTE_ROW);
	else if (!slice_equal(old->slot, new->slot) || !slice_equal(old->callee, new->callee) ||
		 !slice_equal(old->string, new->string) ||
		 !slice_equal(old->acts_as, new->acts_as) ||
		 !slice_equal(old->targets, new->targets))
		note_neutral(row, CAUSE_SYMBOL, "another slot, callee, string, thunk or table",
			     QUOTE_ROW);
	if (!slice_equal(old->function, new->function))
		note_neutral(row, CAUSE_SYMBOL, "in a function of another name", QUOTE_FUNCTION);
	else if (old->address - old->offset != new->address - new->offset)
		note_neutral(row, CAUSE_SYMBOL, "the function starts elsewhere", QUOTE_FUNCTION);
	return what != NULL;
}

static void compare_spellings(struct row_pair *row, bool renamed)
{
	const struct record *old = row->pair.old, *new = row->pair.new;

	if (row->pair.split) {
		note_neutral(row, CAUSE_LAYOUT, "a prefix on a row of its own", QUOTE_WHOLE);
	} else if (!slice_equal(old->mnemonic, new->mnemonic)) {
		row->what.length = 0;
		buffer_printf(&row->what, "%.*s → %.*s", SLICE_ARGS(old->mnemonic),
			      SLICE_ARGS(new->mnemonic));
		note_change(row,
			    (struct change){ CAUSE_SPELLING, row->trend, buffer_string(&row->what),
					     !kind_is_branch(new->kind) },
			    QUOTE_ROW);
	} else if (!renamed && !slice_equal(old->operands, new->operands)) {
		note(row, CAUSE_SPELLING, "operands");
	}
}

static void compare_relocations(struct row_pair *row)
{
	const struct pair pair = row->pair;
	const struct change change = relocations_compare(row->old, row->new, &pair);

	if (!change.what)
		return;

	struct buffer old = { 0 }, new = { 0 };
	const struct record was = record_with_relocations(row->old, pair.old, &old);
	const struct record is = record_with_relocations(row->new, pair.new, &new);

	row->pair = (struct pair){ &was, &is, pair.split };
	note_change(row, change, QUOTE_TEXT);
	row->pair = pair;
	buffer_free(&old);
	buffer_free(&new);
}

static bool both_have_text(const struct row_pair *row)
{
	return row->pair.old->fields & row->pair.new->fields &FIELD_TEXT;
}

static void compare_rows(struct row_pair *row)
{
	const struct pair *pair = &row->pair;

	compare_kinds(row);
	if (!row->differs && both_have_relocations(row->old, row->new))
		compare_relocations(row);
	if (!row->differs)
		compare_targets(row);
	if (!row->differs)
		compare_spellings(row, compare_symbols(row));
	if (!row->differs && !both_have_relocations(row->old, row->new))
		compare_relocations(row);
	if (!row->differs && both_have_text(row) &&
	    !equal_but_for_blanks(pair->old->text_row.text, pair->new->text_row.text))
		note(row, CAUSE_LAYOUT, "shown differently");
}

/* These follow from other rows' changes, so they are reported only where there are none. */
static void compare_side_effects(struct row_pair *row)
{
	const struct pair *pair = &row->pair;

	if (pair->old->jump_sources != pair->new->jump_sources)
		note_neutral(row, CAUSE_SYMBOL, "the count of jumps that land here", QUOTE_ROW);
	else if (both_have_text(row) &&
		 !slice_equal(pair->old->text_row.text, pair->new->text_row.text))
		note_neutral(row, CAUSE_LAYOUT, "spacing", QUOTE_SPACING);
}

static bool has_bytes(const struct record *record)
{
	return record->evidence == EVIDENCE_FOUND;
}

/* Disassemblers may disagree on where a row ends, but not on what it starts with. */
static bool is_other_code(const struct record *old, const struct record *new)
{
	const struct encoding *a = &old->encoding, *b = &new->encoding;

	return has_bytes(old) && has_bytes(new) && a->address == b->address &&
	       memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length) != 0;
}

/* A listing without bytes may borrow the other's, for all but what depends on its own text. */
static bool is_right(const struct record *record, const struct record *other)
{
	unsigned int fields = record->fields & FIELD_FREE_TEXT ? FIELDS_OF_JSON : record->fields;

	if (has_bytes(record))
		return !judge_fields(record, record, fields) &&
		       !(record->fault == FAULT_LOST_OPERAND && !(other->fields & FIELD_FREE_TEXT));
	if (record->target.symbol.length && !record->target.has_address)
		fields &= ~(unsigned int)FIELD_TARGET;
	return !judge_fields(record, other, fields & ~(unsigned int)FIELD_LOCAL);
}

static void find_trend(struct row_pair *row)
{
	const struct record *old = row->pair.old, *new = row->pair.new;
	const struct record *judged = has_bytes(old) ? old : new;

	/* The bytes know branches, but not whether anything else is a valid instruction. */
	if (!has_bytes(judged) || ((!kind_is_code(old->kind) || !kind_is_code(new->kind)) &&
				   !kind_is_branch(judged->meaning.kind)))
		return;

	const bool was_right = is_right(old, new), now_right = is_right(new, old);

	row->both_right = was_right && now_right;
	if (was_right != now_right)
		row->trend = now_right ? TREND_FIXED : TREND_REGRESSED;
}

enum cause cause_of_fault(enum fault fault)
{
	switch (fault) {
	case FAULT_NO_ARROW:
	case FAULT_FALSE_ARROW:
	case FAULT_WRONG_ARROW:
	case FAULT_LOST_INDIRECTION:
		return CAUSE_KIND;
	case FAULT_JUMP_COUNT:
	case FAULT_FUNCTION:
	case FAULT_POSITION:
	case FAULT_LOST_OFFSET:
	case FAULT_WRONG_NAME:
	case FAULT_LOST_NAME:
	case FAULT_RAW_TARGET:
		return CAUSE_SYMBOL;
	case FAULT_LOST_OPERAND:
		return CAUSE_SPELLING;
	case FAULT_NO_LABEL:
	case FAULT_FALSE_LABEL:
	case FAULT_LOST_ROW:
	case FAULT_PERCENT:
	case FAULT_ROW_ADDRESS:
	case FAULT_ROW_WORDS:
	case FAULT_LOST_SOURCE:
	case FAULT_WRONG_SOURCE:
	case FAULT_LINE_NUMBER:
		return CAUSE_LAYOUT;
	case FAULT_TUI_ARROW:
	case FAULT_TUI_CALL:
		return CAUSE_TARGET;
	default:
		return fault_is_of_function(fault) ? CAUSE_FAILURE :
		       fault >= FAULT_CHANGED_ROW  ? CAUSE_LAYOUT :
						     CAUSE_TARGET;
	}
}

/* A record in any style, with the kind and the target that its arrow and its offset tell of. */
static struct record as_text(struct record record)
{
	const enum arrow arrow = record.text_row.arrow;
	uint64_t offset;

	record.local = arrow_is_local(arrow);
	record.indirect &= record.fault != FAULT_FALSE_TARGET;
	if (arrow == ARROW_NONE || arrow == ARROW_BACK) {
		record.kind = arrow == ARROW_BACK ? KIND_RET : KIND_OTHER;
		record.conditional = record.indirect = false;
	} else if (record.local || record.kind != KIND_CALL) {
		record.kind = KIND_JUMP;
	}
	record.target = (struct place){ 0 };
	if (record.local && text_ends_in_number(text_row_instruction(&record.text_row), &offset))
		record.target = place_at(record.start + offset);
	return record;
}

/* A subject that states no fields is compared on its faults. Returns false if there is none. */
static bool compare_faults(struct row_pair *row)
{
	const struct pair pair = row->pair;
	const enum fault old = pair.old->fields & FIELD_FREE_TEXT ? pair.old->fault : FAULT_NONE;
	const enum fault new = pair.new->fields &FIELD_FREE_TEXT ? pair.new->fault : FAULT_NONE;
	const enum fault fault = new ? new : old;
	struct change change = { cause_of_fault(fault), TREND_UNKNOWN, fault_sentence(fault),
				 false };

	if (old != new) {
		if (!old || !new)
			change.trend = new ? TREND_REGRESSED : TREND_FIXED;
		note_change(row, change, QUOTE_TEXT);
	} else if (fault && (change.cause == CAUSE_KIND || change.cause == CAUSE_TARGET)) {
		const struct record was = as_text(*pair.old), is = as_text(*pair.new);

		row->pair = (struct pair){ &was, &is, pair.split };
		compare_kinds(row);
		if (!row->differs)
			compare_targets(row);
		row->pair = pair;
	}
	return fault != FAULT_NONE;
}

/* This finds what another parser has changed in a key that compare_rows() does not look at. */
static void compare_keys(struct row_pair *row)
{
	const struct record *old = row->pair.old, *new = row->pair.new;
	const enum fault fault = new->fault ? new->fault : old->fault;
	struct change change = { cause_of_fault(fault), TREND_UNKNOWN, fault_sentence(fault),
				 false };

	if (row->differs || !((old->fields | new->fields) & FIELD_PARTIAL_JSON))
		return;
	if (!old->fault != !new->fault)
		change.trend = new->fault ? TREND_REGRESSED : TREND_FIXED;
	if (old->fault != new->fault || (fault && old->fields == new->fields &&
					 !slice_equal(old->text_row.text, new->text_row.text)))
		note_change(row, change, QUOTE_TEXT);
}

/* Makes `line` the first that differs: the row, that of the second view, or one above them. */
static bool find_restyled_line(struct text_row *old, struct text_row *new)
{
	if (slice_equal(old->line, new->line)) {
		old->line = old->other_line;
		new->line = new->other_line;
	}
	while (slice_equal(old->line, new->line) && (old->above.length || new->above.length)) {
		old->line = take_raw_line(&old->above);
		new->line = take_raw_line(&new->above);
	}

	const bool differs = !slice_equal(old->line, new->line);

	old->line = without_line_end(old->line);
	new->line = without_line_end(new->line);
	return differs;
}

/* Between two xannos the text always counts. Any other subject is free in its style. */
static void compare_styles(struct row_pair *row)
{
	if (row->differs || both_have_text(row))
		return;

	const struct pair pair = row->pair;
	struct record was = *pair.old, is = *pair.new;

	if (!find_restyled_line(&was.text_row, &is.text_row))
		return;
	row->differs = compare_lines(row->changes, row->case_name, row->new, &was, &is);
}

static bool is_not_shown(const struct record *record)
{
	return record->fields & FIELD_FREE_TEXT && fault_is_of_function(record->fault);
}

static void compare_pair(struct row_pair *row)
{
	if (!row->pair.old || !row->pair.new) {
		note_neutral(row, CAUSE_LAYOUT, row->pair.new ? "rows added" : "rows dropped",
			     QUOTE_ROW);
	} else if (is_other_code(row->pair.old, row->pair.new)) {
		note_neutral(row, CAUSE_CODE, "the bytes differ", QUOTE_ROW);
	} else if (is_not_shown(row->pair.old) || is_not_shown(row->pair.new)) {
		row->differs = compare_failures(row->changes, row->case_name, row->pair.old,
						row->pair.new);
	} else {
		if (!compare_faults(row)) {
			find_trend(row);
			compare_rows(row);
		}
		compare_keys(row);
		compare_styles(row);
	}
}

/* Another parser's record of a row that it left out has nothing of that parser's in it. */
static const struct record *if_answered(const struct record *record)
{
	return record && record->fields & FIELD_PARTIAL_JSON && !record_is_answered(record) ?
		       NULL :
		       record;
}

static bool claims_row(const struct record *record)
{
	return record && record->fields & FIELD_PARTIAL_JSON && !record->exemption;
}

/* A row that one parser does not claim counts only if the other side is a parser that does. */
static bool is_exempt(const struct pair *pair)
{
	return ((pair->old && pair->old->exemption) || (pair->new && pair->new->exemption)) &&
	       !claims_row(pair->old) && !claims_row(pair->new);
}

static uint64_t compare_each(struct row_pair *row, const struct pairs *pairs,
			     void (*compare)(struct row_pair *row))
{
	uint64_t differing = 0;

	for (size_t i = 0; i < pairs->count; i++) {
		if (is_exempt(&pairs->items[i]))
			continue;
		row->pair = pairs->items[i];
		row->pair.old = if_answered(row->pair.old);
		row->pair.new = if_answered(row->pair.new);
		if (!row->pair.old && !row->pair.new)
			continue;
		row->trend = TREND_UNKNOWN;
		row->both_right = row->differs = false;
		compare(row);
		differing += row->differs;
	}
	return differing;
}

static uint64_t compare_pairs(struct row_pair row, const struct pairs *pairs)
{
	uint64_t differing = compare_each(&row, pairs, compare_pair);

	if (!differing)
		differing = compare_each(&row, pairs, compare_side_effects);
	buffer_free(&row.what);
	return differing;
}

uint64_t compare_records(struct changes *changes, const char *case_name, const struct records *old,
			 const struct records *new)
{
	const struct pairs pairs = pair_records(old, new);
	const uint64_t differing = compare_pairs(
		(struct row_pair){ changes, case_name, .old = old, .new = new }, &pairs);

	free(pairs.items);
	return differing;
}

bool compare_row(struct changes *changes, const char *case_name, struct pair pair)
{
	const struct records none = { 0 }; /* for the relocations */

	return compare_pairs((struct row_pair){ changes, case_name, .old = &none, .new = &none },
			     &(struct pairs){ &pair, .count = 1 });
}
