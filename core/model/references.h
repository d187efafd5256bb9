/* What an architecture tells the core, so that it can name what a row reaches in several steps. */
#ifndef CORE_MODEL_REFERENCES_H
#define CORE_MODEL_REFERENCES_H

#include "core/model/branches.h"
#include "core/model/effect.h"
#include "core/model/image.h"

struct effect_syntax; /* effect_form.h */

/* An address that a row may have a part of. */
struct guess {
	uint64_t address;
	uint64_t number; /* that part, as the row prints it */
	size_t high_row; /* has the other part; it may be the same row */
	bool is_used;	 /* the row reads or writes there, so it is no other number */
	bool is_weak;	 /* almost any number would give a name in this way */
};

/* All of it is optional. */
struct reference_rules {
	/*
	 * Registers. An effect is used again for rows with the same words, and for branches that
	 * differ only in their targets, unless it says that it is PC-relative or depends on the
	 * address.
	 */
	const struct effect_syntax *effects;
	void (*find_branches)(struct code *code); /* goes with `effects` */
	/* Returns false, far sooner than that could, if no branch can lead to a target. */
	bool (*may_branch_to)(const struct code *code, struct targets targets);
	uint64_t call_clobbers;
	/* The registers that the ABI saves, and that the callee writes all the same. */
	uint64_t (*callee_clobbers)(const struct image *image, uint64_t callee);
	bool has_few_constants; /* a row makes an address only from a place that it has, or so: */
	uint8_t shortest_absolute; /* from a number, if the row has this many bytes; 0 for never */
	uint8_t entry_register;	   /* holds a function's own address when it starts */
	uint8_t global_register;   /* holds the global pointer throughout */

	/* In place of `effects`: goes by the rows above alone, so it is too unsure for a note. */
	bool (*guess_address)(const struct insn *insn, struct guess *guess);

	/* The GOT. Without the hook, the global pointer is the start of the PLT's part of it. */
	uint64_t (*find_global_pointer)(const struct image *image); /* 0 unless there is just one */
	uint16_t relative_type; /* the numbers of R_*_RELATIVE and R_*_IRELATIVE */
	uint16_t irelative_type;
	/* Whether a PLT stub starts at the address, which is in this section; and its slot. */
	bool (*stub_slot)(const struct image *image, uint32_t section, uint64_t address,
			  uint64_t *slot);
	/* The callee in the name that the linker gives a stub, if that is not NAME@plt; or none. */
	struct slice (*stub_callee)(struct slice name);

	/* An object's relocations. These are lists (choices.h) of parts of their types. */
	bool has_bare_types;		/* objdump prints them without "R_" */
	uint8_t relocated_branch_bias;	/* the linker counts from so far past the relocation */
	const char *idle_relocations;	/* their symbol is not what an operand means */
	const char *slot_relocations;	/* the operand is the symbol's slot */
	const char *callee_relocations; /* they tell where an indirect branch goes */
	/* Adds an addend that the row holds itself, or returns false if that cannot be told. */
	bool (*add_implicit_addend)(const struct insn *insn, const struct relocation *relocation,
				    int64_t *offset);

	/* What a direct branch to a symbol's start stands for. */
	enum acts_as (*thunk)(const struct insn *insn);
};

/* The start of .got, or 0 if a 16-bit displacement cannot span it, so that it may be several. */
static inline uint64_t small_got_address(const struct image *image)
{
	const uint32_t got = image_find_section(image, 0, slice_of(".got"), 0);

	return got && image_section(image, got)->size <= 0x10000 ?
		       image_section(image, got)->address :
		       0;
}

static inline const struct reference_rules *reference_rules_of(const struct arch *arch)
{
	static const struct reference_rules none;

	return arch->references ? arch->references : &none;
}

#endif
