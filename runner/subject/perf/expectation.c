#include "runner/subject/perf/expectation.h"

#include "core/judge/raw_row.h"
#include "runner/os/text.h"
#include "runner/subject/perf/join.h"

#include <inttypes.h>

#define ANY_PERCENT "^(Percent |[0-9]+\\.[0-9]+ )?"
#define ANY_LABEL "([0-9a-f]+: )?"
#define BOUNDARY "[^[:alnum:]_]"
#define GAP BOUNDARY "(.*" BOUNDARY ")?"

const struct arrow_name arrow_names[ARROW_BACK + 1] = {
	[ARROW_DOWN] = { "↓", "DOWN" },
	[ARROW_UP] = { "↑", "UP" },
	[ARROW_OUT] = { "→", "OUT" },
	[ARROW_BACK] = { "←", "BACK" },
};

static void add_literal(struct buffer *out, struct slice text)
{
	while (text.length) {
		enum arrow arrow = ARROW_BACK;

		while (arrow && !slice_take(&text, arrow_names[arrow].arrow))
			arrow--;
		if (arrow) {
			buffer_add_string(out, arrow_names[arrow].name);
			continue;
		}
		if (strchr("\\.[()*+?{|^$", text.text[0]))
			buffer_add_char(out, '\\');
		buffer_add_char(out, text.text[0]);
		text = slice_skip(text, 1);
	}
}

static void add_squeezed(struct buffer *out, struct slice text)
{
	struct buffer squeezed = { 0 };

	text_add_brief(&squeezed, text, SIZE_MAX);
	add_literal(out, buffer_slice(&squeezed));
	buffer_free(&squeezed);
}

/* Every disassembler spells a register and a scale alike. */
static bool is_spelled_alike(struct slice word, char before, struct slice after)
{
	if (before == '%')
		return !slice_is(word, "ds") && !slice_is(word, "es") && !slice_is(word, "st") &&
		       !slice_ends_with(word, "iz");
	return before == ',' && slice_starts_with(after, ")") && !slice_is(word, "1");
}

/* Adds each run of letters and digits, with a gap before it. */
static void add_words(struct buffer *out, struct slice text, bool is_respelled)
{
	for (char before = ' '; text.length;) {
		const struct slice word = slice_take_token(&text);

		text = slice_skip(text, !word.length);
		if (word.length && (!is_respelled || is_spelled_alike(word, before, text)))
			buffer_printf(out, GAP "%.*s", SLICE_ARGS(word));
		before = text.text[-1];
	}
}

static void add_name(struct buffer *out, struct slice symbol, uint64_t offset)
{
	add_squeezed(out, symbol);
	if (offset)
		buffer_printf(out, "\\+0x%" PRIx64, offset);
}

/* A place may go by objdump's name or by the stub's, and by its address if it has neither. */
static void add_place(struct buffer *out, const struct perf_function *function,
		      const struct place *place, bool may_be_raw)
{
	const struct symbol *symbol =
		symbols_covering(function->annotation.input.symbols, place->address);
	const bool is_named = place->symbol.length && !function->annotation.input.is_bytes_only;

	buffer_add_string(out, may_be_raw ? ".*[ ,*<[](" : ".*[ ,*[](");
	if (is_named)
		add_name(out, place->symbol, (uint64_t)place->offset);
	if (symbol && !(is_named && slice_equal(symbol->name, place->symbol))) {
		buffer_add_string(out, is_named ? "|" : "");
		add_name(out, symbol->name, place->address - symbol->address);
	}
	if (!is_named && !symbol)
		buffer_printf(out, "(0x)?%" PRIx64, place->address);
	buffer_add_string(out, ")");
}

static void add_label(struct buffer *out, const struct record *record, const struct insn *insn)
{
	if (record->fault != FAULT_NO_LABEL && record->fault != FAULT_FALSE_LABEL)
		buffer_add_string(out, ANY_LABEL);
	else if (record->is_reached || insn->labelled)
		buffer_printf(out, "%" PRIx64 ": ", record->address - record->start);
}

/* Another disassembler may choose other prefixes, and another suffix for the size. */
static void add_mnemonic(struct buffer *out, const struct record *record, const struct insn *insn,
			 bool is_respelled)
{
	if (is_respelled) {
		buffer_add_string(out, "([a-z0-9]+ )*");
		add_literal(out, slice_head(insn->name,
					    insn->name.length -
						    (insn->name.length > 3 &&
						     strchr("bwlq", slice_end(insn->name)[-1]))));
		buffer_add_string(out, "[a-z]*");
	} else if (record->meaning.kind == KIND_NOP) {
		buffer_add_string(out, "(nop|");
		add_squeezed(out, insn->mnemonic);
		buffer_add_string(out, ")");
	} else {
		add_squeezed(out, insn->mnemonic);
	}
}

/* Whether perf cannot know the target, so that the judge takes any. */
static bool is_target_unknown(const struct perf_function *function, const struct record *record,
			      const struct place *target)
{
	return record->relocated ||
	       (record->fault != FAULT_TARGET && target->offset &&
		!symbols_covering(function->annotation.input.symbols, target->address));
}

