/* A fault in the log of a MIPS kernel. */
#include "arch/mips/mips.h"
#include "core/model/log_form.h"

#define MIPS32R2 0x70001000
#define MIPS64R2 0x80000000
#define MICROMIPS                                                                                  \
	.unit = 2, .longest_insn = 4, .symbol_other = 0x80, .elf_flags = MIPS32R2 | 0x02000000

/*
 *	$ 4   : 00000000 00000001 8a3c1e00 00000000
 *	epc   : 80101008 pump+0x8/0x20 [tank]
 *	Code: 10800003  00000000  <8c820004> 03e00008  00000000
 *
 * The ABIs differ in their names for registers 8 to 15, so those have none here.
 */
const struct log_form mips_log = {
	.pc_labels = "epc   : ",
	.own_words = "PrId |BadVA |(ExcCode ",
	.registers = "zero at v0 v1 a0 a1 a2 a3 r8 r9 r10 r11 r12 r13 r14 r15 "
		     "s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp s8|fp ra",
	.register_rows = "$",
	.needs_address = true, /* a jal stays in its own 256 MiB */
	.isas = { { "mipseb", 4, .elf_flags = MIPS32R2 },
		  { "mips64eb", 4, .elf_flags = MIPS64R2 },
		  { "mipseb", MICROMIPS } },
};
