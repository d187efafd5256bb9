#!/usr/bin/env bash
# What bug reports hold: debuggers' text and other tools' listings. The inputs here are typed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

test_a_paste_reads_the_same_after_a_mail() {
	local listing arch
	for listing in "$top"/corpus/*/excerpt-{gdb*,lldb,crash,decodecode,perf-stdio,bpftool}/*.objdump; do
		[[ -f $listing ]] || continue
		arch=$(basename "${listing%/*/*}")
		records 'address kind target symbol marked' --arch "$arch" "$listing" >wanted
		{ echo 'It crashes here, at 0x401004 in the loop:' && expand "$listing" && echo 'Thanks'; } |
			sed 's/^/> /; s/$/\r/' >mail
		records 'address kind target symbol marked' --arch "$arch" mail 2>err | is wanted
		is err </dev/null
	done
}

test_verify_reduce_and_add_take_a_paste() {
	local listing=$top/corpus/x86_64/excerpt-gdb-raw-bytes/pasted.objdump
	run 0 xanno verify --arch x86_64 "$listing"
	has out '7 instructions judged'
	sed 's/\tjne /\tjnx /' "$listing" >report
	run 0 xanno reduce --arch x86_64 report -o small
	has small 'for function sweep:'
	[[ $(grep -c '^ *0x' small) -le 2 ]]
	copy_cases x86_64/flow
	run 0 xanno add "$listing" x86_64/from-gdb
	run 0 xanno check
}

test_a_row_in_no_known_form_is_told_of() {
	local row
	for row in '12.50%  0x0000000000401002:   dec    %edx' 'pump.c:5  0x401002  ffca  DECL DX' \
		'[  1.5] 401002: ff ca  dec %edx' '@@ 0x401002 <+2>: dec %edx'; do
		printf '401000:\t31 c0\txor %%eax,%%eax\n%s\n401004:\tc3\tret\n' "$row" >listing
		run 0 xanno annotate --arch x86_64 listing
		has err 'listing:2: this line looks like an instruction'
		refuses 'listing:2: this line looks like an instruction' xanno verify --arch x86_64 listing
		echo "$row" >alone
		refuses 'alone:1: this looks like an instruction' xanno annotate --arch x86_64 alone
	done
}

test_a_backtrace_and_registers_are_no_rows() {
	cat "$top/corpus/x86_64/excerpt-gdb/pasted.objdump" - >listing <<-'END'
		#1  0x0000000000401016 in rinse () at tub.c:3
		rip            0x401009            0x401009 <sweep+9>
		Breakpoint 1 at 0x401000: file tub.c, line 3.
		 [<ffffffff81001009>] sweep+0x9/0x14
		RAX: 0000000000000000 RBX: ffff888100000000 RCX: 0000000000000001
	END
	run 0 xanno annotate --arch x86_64 listing
	is err </dev/null
}

# refused TEXT <LISTING
refused() {
	cat >listing
	refuses "$1" xanno annotate --arch "${arch:-x86_64}" listing
}

test_other_tools_are_refused_by_name() {
	printf 'TEXT main.sweep(SB) /tub/main.go\n  main.go:6\t0x470000\tc3\tRET\n' | refused 'go tool objdump'
	printf 'tub:\n(__TEXT,__text) section\n_main:\n1000004d8:\tc3\tretq\n' | refused 'without --macho'
	printf '....[Hottest Region 1]....\n   0x00007f0000001000:   ret\n' | refused "JMH's perfasm"
	printf "Samples: 75  of event 'cpu-clock'\nPercent\n 1c:   ret\n" | refused 'use perf annotate --stdio'
	printf 'tub:\tfile format ELF64-x86-64\n' | refused 'llvm-objdump 10 or older'
	printf '0000000000401000 sweep:\n' | refused 'llvm-objdump 10 or older'
	printf '401002: 74 05\tje\t5 <sweep+0x9>\n' | refused 'llvm-objdump 10 or older'
	printf '401002: 74 f0\tje\t-16 <sweep+0x9>\n' | refused 'llvm-objdump 10 or older'
	printf '8: 40 00 00 b4\tcbz\tx0, #8 <sweep+0x10>\n' | arch=arm64 refused 'llvm-objdump 10 or older'
	printf 'MZ\220\0\3\0' | refused 'PE or COFF'
	printf '\317\372\355\376\7\0\0\1' | refused 'Mach-O file'
	printf 'Dump of assembler code for function f:\n 0x8 <+8>:\tret\n 0x4 <+4>:\tnop\n' | refused 'use /s'
	echo 'Dear all, it crashes.' | refused 'no instructions here'
}

test_verify_tells_of_an_object_listed_without_relocations() {
	cat >listing <<-END
		tub.o:     file format elf64-littleaarch64
		0000000000000000 <sweep>:
		   0:	b4000040 	cbz	x0, 8 <sweep+0x8>
		   4:	94000000 	bl	0 <rinse>
		   8:	d65f03c0 	ret
	END
	run 0 xanno verify listing
	has err 'made without -r; placeholders, which are not judged: 1'
	sed -i 's/x0, 8 <sweep+0x8>/x0, 4 <sweep+0x4>/' listing
	run 1 xanno verify listing
}

