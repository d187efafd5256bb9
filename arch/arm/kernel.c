/* A fault in the log of a 32-bit Arm kernel. */
#include "arch/arm/arm.h"
#include "core/model/log_form.h"

#define EABI_5 0x05000000

/*
 *	PC is at pump+0x10/0x18 [tank]
 *	pc : [<c0101010>]    lr : [<c0102000>]    psr: 60000013
 *	Code: e3500000 012fff1e e2511001 1afffffd (e5900004)
 *
 * Thumb code comes in halfwords.
 */
const struct log_form arm_log = {
	.pc_labels = "PC is at |pc : [<",
	.own_words = "psr: ",
	.registers = "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9|sb r10|sl fp|r11 ip|r12 sp|r13 lr|r14",
	.isas = { { "arm", 4, .elf_flags = EABI_5, .mapping_symbol = "$a" },
		  { "arm", 2, .longest_insn = 4, .elf_flags = EABI_5, .mapping_symbol = "$t" } },
};
