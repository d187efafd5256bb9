#include "core/model/effect_form.h"

#include "core/model/distance.h"
#include "core/model/operands.h"

#include <assert.h>

int register_numbered(struct slice word, const char *prefix, unsigned int count)
{
	uint64_t number = 0;

	if (!slice_take(&word, prefix) || !slice_take_decimal(&word, &number) || word.length ||
	    number >= count)
		return NOT_A_REGISTER;
	return REGISTER((int)number);
}

int register_named(struct slice word, const char *names)
{
	const int number = choices_find(names, word, WHOLE);

	return number < 0 ? NOT_A_REGISTER : REGISTER(number);
}

/* The bits of the registers that an operand names before any address in it. */
static uint64_t registers_in(const struct effect_syntax *syntax, struct slice text)
{
	register_reader *const read = syntax->read_part ? syntax->read_part : syntax->read_register;
	uint64_t bits = 0;

	while (text.length && text.text[0] != '<' && text.text[0] != '(' && text.text[0] != '[') {
		size_t length = 1;

		if (is_word_character(text.text[0]) || text.text[0] == '%' || text.text[0] == '$') {
			while (length < text.length && is_word_character(text.text[length]))
				length++;

			const int reg = read(slice_head(text, length));

			bits |= reg > 0 ? REGISTER_BIT(reg) : 0;
		}
		text = slice_skip(text, length);
	}
	return bits;
}

static bool take_register(const struct effect_syntax *syntax, struct slice word, uint8_t *reg)
{
	const int found = syntax->read_register(word);

	*reg = found > 0 ? (uint8_t)found : 0;
	return found != NOT_A_REGISTER;
}

/* "#16", "-0x10", or with its other spelling after it, "16(0x10)". */
static bool take_number(struct slice text, uint64_t *number)
{
	slice_take(&text, "#");
	return slice_take_distance(&text, number) &&
	       (!text.length || slice_starts_with(text, "(0x"));
}

/* "lsl #2", "sxtb #2", "uxtw" */
static bool take_extension(struct slice text, struct effect *effect)
{
	const struct slice word = slice_take_word(&text);
	const int size = choices_find("xtb|xth|xtw|xtx|lsl", word, AT_END);
	uint64_t shift = 0;

	if (size < 0 || (text.length && (!take_number(slice_trim(text), &shift) || shift > 63)))
		return false;
	effect->shift = (uint8_t)shift;
	/* An index of memory is bounded, and its sign is not that of what is read. */
	if (!effect->is_memory && size < 3) {
		effect->index_size = (uint8_t)(1 << size);
		effect->is_signed = word.text[0] == 's';
	}
	return true;
}

static bool take_address_register(const struct effect_syntax *syntax, struct slice word,
				  uint8_t *reg)
{
	*reg = 0;
	if (word.length && !slice_is(word, "0") && !take_register(syntax, word, reg))
		return false;
	if (syntax->first_is_no_base && *reg == REGISTER(0))
		*reg = 0;
	return true;
}

static bool take_parentheses(const struct effect_syntax *syntax, struct slice text,
			     struct effect *effect)
{
	slice_take_distance(&text, &effect->displacement);
	effect->has_displacement = true;
	if (!slice_drop(&text, ")") || !slice_take(&text, "("))
		return false;

	const bool has_index = operand_at(text, 1).length != 0;

	return take_address_register(syntax, operand_at(text, has_index), &effect->base) &&
	       (!has_index || take_address_register(syntax, operand_at(text, 0), &effect->index));
}

static bool take_brackets(const struct effect_syntax *syntax, struct slice text,
			  struct effect *effect)
{
	const char *close = slice_find_last(text, ']');

	if (!close || !slice_take(&text, "["))
		return false;
	text = slice_between(text.text, close);

	const struct slice second = operand_at(text, 1), third = operand_at(text, 2);

