#include "core/read/wrapped.h"

#include "core/base/choices.h"
#include "core/model/arch.h"
#include "core/model/operands.h"

/* How many more brackets open than close. Those of "->" and "operator<" are none. */
static int open_brackets(struct slice text)
{
	int depth = 0;

	for (size_t i = 0; i < text.length; i++) {
		const char c = text.text[i];

		if (strchr("<>", c) &&
		    choices_match("-|operator|operator<|operator>", slice_head(text, i), AT_END))
			continue;
		depth += (strchr("<([", c) != NULL) - (strchr(">)]", c) != NULL);
	}
	return depth;
}

/* "401009 <pump+0x9>" or "0x401009", and whatever follows. */
static bool starts_with_target(struct slice text)
{
	const bool has_prefix = slice_take(&text, "0x");

	return slice_take_hex(&text, &(uint64_t){ 0 }) &&
	       (slice_starts_with(text, " <") ||
		(has_prefix && (!text.length || is_blank(*text.text))));
}

/* "%rdi,%rax", "a0,8(sp)", "x0, [x1]", "v0", "192(8,%r15),40(%r1)" */
static bool starts_like_operands(struct slice text)
{
	struct slice rest = text;
	const struct slice token = slice_take_token(&rest);

	return choices_match("%|$0x|*%|*0x|0x|-0x|(%|BYTE|WORD|DWORD|QWORD", text, AT_START) ||
	       (token.length && token.length <= 3 && !rest.length &&
		is_digit(*(slice_end(token) - 1))) ||
	       (token.length && is_digit(token.text[0]) && slice_starts_with(rest, "(")) ||
	       (token.length && token.length <= 4 && slice_take(&rest, ",") && rest.length &&
		(!is_blank(rest.text[0]) || is_digit(*(slice_end(token) - 1))));
}

static bool has_only_mnemonic(struct slice text)
{
	while (choices_match("bnd |notrack |lock |cs |ds ", text, AT_START))
		slice_take_word(&text);
	slice_take_word(&text);
	return !text.length;
}

/* "# 402000 <tally>", ";11042 <pump+0x42>", "// #-1" or "// ls = plast", broken before or within.
 */
static bool is_comment(struct slice text, struct slice rest, const struct arch *arch)
{
	for (const char *const *marker = arch->comment_markers; *marker; marker++) {
		struct slice comment = rest;

		if (slice_ends_with(text, *marker) ||
		    (slice_take(&comment, *marker) && !slice_find(text, *marker)))
			return starts_with_target(comment = slice_trim_start(comment)) ||
			       word_is_hex(comment, &(uint64_t){ 0 }) ||
			       choices_match("#|b.|=", comment, AT_START) ||
			       (slice_take_word(&comment).length <= 3 &&
				slice_starts_with(comment, " ="));
	}
	return false;
}

/* Whether `rest` can only be the rest of the row's `text`, if it is no source code. */
static bool is_rest(struct slice text, struct slice rest, const struct arch *arch)
{
	if (!text.length)
		return false;
	if (is_comment(text, rest, arch))
		return true;
	if (slice_find(slice_before(slice_before(rest, "# "), "// "), " = "))
		return false;
	if (choices_match(",|=|WORD|BYTE|word|byte| PTR| ptr", text, AT_END) ||
	    open_brackets(text) > 0)
		return true;
	if (rest.text[0] == '<')
		return hex_value(*(slice_end(text) - 1)) >= 0 && rest.length > 2 &&
		       !strchr(" =", rest.text[1]) && !slice_starts_with(rest, "<< ") &&
		       !slice_starts_with(rest, "<--");
	return has_only_mnemonic(text) && (starts_with_target(rest) || starts_like_operands(rest));
}

/* Even among source code, "<pump+0x9>" can only belong to the address above it. */
static bool is_name_of_target(struct slice text, struct slice rest)
{
	return rest.text[0] == '<' && slice_ends_with(rest, ">") && !slice_ends_with(text, ">") &&
	       operands_end_in_address(text, &(struct place){ 0 }, &(struct slice){ 0 });
}

