/* A fault in the log of a RISC-V kernel. */
#include "arch/riscv/riscv.h"
#include "core/model/log_form.h"

#define COMPRESSED .unit = 2, .longest_insn = 4, .elf_flags = 1

/*
 *	epc : pump+0x4/0x8 [tank]
 *	epc : ffffffff80101004 ra : ffffffff80102010 sp : ffffffc800003e00
 *	Code: 15fd fdfd (6508) 8082
 */
const struct log_form riscv_log = {
	.pc_labels = "epc : |epc: |sepc: ",
	.own_words = "badaddr: |sbadaddr: ",
	.registers = "zero ra sp gp tp t0 t1 t2 s0|fp s1 a0 a1 a2 a3 a4 a5 a6 a7 "
		     "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6",
	.isas = { { "riscv64", COMPRESSED }, { "riscv32", COMPRESSED } },
};