	effect->has_displacement = true;
	if (!take_register(syntax, operand_at(text, 0), &effect->base))
		return false;
	if (!second.length || take_number(second, &effect->displacement))
		return !third.length;
	return take_register(syntax, second, &effect->index) &&
	       (!third.length || take_extension(third, effect));
}

static bool take_place(const struct insn *insn, struct effect *effect)
{
	struct place place = insn->place;

	if (!insn->relocated && !place.has_address &&
	    !operands_end_in_address(insn->operands, &place, &(struct slice){ 0 }))
		return false;
	effect->displacement = place.address;
	return effect->is_pc_relative = true;
}

static bool take_immediate(const struct effect_syntax *syntax, struct slice text, uint64_t *number)
{
	return (!syntax->number_prefix || slice_take(&text, syntax->number_prefix)) &&
	       take_number(text, number);
}

/* An address that cannot be read does not matter, unless a register's value depends on it. */
static bool take_memory(const struct effect_syntax *syntax, struct slice text, bool is_updated,
			struct effect *effect)
{
	const bool is_read = text.text[0] == '[' ? take_brackets(syntax, text, effect) :
						   take_parentheses(syntax, text, effect);

	if (is_updated)
		effect->clobbers |= REGISTER_BIT(effect->base);
	if (is_read || is_updated || effect->result)
		return is_read;
	*effect = (struct effect){ .clobbers = effect->clobbers };
	return true;
}

/* "lmg %r6,%r15,48(%r15)". The range may wrap round. */
static uint64_t registers_through(uint64_t first, uint64_t last)
{
	return last >= first ? 2 * last - first : ~(first - 2 * last);
}

static bool take_operand(const struct insn *insn, const struct effect_syntax *syntax,
			 enum operand_role role, struct slice text, struct effect *effect)
{
	uint64_t number = 0;

	switch (role) {
	case RESULT:
	case RESULT_AND_BASE:
	case RESULT_AND_INDEX:
	case RESULT_AND_ADDEND:
		if (!take_register(syntax, text, &effect->result))
			return false;
		if (role != RESULT)
			*(role == RESULT_AND_BASE  ? &effect->base :
			  role == RESULT_AND_INDEX ? &effect->index :
						     &effect->addend) = effect->result;
		return true;
	case BASE:
		return take_register(syntax, text, &effect->base);
	case BASE_OR_ZERO:
		return take_address_register(syntax, text, &effect->base);
	case INDEX:
		return take_register(syntax, text, &effect->index);
	case SHIFT:
		if (!take_immediate(syntax, text, &number) || number > 63U - effect->shift)
			return false;
		effect->shift = (uint8_t)(effect->shift + number);
		return true;
	case DISPLACEMENT:
	case NEGATED_DISPLACEMENT:
		effect->has_displacement = take_immediate(syntax, text, &number);
		effect->displacement = role == DISPLACEMENT ? number : 0 - number;
		return effect->has_displacement;
	case LIMIT:
		return take_immediate(syntax, text, &effect->limit) ||
		       (effect->operation == OPERATION_COMPARE &&
			take_register(syntax, text, &effect->limit_register));
	case EXTENSION:
		return take_extension(text, effect);
	case PLACE:
		return take_place(insn, effect);
	case MEMORY:
	case UPDATED_MEMORY:
		return take_memory(syntax, text, role == UPDATED_MEMORY, effect);
	case SOURCE:
		return syntax->read_source(insn, text, effect);
	case WRITTEN:
	case WRITTEN_PAIR:
	case LAST_WRITTEN:
		number = registers_in(syntax, text);
		effect->clobbers |= role == WRITTEN_PAIR ? number | number << 1 : number;
		return true;
	case WRITTEN_THROUGH:
		effect->clobbers = registers_through(effect->clobbers, registers_in(syntax, text));
		return true;
	default:
		return true;
	}
}

