/* Judges the rows of a subject that shows them in a style of its own, as perf does. */
#include "core/base/memory.h"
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

void verify_shown(const struct record_sink *sink, const struct shown_function *shown)
{
	const struct function *function = &shown->function;
	struct record *records = xcalloc(function->count, sizeof(*records));
	struct arena arena = { 0 };

	for (size_t i = 0; i < function->count; i++) {
		const struct insn insn = function_insn(function, i);

		read_insn(&records[i], &insn, &arena);
		records[i].shown = shown->rows[i].shown;
		records[i].stated = FIELD_ANY_STYLE;
	}
	judge_function(function, &(struct image){ 0 }, &(struct shown_style){ 0 }, records, &arena);
	for (size_t i = 0; i < function->count; i++) {
		records[i].fault = shown->failure;
		records[i].detail = shown->reason;
	}
	if (!shown->failure)
		judge_any_style(function, records, &shown->given);
	for (size_t i = 0; i < function->count; i++) {
		const struct insn insn = function_insn(function, i);

		if (records[i].fault && !shown->failure) {
			records[i].detail = right_row(&records[i], &insn, &arena);
		} else if (!shown->failure) {
			records[i].fault = shown->rows[i].fault;
			records[i].shown.quote = shown->rows[i].quote;
			records[i].detail = shown->rows[i].right;
		}
		sink_add(sink, &records[i]);
	}
	arena_free(&arena);
	free(records);
}
