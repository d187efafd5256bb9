#!/usr/bin/env bash
# xanno verify and sweep, and the judge's hold on check and bless.
. tests/lib.sh

flow=$top/corpus/arm64/cbz-tbz/gnu-2.40.objdump

# A subject that is this xanno with its output passed through a sed script.
broken_xanno() {
	printf '%s\n' "$1" >edit.sed
	printf '#!/bin/sh\n"%s" "$@" | sed -f "%s/edit.sed"\n' "$xanno" "$PWD" >broken
	chmod +x broken
}

# The same for objdump.
broken_objdump() {
	need objdump build
	printf '%s\n' "$1" >edit.sed
	printf '#!/bin/sh\nobjdump "$@" | sed -f "%s/edit.sed"\n' "$PWD" >broken
	chmod +x broken
}

test_right_words_pass() {
	run 0 xanno verify - <"$flow"
	is out <<<'stdin: 15 instructions judged (9 branches), 0 not judged, no disagreement'
}

test_wrong_words_are_grouped_by_mnemonic() {
	sed 's/\ttbnz\t/\ttbset\t/' "$flow" >listing
	run 1 xanno verify listing
	is out <<-'END'
		arm64 tbset: wrong kind in 2 rows
		  listing:14: 401018:  b7f800c3  tbset x3, #63, 401030 <hot+0x30>
		  read as:   other
		  bytes say: local conditional jump to 0x401030
		  the first is from arch/arm64/words.c, the second from arch/arm64/bytes.c
		  for a new spelling, add it to the table in words.c
		listing: 15 instructions judged (9 branches), 0 not judged, 2 disagreements
	END
	run 1 xanno verify listing listing absent
	has out 'wrong kind in 4 rows'
	has err 'absent: No such file'
}

test_nothing_to_judge_is_an_error() {
	local bare=$top/corpus/arm64/dialects/gnu-2.40+no-bytes.objdump
	refuses 'no raw bytes' xanno verify "$bare"
	has out 'without bytes'
	refuses 'no raw bytes' xanno verify "$flow" "$bare"
	refuses 'needs FILE' xanno verify
}

test_data_is_counted_apart() {
	run 0 xanno verify "$top/corpus/arm64/compare-and-branch/gnu-2.40.objdump"
	has out '2 instructions judged (2 branches), 8 not judged (8 data or invalid)'
}

test_an_elf_file_is_disassembled() {
	need objdump build
	cp "$top/corpus/x86_64/relocations/object" object
	run 0 xanno verify object
	mv out own
	run 0 xanno verify --subject "xanno:'$xanno'" object
	is out <own
}

