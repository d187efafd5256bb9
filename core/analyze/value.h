/* What a register is known to hold, and arithmetic on that. */
#ifndef CORE_ANALYZE_VALUE_H
#define CORE_ANALYZE_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
	TABLE_LIMIT = 32 * 1024 /* entries */
};

enum value_type {
	VALUE_NUMBER,  /* `number`, which is an address only if its use says so */
	VALUE_ADDRESS, /* `number` */
	VALUE_UNKNOWN, /* number + (X << shift) */
	VALUE_TEST,    /* how X + number compares with `count` */
};

/* A zeroed value is the number 0. */
struct value {
	uint64_t number;
	uint64_t source;  /* tells one X from another; with `from_slot`, it is the slot */
	uint64_t table;	  /* unless this is 0, X is an entry of the table at this address */
	int32_t bias;	  /* the part of `number` that the index had before an address was added */
	uint16_t entries; /* how many of them the index can reach, or 0 for any number */
	uint16_t count;	  /* X is below this, unless it is 0 */
	uint8_t type;
	uint8_t shift;
	uint8_t entry_size;
	bool is_signed; /* the entry */
	bool is_tested; /* a comparison, and not a mask, gave `entries` or `count` */
	bool is_small;	/* X is the number just below `count` */
	bool from_slot;
	bool is_high;	 /* a constant that means nothing until a row adds its low part */
	bool is_pointer; /* a whole word that was loaded or handed over, and not computed here */
};

static inline struct value value_of(enum value_type type, uint64_t number)
{
	return (struct value){ .type = (uint8_t)type, .number = number };
}

static inline struct value value_unknown(uint64_t source)
{
	return (struct value){ .type = VALUE_UNKNOWN, .source = source };
}

static inline bool value_is_constant(struct value value)
{
	return value.type <= VALUE_ADDRESS;
}

/* No padding lies before the last field, so the bytes up to there can be compared. */
static inline bool value_equal(const struct value *a, const struct value *b)
{
	return a->source == b->source && a->number == b->number &&
	       !memcmp(a, b, offsetof(struct value, is_pointer) + sizeof(a->is_pointer));
}

/* Whether both come from one table in the same way, though perhaps by different indexes. */
static inline bool value_same_table(const struct value *a, const struct value *b)
{
	return a->table && a->table == b->table && a->entries == b->entries &&
	       a->number == b->number && a->shift == b->shift && a->entry_size == b->entry_size &&
	       a->is_signed == b->is_signed && a->is_tested == b->is_tested &&
	       a->is_pointer == b->is_pointer;
}

/* These return `unknown` where the result has none of the forms above. */
struct value value_add(struct value a, struct value b, struct value unknown);
struct value value_shift(struct value value, unsigned int shift, struct value unknown);

/* Only the low `size` bytes count, or all for 0. */
struct value value_extend(struct value value, unsigned int size, bool is_signed);

#endif