/* "<free@@GLI" and "BC_2.2.5>", or "0x8(%ri" and "p)": neither had a blank there. */
static bool is_within_word(struct slice text, struct slice rest)
{
	const char *name = slice_find(text, "<");

	if (open_brackets(text) <= 0 || slice_ends_with(text, ","))
		return false;
	if (name)
		return !choices_match(" |(|<", slice_between(name + 1, slice_end(text)),
				      ANYWHERE) &&
		       !choices_match(" |(|<", rest, ANYWHERE);
	return !strchr("+-", *(slice_end(text) - 1)) && !strchr("+-<", rest.text[0]);
}

/* "pump():", "static int", or ARC's "Warning: illegal use of double register pair." */
static bool is_prose(struct slice text)
{
	const struct slice first = slice_take_word(&text);
	struct slice after_letters = first;

	while (after_letters.length && is_letter(after_letters.text[0]))
		after_letters = slice_skip(after_letters, 1);
	return slice_ends_with(first, ":") || slice_ends_with(text, ":") ||
	       (!after_letters.length && text.length > 1 && is_letter(text.text[1]));
}

/* Once, the text below a longest row may be prose. But not again at the same column. */
static bool repeats_column(struct wraps *wraps, const struct function *function, size_t length)
{
	if (wraps->has_column && length != wraps->column)
		return false;
	for (size_t row = 0; row < function->count; row++)
		if (function->rows[row].text.length > length)
			return false;

	const bool had_column = wraps->has_column;

	wraps->has_column = true;
	wraps->column = length;
	return had_column;
}

enum wrap wraps_decide(struct wraps *wraps, const struct function *function,
		       const struct line *line, bool has_text, size_t margin)
{
	const struct slice rest = slice_skip(line->whole, line->margin);

	/* With a comment after it, a target looks like a row of --prefix-addresses. */
	if ((line->type != LINE_TEXT && line->type != LINE_AMBIGUOUS &&
	     !(line->type == LINE_ROW && slice_starts_with(line->text, "//"))) ||
	    line->is_respelt || !function->count || !rest.length ||
	    choices_match(";|{|}|\\", rest, AT_END))
		return WRAP_NONE;

	const struct slice text = function_text(function, function->rows[function->count - 1].text);
	const bool is_flush = line->margin <= margin;

	if (!is_rest(text, rest, function->machine.arch))
		return is_flush && (!has_text || wraps->has_column) && !is_prose(rest) &&
				       repeats_column(wraps, function, text.length) ?
			       WRAP_REFUSE :
			       WRAP_NONE;
	/* Among source lines, it is otherwise left to analysis to refuse a branch that was cut. */
	if (has_text && !is_name_of_target(text, rest))
		return is_flush && wraps->has_joined ? WRAP_REFUSE : WRAP_NONE;
	wraps->has_joined = true;
	return is_within_word(text, rest) ? WRAP_REFUSE : WRAP_JOIN;
}

bool wraps_end_heading(struct wraps *wraps, const struct line *line)
{
	struct slice rest = slice_skip(line->whole, line->margin);

	if (wraps->is_in_heading && line->type != LINE_HEADING && slice_ends_with(rest, ">:"))
		return true;
	if (line->type != LINE_TEXT)
		return wraps->is_in_heading = false;

	const struct slice address = slice_take_word(&rest);

	wraps->is_in_heading |= (address.length == 8 || address.length == 16) &&
				word_is_hex(address, &(uint64_t){ 0 }) &&
				(!rest.length || slice_starts_with(rest, " <"));
	return false;
}

bool wrapped_is_relocation(const struct line *line)
{
	struct slice text = slice_skip(line->whole, line->margin);

	return slice_take_hex(&text, &(uint64_t){ 0 }) && slice_take(&text, ":") &&
	       slice_starts_with(slice_take_word(&text), "R_") && !text.length;
}
