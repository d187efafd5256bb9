#!/usr/bin/env bash
# Kernel logs. These are typed, in the kernels' forms; 'make check-kernel' reads real ones.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

oops() {
	cat >log
	records 'function address mnemonic target marked' log >out
	[[ $(xanno verify log) == *'no disagreement' ]]
}

test_an_x86_oops_is_disassembled_once_from_a_start_that_fits() {
	oops <<-'END'
		[   12.000001] RIP: 0010:sweep+0x4/0x9
		[   12.000002] Code: cc cc 85 ff 74 02 <0f> 0b eb f8 c3 cc cc
		[   12.000003] RSP: 0018:ffffc90000003e00 EFLAGS: 00010202
		[   12.000004] RIP: 0010:sweep+0x4/0x9
		[   12.000005] Code: cc cc 85 ff 74 02 <0f> 0b eb f8 c3 cc cc
		[   12.000006] ---[ end trace 0000000000000000 ]---
		May  1 10:00:00 tub kernel: tub[7]: segfault at 0 ip 00007f0000001000 sp 00007ffc00000000 error 4
		May  1 10:00:00 tub kernel: Code: b8 0f 05 <48> 85 c0 e8 01 00
	END
	is out <<-END
		sweep 0x0 test
		sweep 0x2 je 0x6
		sweep 0x4 ud2 true
		sweep 0x6 jmp 0x0
		sweep 0x8 ret
		0x1 syscall
		0x3 test true
	END
}

test_an_arm64_oops() {
	oops <<-'END'
		<4>[    5.100000][  T123] pc : sweep+0x14/0x40
		<4>[    5.100001][  T123] lr : rinse+0x8/0x20
		<0>[    5.100002][  T123] Code: b4000060 d503201f (f9400001) 
	END
	is out <<-END
		sweep 0xc cbz 0x18
		sweep 0x10 nop
		sweep 0x14 ldr true
	END
}

test_a_powerpc_oops_in_its_old_and_new_forms() {
	local title
	for title in $'Instruction dump:\n[ 7.5]' Code:; do
		oops <<-END
			[ 7.1] NIP [c000000000012348] sweep+0x8/0x40 [tub]
			[ 7.2] Call Trace:
			[ 7.3] NIP [c000000000054320] rinse+0x20/0x40
			[ 7.4] $title XXXXXXXX 7c0802a6
			[ 7.6] <0fe00000> 4bfffff8
			[ 7.7] ---[ end trace 0000000000000000 ]---
		END
		is out <<-END
			sweep 0x4 mflr
			sweep 0x8 twui true
			sweep 0xc b 0x4
		END
	done
}

test_an_s390_oops_and_adding_one() {
	oops <<-'END'
		Krnl PSW : 0704e00180000000 000000000012345a (sweep+0xa/0x20)
		Krnl Code: 0000000000123450: c0e5fffffe0c	brasl	%r14,0000000000123068
		          #0000000000123456: af000000		mc	0,0
		          >000000000012345a: a7f4fffb		brc	15,0000000000123450
		           000000000012345e: 07fe		bcr	15,%r14
		Call Trace:
	END
	is out <<-END
		sweep 0x123450 brasl 0x123068
		sweep 0x123456 mc
		sweep 0x12345a j 0x123450 true
		sweep 0x12345e br
	END
	copy_cases s390/flow
	run 0 xanno add log s390/from-oops
	has golden/s390/from-oops/pasted.default.txt '=>'
}

test_code_alone_needs_its_architecture() {
	echo 'Code: 85 ff <c3>' >log
	refuses 'log:1: nothing above this code names the architecture' xanno annotate log
	[[ $(records 'mnemonic marked' --arch i386 log | xargs) == 'test ret true' ]]
}

# shown [OPTION...] <LOG: annotates into ./out, and has the judge agree.
shown() {
	cat >log
	run 0 xanno annotate "$@" log
	xanno verify log >verdict || fail "$(<verdict)"
}

