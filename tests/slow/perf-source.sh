#!/usr/bin/env bash
# The perfs that 'scripts/setup perf-source' builds: 6.12, with LLVM and with capstone.
. tests/lib.sh

readonly llvm=$top/build/tools/perf-6.12/perf-llvm capstone=$top/build/tools/perf-6.12/perf-capstone

need_both() {
	need "$llvm" perf-source
	need "$capstone" perf-source
}

# Later releases may mend what these tests expect to find.
need_6_12_122() {
	need_both
	[[ $("$llvm" --version) == 'perf version 6.12.122' ]] || skip "this is $("$llvm" --version)"
}

# build NAME: links the assembly on stdin, which is the body of main.
build() {
	{
		printf '%s\n' '.globl main' '.type main, @function' 'main:'
		cat
		printf '%s\n' '.size main, . - main' '.section .note.GNU-stack, "", @progbits'
	} >"$1.s"
	gcc -no-pie -nostdlib -e main -o "$1" "$1.s"
}

test_each_disassembler_is_proved() {
	local flow=$top/corpus/x86_64/flow/gnu-2.40.objdump
	need_both
	need perf perf
	run 1 xanno verify --perf "$llvm" --disassembler=llvm "$flow"
	has out ' with llvm'
	run 1 xanno verify --perf "$capstone" --disassembler=capstone "$flow"
	has out ' with capstone'
	refuses 'used llvm, and not capstone' xanno verify --perf "$llvm" --disassembler=capstone "$flow"
	refuses 'used capstone, and not llvm' xanno verify --perf "$capstone" --disassembler=llvm "$flow"
	refuses 'used objdump, and not llvm' xanno verify --perf perf --disassembler=llvm "$flow"
	run 2 xanno verify --perf "$llvm" --disassembler=llvm "$top/corpus/arm64/flow/gnu-2.40.objdump"
}

test_a_function_that_falls_back_is_named() {
	need_both
	printf '%s\n' 'nop' '.byte 0x06' 'ret' | build undecodable
	run 1 xanno verify --perf "$llvm" --disassembler=llvm undecodable
	has out 'perf took objdump in place of llvm'
}

test_another_spelling_is_no_fault() {
	local name libm
	need_both
	libm=$(gcc -print-file-name=libm.so.6)
	build spellings <<-'END'
		1: lock incl (%rax)
		cmpl $-1, 0(%rax,%rbx,1)
		rep stosq
		shl %eax
		xchg %rax, %rbx
		cmpltps %xmm1, %xmm0
		movabs $0x1122334455667788, %rax
		jne 1b
		ret
	END
	for name in llvm capstone; do
		run 0 xanno verify --perf "${!name}" --disassembler=$name spellings
		has_unpadded out 'x86_64 1 9 2 100.0% 0 0 0 0'
	done
	run 1 xanno verify --perf "$capstone" --disassembler=capstone "$libm"
	lacks out lost-operand
	lacks out lost-row
	lacks out wrong-percent
}

# No processor fuses a compare of vectors. LLVM's "main():" is no row, and the TUI hides it.
test_a_false_fusion_is_the_only_fault_of_the_tui() {
	need_6_12_122
	printf '%s\n' '1: lock incl (%rax)' 'cmpltps %xmm1, %xmm0' 'jne 1b' 'ret' | build vectors
	run 1 xanno verify --perf "$llvm" --disassembler=llvm --format=json vectors
	jq -r '.findings[] | "\(.view) \(.cause)"' out >causes
	is causes <<<'tui wrong-fusion'
}

test_a_fault_is_found_in_any_spelling() {
	need_both
	printf '%s\n' 'mov %rax, %rbx' 'ret' | build move
	printf '#!/bin/sh\n"%s" "$@" | sed "s/%%rax, *%%rbx$/%%rbx, %%rax/; s/%%rax,%%rbx *$/%%rbx,%%rax/"\n' \
		"$llvm" >swapped
	chmod +x swapped
	run 1 xanno verify --perf ./swapped --disassembler=llvm move
	has out 'x86_64 lost-operand'
	run 0 xanno reduce --perf ./swapped --disassembler=llvm --script test.sh move
	run 1 ./test.sh ./swapped
	run 0 ./test.sh "$llvm"
	run 125 ./test.sh perf
}

test_a_baseline_belongs_to_its_disassembler() {
	need_both
	copy_cases x86_64/flow s390/flow
	run 0 xanno bless --perf "$capstone" --disassembler=capstone
	has golden/perf/6.12+capstone.txt '[x86_64/flow/gnu-2.40]'
	run 0 xanno check --perf "$capstone" --disassembler=capstone
	has out 'SKIP s390'
	refuses 'golden/perf/6.12.txt: there is no such baseline' xanno check --perf "$capstone"
	run 0 xanno diff --exact --disassembler=capstone "perf:$capstone" "perf:$capstone" x86_64
}

# It frees a mapping that is in use when a target lies outside it, as that of "call *%rax" seems to.
test_the_crashes_of_6_12_are_found() {
	need_6_12_122
	printf '%s\n' 'call *%rax' 'call *%rax' 'call *%rax' 'call *%rax' 'ret' | build calls
	run 1 xanno verify --perf "$llvm" calls
	has out 'x86_64 crashed: 1 function'
	run 0 xanno reduce --perf "$llvm" --script crash.sh calls
	run 1 ./crash.sh "$llvm"
	run 0 ./crash.sh perf
	printf '%s\n' 'jmp *0x402000(,%rcx,8)' 'ret' | build table
	run 1 xanno verify --perf "$llvm" --disassembler=llvm table
	grep -qE 'crashed: 1 function|,%rcx,0$' out
}

test_a_verdict_does_not_depend_on_the_selection() {
	local folder listing
	need_both
	run 0 xanno bless --root "$top" --perf "$capstone" --baseline whole s390
	for folder in "$top"/corpus/s390/*/; do
		run 0 xanno check --root "$top" --perf "$capstone" --baseline whole "s390/$(basename "$folder")"
	done
	for listing in "$top"/corpus/s390/compare-and-branch/*.objdump; do
		run 1 xanno verify --perf "$capstone" --format=json "$listing"
		sed -n "/^\[s390\/compare-and-branch\/$(basename "$listing" .objdump)]/,/^$/p" whole |
			grep -c '^[^	]*	[^	:]*\(	\|$\)' >faults
		jq '[.findings[] | select(.view == null).count] | add' out | is faults
	done
}

run_tests "$@"
