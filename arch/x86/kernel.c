/* What an x86 kernel prints of a fault, and where it patches itself. */
#include "arch/x86/x86.h"
#include "core/model/log_form.h"

#define LONGEST_INSN 15

/*
 *	RIP: 0010:pump+0x4/0x9 [tank]
 *	Code: cc cc 85 ff 74 02 <0f> 0b eb f8 c3 cc cc
 *	RSP: 0018:ffffc90000003e00 EFLAGS: 00010202
 *
 * The selector tells the kernel's code from a task's, and 64-bit code from 32-bit.
 */
const struct log_form x86_64_log = {
	.pc_labels = "RIP: |RIP [|RIP  [",
	.user_pc_labels = "RIP: 0033:|RIP: e033:",
	.segfault_pc_label = "ip ",
	.registers = "rax|eax|ax|al|ah rcx|ecx|cx|cl|ch rdx|edx|dx|dl|dh rbx|ebx|bx|bl|bh "
		     "rsp|esp|sp|spl rbp|ebp|bp|bpl rsi|esi|si|sil rdi|edi|di|dil "
		     "r8|r08|r8d|r8w|r8b r9|r09|r9d|r9w|r9b r10|r10d|r10w|r10b r11|r11d|r11w|r11b "
		     "r12|r12d|r12w|r12b r13|r13d|r13w|r13b r14|r14d|r14w|r14b r15|r15d|r15w|r15b",
	/* KASLR moves absolute addresses, and a kernel on one processor drops its locks. */
	.rewritten_rows = "0xffffffff8|-0x7|%gs:|lock",
	.isas = { { "x86_64", 1, .longest_insn = LONGEST_INSN },
		  { "i386", 1, .longest_insn = LONGEST_INSN } },
};

const struct log_form i386_log = {
	.pc_labels = "EIP: |EIP is at ",
	.user_pc_labels = "RIP: 0023:|EIP: 0073:",
	.registers = "eax|rax|ax|al|ah ecx|rcx|cx|cl|ch edx|rdx|dx|dl|dh ebx|rbx|bx|bl|bh "
		     "esp|rsp|sp ebp|rbp|bp esi|rsi|si edi|rdi|di",
	.rewritten_rows = "0xc|-0x3|%fs:|lock",
	.isas = { { "i386", 1, .longest_insn = LONGEST_INSN } },
};

/* .smp_locks is left out: only a kernel on one processor drops its lock prefixes. */
const struct patch_table x86_patch_tables[] = {
	{ ".altinstructions", .is_alternative = true,
	  .layouts = { { 14, .length_at = 12 },
		       { 12, .length_at = 10 },
		       { 13, .length_at = 10 } } },
	{ ".parainstructions", .is_absolute = true, .is_alternative = true,
	  .layouts = { { 16, .length_at = 9 } } },
	{ ".static_call_sites", "__start_static_call_sites", "__stop_static_call_sites",
	  .layouts = { { .entry_size = 8 } } },
	{ ".static_call.text", "__static_call_text_start", .stop = "__static_call_text_end" },
	{ ".retpoline_sites", .layouts = { { .entry_size = 4 } } },
	{ ".return_sites", .layouts = { { .entry_size = 4 } } },
	{ ".ibt_endbr_seal", .layouts = { { .entry_size = 4 } } },
	{ "runtime_", .is_alternative = true, .layouts = { { .entry_size = 4 } } },
	{ "__mcount_loc", "__start_mcount_loc", "__stop_mcount_loc", .is_absolute = true,
	  .layouts = { { .entry_size = 8 } } },
	{ 0 },
};
