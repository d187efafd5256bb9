/* A fault in the log of a LoongArch kernel. */
#include "arch/loongarch/loongarch.h"
#include "core/model/log_form.h"

/*
 *	pc 9000000000201008 ra 9000000000202010 tp 9000000100100000 sp 9000000100103e00
 *	  ERA: 9000000000201008 pump+0x8/0x20 [tank]
 *	Code: 40000c80  03400000  <28c02084> 4c000020
 */
const struct log_form loongarch_log = {
	.pc_labels = "ERA: |era   : ",
	.own_words = "ESTAT: |CSR estat: ",
	.registers =
		"zero ra tp sp a0 a1 a2 a3 a4 a5 a6 a7 t0 t1 t2 t3 t4 t5 t6 t7 t8 u0|r21|x fp|s9 "
		"s0 s1 s2 s3 s4 s5 s6 s7 s8",
	.register_rows = "$",
	.isas = { { "loongarch64", .unit = 4 }, { "loongarch32", .unit = 4 } },
};
