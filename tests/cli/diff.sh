#!/usr/bin/env bash
# xanno diff, and the summary that opens a failing check.
. tests/regressions.sh

# changed SED-SCRIPT: compares the listing with an edited copy.
changed() {
	pump >old
	sed "$1" old >new
	run 1 xanno diff old new
}

test_same_listing_however_saved() {
	pump >old
	sed 's/^/> /; s/$/\r/' old | run 0 xanno diff old -
	is out <<<'7 rows compared: no difference'
}

test_spelling() {
	changed 's/call /callq/; s/ret$/retq/'
	is out <<-'END'
		spelling: ret → retq: 2 rows
		    pump+0xc: '← ret' is now '← retq'
		spelling: call → callq: 1 row
		    pump: '→ call drain' is now '→ callq drain'
		7 rows compared: no kind or target changed
	END
}

test_bytes_tell_fixed_from_regressed() {
	changed 's/jne /jxx /; s/40100c <pump+0xc>/401005 <pump+0x5>/'
	has out 'kind, regressed: conditional jump → other (jxx): 1 row'
	has out 'target, regressed: moved (je): 1 row'
	has out '0 rows fixed and 2 regressed'
	run 1 xanno diff new old
	has out 'kind, fixed: other → conditional jump (jne): 1 row'
	has out '2 rows fixed and 0 regressed'
}

test_one_side_lends_its_bytes() {
	local strip='s/\t[0-9a-f ]*\t/\t/'
	changed "s/jne /jxx /; $strip"
	has out 'kind, regressed:'
	sed -i "$strip" old
	run 1 xanno diff old new
	has out 'kind: conditional jump → other'
}

test_what_disassemblers_may_differ_in() {
	changed 's/f0 ff 07.*/f0\tlock\n  401006:\tff 07\tincl (%rdi)/; s/40100d <drain>$/0x40100d/; s/\tnop/\t(bad)/'
	has out 'layout: a prefix on a row of its own: 1 row'
	has out 'symbol: name lost: 1 row'
	has out 'layout: no longer decoded: 1 row'
	has out 'no kind or target changed'
}

test_sections_whose_addresses_repeat() {
	local folder=$top/corpus/x86_64/relocations
	run 1 xanno diff "$folder/gnu-2.40.objdump" "$folder/llvm-19.objdump"
	lacks out 'rows dropped'
	has out 'no kind or target changed'
}

test_crowded_cause_is_folded() {
	local folder=$top/corpus/x86_64/prefixes
	run 1 xanno diff "$folder/gnu-2.40.objdump" "$folder/llvm-19.objdump"
	[[ $(grep -c ^spelling out) == 6 ]]
	has out ' more: '
	run 1 xanno diff --all "$folder/gnu-2.40.objdump" "$folder/llvm-19.objdump"
	(($(grep -c ^spelling out) > 12))
	lacks out ' more: '
}

test_other_code() {
	changed 's/74 00/75 00/; /40100d:/d'
	has out 'code: the bytes differ: 1 row'
	has out 'layout: rows dropped: 1 row'
	sed 's/4010/5010/g' old >new
	refuses 'no instruction in common' xanno diff old new
	refuses 'different architectures' xanno diff old "$top/corpus/arm64/cbz-tbz/gnu-2.40.objdump"
	refuses 'two files or two subjects' xanno diff old self
	refuses 'absent: No such file' xanno diff old absent
}

test_subjects() {
	pump_corpus
	cp -r corpus/x86_64/pump corpus/x86_64/twin
	run 0 xanno diff self self
	forgetful broken jne
	run 1 xanno diff self xanno:./broken
	has out 'kind, regressed: conditional jump → other (jne): 2 rows in 2 cases'
	subject wider '' '/^{/!s/ret$/ret /; /^{/!s/^  */& /'
	run 1 xanno diff self xanno:./wider '*/twin'
	has out 'layout: '
	has out '1 input compared: no kind or target changed'
}

test_bytes_do_not_judge_validity() {
	pump_corpus
	subject doubter '' '/incl/s/"other"/"invalid"/; /jne/s/"jump"/"invalid"/'
	run 1 xanno diff self xanno:./doubter
	has out 'kind: other → invalid (lock incl)'
	has out '0 rows fixed and 1 regressed'
}

test_subjects_that_fail() {
	pump_corpus
	subject crasher '' '' 'kill -SEGV $$'
	run 1 xanno diff self xanno:./crasher
	has out 'failure: only NEW crashes on 1 input'
	run 1 xanno diff self xanno:true
	has out 'rows dropped: 7 rows'
	refuses 'nothing was compared' xanno diff xanno:false xanno:false
	refuses 'nothing was compared' xanno diff xanno:true xanno:true
	refuses 'nothing was compared' xanno diff xanno:echo xanno:echo
	refuses 'would not start' xanno diff self xanno:./absent
}

