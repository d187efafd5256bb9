#include "core/analyze/flow.h"

#include "core/analyze/jump_table.h"

#include <stdlib.h>

enum {
	FLOW_ROW_LIMIT = 256 * 1024,
	STEPS_FOR_A_ROW = 64, /* compiled code needs two or three */
};

/* A row that a jump lands on, with all that follows it up to the next such row. */
struct block {
	struct registers registers;
	size_t source; /* the one edge that has led here, unless `is_join` */
	bool is_join;
	bool is_pending;
	bool is_orphan; /* no known edge leads here */
};

struct flow {
	struct function *function;
	const struct image *image;
	const struct reference_rules *rules;
	struct flow_row *rows;
	struct block **blocks; /* for each row, the one that it starts; or NULL */
	size_t first_pending;
	size_t steps_left; /* 0 once the pass has failed */

	/* What the indirect jumps with unknown targets agree on. They may lead to any orphan. */
	struct block unknown_jumps;
	bool has_unknown_jump;
};

static void mark_pending(struct flow *flow, size_t row)
{
	flow->blocks[row]->is_pending = true;
	if (row < flow->first_pending)
		flow->first_pending = row;
}

static void start_block(struct flow *flow, size_t row)
{
	size_t above = row;

	/* If the row was reached in passing, the block around it must bring its registers here. */
	while (flow->rows[row].is_reached && !flow->blocks[above])
		above--;
	if (above != row)
		mark_pending(flow, above);
	flow->blocks[row] = xcalloc(1, sizeof(struct block));
}

/* `source` tells the edges to one row apart. */
static void follow_edge(struct flow *flow, size_t source, size_t row,
			const struct registers *registers)
{
	const bool is_new = !flow->blocks[row];

	if (is_new)
		start_block(flow, row);

	struct block *block = flow->blocks[row];

	block->is_join |= !is_new && block->source != source;
	block->source = source;
	if (block->is_join && !registers_meet(&block->registers, registers, row))
		return;
	/* With one edge, unknown values keep their identity, so a bound on them still holds. */
	if (!block->is_join)
		block->registers = *registers;
	mark_pending(flow, row);
}

static void apply(struct flow *flow, size_t index, struct registers *registers)
{
	struct flow_row *row = &flow->rows[index];

	row->is_reached = true;
	row->base = registers->values[row->effect.base];
	row->has_constant_base = row->effect.base && value_is_constant(row->base);
	row->operand = registers_apply(registers, flow->function, flow->image, index, &row->effect);
	/* In an object, the row that loads from a slot stands for that slot. */
	if (row->effect.result && row->effect.is_memory &&
	    function_note(flow->function, index)->slot.length)
		registers->values[row->effect.result] =
			(struct value){ .source = index, .type = VALUE_UNKNOWN, .from_slot = true };
}

static void follow_indirect_jump(struct flow *flow, size_t row, const struct registers *registers)
{
	struct function *function = flow->function;
	const struct value target = flow->rows[row].operand.value;
	const size_t first = function->targets.count;
	const size_t cost = target.type == VALUE_ENTRY ? target.count / 8 : 0;

	flow->steps_left -= cost < flow->steps_left ? cost : flow->steps_left;
	if (!jump_table_read(function, flow->image, target) && !target.from_slot) {
		if (!flow->has_unknown_jump)
			flow->unknown_jumps.registers = *registers;
		flow->unknown_jumps.is_pending |= registers_meet(&flow->unknown_jumps.registers,
								 registers, function->count) ||
						  !flow->has_unknown_jump;
		flow->has_unknown_jump = true;
	}
	for (size_t i = first; i < function->targets.count; i++)
		if (function_contains(function, function->targets.items[i]))
			follow_edge(flow, 2 * row + 1,
				    function_row_at(function, function->targets.items[i]),
				    registers);
	function->targets.count = first;
}

/* "bcl 20,31,.+4" and "call .+5" only find out where they are. */
static bool calls_next_row(const struct function *function, const struct row *call)
{
	const struct reference *target =
		call->reference ? &function->references.items[call->reference - 1] : NULL;

	return target && target->has_address && !call->indirect &&
	       target->address == call->address + call->size;
}

/* The code after such a call belongs to another path, whose registers this one would spoil. */
static bool never_returns(const struct function *function, size_t row)
{
	const struct span callee = function_note(function, row)->callee;
	const struct slice name = callee.length ? function_text(function, callee) :
						  function_insn(function, row).place.symbol;

	return choices_match(
		       "abort|exit|_exit|__assert_fail|__stack_chk_fail|__chk_fail|__fortify_fail|"
		       "__libc_fatal|longjmp|_Unwind_Resume|__cxa_throw|__cxa_rethrow|panic",
		       symbol_without_version(name), WHOLE) ||
	       slice_starts_with(name, "std::__throw_");
}

