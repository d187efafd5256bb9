#include "core/analyze/row_use.h"

const struct flow_row unread_row = { .operand = { { .type = VALUE_UNKNOWN },
						  { .type = VALUE_UNKNOWN } } };

static void read_effect(const struct row_uses *uses, size_t index, struct effect *effect)
{
	const struct function *function = uses->function;
	const struct reference_rules *rules = reference_rules_of(function->machine.arch);
	const struct row *row = &function->rows[index];

	/* If a path runs into data, that is an instruction which objdump does not know. */
	if (!kind_is_code(row->kind))
		effect->clobbers = ALL_REGISTERS;
	else if (row->kind != KIND_NOP)
		*effect = effect_cache_read(uses->cache, function, index, uses->image);
	if (row->kind == KIND_CALL && rules->callee_clobbers && row->reference && !row->indirect)
		effect->clobbers |=
			rules->callee_clobbers(uses->image, row_reference(function, row)->address);
	effect->has_delay_slot &= index + 1 < function->count;
	/* Its displacement is a placeholder, and no name has been found for it. */
	if (function->is_relocatable && !row->relocated && !kind_is_branch(row->kind) &&
	    function_relocation(function, index, 0, &(struct relocation){ 0 }))
		effect->operation = OPERATION_NONE;
}

void row_uses_read(const struct row_uses *uses, size_t index)
{
	const struct function *function = uses->function;
	struct effect *effect = &uses->rows[index].effect;
	struct row_use *use = &uses->items[index];
	const bool is_delay_slot = index && uses->rows[index - 1].effect.has_delay_slot;

	read_effect(uses, index, effect);
	use->is_read = true;
	use->ends_call = !effect->has_delay_slot &&
			 row_calls_out(function, &function->rows[index - is_delay_slot]);
	use->writes = effect->clobbers | REGISTER_BIT(effect->result) | REGISTER_BIT(effect->link) |
		      (use->ends_call ? uses->call_clobbers : 0);
	if (!effect->operation)
		return;
	use->reads = REGISTER_BIT(effect->base) | REGISTER_BIT(effect->index) |
		     REGISTER_BIT(effect->addend) | REGISTER_BIT(effect->limit_register);
	if (effect->is_memory && (effect->result || effect->size))
		use->reads |= BOUND_BITS;
	else if (effect->is_memory)
		use->writes |= REGISTER_BIT(REGISTER_MEMORY);
}

/* Where the architecture cannot tell that by a row's size and place, every row is. */
static bool is_notable(const struct reference_rules *rules, const struct image *image,
		       const struct row *row)
{
	if (!rules->has_few_constants || row->indirect || row->kind == KIND_RET)
		return true;
	if (row->kind != KIND_OTHER)
		return false;
	/* A row without operands may be padding. */
	return row->reference || !row->operands.length ||
	       (rules->shortest_absolute && (image->is_fixed || image->machine.bits == 32) &&
		(!row->size || row->size >= rules->shortest_absolute));
}

void row_uses_open(struct row_uses *uses, const struct function *function,
		   const struct image *image, struct effect_cache *cache)
{
	const struct reference_rules *rules = reference_rules_of(function->machine.arch);
	const uint64_t clobbers = image->calls_clobber_all ? ALL_REGISTERS : rules->call_clobbers;

	*uses = (struct row_uses){
		function,
		image,
		cache,
		.call_clobbers = clobbers & ~REGISTER_BIT(REGISTER_BOUND),
		.rows = xreallocarray(NULL, function->count, sizeof(*uses->rows)),
		.items = xreallocarray(NULL, function->count, sizeof(*uses->items))
	};
	for (size_t index = 0; index < function->count; index++) {
		const bool notable = is_notable(rules, image, &function->rows[index]);

		uses->rows[index] = unread_row;
		uses->items[index] = (struct row_use){ .is_notable = notable };
		if (notable)
			row_uses_read(uses, index);
	}
}