test_check_blames_the_parser() {
	pump_corpus
	run 0 xanno bless
	forgetful broken jne
	run 1 xanno check --subject xanno:./broken
	head -n 3 out >opening
	is opening <<-'END'
		kind, regressed: conditional jump → other (jne): 1 row in 1 case
		    x86_64/pump pump+0x8: '↑ jne 0' is now 'jne 401000 <pump>'
		The parser moved, or its input did: rows are read differently.
	END
	sed -i 's/\(je  *\)c/\15/; s/\(call  *\)drain/\1leak/; s/incl/inc/' golden/x86_64/pump/*
	run 1 xanno check
	has out 'target, fixed: moved (je): 1 row'
	has out 'symbol: another name: 1 row'
	has out 'spelling: lock inc → lock incl: 1 row'
}

test_check_reads_on_past_a_row_that_a_golden_lacks() {
	pump_corpus
	run 0 xanno bless
	sed -i '/lock incl/d; s/je  /jz  /; s/^drain:/sink:/; /nop/a\       hlt' golden/x86_64/pump/*
	run 1 xanno check
	has out 'layout: rows added: 1 row'
	has out "drain: 'hlt'"
	has out 'spelling: jz → je: 1 row'
	has out 'symbol: in a function of another name: 1 row'
}

test_check_knows_the_arrow_of_a_return_thunk() {
	copy_cases x86_64/kernel
	sed -i 's/← jmp /← jmpq /' golden/x86_64/kernel/gnu-2.40.default.txt
	run 1 xanno check
	has out 'spelling: jmpq → jmp: 2 rows'
	lacks out 'ret → jump'
}

test_check_blames_the_formatter() {
	local script
	pump_corpus
	run 0 xanno bless
	for script in 's/^/ /' 's/→/->/; s/↑/^/' 's/jne/JNE/' 's/^\([a-z]*\):$/<\1>/'; do
		subject restyled '' "/^{/!{$script}"
		run 1 xanno check --subject xanno:./restyled
		[[ $(head -n 1 out) == 'layout: the default view: '* ]]
		has out 'Only the formatter moved'
	done
}

# differ_in_variable COMPILER FLAG...: two objects whose bytes are equal, and whose variables are not.
differ_in_variable() {
	local name
	need "$1" hosts
	for name in aa bb; do
		echo "extern int $name; int pump(void) { return $name; }" |
			"$@" -O2 -fno-pic -c -x c -o "$name.o" -
	done
	run 0 xanno diff aa.o aa.o
	run 1 xanno diff aa.o bb.o
	has out 'target: relocated to another symbol'
}

test_objects_that_use_another_variable() {
	differ_in_variable gcc -m32
	has out "'mov 0x0,%eax R_386_32 aa' is now 'mov 0x0,%eax R_386_32 bb'"
	differ_in_variable aarch64-linux-gnu-gcc
	has out '(adrp, ldr): 2 rows'
}

test_each_part_of_a_relocation_counts() {
	cp "$top/corpus/x86_64/relocations/gnu-2.40.objdump" old
	sed '/R_X86_64_32\t/s/$/+0x8/' old | run 1 xanno diff old -
	has out 'target: relocated with another addend (mov): 1 row'
	sed 's/R_X86_64_32\t/R_X86_64_SIZE32\t/' old | run 1 xanno diff old -
	has out 'target: another type of relocation (mov): 1 row'
	sed '/R_X86_64_32\t/d' old | run 1 xanno diff old -
	has out 'target: relocation lost (mov): 1 row'
	sed '/R_X86_64_/d' old | run 1 xanno diff old -
	has out 'symbol: data reference lost: 4 rows'
}

test_gnu_and_llvm_agree_on_relocations() {
	local folder
	for folder in "$top"/corpus/{mips/relocations-64,sparc/unknown-relocation}; do
		run 1 xanno diff --all "$folder/gnu-2.40.objdump" "$folder/llvm-19.objdump"
		lacks out relocat
	done
}

test_examples() {
	pump >old
	sed 's/\tjne /\tqjne /; s/\tje /\tqje /; s/ret$/retq/' old >new
	run 1 xanno diff --examples 1 old new
	is_unpadded out <<-'END'
		kind, regressed: conditional jump → other (qjne, qje): 2 rows
		    pump+0x8: '↑ jne 0' is now 'qjne 401000 <pump>'

		  Mnemonics: qjne, qje

		  Before:

		    ↑ jne 0

		  After:

		    qjne 401000 <pump>

		spelling: ret → retq: 2 rows
		    pump+0xc: '← ret' is now '← retq'

		  Mnemonics: retq

		  Before:

		    c: ← ret

		  After:

		    ← retq

		7 rows compared: 0 rows fixed and 2 regressed
	END
}

test_examples_name_every_mnemonic_and_prefer_unlike_rows() {
	local listing=$top/corpus/s390/compare-and-branch/gnu-2.40.objdump name
	sed -E 's/\t(c[a-z]*j[a-z]*)\t/\tq\1\t/' "$listing" >new
	run 1 xanno diff --examples 3 "$listing" new
	sed -n '/Mnemonics:/,/^$/p' out >named
	grep -oP '\t\Kqc\w+' new | sort -u >planted
	(($(wc -l <planted) > 8))
	while read -r name; do
		grep -qw "$name" named || fail "$name is not named"
	done <planted
	! grep '.\{73\}' named || fail 'too wide for a commit message'
	printf '0000000000000000 <pump>:\n' >old
	printf '   %s:\t%s\n' 0 'add %eax,%ebx' 2 'add %eax,%ecx' 4 'add %eax,%edx' 6 'sub %eax,%ebx' >>old
	sed s/eax/esi/ old | run 1 xanno diff --arch x86_64 --examples 2 old -
	sed -n '/After:/,$p' out >after
	has_unpadded after 'add %esi,%ebx'
	has_unpadded after 'sub %esi,%ebx'
	[[ $(grep -c esi after) == 2 ]]
}

run_tests "$@"
