/*
 * What every stage passes on: a function and its rows. A row is one instruction, or one line of
 * data, of a listing.
 *
 * A function owns all its text, in one buffer. Its rows and side tables hold spans of that buffer
 * and no pointers, so it can grow and be copied freely. To read a row's text, unpack it with
 * function_insn() (insn.h).
 */
#ifndef CORE_MODEL_FUNCTION_H
#define CORE_MODEL_FUNCTION_H

#include "core/base/buffer.h"
#include "core/model/machine.h"

enum {
	FUNCTION_ROW_LIMIT = 10 * 1000 * 1000,
	FUNCTION_TEXT_LIMIT = 1024 * 1024 * 1024,
};

enum kind {
	KIND_OTHER, /* system calls, traps and the returns from them too */
	KIND_CALL,  /* branches and saves a return address */
	KIND_RET,   /* the ABI's return */
	KIND_JUMP,  /* any other branch */
	KIND_NOP,   /* does nothing */
	KIND_DATA,
	KIND_INVALID,
};

/* The name that JSON and reports use. */
static inline const char *kind_name(enum kind kind)
{
	static const char *const names[] = {
		[KIND_OTHER] = "other",	    [KIND_CALL] = "call", [KIND_RET] = "ret",
		[KIND_JUMP] = "jump",	    [KIND_NOP] = "nop",	  [KIND_DATA] = "data",
		[KIND_INVALID] = "invalid",
	};

	return names[kind];
}

static inline bool kind_is_branch(enum kind kind)
{
	return kind == KIND_CALL || kind == KIND_RET || kind == KIND_JUMP;
}

static inline bool kind_is_code(enum kind kind)
{
	return kind != KIND_DATA && kind != KIND_INVALID;
}

/* What a branch to a kernel's thunk stands for. */
enum acts_as {
	ACTS_AS_ITSELF,
	ACTS_AS_RET,
	ACTS_AS_INDIRECT_CALL,
	ACTS_AS_INDIRECT_JUMP,
};

static inline const char *acts_as_name(enum acts_as acts_as)
{
	static const char *const names[] = { "", "ret", "indirect-call", "indirect-jump" };

	return names[acts_as];
}

/* struct insn describes the fields. */
struct row {
	/* A raw row, as a reader gives it, has only these. */
	uint64_t address;
	uint32_t size;
	uint32_t input_line; /* counted from the function's */
	struct span bytes;
	struct span text;

	/* analyze() adds these. */
	struct span name;
	struct span operands;
	uint32_t comment_length; /* the comment ends the text */
	uint32_t reference;	 /* 1 more than its index in `references`; 0 for none */
	uint32_t jump_sources;
	uint8_t kind;
	uint8_t flags;
	bool marked : 1;	/* a paste or the user points at this row; a raw row may have it */
	bool lacks_comment : 1; /* a reader may set this too, if it has seen that there is none */
	bool has_prefix : 1, in_table : 1, conditional : 1, indirect : 1;
	bool relocated : 1, local : 1, labelled : 1, keeps_operands : 1;
	bool patched : 1; /* see patch_sites.h */
	bool hidden : 1;  /* by --hot */
};

_Static_assert(sizeof(struct row) == 64,
	       "a row fills one cache line; put rare facts in a side table");

/* Where a row points, and which part of its operands says so. */
struct reference {
	uint64_t address;
	int64_t offset;
	struct span symbol;
	struct span replaced;
	uint32_t target_row; /* the edge of a local jump */
	uint32_t section;
	uint32_t note; /* 1 more than its index in `notes`; 0 for none */
	bool has_address;
};

/* What is known of a row beyond its own words. The fields are named after the JSON keys. */
struct note {
	struct span slot;
	struct span callee;
	struct span string;
	uint32_t first_target; /* in the function's `targets`, where they rise */
	uint32_t target_count;
	enum acts_as acts_as;
};

/* A source position. It lasts from its row to the next position; the text is that row's alone. */
struct position {
	uint32_t row;
	uint32_t line;
	struct span file;
	struct span source;
	uint32_t inlined; /* the innermost call: 1 more than its index in `inlined_calls`, or 0 */
};

/* A call that the compiler replaced with the callee's code. */
struct inlined_call {
	struct span callee;
	struct span file; /* these three are of the call */
	uint32_t line;
	struct span source;
	uint32_t outer; /* the call that this one was inlined with, counted as `inlined` is */
};

struct row_relocation {
	uint32_t row;
	uint64_t address;
	int64_t addend;
	struct span type;
	struct span symbol;
};

/* Another name of a function, or a label inside it. */
struct alias {
	struct span name;
	uint64_t offset; /* from the function's origin */
};

