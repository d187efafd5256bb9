/* A fault in the log of an Alpha kernel. */
#include "arch/alpha/alpha.h"
#include "core/model/log_form.h"

/*
 *	pc = [<fffffc0000301008>]  ra = [<fffffc0000302010>]  ps = 0000    Not tainted
 *	pc is at pump+0x8/0x20 [tank]
 *	v0 = 0000000000000000  t0 = 0000000000000001  t1 = 0000000000000000
 *	Code: e6000002  47ff041f <a4100008> 6bfa8001
 */
const struct log_form alpha_log = {
	.pc_labels = "pc = [<|pc is at ",
	.registers = "v0 t0 t1 t2 t3 t4 t5 t6 t7 s0 s1 s2 s3 s4 s5 fp|s6 a0 a1 a2 a3 a4 a5 "
		     "t8 t9 t10 t11 ra t12|pv at gp sp",
	.isas = { { "alpha", .unit = 4 } },
};
