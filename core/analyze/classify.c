#include "core/analyze/classify.h"

#include "core/base/vector.h"
#include "core/model/distance.h"
#include "core/model/operands.h"
#include "core/model/symbols.h"

static bool starts_comment(const struct arch *arch, struct slice text)
{
	for (const char *const *marker = arch->comment_markers; *marker; marker++)
		if (text.text[0] == (*marker)[0] && slice_starts_with(text, *marker))
			return true;
	return false;
}

static inline bool may_have_comment(const struct arch *arch, struct slice text)
{
	for (const char *const *marker = arch->comment_markers; *marker; marker++)
		if (memchr(text.text, **marker, text.length))
			return true;
	return false;
}

/*
 *	b.eq	401010 <pump+0x10>  // b.none
 *	call	401020 <run()::{lambda(int)#1}::operator()(int) const>
 *
 * A marker counts at the start of a word, and never inside a name.
 */
static size_t find_comment(const struct arch *arch, struct slice text)
{
	if (!may_have_comment(arch, text))
		return text.length;
	for (size_t at = 0; at < text.length;) {
		const struct slice rest = slice_skip(text, at);

		if (starts_comment(arch, rest))
			return at;
		if (rest.text[0] == '<') {
			const char *close = slice_find_last(rest, '>');

			if (!close)
				break;
			at = (size_t)(close - text.text);
		}
		while (at < text.length && !is_blank(text.text[at]))
			at++;
		while (at < text.length && is_blank(text.text[at]))
			at++;
	}
	return text.length;
}

/* "{vex}" and "{rex2 0x0}": a note on the encoding, which stands where a prefix would. */
static struct slice skip_braced_prefixes(struct slice rest)
{
	for (const char *close;
	     rest.text[0] == '{' && (close = memchr(rest.text, '}', rest.length));) {
		struct slice after = slice_between(close, slice_end(rest));

		/* With -M suffix, binutils 2.36 prints "{vex}l". */
		slice_take_word(&after);
		if (!slice_trim_start(after).length)
			break;
		rest = slice_trim_start(after);
	}
	return rest;
}

/* A test of the length comes first, because half of all operands end in a bracket. */
static bool may_end_in_file_offset(struct slice operands)
{
	return operands.length > strlen("0x0 (Offset: 0x0)") && *(slice_end(operands) - 1) == ')' &&
	       hex_value(*(slice_end(operands) - 2)) >= 0;
}

/* Where the run of blanks, or of other characters, that starts at `at` ends. */
static inline uint32_t end_of_run(const struct buffer *text, uint32_t at, uint32_t end, bool blanks)
{
	uint32_t ends = 0;

	do {
		const vector block = vector_load(text->text + at);

		ends = vector_bits((block == ' ') | (block == '\t')) ^ (blanks ? 0xffff : 0);
		at += ends ? (uint32_t)__builtin_ctz(ends) : (uint32_t)sizeof(vector);
	} while (!ends && at < end);
	return at < end ? at : end;
}

/* "lock incl (%rdi)": the words after a prefix are split again, unless they are a comment. */
static void split_mnemonic(const struct function *function, struct row *row,
			   const struct lexicon *lexicon)
{
	const struct buffer *text = &function->text;
	const uint32_t end = row->text.start + row->text.length;
	const struct spelling *spelling = NULL;
	uint32_t at = row->text.start;

	do {
		if (text->text[at] == '{')
			at = end - (uint32_t)skip_braced_prefixes(
					   buffer_part(text, (struct span){ at, end - at }))
					   .length;
		row->name = (struct span){ at, end_of_run(text, at, end, false) - at };
		at = end_of_run(text, at + row->name.length, end, true);
		row->operands = (struct span){ at, end - at };
		spelling = lexicon_find(lexicon, text, row->name);
	} while (spelling && (spelling->entry->flags & PREFIX) && at < end &&
		 !starts_comment(function->machine.arch, buffer_part(text, row->operands)));
	if (row->name.start != row->text.start)
		row->has_prefix = true;
	row->in_table = spelling;
}