two_faults() {
	cat <<-'END'
		WARNING: CPU: 0 PID: 7 at tank.c:12 sweep+0x4/0x9 [tank]
		RIP: 0010:sweep+0x4/0x9 [tank]
		Code: cc cc 85 ff 74 02 <0f> 0b eb f8 c3 cc cc
		Call Trace:
		 <TASK>
		RIP: 0033:0x7f0000001000
		Code: 0f 05 <48> 85 c0 c3
		 </TASK>
		---[ end trace 0000000000000000 ]---
		BUG: kernel NULL pointer dereference, address: 0000000000000000
		Oops: 0010 [#1] SMP
		RIP: 0010:0x0
		Code: Unable to access opcode bytes at 0xffffffffffffffd6.
		---[ end trace 0000000000000000 ]---
		general protection fault: 0000 [#2] SMP
		RIP: 0010:rinse+0x0/0x5
		Code: cc cc <48> 8b 47 08 c3
		RSP: 0018:ffffc90000003e00 EFLAGS: 00010202
		RAX: 0000000000000001 RBX: 0000000000000002 RDI: dead000000000100
		---[ end trace 0000000000000000 ]---
		RIP: 0010:0x0
		Code: Unable to access opcode bytes at 0xffffffffffffffd6.
	END
}

test_each_fault_is_one_piece_whatever_the_prefix() {
	local prefix
	while IFS='|' read -r prefix time; do
		two_faults | sed "s#^#$prefix#" | shown
		is_unpadded out <<-END
			sweep+0x4/0x9 [tank]: WARNING: CPU: 0 PID: 7 at tank.c:12$time
			0: test %edi,%edi
			↓ je 6
			=> ud2
			6: ↑ jmp 0
			← ret

			0x0: BUG: kernel NULL pointer dereference, address: 0000000000000000$time
			there is no code at address 0, so no Code: line has any; the caller is the first in the trace

			rinse+0x0/0x5: general protection fault: 0000$time
			=> mov 0x8(%rdi),%rax # rdi=0xdead000000000100 rax=0x1
			← ret
		END
	done <<-'END'
		|
		> > >> |
		[   12.000001] |, at 12.000001
		<4>[12.000001][  T123] |, at 12.000001
		kern  :warn  : [   12.000001] |, at 12.000001
		4,700,12000001,-;|, at 12.000001
		2026-05-01T10:00:00,000001+02:00 |, at 2026-05-01T10:00:00,000001+02:00
		May  1 10:00:00 tub kernel: |, at May 1 10:00:00
		[Fri May  1 10:00:00 2026] |, at May 1 10:00:00
		<4>[   12.000001] (3)[77:tub]|, at 12.000001
	END
}

test_empty_and_foreign_lines_change_nothing() {
	local edit
	two_faults | xanno annotate >expected
	for edit in 's/$/\r\r/' 's/^/> /; a>' '/^RIP/a usb 1-1: new device' 's/.*/{"MESSAGE":"&","PRIORITY":"4"}/'; do
		two_faults | sed "$edit" | xanno annotate | grep -c '^[a-z0]' | is <(grep -c '^[a-z0]' expected)
	done
	printf '%s\n\n' 'Krnl PSW : 0704e00180000000 0000000000123456 (sweep+0x6/0x20)' \
		'Krnl Code: 0000000000123450: c0e5fffffe0c brasl' '>0000000000123456: 07fe bcr' >log
	records 'mnemonic marked' log | xargs | is <(echo brasl br true)
}

test_a_log_without_a_fault_says_so() {
	printf '%s\n' '[    0.000000] Linux version 6.1.0' '[    0.100000] pci 0000:00:01.0: add device' >log
	refuses "log: this kernel's log has no fault" xanno annotate log
}

test_json_numbers_the_reports_and_tells_of_one_without_code() {
	two_faults >log
	records 'report mnemonic registers' log 2>err | sed -n '1p;6p' >out
	is out <<-'END'
		1 test
		3 mov {"rdi":"0xdead000000000100","rax":"0x1"}
	END
	has err 'log:13: 0x0: there is no code at address 0'
}

test_nothing_is_made_up() {
	shown <<-'END'
		RIP: 0010:sweep+0x100/0x200
		Code: 65 48 8b 05 a6 e3 18 58 0f 85 20 ff ff ff e8 00 00 ff ff <0f> 0b
		pc : rinse+0x1008/0x2000
		Code: b0001580 10008001 (f9400400)
	END
	is_unpadded out <<-'END'
		sweep+0x100/0x200:
		? mov %gs:0x5818e3a6(%rip),%rax
		? ↑ jne 1b
		→ call .-0xfffb
		=> ud2

		rinse+0x1008/0x2000:
		adrp x0, .+0x2b1000
		adr x1, .+0x1000
		=> ldr x0, [x0, #8]
	END
	records 'kind local ref unsure' log | head -n 3 >out
	printf '%s\n' 'other true' 'jump true true' call | is out
}

test_symbols_name_the_callees_if_they_fit() {
	printf 'ffffffff8100%s T %s\n' 1000 drain 2000 sweep 2007 rinse >map
	printf '%s\n' 'RIP: 0010:sweep+0x5/0x7' 'Code: e8 fb ef ff ff <0f> 0b' | shown --symbols map
	has_unpadded out 'call drain'
	sed -i 's/2007/2008/' map
	run 0 xanno annotate --symbols map log
	has_unpadded out 'call .-0x1000'
	has err 'map has no one sweep of this size'
}

# marked_row <LOG: its title and marked row.
marked_row() {
	shown >&2
	sed -n '1p;/^=>/p' out | unpad | paste -sd '|'
}

# shellcheck disable=SC2129 # each log is a document of its own
test_the_other_architectures() {
	marked_row >rows <<-'END'
		CPU 0 Unable to handle kernel paging request at virtual address 00000004, epc == 80101008
		Oops[#1]:
		$ 0   : 00000000 00000001 00000002 00000003
		$ 4   : 00000010 00000001 8a3c1e00 00000000
		epc   : 80101008 pump+0x8/0x20 [tank]
		Code: 0c040800  00000000 <8c820004> 03e00008  00000000
	END
	has_unpadded out 'jal 0x80102000'
	marked_row >>rows <<-'END'
		tub(7): Oops 1
		pc = [<fffffc0000301008>]  ra = [<fffffc0000302010>]  ps = 0000    Not tainted
		pc is at pump+0x8/0x20
		a0 = 0000000000000010  a1 = 0000000000000001  a2 = 0000000000000000
		Code: e6000002  47ff041f <a4300008> 6bfa8001
	END
	marked_row >>rows <<-'END'
		TSTATE: 0000004411001600 TPC: 0000000000501008 TNPC: 000000000050100c Y: 00000000
		TPC: <pump+0x8/0x14 [tank]>
		o0: 0000000000000010 o1: 0000000000000001 o2: 0000000000000000 o3: 0000000000000000
		Instruction DUMP: 02ca0003  01000000 <d05a2008> 81c3e008  01000000
	END
	marked_row >>rows <<-'END'
		PSR: 404000c0 PC: f0101004 NPC: f0101008 Y: 00000000    Not tainted
		PC: <pump+0x4/0x10>
		%O: 00000010 00000001  00000002 00000003  00000004 00000005  00000006 00000007
		Instruction DUMP: 01000000<d2022008> 81c3e008  01000000
	END
	marked_row >>rows <<-'END'
		Oops: Kernel access of bad area, sig: 11 [#1]
		NIP:  c0012348 LR: c0054320 CTR: 00000000
		GPR00: c0054320 c3a03e00 c1b00000 00000010 00000004 00000005 00000006 00000007
		GPR08: 00000008 00000009 0000000a 0000000b 0000000c 0000000d 0000000e 0000000f
		NIP [c0012348] pump+0x4/0x40
		Code: 7c0802a6 <81230008> 4e800020
	END
	marked_row >>rows <<-'END'
		tub[7]: segfault (11) at 8 nip 10000604 lr 10000700 code 1 in tub[10000000+10000]
		tub[7]: code: 60000000 60000000 60000000 60000000 60000000 60000000 60000000 60000000
		tub[7]: code: 60000000 60000000 60000000 60000000 <e9230008> 4e800020 60000000 60000000
	END
	marked_row >>rows <<-'END'
		PC is at pump+0x4/0x40
		pc : [<ffffff8008101004>] lr : [<ffffff8008102000>] pstate: 60000145
		x1 : 0000000000000001 x0 : 0000000000000010
		Code: d503201f (b9400401)
	END
	marked_row >>rows <<-'END'
		epc : pump+0x2/0x8
		epc : c0101002 ra : c0102010 sp : c8003e00
		 s1 : 00000001 a0 : 00000010 a1 : 00000002
		Code: 2001 (4508) 8082
	END
	has_unpadded out '→ jal pump'
	marked_row >>rows <<-'END'
		EIP: pump+0x1/0x5
		Code: 53 <8b> 43 08 c3
		EAX: 00000001 EBX: 00000010 ECX: 00000000 EDX: 00000000
	END
	marked_row >>rows <<-'END'
		Krnl PSW : 0704c00180000000 0000000000101000 (pump+0x0/0xc [tank])
		Krnl GPRS: 0000000000000000 0000000000000001 0000000000000002 0000000000000003
		           0000000000000004 0000000000000005 0000000000000006 0000000000000007
		           0000000000000008 0000000000000009 000000000000000a 000000000000000b
		           000000000000000c 000000000000000d 000000000000000e 000000000000000f
		Krnl Code:>0000000000101000: e350d0080004	lg	%r5,8(%r13)
	END
	is rows <<-'END'
		pump+0x8/0x20 [tank]: Unable to handle kernel paging request at virtual address 00000004, epc == 80101008|=> lw v0,4(a0) # v0=0x2 a0=0x10
		pump+0x8/0x20:|=> ldq t0,8(a0) # a0=0x10
		pump+0x8/0x14 [tank]:|=> ldx [ %o0 + 8 ], %o0 # o0=0x10
		pump+0x4/0x10:|=> ld [ %o0 + 8 ], %o1 # o0=0x10 o1=0x1
		pump+0x4/0x40: Oops: Kernel access of bad area, sig: 11|=> lwz r9,8(r3) # r9=0x9 r3=0x10
		0x10000604 in tub[7]: segfault (11) at 8|=> ld r9,8(r3)
		pump+0x4/0x40:|=> ldr w1, [x0, #4] # x1=0x1 x0=0x10
		pump+0x2/0x8:|=> lw a0,8(a0) # a0=0x10
		pump+0x1/0x5:|=> mov 0x8(%ebx),%eax # ebx=0x10 eax=0x1
		pump+0x0/0xc [tank]:|=> lg %r5,8(%r13) # r5=0x5 r13=0xd
	END
}

# shellcheck disable=SC2016 # its registers have a dollar sign
test_loongarch() {
	printf '%s\n' 'a0 0000000000000010 a1 0000000000000001 a2 0000000000000000 a3 0000000000000000' \
		'  ERA: 9000000000201008 pump+0x8/0x20' 'Code: 40000c80  03400000 <28c02084> 4c000020' >typed
	xanno annotate typed >out 2>err || skip "$(<err)"
	[[ $(marked_row <typed) == 'pump+0x8/0x20:|=> ld.d $a0, $a0, 8'*' # a0=0x10' ]]
	has_unpadded out '↓ beqz $a0, c'
}

test_a_fault_without_code_says_why() {
	local why line
	while IFS='|' read -r why line; do
		printf '%s\n' 'RIP: 0010:sweep+0x4/0x9' "$line" >log
		refuses "$why" xanno annotate log
	done <<-'END'
		name the vmlinux or the module with --image|RSP: 0018:ffffc90000003e00
		cut short before the mark, as by a pager|Code: 85 ff 74 0>
		cut short within the marked instruction|Code: 85 ff 74 02 <48> 8b
		has no mark|Code: 85 ff 74 02 0f 0b
		could not read the code|Code: Bad RIP value.
		not in the form of its architecture|Code: d503201f (b9400401)
	END
}

test_code_that_a_mailer_wrapped_is_whole() {
	two_faults | sed 's/^/[   12.000001] /' >log
	xanno annotate log >wanted
	sed 's/ 74 02 / 74\n02 /; s/<0f>/\&lt;0f\&gt;/' log | sed 's/^/> /' | xanno annotate | is wanted
}

test_a_log_past_the_limit_is_refused() {
	seq 1001 | sed 's|.*|WARNING: CPU: 0 PID: 7 at tank.c:& sweep+0x4/0x9|' >log
	refuses 'log:1001: this log passes the limit of 1000 faults' xanno annotate log
}

# kernel NUMBER: a vmlinux and a module. Builds differ in that number.
kernel() {
	need x86_64-linux-gnu-as corpus
	cat >tank.s <<-END
		.type sweep, @function
		sweep: 1: rep movsb
		2: call drain
		   .pushsection __mcount_loc, "a"; .quad 2b; .popsection
		   mov \$level, %rsi
		   mov $1(%rdi), %rax
		   test %rax, %rax
		   jne 3f
		   inc %eax
		3: ret
		.size sweep, . - sweep
		.section .altinstructions, "a"
		.long 1b - ., 0, 0; .byte 2b - 1b, 0
	END
	x86_64-linux-gnu-as tank.s -o tank.ko
	printf '%s\n' '.globl drain, level, linux_banner' 'drain: ret' .data 'level: linux_banner: .long 0' |
		x86_64-linux-gnu-as -o rest.o
	x86_64-linux-gnu-ld -e drain -Ttext=0xffffffff81000000 tank.ko rest.o -o vmlinux
}

test_an_image_gives_the_whole_function_of_a_patched_and_moved_kernel() {
	local module
	kernel 8
	for module in '' ' [tank]'; do
		printf '%s\n' "RIP: 0010:sweep+0xe/0x1a$module" 'RDI: 0000000000000000' \
			'Code: 66 90 0f 1f 44 00 00 48 c7 c6 00 10 a0 9b <48> 8b 47 08' >log
		run 0 xanno annotate log --image vmlinux --image tank.ko
		has_unpadded out 'rep movsb %ds:(%rsi),%es:(%rdi) # patched'
		has_unpadded out '→ call drain'
		has_unpadded out '=> mov 0x8(%rdi),%rax # rdi=0x0'
		has_unpadded out '19: ← ret'
		run 0 xanno annotate log --image vmlinux --image tank.ko --hot
		has out '⋮ 2 rows'
	done
	[[ $(records 'section' --image vmlinux --image tank.ko log | uniq | xargs) == .text ]]
	[[ $(records 'offset patched' vmlinux | xargs) == '0 true 2 true 7 '* ]]
	run 0 xanno verify vmlinux
}

test_a_segfault_is_found_and_named_in_its_program() {
	need x86_64-linux-gnu-as corpus
	echo 'sweep: xor %eax, %eax; mov 8(%rdi), %rax; add %rdx, %rax; nop; ret; .size sweep, . - sweep' |
		x86_64-linux-gnu-as -o tub.o
	x86_64-linux-gnu-ld -e 0 -pie -Ttext=0x1000 -o tub tub.o
	printf '%s\n' 'tub[7]: segfault at 8 ip 0000550000001002 sp 00007ffc00000000 error 4' \
		'Code: 31 c0 <48> 8b 47 08 48 01 d0 90 c3' >log
	run 0 xanno annotate log --image tub
	has out 'sweep+0x2/0xb in tub[7]:  segfault at 8'
	has_unpadded out '=> mov 0x8(%rdi),%rax'
}

test_another_build_is_refused_and_the_log_still_shown() {
	kernel 16
	printf '%s\n' 'RIP: 0010:sweep+0xe/0x1a' 'Code: 48 c7 c6 00 10 a0 9b <48> 8b 47 08' >log
	run 2 xanno annotate log --image vmlinux
	has err 'vmlinux is not the build that ran: it has no sweep of the size 0x1a with this code'
	has_unpadded out '=> mov 0x8(%rdi),%rax'
	echo 'WARNING: CPU: 0 PID: 7 at tank.c:12 sweep+0xe/0x1a' >log
	run 0 xanno annotate log --image vmlinux
	has_unpadded out '=> mov 0x10(%rdi),%rax'
	sed -i s/0x1a/0x20/ log
	run 2 xanno annotate log --image vmlinux
}

run_tests "$@"
