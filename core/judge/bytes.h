/*
 * An architecture's second reader: what an instruction's bytes mean, by the branch formats of the
 * ISA. It never sees objdump's words, so it can judge the mnemonic table (judge.h).
 */
#ifndef CORE_JUDGE_BYTES_H
#define CORE_JUDGE_BYTES_H

#include "core/base/bits.h"
#include "core/model/insn.h"

#define LONGEST_ENCODING 24

/* One row's bytes. */
struct encoding {
	uint64_t address;
	uint8_t bytes[LONGEST_ENCODING]; /* in memory order; 0 past `length` */
	uint8_t length;
	uint8_t group; /* how many objdump printed as its first number: 2 for Thumb, 4 for A32 */
};

/* All that a decoder may look at. */
struct decoder {
	struct machine machine;	  /* its width and byte order are known */
	struct encoding row;	  /* never empty for decode() */
	struct encoding previous; /* of length 0, unless an instruction ends where `row` starts */
	bool is_overlaid;	  /* `row` has one of the `overlay_names` below */
	bool is_decoded;	  /* `row` gave a meaning */
	uint32_t state;		  /* the decoder's own, from row to row; 0 if `previous` is empty */
};

struct meaning {
	enum kind kind; /* never KIND_DATA or KIND_INVALID */
	bool conditional;
	bool indirect;		 /* never set on a return */
	bool may_be_other;	 /* a nop that some disassemblers take for a newer hint */
	bool may_be_conditional; /* by an instruction that the decoder cannot have seen */
	uint8_t target_bits;	 /* how many low bits of the target are certain; 0 for all */
	uint64_t target;	 /* of a call or jump that is not indirect */
};

struct own_reading;
struct raw_function;

/* For a subject that disassembles the bytes itself, and so spells a row unlike objdump. */
struct respelling {
	/* Whether the function is listed in the syntax that `keeps` reads. */
	bool (*applies)(const struct raw_function *function);
	/*
	 * Whether `text` has the row's mnemonic in some spelling, and then the registers and
	 * numbers of `before` and `after`, which are parts of the row's operands.
	 */
	bool (*keeps)(const struct own_reading *own, struct slice before, struct slice after,
		      struct slice text);
};

/* What the judge must know of an architecture besides its encodings. All of it is optional. */
struct judge_rules {
	/* Lists (choices.h) of mnemonics, or of their starts. */
	const char *invalid_names;  /* starts: what objdump prints for no instruction */
	const char *overlay_names;  /* starts: an extension that reuses opcodes */
	const char *address_takers; /* starts: they name code without going there */
	const char *pc_adders;	    /* starts: they add a high part to their own address */
	const char *high_parts;	    /* the address that they name is only the page of another */
	const char *trap_names;	    /* system calls and returns from traps; any arrow will do */

	/* Lists of what may stand anywhere in a row, or in a target's name. */
	const char *invalid_marks;  /* it is no instruction */
	const char *doubtful_marks; /* it may be called invalid, or not */
	const char *thunks;	    /* a kernel's thunk, which stands for an indirect branch */
	const char *return_thunks;  /* among those, one that stands for a return */

	/* Lists of the ends of relocations' types. */
	const char *idle_relocations; /* they do not fill a row's place */
	const char *pc_relocations;   /* they count from the PC, and have no "PC" in the name */

	bool relocates_pairs;	  /* the relocation of one of `pc_adders` is the next row's too */
	bool hides_addends;	  /* GNU objdump prints a relocated branch as if it were linked */
	bool adds_literals;	  /* an address may be the PC plus a constant among the code */
	bool counts_from_code;	  /* the global pointer may be found from an address of code */
	bool ref_is_beside_value; /* a row with a `ref` may keep all its operands */
	const struct respelling *respelling;
	/* Names the instruction set of a row with bytes, where there are several; or gives NULL. */
	const char *(*mode_of)(const struct decoder *decoder);
	/*
	 * Sets `*ref` to the data address that the bytes compute, or returns false if the decoder
	 * does not know it. Where they may compute several, the record's that it starts as wins.
	 */
	bool (*find_ref)(const struct decoder *decoder, uint64_t *ref);

	/*
	 * Whether the field that leads to `address` is as an assembler leaves it for the linker. By
	 * default such a field leads to its own row. `is_inside` tells that objdump names the
	 * address as one past the start of a symbol.
	 */
	bool (*is_unfilled)(const struct decoder *decoder, const struct meaning *meaning,
			    uint64_t address, bool is_inside);
	/* Whether a direct branch may be so too, and its bytes cannot tell. */
	bool (*may_be_unfilled)(const struct decoder *decoder, const struct meaning *meaning);

	/*
	 * Corrects `*place`, which starts as a relocation's symbol and addend, to what the row
	 * points at once it is linked. Any row may come here; returns false where the offset cannot
	 * be told.
	 */
	bool (*link)(const struct decoder *decoder, const struct meaning *meaning,
		     const struct relocation *relocation, struct place *place);
};

struct sweep_flavour;

struct byte_reader {
	/*
	 * Fills `*meaning`, which starts as KIND_OTHER with nothing set. Returns false where the
	 * bytes cannot tell, as when the row is too short. Rows that objdump could not decode never
	 * come here, so reserved encodings need no care.
	 */
	bool (*decode)(struct decoder *decoder, struct meaning *meaning);

	const struct sweep_flavour *flavours; /* see sweep.h */
	size_t flavour_count;
	const struct judge_rules *rules;
};

/* The number that `size` bytes hold, at most 8, from `offset` on. */
static inline uint64_t encoding_number(const struct encoding *encoding, size_t offset, size_t size,
				       enum byte_order order)
{
	uint64_t number = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < size; i++) {
		const size_t at = offset + (order == ORDER_BIG ? i : size - 1 - i);

		number = number << 8 | (at < encoding->length ? encoding->bytes[at] : 0U);
	}
	return number;
}

/*
 * Reads objdump's "48 89 e5", "d65f03c0" or "f000 f800". Each group is a number, which objdump read
 * from memory in `order`. Sets all of `*encoding` but its address. Returns false for a column that
 * is empty, malformed or too long, or that needs a byte order and has none.
 */
bool hex_column_read(struct slice column, enum byte_order order, struct encoding *encoding);

static inline struct meaning direct_branch(enum kind kind, bool conditional, uint64_t target)
{
	return (struct meaning){ .kind = kind, .conditional = conditional, .target = target };
}

/* A branch whose target is not in its bytes: a return, or an indirect call or jump. */
static inline struct meaning computed_branch(enum kind kind, bool conditional)
{
	return (struct meaning){ .kind = kind,
				 .conditional = conditional,
				 .indirect = kind != KIND_RET };
}

static inline struct meaning no_branch(bool is_nop)
{
	return (struct meaning){ .kind = is_nop ? KIND_NOP : KIND_OTHER };
}

static inline bool meaning_is_direct(const struct meaning *meaning)
{
	return (meaning->kind == KIND_CALL || meaning->kind == KIND_JUMP) && !meaning->indirect;
}

/* Moves a place by a distance in two's complement. */
static inline void place_move(struct place *place, uint64_t distance)
{
	place->offset = (int64_t)((uint64_t)place->offset + distance);
}

#endif