static void split_row(struct function *function, struct row *row, const struct lexicon *lexicon)
{
	const struct arch *arch = function->machine.arch;
	const struct slice text = function_text(function, row->text);

	if (!text.length) {
		row->kind = KIND_DATA;
		row->name = function_keep(function, slice_of("(data)"));
		row->operands = row->bytes;
		return;
	}
	/* "@ <UNDEFINED> instruction: 0xffffffff" */
	if (!row->lacks_comment && starts_comment(arch, text)) {
		row->kind = KIND_INVALID;
		row->name = function_keep(function, slice_of("(bad)"));
		row->comment_length = row->text.length;
		return;
	}
	split_mnemonic(function, row, lexicon);

	struct slice operands = function_text(function, row->operands);

	if (!row->lacks_comment) {
		row->comment_length = (uint32_t)(operands.length - find_comment(arch, operands));
		operands =
			slice_trim_end(slice_head(operands, operands.length - row->comment_length));
	}
	if (may_end_in_file_offset(operands))
		operands = without_file_offset(operands);
	row->operands.length = (uint32_t)operands.length;
}

void classify_split(struct function *function, const struct lexicon *lexicon)
{
	const struct row *const end = function->rows + function->count;

	for (struct row *row = function->rows; row < end; row++)
		split_row(function, row, lexicon);
}

void classify_kind(struct insn *insn, const struct lexicon *lexicon)
{
	const struct function *function = insn->function;
	const struct arch *arch = function->machine.arch;

	if (insn->kind != KIND_OTHER) /* it has no mnemonic */
		return;

	const struct spelling *spelling =
		insn->in_table ?
			lexicon_find(lexicon, &function->text, function->rows[insn->index].name) :
			NULL;

	while (spelling && spelling->entry->when && !spelling->entry->when(insn))
		spelling = spelling->next;
	insn->in_table = spelling;
	if (spelling) {
		insn->kind = spelling->entry->kind;
		insn->flags = spelling->entry->flags;
		insn->conditional = insn->flags & CONDITIONAL;
		insn->indirect = insn->flags & INDIRECT;
	}
	if (arch->correct_kind)
		arch->correct_kind(insn);
}

/* A name may hold commas, so the operand ends at the first one after it. */
static void find_first_address(struct insn *insn)
{
	const char *start = insn->operands.text, *close = slice_find_last(insn->operands, '>');
	const char *end = slice_end(
		slice_before(slice_between(close ? close : start, slice_end(insn->operands)), ","));

	if (operands_end_in_address(without_file_offset(slice_between(start, end)), &insn->place,
				    &insn->replaced))
		insn->replaced = slice_between(insn->replaced.text, end);
}

void classify_place(struct insn *insn)
{
	const struct arch *arch = insn->function->machine.arch;
	const unsigned int flags = insn->flags;
	struct place place;

	if (flags & FALSE_NAME) {
		operands_end_in_address(insn->operands, &place, &insn->replaced);
	} else if (flags & IN_COMMENT) {
		if (insn_comment_address(insn, &insn->place))
			insn->replaced = insn_last_operand(insn);
	} else if (flags & TARGET_FIRST) {
		find_first_address(insn);
	} else if (insn_is_direct(insn) || (flags & REFERS)) {
		operands_end_in_address(insn->operands, &insn->place, &insn->replaced);
	} else if (insn->comment.length && arch->pc_relative_operand && insn->kind != KIND_NOP &&
		   insn_comment_address(insn, &place)) {
		insn->replaced = arch->pc_relative_operand(insn);
		if (insn->replaced.length)
			insn->place = place;
	}
	if (insn->place.symbol.length && symbol_is_no_name(arch, insn->place.symbol))
		insn->place = place_at(insn->place.address);
}
