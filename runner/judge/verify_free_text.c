/* Judges the rows of a subject that shows them in a style of its own, as perf does. */
#include "core/base/memory.h"
#include "core/model/operands.h"
#include "core/render/cells.h"
#include "runner/judge/verify.h"
#include "runner/os/text.h"

#include <inttypes.h>

/* Fills in this build's reading of a row, as its JSON has it. The record borrows from the row. */
static void read_insn(struct record *record, const struct insn *insn, struct arena *arena)
{
	const struct function *function = insn->function;

	record->function = function_name(function);
	if (function->addresses_repeat) {
		record->object = function_object(function);
		record->section = function_section(function);
	}
	record->address = insn->address;
	record->offset = insn->address - function->origin;
	record->mnemonic = insn->mnemonic;
	record->operands = insn->operands;
	record->target = insn_is_direct(insn) ? insn->place : (struct place){ 0 };
	record->ref = insn_is_direct(insn) ? (struct place){ 0 } : insn->place;
	record->jump_sources = insn->jump_sources;
	record->kind = insn->kind;
	record->conditional = insn->conditional;
	record->indirect = insn->indirect;
	record->local = insn->local;
	if (insn->mnemonic.length != insn->name.length) {
		struct buffer mnemonic = { 0 };

		text_add_brief(&mnemonic, insn->mnemonic, SIZE_MAX);
		record->mnemonic = arena_copy(arena, buffer_slice(&mnemonic));
		buffer_free(&mnemonic);
	}
}

static struct own_reading own_reading_of(const struct insn *insn)
{
	struct own_reading own = {
		.mnemonic = insn->mnemonic,
		.name = insn->name,
		.operands = insn->operands,
		.replaced = insn->replaced,
		.place = insn->place,
		.kind = insn->kind,
		.is_direct = insn_is_direct(insn),
		.indirect = insn->indirect,
		.relocated = insn->relocated,
		.labelled = insn->labelled,
	};

	insn_comment_address(insn, &own.in_comment);
	return own;
}

/* What would be right in a row: this build's own, unless the bytes contradict that too. */
static struct slice right_row(const struct record *record, const struct insn *insn,
			      struct arena *arena)
{
	const struct meaning *meaning = &record->meaning;
	const struct row *row = &insn->function->rows[insn->index];
	struct buffer out = { 0 };

	if (record->evidence == EVIDENCE_FOUND && meaning->indirect == insn->indirect &&
	    judge_fields(record, record, FIELDS_OF_JSON)) {
		buffer_printf(&out, "by its bytes, %s%s", meaning->indirect ? "indirect " : "",
			      kind_name(meaning->kind));
		if (meaning_is_direct(meaning))
			buffer_printf(&out, " to 0x%" PRIx64, meaning->target);
	} else {
		if (record->jump_sources)
			buffer_printf(&out, "%" PRIx64 ": ", record->offset);
		buffer_printf(&out, "%.*s %.*s ", SLICE_ARGS(cell_arrow(insn->function, row)),
			      SLICE_ARGS(record->mnemonic));
		cell_add_operands(&out, insn->function, row, FORM_OFFSETS);
	}

	const struct slice right = arena_copy(arena, buffer_slice(&out));

	buffer_free(&out);
	return right;
}

void verify_free_text(const struct record_sink *sink, const struct free_text_function *annotation)
{
	const struct function *function = &annotation->function;
	const struct raw_function raw = raw_function_of(function);
	struct own_reading *own = xcalloc(function->count, sizeof(*own));
	struct record *records = xcalloc(function->count, sizeof(*records));
	struct arena arena = { 0 };

	for (size_t i = 0; i < function->count; i++) {
		const struct insn insn = function_insn(function, i);

		own[i] = own_reading_of(&insn);
		read_insn(&records[i], &insn, &arena);
		records[i].text_row = annotation->rows[i].text_row;
		records[i].fields = FIELD_FREE_TEXT;
	}
	judge_function(&raw, &(struct image){ 0 }, &(struct text_style){ 0 }, records, &arena);
	for (size_t i = 0; i < function->count; i++) {
		records[i].fault = annotation->failure;
		records[i].detail = annotation->reason;
		records[i].is_other_dialect = annotation->is_other_dialect;
		if (annotation->failure)
			records[i].text_row = (struct text_row){ .quote = annotation->backtrace };
	}
	if (!annotation->failure)
		judge_free_text(&raw, own, records, &annotation->input);
	for (size_t i = 0; i < function->count; i++) {
		const struct insn insn = function_insn(function, i);

		if (records[i].fault && !annotation->failure) {
			records[i].detail = right_row(&records[i], &insn, &arena);
		} else if (!annotation->failure) {
			records[i].fault = annotation->rows[i].fault;
			records[i].text_row.quote = annotation->rows[i].quote;
			records[i].detail = annotation->rows[i].right;
		}
		sink_add(sink, &records[i]);
	}
	arena_free(&arena);
	free(records);
	free(own);
}
