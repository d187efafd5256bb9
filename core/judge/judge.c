#include "core/judge/judge.h"

#include "core/judge/notes.h"
#include "core/judge/places.h"
#include "core/judge/text_format.h"
#include "core/model/patch_sites.h"

#include <stdlib.h>

struct judgement {
	const struct raw_function *function;
	const struct image *image;
	const struct text_style *style;
	size_t rows_noted, rows_judged;
	struct referents referents;
	struct decoder decoder;
	struct landing *landings; /* one for each row */
	struct buffer right;	  /* what would be right in the row that is at fault */
	struct bases bases;
};

static enum evidence read_row(struct decoder *decoder, const struct raw_row *row)
{
	if (raw_row_kind(row) != KIND_OTHER)
		return EVIDENCE_NOT_CODE;
	if (!row->bytes.length)
		return EVIDENCE_NO_BYTES;
	if (!decoder->machine.bits || decoder->machine.order == ORDER_UNKNOWN)
		return EVIDENCE_NO_MACHINE;
	if (!hex_column_read(row->bytes, decoder->machine.order, &decoder->row))
		return EVIDENCE_UNDECODED;
	return EVIDENCE_FOUND;
}

enum evidence judge_decode(struct decoder *decoder, const struct raw_row *row,
			   struct meaning *meaning)
{
	enum evidence evidence;

	if (decoder->is_decoded && decoder->row.address + decoder->row.length == row->address)
		decoder->previous = decoder->row;
	else
		*decoder = (struct decoder){ .machine = decoder->machine };
	decoder->row.address = row->address;
	decoder->row.length = 0;
	decoder->is_overlaid = choices_match(row->rules->overlay_names, row->text, AT_START);

	*meaning = no_branch(false);
	evidence = read_row(decoder, row);
	if (evidence == EVIDENCE_FOUND && !decoder->machine.arch->bytes->decode(decoder, meaning))
		evidence = EVIDENCE_UNDECODED;
	decoder->is_decoded = evidence == EVIDENCE_FOUND;
	return evidence;
}