static void add_operands(struct buffer *out, const struct perf_function *function,
			 const struct record *record, const struct insn *insn, bool is_local)
{
	const bool is_respelled = function->annotation.input.is_bytes_only;
	const bool is_direct = meaning_is_direct(&record->meaning);
	const bool is_about_name =
		record->fault == FAULT_WRONG_NAME || record->fault == FAULT_LOST_NAME;
	struct slice before = insn->operands, after = { 0 };

	if (insn->replaced.length) {
		before = slice_between(insn->operands.text, insn->replaced.text);
		after = slice_between(slice_end(insn->replaced), slice_end(insn->operands));
	}
	if (record->meaning.kind == KIND_NOP)
		return;
	if (record->fault == FAULT_LOST_INDIRECTION) {
		buffer_add_string(out, " \\*.*");
		return;
	}
	if (!is_direct || record->meaning.conditional)
		add_words(out, before, is_respelled);
	if (is_local) {
		buffer_printf(out, ".*[ ,]%" PRIx64 "$", record->meaning.target - record->start);
	} else if (is_direct && is_target_unknown(function, record, &insn->place)) {
		buffer_add_string(out, " ");
	} else if (is_direct) {
		add_place(out, function, &insn->place, record->fault == FAULT_NO_ARROW);
		buffer_add_string(out, record->fault == FAULT_NO_ARROW ? ">?$" : "$");
	} else if (is_about_name && insn->replaced.length) {
		/* It may stand in the operand's place, or in objdump's comment. */
		add_place(out, function, &insn->place, true);
		buffer_add_string(out, "([],>{ ]|$)");
	} else {
		add_words(out, after, is_respelled);
		buffer_add_string(out, "(" BOUNDARY "|$)");
	}
}

static void expect_right_row(struct buffer *out, const struct perf_function *function,
			     const struct record *record)
{
	const struct function *listed = &function->annotation.function;
	const struct insn insn = function_insn(listed, function_row_at(listed, record->address));
	const bool is_local = judge_is_local(record, &record->meaning);
	const enum arrow arrow =
		arrow_for(record->meaning.kind, is_local, record->address, record->meaning.target);

	buffer_add_string(out, ANY_PERCENT);
	add_label(out, record, &insn);
	if (arrow)
		buffer_printf(out, "%s ", arrow_names[arrow].name);
	add_mnemonic(out, record, &insn, function->annotation.input.is_bytes_only);
	add_operands(out, function, record, &insn, is_local);
}

/* The row's own text is right under --stdio2, and tells it from the others. */
static void expect_percent(struct expectation *expectation, const struct perf_function *function,
			   const struct record *record)
{
	const uint32_t percent = perf_function_percent(
		function, function_row_at(&function->annotation.function, record->address));
	struct buffer *out = &expectation->pattern;

	if (percent)
		buffer_printf(out, "^%" PRIu32 "\\.%02" PRIu32 " ", percent / 100, percent % 100);
	else
		buffer_add_string(out, "^(Percent |0\\.00 )?");
	if (expectation->view == VIEW_STDIO) {
		buffer_printf(out, ": %" PRIx64 ":", record->address);
		return;
	}
	buffer_add_string(out, ANY_LABEL);
	add_squeezed(out, record->text_row.text);
	buffer_add_char(out, '$');
}

void expect_no_fault(struct expectation *expectation, const struct perf_function *function,
		     const struct record *record)
{
	const struct free_text_row *row =
		&function->annotation
			 .rows[function_row_at(&function->annotation.function, record->address)];
	struct buffer *out = &expectation->pattern;

	if (!record->text_row.quote.length) {
		expect_right_row(out, function, record);
		return;
	}
	expectation->view = slice_ends_with(row->quote, "(--stdio)") ? VIEW_STDIO : VIEW_STDIO2;
	expectation->is_forbidden = slice_is(row->right, NO_SUCH_LINE);
	if (record->fault == FAULT_PERCENT) {
		expect_percent(expectation, function, record);
	} else if (record->fault == FAULT_ROW_ADDRESS) {
		buffer_printf(out, "^[0-9.]+ : %" PRIx64 ":", record->address);
	} else {
		buffer_add_string(out, "(^| )");
		add_squeezed(out, expectation->is_forbidden ?
					  slice_between(row->quote.text,
							slice_find_last(row->quote, '(')) :
					  row->right);
		buffer_add_char(out, '$');
	}
}

void expect_other_lines(struct expectation *expectation, const struct record *record)
{
	struct buffer *out = &expectation->pattern;

	expectation->view = view_named(record->view);
	expectation->is_forbidden = expectation->keeps_blanks = true;
	buffer_add_string(out, "^(");
	add_literal(out, record->text_row.line);
	if (fault_is_of_column(record->fault)) {
		buffer_add_char(out, '|');
		add_literal(out, record->detail);
	}
	buffer_add_string(out, ") *$");
}

bool expect_same_row(struct expectation *expectation, const struct text_row *own,
		     const struct text_row *other, bool exact)
{
	bool (*const is_alike)(struct slice, struct slice) =
		exact ? slice_equal : equal_but_for_blanks;
	const bool in_stdio = is_alike(own->line, other->line);
	const struct slice line = in_stdio ? other->other_line : other->line;

	if (!line.length || (in_stdio && is_alike(own->other_line, line)))
		return false;
	expectation->view = in_stdio ? VIEW_STDIO : VIEW_STDIO2;
	expectation->keeps_blanks = exact;
	buffer_add_char(&expectation->pattern, '^');
	if (exact)
		add_literal(&expectation->pattern, line);
	else
		add_squeezed(&expectation->pattern, line);
	buffer_add_char(&expectation->pattern, '$');
	return true;
}
