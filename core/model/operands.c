#include "core/model/operands.h"

/* Removes the first operand and its comma. Returns false if there is no comma. */
static inline bool take_operand(struct slice *rest, struct slice *operand)
{
	size_t depth = 0;

	/* A name runs to the end, whatever it holds. */
	for (size_t i = 0; i < rest->length && rest->text[i] != '<'; i++) {
		const char c = rest->text[i];

		if (c == '(' || c == '[' || c == '{') {
			depth++;
		} else if (depth) {
			depth -= c == ')' || c == ']' || c == '}';
		} else if (c == ',') {
			*operand = slice_head(*rest, i);
			*rest = slice_skip(*rest, i + 1);
			return true;
		}
	}
	*operand = *rest;
	return false;
}

struct slice operand_at(struct slice operands, size_t index)
{
	struct slice operand;

	while (take_operand(&operands, &operand) && index)
		index--;
	return index ? (struct slice){ 0 } : slice_trim(operand);
}

void operands_split(struct slice text, struct operand_list *operands)
{
	operands->count = 0;
	for (bool has_more = text.length; has_more && operands->count < OPERAND_LIMIT;) {
		struct slice operand;

		has_more = take_operand(&text, &operand);
		operands->items[operands->count++] = slice_trim(operand);
	}
}

bool operand_is(const struct insn *insn, size_t index, const char *text)
{
	return slice_is(operand_at(insn->operands, index), text);
}

bool operand_number(const struct insn *insn, size_t index, uint64_t *value)
{
	struct slice text = operand_at(insn->operands, index);

	slice_take(&text, "#");
	return slice_take_number(&text, value) && !text.length;
}

/* Splits off the hex digits at the end, with their "0x" if they have one. */
static inline bool take_last_hex(struct slice *text, uint64_t *value, bool *has_prefix)
{
	const size_t most = text->length < 17 ? text->length : 17;
	uint64_t sum = 0;
	size_t count = 0;

	for (int digit;
	     count < most && (digit = hex_value(text->text[text->length - 1 - count])) >= 0;
	     count++)
		sum |= (uint64_t)digit << (4 * count & 63);
	if (count == 0 || count > 16)
		return false;
	*value = sum;
	text->length -= count;
	*has_prefix = slice_ends_with(*text, "0x");
	if (*has_prefix)
		text->length -= 2;
	return true;
}

struct slice symbol_split_offset(struct slice text, int64_t *offset)
{
	struct slice name = text;
	uint64_t distance = 0;
	bool has_prefix = false;

	*offset = 0;
	if (!take_last_hex(&name, &distance, &has_prefix) || !has_prefix || name.length < 2)
		return text;

	const char sign = name.text[--name.length];

	if (sign != '+' && sign != '-')
		return text;
	*offset = (int64_t)(sign == '-' ? 0 - distance : distance);
	return name;
}

/* The words are translated, so only their shape is matched. */
struct slice without_file_offset(struct slice text)
{
	uint64_t offset = 0;
	bool has_prefix = false;

	if (!slice_ends_with(text, ")"))
		return text;

	struct slice note = slice_head(text, text.length - 1);

	if (!take_last_hex(&note, &offset, &has_prefix) || !has_prefix)
		return text;
	note = slice_trim_end(note);

	const char *open = slice_find_last(note, '(');

	if (!open || !(slice_ends_with(note, ":") || slice_ends_with(note, "：")))
		return text;
	return slice_trim_end(slice_between(text.text, open));
}

bool operands_end_in_address(struct slice operands, struct place *place, struct slice *span)
{
	struct place found = { .has_address = true };
	struct slice before = operands;
	bool has_prefix = false;

	if (slice_ends_with(operands, ">")) {
		/* No operand holds a '<', so the first one opens the name, whatever that holds. */
		const char *open = memchr(operands.text, '<', operands.length);

		if (!open)
			return false;
		found.symbol = symbol_split_offset(slice_between(open + 1, slice_end(operands) - 1),
						   &found.offset);
		found.symbol = slice_trim_end(found.symbol);
		before = slice_trim_end(slice_between(operands.text, open));
	}
	if (!take_last_hex(&before, &found.address, &has_prefix))
		return false;
	if (before.length && !slice_ends_with(before, ",") &&
	    !is_blank(before.text[before.length - 1]))
		return false;
	*place = found;
	*span = slice_skip(operands, before.length);
	return true;
}

bool insn_ends_in_address(const struct insn *insn)
{
	struct place place;
	struct slice span;

	return operands_end_in_address(insn->operands, &place, &span);
}

bool insn_comment_address(const struct insn *insn, struct place *place)
{
	struct slice text = insn->comment;
	struct place found;
	struct slice span;

	while (text.length && hex_value(text.text[0]) < 0 && !is_letter(text.text[0]))
		text = slice_skip(text, 1);
	text = without_file_offset(text);
	if (!operands_end_in_address(text, &found, &span))
		return false;

	/* "# imm = 0x400" is no address, but "# imm = 0x400  # 0x402000 <tally>" ends in one. */
	const struct slice before = slice_trim_end(slice_between(text.text, span.text));

	if (before.length && before.text[before.length - 1] != insn->comment.text[0])
		return false;
	*place = found;
	return true;
}