/* Takes a branch and its delay slot. Returns whether the row after them can come next. */
static bool follow_branch(struct flow *flow, size_t index, struct registers *registers)
{
	const struct function *function = flow->function;
	const struct row *row = &function->rows[index];
	const struct effect *effect = &flow->rows[index].effect;
	const struct value test = registers->values[effect->tested];
	struct registers before_slot;
	uint32_t target = 0;

	if (effect->may_skip_delay_slot)
		before_slot = *registers;
	if (effect->has_delay_slot)
		apply(flow, index + 1, registers);
	if (row->kind == KIND_CALL && !calls_next_row(function, row))
		registers_forget(registers, function, flow->image, index,
				 flow->image->calls_clobber_all ? ALL_REGISTERS :
								  flow->rules->call_clobbers);
	if (effect->link)
		registers->values[effect->link] = value_of(VALUE_ADDRESS, row->address + row->size);

	const struct value bound = registers->bound;

	registers_branch(registers, test, effect->condition, true);
	for (size_t cursor = 0; function_next_edge(function, index, &cursor, &target);)
		follow_edge(flow, 2 * index + 1, target, registers);
	if (row->kind == KIND_JUMP && row->indirect)
		follow_indirect_jump(flow, index, registers);
	registers->bound = bound;
	registers_branch(registers, test, effect->condition, false);
	if (effect->may_skip_delay_slot && row->kind == KIND_JUMP)
		*registers = before_slot;
	return row->conditional || row->kind == KIND_NOP ||
	       (row->kind == KIND_CALL && !never_returns(function, index));
}

static void follow_block(struct flow *flow, size_t first)
{
	const struct function *function = flow->function;
	struct registers registers = flow->blocks[first]->registers;

	flow->blocks[first]->is_pending = false;
	for (size_t row = first, last = first; row < function->count && flow->steps_left; row++) {
		if (row != first && flow->blocks[row]) {
			follow_edge(flow, 2 * last, row, &registers);
			return;
		}
		flow->steps_left--;
		apply(flow, last = row, &registers);
		if (!kind_is_code(function->rows[row].kind))
			return;
		if ((kind_is_branch(function->rows[row].kind) ||
		     function_note(function, row)->target_count) &&
		    !follow_branch(flow, row, &registers))
			return;
		row += flow->rows[row].effect.has_delay_slot;
	}
}

static void settle(struct flow *flow)
{
	while (flow->first_pending < flow->function->count && flow->steps_left) {
		const size_t row = flow->first_pending++;

		if (flow->blocks[row] && flow->blocks[row]->is_pending)
			follow_block(flow, row);
	}
}

/* The cases of a table that was not read, landing pads, and where a cold part comes back to. */
static void follow_orphans(struct flow *flow)
{
	const struct function *function = flow->function;

	flow->unknown_jumps.is_pending = false;
	for (size_t row = 0; row < function->count && flow->steps_left; row++) {
		const bool is_new = !flow->rows[row].is_reached &&
				    kind_is_code(function->rows[row].kind) &&
				    function->rows[row].kind != KIND_NOP;

		if (!is_new && !(flow->blocks[row] && flow->blocks[row]->is_orphan))
			continue;

		struct registers registers = flow->unknown_jumps.registers;

		if (!flow->has_unknown_jump)
			registers_forget(&registers, function, flow->image, function->count + row,
					 ALL_REGISTERS);
		follow_edge(flow, SIZE_MAX, row, &registers);
		if (flow->blocks[row])
			flow->blocks[row]->is_orphan = true;
		settle(flow);
	}
}

static void read_effects(struct flow *flow, struct effect_cache *cache)
{
	const struct function *function = flow->function;

	for (size_t index = 0; index < function->count; index++) {
		const struct row *row = &function->rows[index];
		struct effect *effect = &flow->rows[index].effect;

		if (kind_is_code(row->kind) && row->kind != KIND_NOP)
			*effect = effect_cache_read(cache, function, index, flow->image);
		effect->has_delay_slot &= index + 1 < function->count;
		/* Its displacement is a placeholder, and no name has been found for it. */
		if (function->is_relocatable && !row->relocated && !kind_is_branch(row->kind) &&
		    function_relocation(function, index, 0, &(struct relocation){ 0 }))
			effect->operation = OPERATION_NONE;
	}
}

static void follow_function(struct flow *flow)
{
	const struct function *function = flow->function;
	const struct symbol *symbol =
		symbols_covering(image_symbols(flow->image, 0), function->start);
	struct registers registers = { 0 };

	registers_forget(&registers, function, flow->image, 2 * function->count, ALL_REGISTERS);
	if (flow->rules->entry_register && symbol && symbol->address == function->rows[0].address)
		registers.values[flow->rules->entry_register] =
			value_of(VALUE_ADDRESS, symbol->address);
	follow_edge(flow, SIZE_MAX, 0, &registers);
	settle(flow);
	do
		follow_orphans(flow);
	while (flow->unknown_jumps.is_pending && flow->steps_left);
}

struct flow_row *flow_follow(struct function *function, const struct image *image,
			     struct effect_cache *cache)
{
	struct flow flow = { function, image, reference_rules_of(function->machine.arch),
			     .steps_left = STEPS_FOR_A_ROW * function->count + 4096 };

	if (!flow.rules->effects || function->count > FLOW_ROW_LIMIT)
		return NULL;
	flow.rows = xcalloc(function->count, sizeof(*flow.rows));
	flow.blocks = xcalloc(function->count, sizeof(struct block *));
	read_effects(&flow, cache);
	follow_function(&flow);
	for (size_t row = 0; row < function->count; row++)
		free(flow.blocks[row]);
	if (!flow.steps_left) {
		free(flow.rows);
		flow.rows = NULL;
	}
	free(flow.blocks);
	return flow.rows;
}
