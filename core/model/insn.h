/*
 * One row, unpacked for whoever reads its text: a back end, a renderer or the judge. An insn lives
 * on the stack, and borrows from its function until that changes.
 */
#ifndef CORE_MODEL_INSN_H
#define CORE_MODEL_INSN_H

#include "core/model/function.h"

/* Somewhere in the program. Address 0 is a real place; a relocation gives a name alone. */
struct place {
	bool has_address;
	uint64_t address;
	struct slice symbol;
	int64_t offset; /* from the symbol */
};

static inline struct place place_at(uint64_t address)
{
	return (struct place){ .has_address = true, .address = address };
}

static inline bool place_is_known(const struct place *place)
{
	return place->has_address || place->symbol.length;
}

/* An address of the function, under the function's own name. */
static inline struct place function_place(const struct function *function, uint64_t address)
{
	return (struct place){ true, address, function_name(function),
			       (int64_t)(address - function->origin) };
}

/*
 *	401000:	f0 ff 05 f9 0f 00 00 	lock incl 0xff9(%rip)        # 402000 <tally>
 *	address	bytes			mnemonic  operands           comment
 */
struct insn {
	const struct function *function;
	size_t index; /* of its row */
	uint64_t address;
	uint64_t input_line;
	uint32_t size;	    /* from the bytes or the next row; 0 where neither tells */
	struct slice bytes; /* the hex column, with wrapped lines joined */
	struct slice text;  /* all that follows the bytes; empty in a dump of data */

	struct slice mnemonic; /* with its prefixes */
	struct slice name;     /* without them: "incl" */
	struct slice operands;
	struct slice comment;  /* from its marker on */
	struct slice replaced; /* the operands' text for `place`, or a false name to leave out */
	struct place place;    /* a direct branch's target, or the data that another row means */
	enum kind kind;
	bool in_table;	    /* the mnemonic table has an entry for it */
	unsigned int flags; /* that entry's (arch.h) */
	bool conditional;
	bool indirect;	/* a call or jump whose target is computed; never set on a return */
	bool relocated; /* the printed address is a placeholder; `place` is the real one, if known
			 */
	bool keeps_operands;	/* no operand stands for `place`, so a note names it */
	uint32_t place_section; /* where a relocated place is defined, at `place.address`; or 0 */

	bool local;	       /* a jump whose target is in this function */
	bool labelled;	       /* a local jump lands on or inside this row */
	uint32_t jump_sources; /* how many land on its first byte */
	uint32_t target_row; /* of a local jump: the last row that starts at or before the target */
};

/* Inline, so that a caller that reads few of the fields unpacks no more. */
static inline struct insn function_insn(const struct function *function, size_t index)
{
	static const struct reference no_reference;
	const struct row *row = &function->rows[index];
	const struct reference *reference =
		row->reference ? &function->references.items[row->reference - 1] : &no_reference;
	const struct slice text = function_text(function, row->text);
	const struct slice name = function_text(function, row->name);

	return (struct insn){
		.function = function,
		.index = index,
		.address = row->address,
		.input_line = function->input_line + row->input_line,
		.size = row->size,
		.bytes = function_text(function, row->bytes),
		.text = text,
		.mnemonic = row->has_prefix ? slice_between(text.text, slice_end(name)) : name,
		.name = name,
		.operands = function_text(function, row->operands),
		.comment = slice_skip(text, text.length - row->comment_length),
		.replaced = function_text(function, reference->replaced),
		.place = { reference->has_address, reference->address,
			   function_text(function, reference->symbol), reference->offset },
		.kind = (enum kind)row->kind,
		.in_table = row->in_table,
		.flags = row->flags,
		.conditional = row->conditional,
		.indirect = row->indirect,
		.relocated = row->relocated,
		.keeps_operands = row->keeps_operands,
		.place_section = reference->section,
		.local = row->local,
		.labelled = row->labelled,
		.jump_sources = row->jump_sources,
		.target_row = reference->target_row,
	};
}

static inline bool insn_is_direct(const struct insn *insn)
{
	return (insn->kind == KIND_CALL || insn->kind == KIND_JUMP) && !insn->indirect;
}

/* "1: R_X86_64_PLT32 drain-0x4", as `objdump -r` prints it under a row. */
struct relocation {
	uint64_t address;
	struct slice type;
	struct slice symbol;
	int64_t addend;
};

/* Unpacks a row's relocation number `nth`, from 0, or returns false if it has no more. */
bool function_relocation(const struct function *function, size_t row, size_t nth,
			 struct relocation *relocation);

#endif