static bool has_vector(const struct effect_syntax *syntax, const struct operand_list *operands)
{
	for (size_t i = 0; i < operands->count; i++) {
		struct slice text = slice_trim_start(
			slice_skip(operands->items[i], slice_starts_with(operands->items[i], "{")));
		size_t letters = 0;

		while (letters < text.length && !is_digit(text.text[letters]))
			letters++;
		if (letters < text.length &&
		    choices_match(syntax->vector_prefixes, slice_head(text, letters), WHOLE))
			return true;
	}
	return false;
}

static bool fits(const struct insn *insn, const struct effect_syntax *syntax,
		 const struct effect_form *form, const struct operand_list *operands,
		 struct effect *effect)
{
	const enum operand_role *role = form->operands;
	size_t next = 0;

	*effect = form->effect;
	if (*role == ON_VECTORS && !has_vector(syntax, operands))
		return false;
	for (role += *role == ON_VECTORS; *role && *role != REST_IGNORED; role++, next++) {
		if (*role == LAST_WRITTEN && next < operands->count)
			next = operands->count - 1;
		if (next == operands->count || !operands->items[next].length ||
		    !take_operand(insn, syntax, *role, operands->items[next], effect))
			return false;
	}
	if (effect->bits)
		effect->displacement = sign_extend(effect->displacement, effect->bits);
	effect->displacement <<= effect->scale;
	return *role || next == operands->count;
}

/* The bases of "[x1, #8]!" and "[x1], #8", and the first operand of "ldm r1!, {r2, r3}". */
static uint64_t find_write_back(const struct effect_syntax *syntax,
				const struct operand_list *operands)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < operands->count; i++) {
		struct slice text = operands->items[i];
		const bool is_address = slice_take(&text, "[");

		if (slice_ends_with(text, "!") || (is_address && i + 1 < operands->count))
			bits |= registers_in(syntax, slice_before(text, ","));
	}
	return bits;
}

struct effect effect_read(const struct effect_syntax *syntax, uint64_t forms,
			  const struct insn *insn, uint64_t global_pointer)
{
	struct operand_list operands;
	struct effect effect;

	operands_split(insn->operands, &operands);
	while (forms &&
	       !fits(insn, syntax, &syntax->forms[__builtin_ctzll(forms)], &operands, &effect))
		forms &= forms - 1;
	if (!forms)
		effect = (struct effect){ WRITES(ALL_REGISTERS) };
	effect.clobbers |= find_write_back(syntax, &operands);
	effect.global_pointer = global_pointer;
	if (syntax->amend)
		syntax->amend(insn, &effect);
	return effect;
}

/* Whether the pattern, up to its first space, spells the name. Recurses once for each bracket. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool spells(const char *pattern, struct slice name)
{
	for (; name.length && *pattern == name.text[0] && *pattern != '[' && *pattern; pattern++)
		name = slice_skip(name, 1);
	if (*pattern != '[')
		return *pattern == '*' || (!name.length && (!*pattern || *pattern == ' '));

	const char *close = strchr(pattern, ']');

	for (const char *choice = pattern + 1, *end; choice <= close; choice = end + 1) {
		for (end = choice; end < close && *end != '|';)
			end++;
		if (slice_has_prefix(name, slice_between(choice, end)) &&
		    spells(close + 1, slice_skip(name, (size_t)(end - choice))))
			return true;
	}
	return false;
}

uint64_t effect_forms_of(const struct effect_syntax *syntax, struct slice mnemonic)
{
	uint64_t forms = 0;

	assert(syntax->form_count <= FORM_LIMIT);
	for (size_t i = 0; i < syntax->form_count; i++) {
		const char *pattern = syntax->forms[i].mnemonics;

		while (pattern && !spells(pattern, mnemonic))
			if ((pattern = strchr(pattern, ' ')))
				pattern++;
		forms |= (uint64_t)(pattern != NULL) << i;
	}
	return forms;
}
