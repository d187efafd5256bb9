#!/usr/bin/env bash
# What an ELF file tells and its listing cannot: the symbols behind a section's name, and labels.
. tests/lib.sh

# places ARCH/CASE OPTIONS...: each row that has a place, as "function+offset place".
places() {
	xanno annotate --format=json "$top/corpus/$1/object" "${@:2}" | jq -r '
		select(.symbol or .ref_symbol or .ref) | "\(.function)+\(.offset) " +
		"\(.symbol // .ref_symbol // .ref)+\(.symbol_offset // .ref_offset // 0)" +
		if .local then " local" else "" end'
}

test_a_static_symbol_is_named_after_its_section_in_a_relocation() {
	places mips/relocated-local-jumps | tail -n 1 >out
	is out <<<'pump+28 drain+0'
	places x86_64/static-symbols >out
	is out <<-END
		step+0 tally+0
		step+6 .rodata+4
		start+0 step+0
	END
}

test_data_past_the_end_of_a_symbol_is_not_named_after_it() {
	places x86_64/unnamed-data >out
	is out <<-END
		pump+0 tally+4
		pump+6 0x40101d+0
		pump+13 0x401025+0
	END
}

test_a_jump_to_one_of_clangs_labels_is_local() {
	records 'kind local function' "$top/corpus/riscv/c-clang-object/object" >out
	has out 'jump true'
	lacks out .L0
	xanno annotate "$top/corpus/riscv/c-clang-object/object" >out
	lacks out .L0
}

test_sections_that_share_a_name_keep_their_own_symbols() {
	need x86_64-linux-gnu-as corpus
	x86_64-linux-gnu-as -o object <<-END
		.macro function name, id, body
		.section .text,"ax",@progbits,unique,\\id
		.type \\name,@function
		\\name: \\body
		.size \\name,.-\\name
		.endm
		function rinse, 1, "nop; nop; nop; ret"
		function drain, 2, "ret"
		function pump, 3, "call drain; call rinse; ret"
	END
	records 'function symbol' object | uniq >out
	printf '%s\n' rinse drain 'pump drain' 'pump rinse' pump | is out
	records 'function mnemonic' object --function drain | is <(echo 'drain ret')
}

test_descriptors_are_followed_in_an_object_file() {
	places powerpc/dot-symbols --function Lookup >out
	has out ' step+0'
	records 'kind mnemonic' "$top/corpus/powerpc/dot-symbols/object" --function step >out
	has out 'ret blr'
}

test_a_loop_of_one_row_is_no_placeholder_in_the_object_itself() {
	need s390x-linux-gnu-as hosts
	echo 'pump: jg pump' | s390x-linux-gnu-as -o pump.o
	records 'target local' pump.o | head -n 1 | is <(echo '0x0 true')
}

run_tests "$@"
