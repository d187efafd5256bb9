/* Prints what the tables say of each row of a listing, for run_rows.py to check. */
#include "arch/registry.h"
#include "core/analyze/effect_cache.h"
#include "core/analyze/listing.h"
#include "runner/os/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* Whether the result is base + (index << shift) + displacement + addend, and nothing else. */
static bool is_plain_sum(const struct effect *effect)
{
	return effect->result && !effect->is_memory && !effect->is_pc_relative &&
	       !effect->is_inexact &&
	       (effect->operation == OPERATION_MOVE || effect->operation == OPERATION_HIGH);
}

static void print_row(const struct function *function, size_t row, struct effect effect)
{
	const struct insn insn = function_insn(function, row);

	printf("%.*s\t%.*s\t%.*s\t%" PRIu64, SLICE_ARGS(insn.bytes), SLICE_ARGS(insn.name),
	       SLICE_ARGS(insn.operands),
	       effect.clobbers | REGISTER_BIT(effect.result) | REGISTER_BIT(effect.link));
	if (is_plain_sum(&effect))
		printf(" %u %u %u %u %u %u %d %d %" PRIu64, effect.result, effect.base,
		       effect.index, effect.addend, effect.shift, effect.index_size,
		       effect.is_signed, effect.is_narrow, effect.displacement);
	printf("\n");
}

int main(void)
{
	int fd = STDIN_FILENO;
	struct listing *listing = listing_open(
		stream_of_fd(&fd), &(struct listing_options){ .registry = arch_registry });
	struct effect_cache cache = { 0 };
	struct error error = { 0 };

	for (const struct function *function; (function = listing_next(listing, &error));)
		for (size_t row = 0; row < function->count; row++)
			if (kind_is_code(function->rows[row].kind) &&
			    function->rows[row].kind != KIND_NOP)
				print_row(function, row,
					  effect_cache_read(&cache, function, row,
							    &(struct image){ 0 }));
	effect_cache_free(&cache);
	listing_close(listing);
	return error_is_set(&error);
}
