#!/usr/bin/env bash
# Real and very large input: nothing is dropped, and the limits hold.
. tests/lib.sh

# rows COUNT TEXT: one function of that many like rows.
rows() {
	awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf "%8x:\t%s\n", i, text }'
}

test_no_instruction_of_a_libc_is_dropped() {
	local package libc
	for package in "libc6:$(dpkg --print-architecture)" libc6-{arm64,s390x}-cross libc6.1-alpha-cross; do
		libc=$(dpkg -L "$package" | grep -E '/libc\.so\.6(\.1)?$') || skip "$package is not installed"
		objdump -d "$libc" >listing
		sed -nE 's/^ *([0-9a-f]+):\t[^\t]*\t.*/0x\1/p' listing >expected
		(($(wc -l <expected) > 200000))
		xanno annotate --format=json listing | grep -oP '"address":"\K\w+' | cmp expected
		xanno annotate --format=json -j1 "$libc" >whole
		grep -oP '"address":"\K\w+' whole | cmp expected
		xanno annotate --format=json -j3 "$libc" | cmp whole
	done
}

test_five_million_jumps_to_one_row() {
	rows 5000000 'jmp    0x0' | xanno annotate --arch x86_64 --jump-counts | sed -n '2p;$=' >out
	printf '%s\n' '5000000 0: ↑ jmp 0' 5000001 | is_unpadded out
}

test_a_function_past_the_limit_is_refused() {
	refuses ':10000001: this function passes the limit of 10 million instructions' \
		xanno annotate --arch x86_64 <(rows 10000001 nop)
}

test_lines_of_brackets() {
	local pattern brackets row
	for pattern in '<' '< ' '<>' 'a: '; do
		brackets=$(printf '%500000s' '' | sed "s/ /$pattern/g")
		for row in {10..29}; do
			echo "  $row:	call   0 $brackets>"
		done | xanno annotate --arch x86_64 | wc -l >count
		is count <<<21
	done
}

run_tests "$@"