static uint64_t low_bits(unsigned int count)
{
	return count && count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

bool judge_is_local(const struct record *judged, const struct meaning *meaning)
{
	const uint64_t offset = (meaning->target - judged->start) & low_bits(judged->bits);

	return meaning->kind == KIND_JUMP && !meaning->indirect &&
	       offset < judged->end - judged->start;
}

static bool target_is_right(const struct record *record, const struct record *judged)
{
	const struct meaning *meaning = &judged->meaning;
	const unsigned int bits = meaning->target_bits ? meaning->target_bits : judged->bits;

	if (!meaning_is_direct(meaning))
		return !record->target.has_address;
	return record->target.has_address &&
	       !((record->target.address ^ meaning->target) & low_bits(bits));
}

static bool locality_is_right(const struct record *record, const struct record *judged)
{
	struct meaning meaning = judged->meaning;

	/* Where the bytes leave the high bits open, the stated target supplies them. */
	if (meaning.target_bits && !record->target.has_address)
		return true;
	if (meaning.target_bits)
		meaning.target = record->target.address;
	return record->local == judge_is_local(judged, &meaning);
}

enum fault judge_fields(const struct record *record, const struct record *judged,
			unsigned int fields)
{
	const struct meaning *meaning = &judged->meaning;

	if (fields & FIELD_KIND && record->kind != meaning->kind &&
	    !(record->kind == KIND_OTHER && meaning->may_be_other))
		return FAULT_KIND;
	if (fields & FIELD_INDIRECT && record->indirect != meaning->indirect)
		return FAULT_INDIRECT;
	if (fields & FIELD_CONDITIONAL && record->conditional != meaning->conditional &&
	    !(record->conditional && meaning->may_be_conditional))
		return FAULT_CONDITION;
	if ((judged->relocated || judged->is_placeholder) && meaning_is_direct(meaning))
		return FAULT_NONE; /* the bytes hold a placeholder */
	if (fields & FIELD_TARGET && !target_is_right(record, judged))
		return FAULT_TARGET;
	if (fields & FIELD_LOCAL && !locality_is_right(record, judged))
		return FAULT_LOCAL;
	return FAULT_NONE;
}

/*
 * Whether the record's mnemonic and operands are objdump's, and all that they leave out is no
 * operand. If so, sets `*comment` to objdump's.
 */
static bool has_raw_words(const struct raw_row *row, const struct record *record,
			  struct slice *comment)
{
	const struct slice operands = record->operands;
	struct slice rest = row->text;

	*comment = rest;
	if (!rest.length)
		return slice_is(record->mnemonic, "(data)") && slice_equal(operands, row->bytes);
	if (comment_marker_length(rest))
		return slice_is(record->mnemonic, "(bad)") && !operands.length;
	if (!record->mnemonic.length || !take_words(&rest, record->mnemonic) ||
	    !slice_has_prefix(rest, operands))
		return false;
	rest = slice_skip(rest, operands.length);
	*comment = slice_trim_start(rest);
	if (!rest.length)
		return true;
	if (operands.length && (!is_blank(rest.text[0]) || slice_ends_with(operands, ",")))
		return false;
	/* The "(File Offset: 0x1000)" of -F may go, and so may a name that follows no address. */
	if ((comment->text[0] == '(' && slice_find(*comment, "0x")) ||
	    (comment->text[0] == '<' && operands.length &&
	     choices_match(row->rules->address_takers, record->mnemonic, AT_START)))
		while (comment->length && !comment_marker_length(*comment)) {
			slice_take_word(comment);
			*comment = slice_trim_start(*comment);
		}
	return !comment->length || comment_marker_length(*comment);
}

static bool stands_in_its_function(const struct raw_row *row, const struct record *record)
{
	const struct raw_function *function = row->function;

	return slice_equal(record->function, function->name) &&
	       record->report == function->report.number &&
	       record->offset == row->address - function->origin &&
	       (!record->object.length || slice_equal(record->object, function->object)) &&
	       (!record->section.length || slice_equal(record->section, function->section));
}

static bool has_raw_position(const struct raw_row *row, const struct record *record)
{
	struct slice file;

	return record->line == raw_row_position(row, &file) && slice_equal(record->file, file);
}

static bool has_local_target(const struct raw_function *function, const struct record *record)
{
	return record->kind == KIND_JUMP && record->target.has_address &&
	       raw_function_contains(function, record->target.address);
}

/* The keys of FIELD_REST, and whether a jump whose target the bytes do not give is local. */
static enum fault judge_rest(struct judgement *judging, const struct raw_row *row,
			     const struct record *record)
{
	const uint32_t jumps = judging->landings[row->index].jumps;
	struct place right;
	enum fault fault = judge_place(row, &judging->decoder, judging->image, &judging->bases,
				       record, &right);

	if (fault) {
		spell_place(&judging->right, &right);
		return fault;
	}
	fault = judge_note(row, judging->image, &judging->referents, record);
	if (fault)
		return fault;
	if (record->patched != (image_patch_site(judging->image, row->function->section_index,
						 row->address, row->size) != NULL))
		return FAULT_WRONG_NAME;
	if (record->local != has_local_target(row->function, record))
		return FAULT_LOCAL;
	if (record->jump_sources != jumps) {
		buffer_add_decimal(&judging->right, jumps, 0);
		return FAULT_JUMP_COUNT;
	}
	if (record->marked != row->marked ||
	    record->unsure != (row->index < row->function->report.unsure_rows))
		return FAULT_FALSE_LABEL;
	if (!stands_in_its_function(row, record))
		return FAULT_FUNCTION;
	return has_raw_position(row, record) ? FAULT_NONE : FAULT_POSITION;
}

/* Without bytes, the listing still tells code from what is none. */
static bool kind_fits_listing(const struct raw_row *row, const struct record *record)
{
	return record->evidence == EVIDENCE_NOT_CODE ?
		       record->kind == raw_row_kind(row) ||
			       (record->kind == KIND_INVALID && raw_row_is_doubtful(row)) :
		       kind_is_code(record->kind);
}

static enum fault find_fault(struct judgement *judging, const struct raw_row *row,
			     struct record *record)
{
	struct slice comment = { 0 };
	enum fault fault = FAULT_NONE;

	record->fault_is_in_text = false;
	if (!record->fields)
		return FAULT_LOST_ROW;
	if (record->evidence == EVIDENCE_FOUND)
		fault = judge_fields(record, record, record->fields);
	else if (record->fields & FIELD_KIND && !kind_fits_listing(row, record))
		fault = FAULT_KIND;
	if (fault || !(record->fields & FIELD_REST))
		return fault;
	if (!has_raw_words(row, record, &comment))
		return FAULT_LOST_OPERAND;
	fault = judge_rest(judging, row, record);
	if (fault || !(record->fields & FIELD_TEXT))
		return fault;
	record->fault_is_in_text = true;
	return judge_text(row, record, comment, place_is_unprinted(row, &judging->decoder, record),
			  judging->landings[row->index], judging->style, &judging->right);
}

/* The last word of the subject's mnemonic, if objdump has it too; otherwise objdump's first. */
static struct slice name_of(const struct raw_row *row, const struct record *record)
{
	struct slice rest = row->text, mnemonic = record->mnemonic;
	const struct slice first = slice_take_word(&rest);
	const char *blank = first.length < mnemonic.length ? slice_find_last(mnemonic, ' ') : NULL;

	rest = row->text;

	if (blank && take_words(&rest, mnemonic))
		return slice_between(blank + 1, slice_end(mnemonic));
	return row->text.length ? first : slice_of("(data)");
}

static void decode_record(struct decoder *decoder, const struct raw_row *row, struct record *record)
{
	const struct raw_function *function = row->function;

	record->evidence = judge_decode(decoder, row, &record->meaning);
	if (record->kind == KIND_INVALID && raw_row_is_doubtful(row))
		record->evidence = EVIDENCE_NOT_CODE;
	record->encoding = decoder->row;
	record->arch = decoder->machine.arch;
	record->bits = decoder->machine.bits;
	record->start = function->start;
	record->end = function->end;
	record->input_line = row->input_line;
	record->bytes = row->bytes;
	record->words = row->text;
	record->name = name_of(row, record);
	record->relocated = place_is_relocated(row, decoder);
	record->starts_function = !row->index;
	record->meaning.target &= low_bits(record->bits);
	record->is_placeholder = place_is_placeholder(row, decoder, record);
	if (record->evidence != EVIDENCE_FOUND)
		record->meaning =
			(struct meaning){ record->kind, record->conditional, record->indirect,
					  .target = record->target.address };
}

static void count_landing(struct landing *landings, const struct raw_function *function,
			  uint64_t target)
{
	const struct raw_row row = raw_row_at(function, target);

	landings[row.index].is_labelled |= raw_row_covers(&row, target);
	landings[row.index].jumps += row.address == target;
}

struct judgement *judge_start(const struct raw_function *function, const struct image *image,
			      const struct text_style *style)
{
	struct judgement *judging = xmalloc(sizeof(*judging));

	/* The bases are large, and only a function with an image needs them. */
	memset(judging, 0, offsetof(struct judgement, bases));
	judging->function = function;
	judging->image = image;
	judging->style = style;
	judging->decoder.machine = function->machine;
	judging->landings = xcalloc(function->count, sizeof(struct landing));
	if (function->has_image)
		bases_start(&judging->bases, image);
	return judging;
}

/* The records' targets are judged in their own rows, so a wrong one is one fault and not several.
 */
void judge_note_records(struct judgement *judging, const struct record *records, size_t count)
{
	const struct raw_function *function = judging->function;

	for (size_t i = 0; i < count; i++, judging->rows_noted++) {
		const struct record *record = &records[i];
		struct slice cases = record->targets;

		if (has_local_target(function, record))
			count_landing(judging->landings, function, record->target.address);
		for (uint64_t target = 0; cases.length && take_target(&cases, &target);)
			if (raw_function_contains(function, target))
				count_landing(judging->landings, function, target);
		if (record->slot.length || (function->has_image && record->ref.has_address))
			referents_add(&judging->referents, record);
		if (function->has_image) {
			const struct raw_row row = raw_row_of(function, judging->rows_noted);

			bases_add_row(&judging->bases, &row, judging->image, record);
		}
	}
}

__attribute__((flatten)) void judge_records(struct judgement *judging, struct record *records,
					    size_t count, struct arena *details)
{
	for (size_t i = 0; i < count; i++) {
		const struct raw_row row = raw_row_of(judging->function, judging->rows_judged++);
		struct record *record = &records[i];

		judging->right.length = 0;
		decode_record(&judging->decoder, &row, record);
		record->fault = find_fault(judging, &row, record);
		if (record->fault)
			record->detail = arena_copy(details, buffer_slice(&judging->right));
	}
}

void judge_end(struct judgement *judging)
{
	referents_free(&judging->referents);
	buffer_free(&judging->right);
	free(judging->landings);
	free(judging);
}

void judge_function(const struct raw_function *function, const struct image *image,
		    const struct text_style *style, struct record *records, struct arena *details)
{
	struct judgement *judging = judge_start(function, image, style);

	judge_note_records(judging, records, function->count);
	judge_records(judging, records, function->count, details);
	judge_end(judging);
}
