#!/usr/bin/env bash
# Names in real programs: against the unstripped file, the compiler and the linker.
. tests/lib.sh

test_libc_has_its_static_functions_with_its_debug_file() {
	local libc=/lib/x86_64-linux-gnu/libc.so.6
	[[ ${CI:-} || -d /usr/lib/debug/.build-id && -f $libc ]] || skip "run 'scripts/setup real'"
	run 0 xanno annotate --function _int_malloc "$libc"
	has out '"malloc(): invalid size (unsorted)"'
	has out malloc_consolidate
	# Each name that the stripped file gives must lie at the same place with the debug file.
	records 'target symbol_offset' "$libc" | sort -u >known
	records 'target symbol symbol_offset' --debug-dir= "$libc" | awk 'NF > 1 { print $1 ($3 ? " " $3 : "") }' |
		sort -u >named
	(($(wc -l <named) > 1000))
	comm -13 known named | is /dev/null
}

test_a_stripped_go_program_has_the_functions_of_the_whole_one() {
	need go real
	printf 'package main\nimport "fmt"\nfunc main() { fmt.Println(1) }\n' >main.go
	GOCACHE=$PWD/cache GO111MODULE=off go build -o whole main.go
	strip whole -o stripped
	records 'address function' whole | grep -E ' (main|fmt)\.[A-Za-z]+$' >wanted
	(($(wc -l <wanted) > 100))
	records 'address function' stripped | grep -xFf wanted | is wanted
}

test_more_sections_than_an_elf_header_can_count() {
	seq 66000 | awk '{ printf ".section .text.f%d,\"ax\"\nf%d: call f%d\n.size f%d,5\n", $1, $1, 66001 - $1, $1 }' |
		as -o object
	xanno annotate --format=json --function f1 --function f66000 object | jq -r .symbol >out
	printf '%s\n' f66000 f1 | is out
}

# The labels that the compiler wrote into the table, as addresses.
labels_in_table() {
	sed -nE 's/^\s+\.(long|quad|byte|2byte|hword|gprel32)\s+\(?([.$]L(BB)?[0-9_]+).*/\2/p' source.s >labels
	nm --special-syms object | awk 'NR == FNR { wanted[$1]; next } $3 in wanted && $2 == "t" { print $1 }' labels - |
		sed 's/^0*/0x/' | sort -u
}

test_jump_tables_have_the_compilers_labels() {
	local target compiler flags
	need clang-19 corpus
	for target in {x86_64,aarch64,s390x,alpha}-linux-gnu; do
		for compiler in "$target-gcc" "clang-19 --target=$target -mllvm -aarch64-min-jump-table-entries=4"; do
			[[ $compiler != clang*alpha* ]] || continue
			for flags in '-O1 -fno-pie' '-O2 -fPIC' '-O3 -fno-pie'; do
				# shellcheck disable=SC2086 # these are several words
				$compiler $flags -fno-asynchronous-unwind-tables -S "$top/corpus/x86_64/names/source.c" -o source.s
				$compiler -w -Wa,-L -c source.s -o source.o 2>/dev/null
				"$target-ld" -e 0 --unresolved-symbols=ignore-all --discard-none source.o -o object
				labels_in_table >wanted
				(($(wc -l <wanted) == 12)) || fail "$compiler $flags: no table"
				xanno annotate --format=json object | jq -r '.targets[]?' | sort | is wanted
			done
		done
	done
}

test_the_linkers_check_fails_on_a_wrong_or_a_missing_address() {
	local edit
	need aarch64-linux-gnu-gcc hosts
	echo 'int main(void) { return 0; }' | aarch64-linux-gnu-gcc -static -Wl,--emit-relocs -x c - -o program
	for edit in '100,$ s/\("ref":"0x4\)9/\1a/' 's/"ref":"[^"]*0",//'; do
		printf '#!/bin/sh\n%q "$@" | sed %q\n' "$xanno" "$edit" >planted
		chmod +x planted
		XANNO=$PWD/planted run 1 "$top/scripts/check-references" aarch64-linux-gnu=program
		cat out >>all
	done
	has all '  wrong: 0x4a'
	has out ', 0 wrong'
}

# lacks_no_branch FILE: the search of raw code finds each direct branch that objdump shows in .text.
lacks_no_branch() {
	objdump -d -j .text "$1" | xanno annotate --format=json - | grep -F '"target"' |
		jq -r 'select(.indirect | not) | .address + " " + .target' | sort >listed
	"$build/tests/tools/branches" <"$1" | sort >found
	[[ -s listed ]]
	comm -23 listed found | is /dev/null || fail "$1"
}

test_the_search_of_raw_code_finds_every_direct_branch() {
	local file
	for file in "$top"/corpus/{x86_64,i386,arm64,s390,alpha,arm,mips}/rare-paths/object \
		"$top"/corpus/{s390/compare-and-branch,mips/{branches,release-6},arm/c-thumb,powerpc/ways-in}/object \
		/lib/x86_64-linux-gnu/libm.so.6; do
		lacks_no_branch "$file"
	done
}

run_tests "$@"
