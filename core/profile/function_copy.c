#include "core/profile/function_copy.h"

#include <stdlib.h>

/* A part of the row's text stays a part of it: formatters measure from one to another. */
static void move_part(struct slice *part, struct slice text, struct slice copy, struct arena *arena)
{
	const uintptr_t offset = (uintptr_t)part->text - (uintptr_t)text.text;

	if (offset <= copy.length && part->length <= copy.length - offset)
		*part = slice_head(slice_skip(copy, offset), part->length);
	else
		*part = arena_copy(arena, *part);
}

static void copy_row(struct insn *insn, const struct insn *before, struct arena *arena)
{
	struct slice *const parts[] = { &insn->mnemonic, &insn->name,	  &insn->operands,
					&insn->comment,	 &insn->replaced, &insn->place.symbol };
	const struct slice text = insn->text;

	insn->text = arena_copy(arena, text);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		move_part(parts[i], text, insn->text, arena);
	insn->file = before && slice_equal(before->file, insn->file) ?
			     before->file :
			     arena_copy(arena, insn->file);
	insn->source = arena_copy(arena, insn->source);
	insn->bytes = arena_copy(arena, insn->bytes);
}

bool function_copy_make(struct function_copy *copy, const struct function *function,
			struct arena *arena)
{
	struct function *kept = &copy->function;

	*kept = *function;
	kept->insns = calloc(function->count, sizeof(*kept->insns));
	kept->aliases = copy->aliases = calloc(function->alias_count + 1, sizeof(*copy->aliases));
	kept->relocations = copy->relocations =
		calloc(function->relocation_count + 1, sizeof(*copy->relocations));
	if (!kept->insns || !copy->aliases || !copy->relocations)
		return false;
	kept->name = arena_copy(arena, function->name);
	kept->object = arena_copy(arena, function->object);
	kept->section = arena_copy(arena, function->section);
	for (size_t i = 0; i < function->relocation_count; i++) {
		struct relocation *relocation = &copy->relocations[i];

		*relocation = function->relocations[i];
		relocation->type = arena_copy(arena, relocation->type);
		relocation->symbol = arena_copy(arena, relocation->symbol);
	}
	for (size_t i = 0; i < function->alias_count; i++)
		copy->aliases[i] = arena_copy(arena, function->aliases[i]);
	for (size_t i = 0; i < function->count; i++) {
		kept->insns[i] = function->insns[i];
		copy_row(&kept->insns[i], i ? &kept->insns[i - 1] : NULL, arena);
	}
	return !arena->failed;
}

void function_copy_free(struct function_copy *copy)
{
	free(copy->function.insns);
	free(copy->aliases);
	free(copy->relocations);
	*copy = (struct function_copy){ 0 };
}
