#include "core/read/wrapped.h"

#include "core/base/choices.h"
#include "core/model/arch.h"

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

/* "%rdi,%rax", "a0,8(sp)", "x0, [x1]" */
static bool starts_like_operands(struct slice text)
{
	struct slice rest = text;
	const struct slice token = slice_take_token(&rest);

	return choices_match("%|$0x|*%|*0x|0x|-0x|(%|BYTE|WORD|DWORD|QWORD", text, AT_START) ||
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

/* "# 402000 <tally>" or ";11042 <pump+0x42>", on either side of the break. */
static bool is_address_comment(struct slice text, struct slice rest, const struct arch *arch)
{
	for (const char *const *marker = arch->comment_markers; *marker; marker++) {
		struct slice comment = rest;

		if (slice_ends_with(text, *marker) ||
		    (slice_take(&comment, *marker) && !slice_find(text, *marker)))
			return starts_with_target(slice_trim_start(comment)) ||
			       word_is_hex(slice_trim_start(comment), &(uint64_t){ 0 });
	}
	return false;
}

bool wrapped_is_rest(const struct function *function, const struct line *line)
{
	const struct slice rest = slice_skip(line->whole, line->margin);

	/* With a comment after it, a target looks like a row of --prefix-addresses. */
	if (line->type != LINE_TEXT && line->type != LINE_AMBIGUOUS &&
	    !(line->type == LINE_ROW && slice_starts_with(line->text, "//")))
		return false;

	const struct slice text =
		function->count ?
			function_text(function, function->rows[function->count - 1].text) :
			(struct slice){ 0 };

	if (line->is_respelt || !text.length || !rest.length ||
	    choices_match(";|{|}|\\", rest, AT_END) || slice_find(slice_before(rest, "# "), " = "))
		return false;
	if (choices_match(",|WORD|BYTE|word|byte| PTR| ptr", text, AT_END) ||
	    open_brackets(text) > 0)
		return true;
	if (rest.text[0] == '<')
		return hex_value(*(slice_end(text) - 1)) >= 0 && rest.length > 2 &&
		       !strchr(" =", rest.text[1]) && !slice_starts_with(rest, "<< ") &&
		       !slice_starts_with(rest, "<--");
	return is_address_comment(text, rest, function->machine.arch) ||
	       (has_only_mnemonic(text) &&
		(starts_with_target(rest) || starts_like_operands(rest)));
}

bool wrapped_is_relocation(const struct line *line)
{
	struct slice text = slice_skip(line->whole, line->margin);

	return slice_take_hex(&text, &(uint64_t){ 0 }) && slice_take(&text, ":") &&
	       slice_starts_with(slice_take_word(&text), "R_") && !text.length;
}