test_each_fault_of_another_xanno_is_caught() {
	local edit fault
	while IFS='|' read -r edit fault; do
		broken_xanno "$edit"
		run 1 xanno verify --subject xanno:./broken "$flow"
		has out "$fault"
	done <<-'END'
		s/"kind":"ret"/"kind":"invalid"/|ret: wrong kind in 2 rows
		s/,"conditional":true//|cbz: wrong condition
		s/"target":"0x401030"/"target":"0x401034"/|cbz: wrong target
		s/,"local":true//|cbz: wrong locality
		s/↑/↓/|tbz: wrong arrow or offset
		s/w2, #13, //|tbz: lost operand
		s/"symbol":"hot"/"symbol":"cold"/|cbz: wrong name
		s/"jump_sources":[0-9]*/"jump_sources":99/|wrong jump count
		s/^ *30:/31:/|wrong label
		s/^ *30://|lost label
		/^{/!{/fmov/d}|fmov: lost row in 1 row
		/^{/!{/fmov/p}|fmov: not in the listing
		/fmov/d|read as:   nothing
		/fmov/p|fmov: not in the listing
		d|15 disagreements
	END
}

test_a_subject_that_fails_is_trouble() {
	refuses 'exited with status 1' xanno verify --subject xanno:false "$flow"
	refuses 'not a record' xanno verify --subject xanno:echo "$flow"
}

test_bless_refuses_wrong_words() {
	copy_cases arm64/cbz-tbz
	cp -r golden before
	sed -i 's/\ttbnz\t/\ttbset\t/' corpus/arm64/cbz-tbz/gnu-2.40.objdump
	run 1 xanno bless
	has out 'refused golden/arm64/cbz-tbz/gnu-2.40.default.txt: the bytes disagree in 2 rows'
	has out 'refused golden/arm64/cbz-tbz/gnu-2.40.raw.txt'
	diff -r before golden
}

test_bless_refuses_a_wrong_subject() {
	copy_cases arm64/cbz-tbz
	cp -r golden before
	broken_xanno 's/↑/↓/'
	run 1 xanno bless --subject "xanno:'$PWD/broken'"
	has out 'wrong arrow'
	diff -r before golden
}

test_bless_writes_nothing_if_it_refuses_anything() {
	copy_cases arm64/cbz-tbz alpha/flow
	rm -r golden/alpha
	cp -r golden before
	# shellcheck disable=SC2016
	printf '#!/bin/sh\ncase "$*" in *--raw*json*) ;; *--raw*) edit=\\$d; esac\n"%s" "$@" | sed "$edit"\n' \
		"$xanno" >broken
	chmod +x broken
	run 1 xanno bless --subject "xanno:'$PWD/broken'"
	has out 'refused golden/arm64/cbz-tbz/gnu-2.40.raw.txt'
	lacks out 'refused golden/arm64/cbz-tbz/gnu-2.40.default.txt'
	has out '0 written'
	diff -r before golden
}

test_check_fails_though_the_golden_matches() {
	mkdir -p {corpus,golden}/arm64/typo
	sed 's/\ttbnz\t/\ttbset\t/' "$flow" >corpus/arm64/typo/typed.objdump
	xanno annotate corpus/arm64/typo/typed.objdump >golden/arm64/typo/typed.default.txt
	run 1 xanno check
	has out 'arm64 tbset: wrong kind in 2 rows'
	lacks out 'To accept it'
}

test_sweep_passes_and_keeps_its_files() {
	need objdump build
	run 0 xanno sweep --arch s390x --keep 'kept here'
	has out 's390+default: '
	lacks out x86_64
	run 0 xanno verify 'kept here/s390+default.elf'
	has out 'no disagreement'
	has 'kept here/s390+31-bit.objdump' elf32-s390
}

test_sweep_finds_new_mnemonics() {
	broken_objdump 's/\tbrct\t/\tjct\t/; s/\tlarl\t/\tleap\t/'
	run 1 xanno sweep --arch s390 --objdump ./broken
	has out 's390 jct: wrong kind'
	has out 's390 leap: an address that neither reader knows'
}

test_sweep_does_not_pass_on_too_little() {
	broken_objdump 2000q
	run 2 xanno sweep --arch s390 --objdump ./broken
	has err 'listed only'
	broken_objdump '/\tbrct\t/d'
	run 2 xanno sweep --arch s390 --objdump ./broken
	has err ' bytes'
	broken_objdump '/\tbrct\t/s/\ta7 .6/\ta7 08/; s/\tbrct\t\([^,]*\),.*/\tlhi\t\1,0/'
	run 2 xanno sweep --arch s390 --objdump ./broken
	has err 'branches that were written were not judged'
	run 2 xanno sweep --arch s390 --objdump true
	has err 'printed no instructions'
	refuses 'exited with status 1' xanno sweep --arch s390 --objdump false
	refuses 'unknown architecture' xanno sweep --arch vax
}

test_zcmp_is_told_from_the_store_that_it_replaces() {
	local zcmp=$top/corpus/riscv/zcmp/llvm-19.objdump
	sed 's/cm.popretz/cm.leave/; s/cm.jalt/cm.jt/' "$zcmp" >listing
	run 1 xanno verify listing
	has out 'riscv cm.leave: wrong kind'
	has out 'riscv cm.jt: wrong kind'
	sed 's/cm\..*/fsd\tfs4, 0x38(sp)/' "$zcmp" >listing
	run 0 xanno verify listing
	has out '7 instructions judged (0 branches)'
}

test_the_judge_knows_these_odd_spellings() {
	printf '0:\t7c 03 e8 3b\t.set\tpush\n' | run 0 xanno verify --arch mipseb -
	printf '0:\tae2f21eb\tsufge<illegal precision>z\tf2, f7, #3.0\n4:\te12fff1e\tbx\tlr\n' |
		run 0 xanno verify --arch armel -
}

test_a_name_may_hold_the_mark_of_a_bad_instruction() {
	printf '1002:\t3901\tsubs\tr1, #1\n1004:\td1fd\tbne.n\t1002 <??loop>\n' | run 0 xanno verify --arch armel -
	has out '2 instructions judged (1 branch)'
}

# is_a_store_to_level TARGET [OPTION] <SOURCE: the last row before the return is, and is judged so.
is_a_store_to_level() {
	need "$1-linux-gnu-gcc" hosts
	cat - <(printf '.local level\n.comm level,64,16\n') |
		"$1-linux-gnu-gcc" "${@:2}" -nostdlib -shared -x assembler - -o object
	xanno annotate object | grep -B1 ' ret' | grep -q '# level$'
	run 0 xanno verify object
}

test_a_number_beside_a_memory_operand_is_no_displacement() {
	is_a_store_to_level aarch64 <<<'pump: adrp x8, level; add x8, x8, :lo12:level; strb w9, [x8], #16; ret'
	is_a_store_to_level x86_64 -m32 <<-'END'
		pump:	call 1f
		1:	pop %ebx
			add $_GLOBAL_OFFSET_TABLE_+(.-1b),%ebx
			lea level@GOTOFF(%ebx),%eax
			movl $50,(%eax)
			ret
	END
}

test_a_branch_that_only_the_words_know_points_at_the_decoder() {
	printf '0:\t00b5145b\tbeq\ta0,a1,0x8\n' | run 1 xanno verify --arch riscv64 -
	has out 'the first is from arch/riscv/words.c, the second from arch/riscv/bytes.c'
	has out 'decode its format in bytes.c too'
}

# Each row jumps to the first or to the last, so labels and counts reach across the windows.
test_a_long_function_is_judged_to_its_last_row() {
	awk 'BEGIN {
		for (i = 0; i < 70000; i++) {
			to = i % 2 ? 0 : 69999
			printf "%8x:\t%02x%06x \t%s\t0x%x\n", 4 * i, to < i ? 23 : 20, (to - i + 2^24) % 2^24, "b", 4 * to
		}
	}' >listing
	run 0 xanno verify --arch arm64 listing
	has out '70000 instructions judged (70000 branches)'
	sed -i '1s/\tb\t/\tbl\t/; 40000s/\tb\t/\tbl\t/; $s/\tb\t/\tbl\t/' listing
	run 1 xanno verify --arch arm64 listing
	has out 'arm64 bl: wrong kind in 3 rows'
	has out ' 3 disagreements'
}

run_tests "$@"
