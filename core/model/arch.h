/*
 * The descriptor: all that the core knows of an architecture. It points to two readers that
 * share no logic, one of objdump's words (the mnemonic table) and one of the bytes (bytes.h).
 */
#ifndef CORE_MODEL_ARCH_H
#define CORE_MODEL_ARCH_H

#include "core/model/insn.h"

enum mnemonic_flag {
	CONDITIONAL = 1 << 0,
	INDIRECT = 1 << 1,     /* without it, a call or jump has its target as the last operand */
	LINK_FIRST = 1 << 2,   /* a direct call whose first operand is the link register */
	REFERS = 1 << 3,       /* the last operand, where it is an address, is PC-relative data */
	FALSE_NAME = 1 << 4,   /* objdump names the last operand as a place, and it is none */
	IN_COMMENT = 1 << 5,   /* the last operand is a distance, and the comment has the address */
	PREFIX = 1 << 6,       /* the mnemonic follows */
	TARGET_FIRST = 1 << 7, /* other operands follow the target, as in "b,l 10120 <drain>,rp" */
};

/*
 * An entry of a mnemonic table. Mnemonics match whole, and brackets list alternatives:
 * "j[e|ne][|,pt]" is je, je,pt, jne and jne,pt. The first entry that matches and whose test
 * passes decides. A mnemonic in no entry is KIND_OTHER.
 */
struct mnemonic {
	const char *spellings;
	enum kind kind;
	unsigned int flags;
	/* Optional. Sees the row split into its words, with nothing yet decided. */
	bool (*when)(const struct insn *insn);
};

/* A name for --arch, or a BFD name, with what it tells of the machine. */
struct arch_alias {
	const char *name;
	uint8_t bits;
	enum byte_order order;
};

enum tool {
	TOOL_UNKNOWN,
	TOOL_GNU,
	TOOL_LLVM,
};

/* What the runner must know to start objdump or perf for an architecture. */
struct arch_tools {
	const char *uname;	 /* what `uname -m` prints there */
	const char *own_objdump; /* a cross objdump, where the multi-arch one lacks the target */
	bool objdump_remembers; /* its text depends on earlier functions, so one run reads a file */
	bool objdump_names_placeholders; /* after an undefined symbol, even without -r */
	bool llvm_printed_distances; /* for a branch, up to version 10; such a listing is refused */
	bool llvm_distances_are_bare; /* with no "#": only the tab before one tells it from GNU's */
	const char *llvm_option; /* without it, llvm-objdump calls newer instructions <unknown> */
	unsigned int llvm_option_until; /* the last major version that needs it; 0 for all */
};

struct arch {
	const char *name;
	const char *folder;		  /* under arch/, where that has another name */
	const struct arch_alias *aliases; /* its own name too; ends with a NULL name */
	struct arch_tools tools;

	/* The instruction set. */
	uint8_t shortest_insn; /* in bytes */
	uint8_t longest_insn;
	const struct byte_reader *bytes;
	const struct reference_rules *references; /* references.h; optional */
	/* Optional. Whether a compare and the conditional jump after it run as one operation. */
	bool (*fuses)(const struct insn *first, const struct insn *jump);

	/* Its ELF files. */
	uint16_t elf_machines[4];	/* ends with 0 */
	const char *descriptor_section; /* a function's symbol in it holds the code's address */
	const char *mapping_prefix;	/* starts mapping symbols that are longer than "$x" */
	/* Optional. Whether a name is a function's although it starts as a local label does. */
	bool (*names_function)(const struct machine *machine, struct slice name);

	/* Its kernel. */
	const struct log_form *log;		/* log_form.h; NULL if it prints no code */
	const struct patch_table *patch_tables; /* patch_sites.h; optional, and ends with zeros */

	/* Its listings. */
	uint8_t byte_groups; /* the sizes that objdump prints as one number: 1 | 2 | 4 | 8 */
	const char *comment_markers[4]; /* ends with NULL */
	const char *hex_branches[3]; /* those that read as a byte, as in "be 17"; ends with NULL */
	const struct mnemonic *mnemonics;
	size_t mnemonic_count;

	/*
	 * The hooks below are optional, and analyze() calls them in this order. They see the rows
	 * that are in the table or have a comment, unless they need all. The rows before are done,
	 * and a hook may look at them through `insn->function`.
	 */
	bool hooks_need_all_rows;

	/* Corrects `kind` or `conditional`, where the mnemonic table alone cannot tell them. */
	void (*correct_kind)(struct insn *insn);

	/* The part of the operands that an address in the comment resolves, or an empty slice. */
	struct slice (*pc_relative_operand)(const struct insn *insn);

	/*
	 * Corrects `place` and `replaced`, where a disassembler prints a distance for an address or
	 * names what is none (distance.h).
	 */
	void (*find_place)(struct insn *insn);

	/*
	 * Where a row may be either tool's, the function's first row that shows its tool decides.
	 * If that is LLVM, the second hook sees all the rows.
	 */
	enum tool (*tool_of)(const struct insn *insn);
	void (*find_llvm_place)(struct insn *insn);

	/*
	 * Whether a relocation fills the field that holds the row's place. If so, it may correct
	 * `*place`, which starts as the symbol and the addend. By default the row's first one does.
	 */
	bool (*relocates)(const struct insn *insn, const struct relocation *relocation,
			  struct place *place);

	/*
	 * In an object that was listed without -r: whether the row's place is only what the
	 * assembler left for the linker to fill. By default that is the row's own address.
	 */
	bool (*holds_placeholder)(const struct insn *insn);
};

/* A registry is a list of descriptors that ends with NULL. These return false for no match. */
bool arch_find_name(const struct arch *const *registry, struct slice name, struct machine *found);
bool arch_find_elf(const struct arch *const *registry, uint16_t elf_machine, struct machine *found);

/* By a listing's BFD name. A forced architecture stands, and may get its width and byte order. */
struct machine arch_machine_of_format(const struct arch *const *registry, struct machine forced,
				      struct slice format);

#endif
