/*
 * An architecture's table of what its rows do to the registers. Each line is a form: mnemonics, the
 * role of each operand, and the effect. The first form that fits a row decides. A row that fits
 * none may write every register.
 *
 *	{ "lg", { RESULT, MEMORY }, { LOADS(8) } }	fits	lg %r2,8(%r7)
 */
#ifndef CORE_MODEL_EFFECT_FORM_H
#define CORE_MODEL_EFFECT_FORM_H

#include "core/model/effect.h"

enum operand_role {
	NO_OPERAND,

	/* These fill the effect's field of the same name. */
	RESULT,
	RESULT_AND_BASE,
	RESULT_AND_INDEX,
	RESULT_AND_ADDEND,
	BASE,
	BASE_OR_ZERO, /* register 0 means none here */
	INDEX,
	SHIFT,
	DISPLACEMENT,
	NEGATED_DISPLACEMENT,
	LIMIT,

	/* These fill several. */
	EXTENSION,	/* of the index: "sxtw #2" */
	PLACE,		/* the address that the disassembler has worked out */
	MEMORY,		/* "8(base)", "8(index,base)", "[base, #8]" or "[base, index, lsl #2]" */
	UPDATED_MEMORY, /* the same, and the base is written */
	SOURCE,		/* whatever the syntax's read_source() takes */

	/* The registers that these name, other than in an address, get values that are not known.
	 */
	WRITTEN,
	WRITTEN_PAIR,	 /* and so does the next register */
	WRITTEN_THROUGH, /* and so do all from the operand before up to this one */
	LAST_WRITTEN,	 /* of any number of operands */

	IGNORED,
	REST_IGNORED, /* any more operands, or none */
	ON_VECTORS,   /* takes no operand, but one must be a vector or floating-point register */
};

enum {
	FORM_LIMIT = 64, /* in one table */
	ROLE_LIMIT = 6,
};

struct effect_form {
	/* Spaces part them, brackets list alternatives, and "*" is any ending: "ld[r|ur] prf*". */
	const char *mnemonics;
	enum operand_role operands[ROLE_LIMIT];
	struct effect effect;
};

/* The usual effects of a form. More fields may follow. */
#define MOVES .operation = OPERATION_MOVE
#define MOVES_HIGH .operation = OPERATION_HIGH
#define ZERO_EXTENDS(bytes) MOVES, .index_size = (bytes)
#define SIGN_EXTENDS(bytes) ZERO_EXTENDS(bytes), .is_signed = true
#define ACCESSES MOVES, .is_memory = true
#define LOADS(bytes) ACCESSES, .size = (bytes)
#define LOADS_SIGNED(bytes) LOADS(bytes), .is_signed = true
#define MASKS .operation = OPERATION_MASK
#define COMPARES .operation = OPERATION_COMPARE
#define COMPARES_TO_FLAGS COMPARES, .result = REGISTER_FLAGS
#define TAKEN_IF(outcome) .condition = CONDITION_##outcome
#define WRITES(bits) .clobbers = (bits)
#define SETS_FLAGS WRITES(FLAGS_BIT)
#define NOTHING_ELSE .operation = OPERATION_NONE

#define FLAGS_BIT REGISTER_BIT(REGISTER_FLAGS)
#define REGISTER_NUMBERED(number) REGISTER_BIT(REGISTER(number))

/* Returns the register that a word such as "%r1" or "a0" names, or NOT_A_REGISTER. */
typedef int register_reader(struct slice word);

struct effect_syntax {
	const struct effect_form *forms;
	size_t form_count;
	register_reader *read_register;

	/* The rest is optional. */
	register_reader *read_part;  /* also knows the parts that hold no address, such as %al */
	const char *vector_prefixes; /* a list (choices.h); such a register's number follows one */
	const char *number_prefix;   /* which every immediate has */
	bool first_is_no_base;	     /* register 0 in an address means none */
	bool (*read_source)(const struct insn *insn, struct slice text, struct effect *effect);
	/* Adds to any row's effect what the forms cannot say. */
	void (*amend)(const struct insn *insn, struct effect *effect);
};

#define FORMS(table) .forms = (table), .form_count = ARRAY_SIZE(table)

/* A bit for each form that has this mnemonic. It is slow, so keep the answer. */
uint64_t effect_forms_of(const struct effect_syntax *syntax, struct slice mnemonic);

/* `forms` are those of the row's mnemonic, and `global_pointer` is the image's. */
struct effect effect_read(const struct effect_syntax *syntax, uint64_t forms,
			  const struct insn *insn, uint64_t global_pointer);

/* "r12", for the prefix "r" and a count above 12. */
int register_numbered(struct slice word, const char *prefix, unsigned int count);

/* By its place in a list of names (choices.h). */
int register_named(struct slice word, const char *names);

#endif