/* What a kernel's log says of the fault at the marked row. */
struct fault_report {
	uint32_t number;       /* in the log, from 1; 0 for a function that is of no log */
	uint32_t unsure_rows;  /* how many of the first may be cut from another instruction */
	struct span place;     /* "pump+0x1c/0x40 [tank]" */
	struct span cause;     /* "kernel BUG at pump.c:12, at 12.000001" */
	struct span registers; /* those that the row uses: "rdi=0x8 rax=0x0" */
	bool is_unplaced;      /* its addresses are only offsets, so none outside it is known */
};

/* A zeroed function is empty and ready. One that a reader returns has at least one row. */
struct function {
	struct machine machine;
	struct span name;   /* empty for code that no symbol covers */
	struct span object; /* the file and the section, as far as the listing names them */
	struct span section;
	struct span first_name; /* with `lacks_relocations`: of the function at 0 of the section */
	uint32_t section_index; /* in the image; 0 where unknown */
	bool is_relocatable;	/* it is in an object file or a module, and has no final address */
	bool addresses_repeat;	/* that, or it is in a later file of one listing */
	bool lacks_relocations; /* it is or may be relocatable, and was listed without -r */
	bool has_image;		/* its listing came with an ELF file or symbols */
	bool is_unfollowed;	/* the pass over registers has given up on it */
	uint64_t input_line;	/* of its first row */
	uint64_t origin;	/* offsets count from here, which is below `start` in an excerpt */
	uint64_t start;
	uint64_t end; /* excluded */
	struct fault_report report;

	struct buffer text; /* clean UTF-8 (clean.h) */
	struct row *rows;   /* by rising address */
	size_t count;
	size_t capacity;
	ARRAY_OF(struct alias) aliases;
	ARRAY_OF(struct reference) references;
	ARRAY_OF(struct note) notes;
	ARRAY_OF(uint64_t) targets;
	ARRAY_OF(struct position) positions; /* by row */
	ARRAY_OF(struct inlined_call) inlined_calls;
	ARRAY_OF(struct row_relocation) relocations; /* by row */
};

/* Empties the function, and keeps its memory for the next one. */
void function_reset(struct function *function);
void function_free(struct function *function);
void function_copy(struct function *to, const struct function *from);

/*
 * Returns the text as a span of the function's buffer, and adds it there unless it is a part of
 * that already. Adding moves the buffer, which ends the life of every slice and insn taken from it.
 */
struct span function_keep(struct function *function, struct slice text);

/* Makes room for one more row. */
void function_reserve_row(struct function *function);
void function_add_alias(struct function *function, struct slice name);
void function_add_label(struct function *function, struct slice name, uint64_t address);

/* Returns false if the function has passed a limit. */
bool function_check(const struct function *function, uint64_t input_line, struct error *error);

static inline struct slice function_text(const struct function *function, struct span span)
{
	return buffer_part(&function->text, span);
}

static inline struct slice function_name(const struct function *function)
{
	return function_text(function, function->name);
}

static inline struct slice function_alias(const struct function *function, size_t index)
{
	return function_text(function, function->aliases.items[index].name);
}

static inline struct slice function_object(const struct function *function)
{
	return function_text(function, function->object);
}

static inline struct slice function_section(const struct function *function)
{
	return function_text(function, function->section);
}

static inline bool function_contains(const struct function *function, uint64_t address)
{
	/* As distances, so that a function may end at the very top of the address space. */
	return address - function->start < function->end - function->start;
}

/* NULL for a row that points nowhere. */
static inline const struct reference *row_reference(const struct function *function,
						    const struct row *row)
{
	return row->reference ? &function->references.items[row->reference - 1] : NULL;
}

/* The last row that starts at or before the address, or row 0 if none does. */
size_t function_row_at(const struct function *function, uint64_t address);

/* A row's note, which may be an empty one. */
const struct note *function_note(const struct function *function, size_t row);

/*
 * Gives the next row that this one jumps to within the function: its target, a case of its jump
 * table, or a static key's other path. `*cursor` starts at 0. Returns false after the last.
 */
bool function_next_edge(const struct function *function, size_t row, size_t *cursor,
			uint32_t *target_row);

/* The position that holds for a row, with `source` only if that stands above this very row. */
struct position function_position(const struct function *function, size_t row);

/* The call that a position's `inlined` or a call's `outer` stands for, or NULL. */
static inline const struct inlined_call *function_inlined(const struct function *function,
							  uint32_t number)
{
	return number ? &function->inlined_calls.items[number - 1] : NULL;
}

/* Whether the address is one of the row's bytes; it may instead lie among elided zeros. */
static inline bool row_covers(const struct row *row, uint64_t address)
{
	return address == row->address || address - row->address < row->size;
}

#endif