test_a_wrapped_row_is_joined_or_refused() {
	local listing keys='address kind target symbol ref indirect'
	for listing in "$top"/corpus/{x86_64,arm64,s390,alpha}/{flow,kernel}/gnu-2.40.objdump; do
		records "$keys" "$listing" >wanted
		expand "$listing" | fold -s -w 60 | sed 's/^/> /' >mail
		records "$keys" mail 2>err | is wanted
		is err </dev/null
	done
	printf '%s\n' $'1000:\t92800000\tmov\tx0, #0xffffffffffffffff' '// #-1' $'1004:\t94000002\tbl\t100c' '<drain>' \
		'n += 2;' $'1008:\t94000002\tbl\t1010' '<spill>' | records symbol --arch arm64 | grep . | is <(printf '%s\n' drain spill)
	printf '1000:\td2 07 f0 c0 10 28\tmvc\n192(8,%%r15),40(%%r1)\n' | records operands --arch s390x | is <(echo '192(8,%r15),40(%r1)')
	printf '401000:\tc3\tret\n\n0000000000401001\n<drain>:\n401001:\tc3\tret\n' | refused 'listing:4: this heading has been wrapped'
	printf '401000:\tc3\tret\n\n00401001 <tank<int,\nchar>::f()>:\n401001:\tc3\tret\n' | refused 'listing:4: this heading has been wrapped'
	printf '401000:\teb 02\tjmp\n\n401002:\tc3\tret\n' | refused 'listing:1: this line has been wrapped'
	printf '401000:\teb 02\tjmp    401004 <tank<int> as\n' | refused 'listing:1: this line has been wrapped'
	printf '1000:\tf850 f100\tldr.w\tpc, [r0, <undefined>]\n' | run 0 xanno annotate --arch arm
	printf '0x401000 <f>:\tjmp    0x401019\n<f+25>\n' | refused 'listing:1: this line has been wrapped'
	printf '0:\te8 00 00 00 00\tcall   5 <f+0x5>\n\t1: R_X86_64_PLT32\ndrain-0x4\n' | refused 'listing:2: this line has been wrapped'
}

test_rows_that_a_terminal_broke_are_not_misread() {
	local listing width
	for listing in "$top"/corpus/{x86_64,arm64,s390,alpha}/profile/gnu-2.40.objdump; do
		xanno annotate "$listing" | tr -d ' \t' >wanted
		for width in 40 43 50; do
			expand "$listing" | fold -w "$width" >broken
			if xanno annotate --arch "$(basename "${listing%/*/*}")" broken >out 2>err; then
				tr -d ' \t' <out | is wanted
			else
				has err 'has been wrapped'
			fi
		done
	done
	printf '401000:\te8 00 00 00 00\tcall   401005 <free@@GLI\nBC_2.2.5>\n' | refused 'listing:1: this line has been wrapped'
	printf '401000:\t48 8b 47 08\tmov    0x8(%%rd\ni),%%rax\n' | refused 'listing:1: this line has been wrapped'
	printf '40100%d:\tc3\tret\nWarning: once more.\n' 0 1 2 | run 0 xanno annotate --arch x86_64
	printf '401000:\tc3\tret\nThat is all.\n' | run 0 xanno annotate --arch x86_64
}

test_markup_is_removed_from_rows_and_not_from_source() {
	local listing=$top/corpus/x86_64/cxx-names/gnu-2.40.objdump tags
	xanno annotate "$listing" >wanted
	for tags in '<pre> </pre>' '{code:cpp} {code}' '{noformat} {noformat}' '[code] [/code]'; do
		printf '%s' "${tags% *}" "$(sed '1d; s/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' "$listing")" "${tags#* }" |
			xanno annotate | is wanted
	done
	sed 's/$/<br>/' "$listing" | xanno annotate | is wanted
	printf '%s\n' '0000000000401000 <f>:' 'puts("&lt;br&gt;");' $'  401000:\te8 00 00 00 00\tcall   401005 <br>' \
		$'  401005:\te8 00 00 00 00\tcall   40100a <a&lt;b>' |
		xanno annotate --arch x86_64 --source >out
	has out '; puts("&lt;br&gt;");'
	has_unpadded out 'call br'
	has_unpadded out 'call a&lt;b'
}

test_a_diff_of_listings_is_refused() {
	local old=$top/corpus/x86_64/flow/gnu-2.40.objdump option
	sed 's/\tret/\tnop/' "$old" >new
	for option in -u -c --normal; do
		{ diff "$option" "$old" new || :; } | refused 'this is a diff of two listings'
	done
}

test_what_gdb_says_between_rows_is_no_row() {
	printf '%s\n' '0x0000000000401005 in f (n=3) at f.c:2' "1: x/2i \$pc" '2: n = 3' \
		$'=> 0x401005 <f+5>:\tin     (%dx),%al' $'   0x401006 <f+6>:\tret' >listing
	[[ $(records mnemonic --arch x86_64 listing | xargs) == 'in ret' ]]
}

test_old_llvm_prints_distances_on_riscv() {
	printf '1000:\tcb81\tbeqz\ta5,1010 <tank<int, long>+0x10>\n' | records target --arch riscv64 | is <(echo 0x1010)
	printf '%s\n' '0000000000001000 <f>:' $'    1000: 81 cb\tbeqz\ta5, 16 <f+0x10>' \
		$'    1002: fd bf\tj\t-2 <f>' >listing
	[[ $(records target --arch riscv64 listing | xargs) == '0x1010 0x1000' ]]
	run 0 xanno verify --arch riscv64 listing
	printf '8: 07 00 00 9a\tbls\t#28 <f+0x2c>\n' | arch=arm refused '(on Arm, 12)'
}

test_a_refusal_names_the_true_cause() {
	printf '  1.20 │      test   %%rdi,%%rdi\n       │    ↓ je     d\n' | refused 'use perf annotate --stdio'
	echo '[    6.000001] PGD 1a2b067 P4D 1a2b067 PUD 1a2c067 PMD 0' | refused 'log has no fault'
}

run_tests "$@"
