#include "core/profile/branch_stack.h"

#include "core/base/buffer.h"

#include <stdlib.h>

static bool take_flag(struct slice *text, const char *choices)
{
	size_t length = 0;

	while (length < text->length && length < 2 && strchr(choices, text->text[length]))
		length++;
	*text = slice_skip(*text, length);
	return length && slice_take(text, "/");
}

/* Takes one branch from the front: its places, then "/P/-/-/3/" and any newer fields. */
static bool take_entry(struct slice *text, struct slice *places, struct branch *branch)
{
	struct slice rest = *text;

	for (const char *slash; rest.length && (slash = memchr(rest.text, '/', rest.length));) {
		struct slice flags = rest = slice_between(slash + 1, slice_end(rest));
		uint64_t number = 0;

		if (take_flag(&flags, "PMN-") && take_flag(&flags, "X-") &&
		    take_flag(&flags, "A-") && slice_take_decimal(&flags, &number)) {
			if (slice_starts_with(flags, "/"))
				slice_take_word(&flags);
			*places = slice_between(text->text, slash);
			branch->has_prediction = slash[1] != '-';
			branch->cycles = number <= UINT16_MAX ? (uint32_t)number : UINT16_MAX;
			*text = flags;
			return true;
		}
	}
	return false;
}

/* Takes all of a place but its name from the end of the text. */
static bool take_place(struct location *location, struct slice *text)
{
	*location = (struct location){ 0 };
	location_take_dso(location, text);
	if (slice_drop(text, "[unknown]"))
		return true;
	if (location_take_offset(location, text))
		return true;
	location->has_address = slice_take_last_hex(text, "0x", &location->address);
	return location->has_address;
}

/* Names hold slashes too ("operator/", "net/http.Get"), but not straight after an offset. */
static bool parse_places(struct branch *branch, struct slice text, struct slice *head)
{
	enum {
		MOST_SLASHES = 32
	};

	if (!take_place(&branch->to, &text))
		return false;

	struct slice before = text;

	for (unsigned int tries = 0; tries < MOST_SLASHES; tries++) {
		const char *slash = slice_find_last(before, '/');

		if (!slash)
			break;
		*head = before = slice_between(text.text, slash);
		if (take_place(&branch->from, head)) {
			if (branch->to.has_offset)
				location_set_symbol(&branch->to,
						    slice_between(slash + 1, slice_end(text)));
			return true;
		}
	}
	return false;
}

/* What follows the sample's own "(/bin/pump)", if the head has one. */
static bool skip_own_dso(struct slice *head)
{
	const char *opening = slice_find(*head, " (/");
	size_t depth = 0;

	if (!opening)
		opening = slice_find(*head, " ([");
	for (const char *at = opening; at && at < slice_end(*head); at++) {
		depth += *at == '(';
		if (*at == ')' && --depth == 0) {
			*head = slice_between(at + 1, slice_end(*head));
			return true;
		}
	}
	return false;
}

static bool ends_with_name(struct slice text, struct slice name)
{
	return name.length && slice_has_suffix(text, name);
}

static struct slice skip_hex(struct slice text)
{
	while (text.length && hex_value(text.text[0]) >= 0)
		text = slice_skip(text, 1);
	return text;
}

/*
 * perf puts no blank before the first branch: "401002 hot+0x2hot+0xb/...". Where no dso marks the
 * seam, the source is nearly always in the function that the branch before it went to.
 */
static struct slice first_source_name(const struct branch_stack *stack)
{
	struct slice head = stack->head;

	if (skip_own_dso(&head))
		return head;
	if (stack->count > 1 && ends_with_name(head, stack->items[1].to.symbol))
		return stack->items[1].to.symbol;
	if (ends_with_name(head, stack->items[0].to.symbol))
		return stack->items[0].to.symbol;

	const struct slice word = slice_take_last_word(&head);
	const struct slice half = slice_head(word, word.length / 2);
	const char *offset = slice_find(word, "+0x");

	if (offset)
		return skip_hex(slice_between(offset + strlen("+0x"), slice_end(word)));
	if (word.length && is_digit(word.text[0]))
		return skip_hex(word);
	return slice_equal(half, slice_skip(word, half.length)) ? half : word;
}

/* "hot+0x3c/hot+0x1c/P/-/-/3/ ..." or "0x40100b(/bin/pump)/0x401002(/bin/pump)/P/-/-/3//- ..." */
bool branch_stack_parse(struct branch_stack *stack, struct slice line)
{
	struct branch branch = { 0 };
	struct slice places = { 0 };
	struct slice head = { 0 };

	stack->count = 0;
	while (take_entry(&line, &places, &branch) && parse_places(&branch, places, &head)) {
		if (!stack->count)
			stack->head = head;
		else if (branch.from.has_offset)
			location_set_symbol(&branch.from, head);
		*LIST_ADD(stack) = branch;
	}
	if (stack->count && stack->items[0].from.has_offset)
		location_set_symbol(&stack->items[0].from, first_source_name(stack));
	return stack->count != 0;
}

static bool is_file_offset(const struct location *place, const struct location *sample)
{
	const uint64_t lowest_program = 0x10000;
	const uint64_t lowest_library = 0x1000000;
	const uint64_t lowest_pie = 0x40000000;

	/* An unused entry is 0. */
	if (!place->address || place->address >= lowest_library)
		return false;
	if (slice_ends_with(place->dso, ".so") || slice_find(place->dso, ".so."))
		return true;
	if (place->address < lowest_program)
		return sample->address >= lowest_program;
	return place->dso.length && slice_equal(place->dso, sample->dso) &&
	       sample->address >= lowest_pie;
}

bool branch_stack_has_file_offsets(const struct branch_stack *stack, const struct location *sample)
{
	for (size_t i = 0; i < stack->count; i++)
		if (is_file_offset(&stack->items[i].from, sample) ||
		    is_file_offset(&stack->items[i].to, sample))
			return true;
	return false;
}

bool branch_stack_is_of_calls(const struct branch_stack *stack)
{
	bool enters_function = false;

	for (size_t i = 0; i < stack->count; i++) {
		const struct branch *branch = &stack->items[i];

		if (branch->has_prediction || branch->cycles || branch->to.offset)
			return false;
		enters_function |= branch->to.has_offset;
	}
	return enters_function;
}

void branch_stack_free(struct branch_stack *stack)
{
	free(stack->items);
	*stack = (struct branch_stack){ 0 };
}
