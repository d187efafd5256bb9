/*
 * How an architecture's kernel words a fault in its log. The lists of words are choices
 * (choices.h), which are looked for anywhere in a line, so that no prefix matters.
 */
#ifndef CORE_MODEL_LOG_FORM_H
#define CORE_MODEL_LOG_FORM_H

#include <stdbool.h>
#include <stdint.h>

/* An instruction set that the code of a fault may be in, and what tells objdump so. */
struct log_isa {
	const char *machine;  /* a name for --arch, with its width and byte order */
	uint8_t unit;	      /* how many bytes each number of the code has */
	uint8_t longest_insn; /* in bytes, if the code may start inside an instruction; or else 0 */
	uint8_t symbol_other;
	uint16_t elf_machine; /* 0 for the descriptor's first */
	uint32_t elf_flags;
	const char *mapping_symbol;
};

struct log_form {
	/* What stands before the PC, in the kernel and in a task. The longest counts. */
	const char *pc_labels;
	const char *user_pc_labels;
	/* The same in the one line of a task's fault: "demo[9]: segfault at 8 ip 401005 sp ..." */
	const char *segfault_pc_label;
	/* What only this kernel prints. It decides between those that share a label. */
	const char *own_words;
	const char *code_titles; /* besides "Code:" */

	/*
	 * The registers by number, with blanks between them. Each has its names in the log and in
	 * objdump's text, in lower case. The first is the one that is shown.
	 */
	const char *registers;
	/*
	 * What starts a line of bare values. A number after it is that of the first. Without one,
	 * the nth choice starts at register 8 * n, and the values run on over the lines below.
	 */
	const char *register_rows;

	/* What stands in a row that the kernel may rewrite, although no table lists it. */
	const char *rewritten_rows;

	bool needs_address;	/* a branch holds an absolute address, or the code has them */
	struct log_isa isas[5]; /* the first that fits is taken; ends with a NULL machine */
};

#endif
