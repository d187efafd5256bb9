#!/usr/bin/env bash
# A made-up kernel that has moved and patched itself. tests/kernel/recordings.sh has real ones.
. tests/lib.sh
. tests/recording.sh

# kernel NAME TEXT-ADDRESS ROW: a kernel whose pump() starts with this row of five bytes.
kernel() {
	need x86_64-linux-gnu-as corpus
	cat >"$1.s" <<-END
		.globl _text, _stext, _etext, _end
		_text: _stext:
		.type pump, @function; pump: $3
		mov \$greeting, %rdi
		cmp \$1, %rax; ja 1f; jmp *table(,%rax,8)
		1: nop; 2: ret
		.size pump, . - pump
		.fill 100, 1, 0xcc
		.type drain, @function; drain: ret; .size drain, 1
		_etext:
		.section .rodata; .p2align 3; table: .quad 1b, 2b; greeting: .asciz "hello"
		.section .altinstructions, "a"; .long pump - ., drain - ., 0; .byte 5, 1
		.data; _end: .byte 0
		.section .module, "ax"
		.byte 0xe8; .long drain - . - 4; ret
		.fill 250, 1, 0
		xor %eax, %eax; ret; .fill 999, 1, 0xcc
	END
	x86_64-linux-gnu-as -g -o code.o "$1.s"
	x86_64-linux-gnu-ld -e 0 --build-id=0xcc03cafe -Ttext="0x$2" \
		--section-start=.module=0xffffffffc0001000 -o "$1" code.o
}

boot() {
	export HOME=$PWD
	mkdir -p folder/kcore_dir
	kernel live ffffffff9a001000 "mov \$1, %ecx"
	kernel built ffffffff81001000 'call drain'
	x86_64-linux-gnu-objcopy -R .module built 2>/dev/null
	{
		nm live
		printf 'ffffffffc0001000 t spin\t[spin]\nffffffffc0001100 t bpf_prog_churn\t[bpf]\n'
	} >folder/kcore_dir/kallsyms
	cp live folder/kcore_dir/kcore
	printf '\4' | dd of=folder/kcore_dir/kcore bs=1 seek=16 conv=notrunc status=none
	write 'event cycles' 'id [kernel.kallsyms] cc03cafe' \
		'map kernel ffffffff9a001000 1000 ffffffff9a001000 [kernel.kallsyms]_text' \
		'map kernel ffffffffc0001000 100 0 /lib/spin.ko' 'bpf ffffffffc0001100 3 bpf_prog_churn' \
		'sample kernel ffffffff9a001000 50' 'sample kernel ffffffffc0001000 30' \
		'sample kernel ffffffffc0001102 20'
	cp data folder
	kcore=(--symbols folder/kcore_dir/kallsyms folder/kcore_dir/kcore)
}

sampled() {
	xanno annotate --format=json "$@" 2>err | jq -r 'select(.period and .address) |
		[.period, .dso, .function, .mnemonic, .symbol, .patched | values | tostring] | join(" ")'
}

test_a_folder_has_the_code_that_ran() {
	boot
	sampled folder >found
	is found <<-'END'
		[50] [kernel.kallsyms] pump mov
		[30] [spin] spin call drain
		[20] bpf_prog_churn bpf_prog_churn ret
	END
	is err </dev/null
	run 0 xanno annotate --format=html-data folder
	lacks out unread
	sampled --image built folder | is found
	is err </dev/null
	sampled --dso '[spin]' folder | is <(sed -n 2p found)
	records dso --all --dso '[spin]' folder | uniq | is <(echo '[spin]')
	(($(records address --function bpf_prog_churn folder | wc -l) < 30))
}

test_vmlinux_alone_marks_what_may_have_changed() {
	boot
	sampled --image built data | is <(echo '[50] [kernel.kallsyms] pump call drain true')
	(($(grep -c 'perf record --kcore shows what did' err) == 1))
	sed -i 's/^sample kernel ffffffff9a001000/sample kernel ffffffff9a001005/' events
	write
	sampled --image built data >found
	lacks err 'shows what did'
}

test_vmlinux_adds_its_lines_and_notes_at_the_addresses_that_ran() {
	boot
	records 'address line string targets' --line-numbers --function pump --image built "${kcore[@]}" >found
	is found <<-'END'
		0xffffffff9a001000 3
		0xffffffff9a001005 4 hello
		0xffffffff9a00100c 5
		0xffffffff9a001010 5
		0xffffffff9a001012 5 ["0xffffffff9a001019","0xffffffff9a00101a"]
		0xffffffff9a001019 6
		0xffffffff9a00101a 6
	END
}

test_a_copy_of_kcore_takes_samples_too() {
	boot
	sampled --samples data "${kcore[@]}" | cut -d ' ' -f 1,2 | xargs |
		is <(echo '[50] pump [30] spin [20] bpf_prog_churn')
	sample ffffffff9a001005 'pump+0x5 ([kernel.kallsyms])' 7 >text
	sampled --samples text "${kcore[@]}" | is <(echo '[7] pump mov')
}

test_what_came_after_the_copy_does_not_get_its_code() {
	boot
	write 'bpf ffffffffc0001100 3 bpf_prog_later' 'sample kernel ffffffffc0001102 90'
	cp data folder
	run 0 xanno annotate folder
	has out 'bpf_prog_later: 47.37% of cycles; not shown'
}

test_refusals() {
	boot
	refuses "give that boot's /proc/kallsyms" xanno annotate folder/kcore_dir/kcore
	kernel other ffffffff81001000 nop
	refuses 'other: this is not the kernel that the symbols are of' xanno annotate --image other "${kcore[@]}"
	nm built >map
	refuses 'of another boot' xanno annotate --symbols map folder/kcore_dir/kcore
	sed -i s/ffffffff9a0/ffffffff9b0/g events
	write
	refuses 'of another boot' xanno annotate --samples data "${kcore[@]}"
	truncate -s 4100 folder/kcore_dir/kcore
	refuses 'truncated or corrupt' xanno annotate folder
}

run_tests "$@"
