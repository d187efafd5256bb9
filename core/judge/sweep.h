/*
 * How an architecture lists its encodings for `xanno sweep`: every branch format with its
 * non-branch neighbours, then a probe of the rest of the opcode space. Undefined encodings do no
 * harm, since rows that objdump rejects are not judged.
 */
#ifndef CORE_JUDGE_SWEEP_H
#define CORE_JUDGE_SWEEP_H

#include "core/base/buffer.h"
#include "core/model/machine.h"

/* Where the code starts: far enough from 0 for backward branches, and within 31 bits. */
#define SWEEP_BASE UINT64_C(0x10000000)

/* Where an encoding starts in the code, and how many bytes its first number has. */
struct sweep_encoding {
	uint32_t start;
	uint8_t group;
};

/* The code so far. It is cut into functions, so that some jumps are local and some are not. */
struct sweep {
	const struct sweep_flavour *flavour;
	struct buffer code;
	ARRAY_OF(size_t) starts; /* of each function, in `code` */
	ARRAY_OF(struct sweep_encoding) encodings;
	size_t room; /* how many more encodings the last function takes */
};

/* An ELF section that tells objdump which extensions to decode, such as .riscv.attributes. */
struct sweep_section {
	const char *name; /* NULL for none */
	uint32_t type;
	const void *bytes;
	size_t size;
};

/* One ELF file, and one run of objdump on it. Flavours may share their `enumerate`. */
struct sweep_flavour {
	const char *name; /* unique in its architecture: "intel", "thumb", "64le" */
	void (*enumerate)(struct sweep *sweep);

	enum byte_order order;
	uint32_t elf_flags;
	uint8_t elf_osabi;    /* where objdump reads the file only for one system, as on parisc */
	uint16_t elf_machine; /* 0 for the descriptor's first */
	uint8_t bits;	   /* the ELF class; 0 for the width that the architecture's own name has */
	uint8_t insn_unit; /* as in struct machine, where the bytes alone may not tell the set */
	uint8_t symbol_other; /* st_other of each function, which marks microMIPS */
	bool gnu_only, llvm_only;

	const char *mapping_symbol; /* optional; stands at the start of each function: "$t" */
	struct sweep_section attributes;
	const char *gnu_flags[4]; /* each list ends with NULL */
	const char *llvm_flags[4];
};

void sweep_build(struct sweep *sweep, const struct sweep_flavour *flavour);
void sweep_free(struct sweep *sweep);

/* Whether an encoding starts with a branch, by the bytes that were written and nothing else. */
bool sweep_is_branch(const struct sweep *sweep, size_t index, struct machine machine);

/* Where an encoding ends in the code. */
size_t sweep_end_of(const struct sweep *sweep, size_t index);

/* Each of these adds one encoding, or several that must stay in one function. */
void sweep_bytes(struct sweep *sweep, const uint8_t *bytes, size_t length);
/* `size` bytes in the flavour's byte order. */
void sweep_number(struct sweep *sweep, uint64_t number, size_t size);
/* `count` numbers of `size` bytes each: Thumb's two halves, or auipc and its jalr. */
void sweep_numbers(struct sweep *sweep, const uint32_t *numbers, size_t count, size_t size);

/* Adds the 32-bit `word` with each combination of the bits in `varied`. */
void sweep_fields(struct sweep *sweep, uint32_t word, uint32_t varied);

/*
 * The same where a word is two halfwords, the high one first. After each come `padding` (0 to 2)
 * copies of the halfword `filler`, for encodings that may be longer.
 */
void sweep_halfword_fields(struct sweep *sweep, uint32_t word, uint32_t varied, uint16_t filler,
			   size_t padding);

/* Makes the next encoding start a function, where an objdump that lost step finds it again. */
void sweep_restart(struct sweep *sweep);

#endif
