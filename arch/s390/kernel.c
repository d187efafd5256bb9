/* What an s390 kernel prints of a fault, and where it patches itself. */
#include "arch/s390/s390.h"
#include "core/model/log_form.h"

/*
 *	Krnl PSW : 0704c00180000000 0000000000101006 (pump+0x6/0xc [tank])
 *	Krnl GPRS: 0000000000000000 0000000000000001 0000000000000008 0000000000000000
 *	Krnl Code:#0000000000101000: e32020080004	lg	%r2,8(%r2)
 *	          >0000000000101006: b9020022		ltgr	%r2,%r2
 *
 * The kernel guesses where its first row starts, and may be wrong.
 */
const struct log_form s390_log = {
	.pc_labels = "Krnl PSW :",
	.user_pc_labels = "User PSW :",
	.code_titles = "Krnl Code:|User Code:",
	.registers = "r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15",
	.register_rows = "GPRS:",
	.needs_address = true,
	.isas = { { "s390x", 1, .longest_insn = 6 } },
};

/* Where the processor needs no expolines, branches through them become plain ones. */
const struct patch_table s390_patch_tables[] = {
	{ ".altinstructions", .is_alternative = true,
	  .layouts = { { 13, .length_at = 12 },
		       { 11, .length_at = 10 },
		       { 12, .length_at = 10 } } },
	{ ".s390_indirect", "__nospec_call_start", "__nospec_call_end",
	  .layouts = { { .entry_size = 4 } } },
	{ ".s390_return", "__nospec_return_start", "__nospec_return_end",
	  .layouts = { { .entry_size = 4 } } },
	{ "__mcount_loc", "__start_mcount_loc", "__stop_mcount_loc", .is_absolute = true,
	  .layouts = { { .entry_size = 8 } } },
	{ 0 },
};
