/* A fault in the log of a SPARC kernel. */
#include "arch/sparc/sparc.h"
#include "core/model/log_form.h"

#define EM_SPARC 2
#define EM_SPARCV9 43

/*
 *	TSTATE: 0000004411001600 TPC: 0000000000501008 TNPC: 000000000050100c Y: 00000000
 *	TPC: <pump+0x8/0x14 [tank]>
 *	Instruction DUMP: 02ca0003  01000000 <d05a2008> 81c3e008  01000000
 *
 * A 32-bit kernel prints "PC:", and its registers in rows.
 */
const struct log_form sparc_log = {
	.pc_labels = "TPC: |PC: <",
	.code_titles = "Instruction DUMP:",
	.registers = "g0 g1 g2 g3 g4 g5 g6 g7 o0 o1 o2 o3 o4 o5 sp|o6 o7|ret_pc "
		     "l0 l1 l2 l3 l4 l5 l6 l7 i0 i1 i2 i3 i4 i5 fp|i6 i7",
	.register_rows = "%G:|%O:|%L:|%I:",
	.isas = { { "sparc64", 4, .elf_machine = EM_SPARCV9 },
		  { "sparc32", 4, .elf_machine = EM_SPARC } },
};
