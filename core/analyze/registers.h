/* The registers at one point of a function, and how one row changes them. */
#ifndef CORE_ANALYZE_REGISTERS_H
#define CORE_ANALYZE_REGISTERS_H

#include "core/analyze/value.h"
#include "core/model/references.h"

/* The pass follows these as it does the processor's own, to tell how long a jump table is. */
enum {
	REGISTER_BOUND = REGISTER_LIMIT, /* the last test that held: X + number is below `count` */
	REGISTER_MEMORY,		 /* another unknown whenever memory may have changed */
	REGISTER_COUNT,
};

#define FOLLOWED_REGISTERS (REGISTER_BIT(REGISTER_COUNT) - REGISTER_BIT(1))

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `reg` */
#define FOR_EACH_REGISTER(reg, bits)                                                               \
	for (uint64_t left_ = (bits), reg = 0;                                                     \
	     left_ && (reg = (uint64_t)__builtin_ctzll(left_), true); left_ &= left_ - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

struct registers {
	const struct function *function;
	const struct image *image;
	struct value values[REGISTER_COUNT];
};

/* What the operand of a row came to. */
struct operand {
	struct value address; /* the sum, whether or not it is used as an address */
	struct value value;
};

/* Where a register's unknown value comes from, in the row of that number. */
enum origin {
	ORIGIN_ROW,
	ORIGIN_CALL,
	ORIGIN_JOIN, /* the paths that meet before the row */
};

static inline struct value unknown_at(size_t row, uint64_t reg, enum origin origin)
{
	return value_unknown(UINT64_C(1) << 62 | (uint64_t)row << 8 | reg << 2 | origin);
}

struct operand registers_evaluate(const struct registers *registers, size_t row,
				  const struct effect *effect);

/* A value, with the bound that holds on the same path. */
struct bounded_value {
	const struct value *value;
	const struct value *bound;
};

/* What two different values have in common, where paths meet. `unknown` stands for the rest. */
struct value registers_meet(struct bounded_value a, struct bounded_value b, struct value unknown);

/* Sets `*bound` if the test gives one on this side of the branch. */
void registers_branch(struct value test, enum condition condition, bool is_taken,
		      struct value *bound);

/* An object's sections all start at 0. Those but the function's own are put far apart. */
enum {
	SECTION_SHIFT = 40
};

#endif
