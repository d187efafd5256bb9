/* What an arm64 kernel prints of a fault, and where it patches itself. */
#include "arch/arm64/arm64.h"
#include "core/model/log_form.h"

/*
 *	pstate: 60400005 (nZCv daif +PAN -UAO -TCO -DIT -SSBS BTYPE=--)
 *	pc : pump+0x14/0x40 [tank]
 *	x2 : 0000000000000001 x1 : 0000000000000000 x0 : 0000000000000008
 *	Code: b4000060 d503201f (f9400001)
 *
 * Before Linux 4.15 it printed 32-bit Arm's "PC is at".
 */
const struct log_form arm64_log = {
	.pc_labels = "pc : ",
	.own_words = "pstate: ",
	.registers = "x0|w0 x1|w1 x2|w2 x3|w3 x4|w4 x5|w5 x6|w6 x7|w7 x8|w8 x9|w9 x10|w10 x11|w11 "
		     "x12|w12 x13|w13 x14|w14 x15|w15 x16|w16 x17|w17 x18|w18 x19|w19 x20|w20 "
		     "x21|w21 x22|w22 x23|w23 x24|w24 x25|w25 x26|w26 x27|w27 x28|w28 x29|w29 "
		     "x30|w30|lr sp|wsp",
	.isas = { { "arm64", .unit = 4 } },
};

const struct patch_table arm64_patch_tables[] = {
	{ ".altinstructions", .is_alternative = true, .layouts = { { 12, .length_at = 10 } } },
	{ "runtime_shift_", .is_alternative = true, .layouts = { { .entry_size = 4 } } },
	{ "runtime_ptr_", .is_alternative = true, .layouts = { { 4, .length = 16 } } },
	/* Two nops. A vmlinux's entries are 0 until it boots, and may point before the function. */
	{ "__patchable_function_entries", "__start_mcount_loc", "__stop_mcount_loc",
	  .entry_code = "\x1f\x20\x03\xd5\x1f\x20\x03\xd5" },
	{ 0 },
};
