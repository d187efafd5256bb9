#include "core/model/function.h"

#include <stdlib.h>

void function_reset(struct function *function)
{
	const struct function old = *function;

	*function = (struct function){
		.text = old.text,
		.rows = old.rows,
		.capacity = old.capacity,
		.aliases = { old.aliases.items, 0, old.aliases.capacity },
		.references = { old.references.items, 0, old.references.capacity },
		.notes = { old.notes.items, 0, old.notes.capacity },
		.targets = { old.targets.items, 0, old.targets.capacity },
		.positions = { old.positions.items, 0, old.positions.capacity },
		.inlined_calls = { old.inlined_calls.items, 0, old.inlined_calls.capacity },
		.relocations = { old.relocations.items, 0, old.relocations.capacity },
	};
	function->text.length = 0;
}

void function_free(struct function *function)
{
	buffer_free(&function->text);
	free(function->rows);
	free(function->aliases.items);
	free(function->references.items);
	free(function->notes.items);
	free(function->targets.items);
	free(function->positions.items);
	free(function->inlined_calls.items);
	free(function->relocations.items);
	*function = (struct function){ 0 };
}

#define COPY_TABLE(to, table)                                                                      \
	((to)->table.capacity = (to)->table.count,                                                 \
	 (to)->table.items = (to)->table.count ?                                                   \
				     xbytesdup((to)->table.items,                                  \
					       (to)->table.count * sizeof(*(to)->table.items)) :   \
				     NULL)

void function_copy(struct function *to, const struct function *from)
{
	*to = *from;
	to->text = (struct buffer){ 0 };
	buffer_reserve(&to->text, from->text.length);
	buffer_add(&to->text, buffer_slice(&from->text));
	to->capacity = from->count;
	to->rows = xbytesdup(from->rows, from->count * sizeof(*from->rows));
	COPY_TABLE(to, aliases);
	COPY_TABLE(to, references);
	COPY_TABLE(to, notes);
	COPY_TABLE(to, targets);
	COPY_TABLE(to, positions);
	COPY_TABLE(to, inlined_calls);
	COPY_TABLE(to, relocations);
}

struct span function_keep(struct function *function, struct slice text)
{
	struct buffer *buffer = &function->text;
	const size_t start = buffer->length;

	if ((uintptr_t)text.text - (uintptr_t)buffer->text < buffer->length)
		return buffer_span(buffer, text);
	/* Analysis adds names after the limit was checked, and a span must not wrap. */
	if (text.length > UINT32_MAX - start)
		die_out_of_memory();
	buffer_reserve(buffer, text.length);
	buffer_add(buffer, text);
	return (struct span){ (uint32_t)start, (uint32_t)(buffer->length - start) };
}

void function_reserve_row(struct function *function)
{
	function->rows = array_reserve(function->rows, &function->capacity, function->count,
				       sizeof(*function->rows));
}

void function_add_label(struct function *function, struct slice name, uint64_t address)
{
	const struct alias alias = { function_keep(function, name), address - function->origin };

	*LIST_ADD(&function->aliases) = alias;
}

void function_add_alias(struct function *function, struct slice name)
{
	function_add_label(function, name, function->origin);
}

bool function_check(const struct function *function, uint64_t input_line, struct error *error)
{
	if (function->count > FUNCTION_ROW_LIMIT)
		return error_set(
			error, input_line,
			"this function passes the limit of %d million instructions; split it with --symbols",
			FUNCTION_ROW_LIMIT / 1000000);
	if (function->text.length > FUNCTION_TEXT_LIMIT)
		return error_set(
			error, input_line,
			"this function passes the limit of %d GiB of text; split it with --symbols",
			FUNCTION_TEXT_LIMIT >> 30);
	return true;
}

size_t function_row_at(const struct function *function, uint64_t address)
{
	const uint64_t if_all_words = (address - function->start) / 4;
	size_t low = 0;

	if (if_all_words < function->count && function->rows[if_all_words].address == address)
		return (size_t)if_all_words;
	for (size_t count = function->count; count > 1;) {
		const size_t half = count / 2;

		low += function->rows[low + half].address <= address ? half : 0;
		count -= half;
	}
	return low;
}

const struct note *function_note(const struct function *function, size_t row)
{
	static const struct note none;
	const struct reference *reference = row_reference(function, &function->rows[row]);
	const uint32_t note = reference ? reference->note : 0;

	return note ? &function->notes.items[note - 1] : &none;
}

bool function_next_edge(const struct function *function, size_t row, size_t *cursor,
			uint32_t *target_row)
{
	const struct row *jump = &function->rows[row];

	if (jump->local) {
		const struct reference *target = row_reference(function, jump);

		*target_row = target->target_row;
		/* A log shows only a part of its function. */
		return !(*cursor)++ && (!function->report.number ||
					row_covers(&function->rows[*target_row], target->address));
	}
	for (const struct note *note = function_note(function, row);
	     *cursor < note->target_count;) {
		const uint64_t target = function->targets.items[note->first_target + (*cursor)++];

		*target_row = (uint32_t)function_row_at(function, target);
		if (function->rows[*target_row].address == target)
			return true;
	}
	return false;
}

struct position function_position(const struct function *function, size_t row)
{
	const struct position *positions = function->positions.items;
	size_t count = 0;

	COUNT_LEADING(count, function->positions.count, at, positions[at].row <= row);

	struct position position = count ? positions[count - 1] : (struct position){ 0 };

	if (position.row != row)
		position.source.length = 0;
	return position;
}
