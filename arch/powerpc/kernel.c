/* A fault in the log of a PowerPC kernel. */
#include "arch/powerpc/powerpc.h"
#include "core/model/log_form.h"

#define EM_PPC 20

/*
 *	NIP:  c000000000012348 LR: c000000000054320 CTR: 0000000000000000
 *	GPR00: c000000000054320 c000000003a03e00 c000000001b00000 0000000000000000
 *	NIP [c000000000012348] pump+0x8/0x40 [tank]
 *	Code: 7c0802a6 60000000 <0fe00000> 4bfffff8
 *
 * Before Linux 6.2 the code stood on two lines, under a title of its own.
 */
const struct log_form powerpc_log = {
	.pc_labels = "NIP [|NIP: ",
	.segfault_pc_label = "nip ",
	.code_titles = "Instruction dump:|]: code:",
	.registers = "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 "
		     "r16 r17 r18 r19 r20 r21 r22 r23 r24 r25 r26 r27 r28 r29 r30 r31",
	.register_rows = "GPR",
	.isas = { { "ppc64", .unit = 4 }, { "ppc", 4, .elf_machine = EM_PPC } },
};
