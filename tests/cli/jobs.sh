#!/usr/bin/env bash
# Workers share a file's functions, and nothing that a user sees may depend on how many they are.
. tests/lib.sh

# functions COUNT [ODD-ROW]: a typed listing with many short functions, some long ones and one huge
# one. Every hundredth ends in the odd row.
functions() {
	awk -v count="$1" -v odd="${2:-c3\tret}" 'BEGIN {
		print "pump:     file format elf64-x86-64"
		for (f = 1; f <= count; f++) {
			printf "\n%016x <f%d>:\n", start = at, f
			for (rows = f == 450 ? 140000 : f % 97 ? f % 50 : 5000; rows--; at += 2)
				printf "%8x:\t%s\n", at, rows % 9 ? "89 c8\tmov    %ecx,%eax" : \
					sprintf("eb fe\tjmp    %x <f%d+0x%x>", at, f, at - start)
			printf "%8x:\t%s\n", at++, f % 100 ? "c3\tret" : odd
		}
	}'
}

# agree STATUS ARGUMENT...: leaves the output and messages of -j1 in ./one and ./one.err.
agree() {
	local jobs
	run "$1" xanno "${@:2}" -j1
	mv out one
	mv err one.err
	for jobs in 2 7; do
		run "$1" xanno "${@:2}" -j$jobs
		cmp one out
		cmp one.err err
	done
}

test_output_is_joined_in_order() {
	functions 900 >listing
	agree 0 annotate --format=json listing
	grep -c $':\t' listing | is <(wc -l <one)
	agree 0 annotate --format=html listing
	agree 0 annotate --arrows listing
	seq -f 'f%g:' 900 | is <(grep '^f' one)
	xanno annotate --arrows -j3 <listing | cmp one
}

test_the_first_error_ends_the_output() {
	{ functions 300 $'90\tjne <L0>' && printf '%5000000s\n' x; } >listing
	agree 2 annotate listing
	has one.err "listing:$(grep -nm1 L0 listing | cut -d: -f1): names stand in for jump targets"
	grep '^f' one | tail -n 1 | is <(echo f99:)

	{ functions 300 && printf '%5000000s\n' x; } >listing
	agree 2 annotate listing
	has one.err 'longer than the limit'
}

# A worker starts in the middle of the file, and cannot know what came before.
test_what_stands_far_above_counts() {
	local stray='[0x401000] mov rax, rbx'
	functions 440 >plain
	sed '/<f2>:/i Disassembly of section .text:\n
		/<f200>:/i Disassembly of section .plt:\n
		s/<f3[0-9]*>:/<f@plt+0x10>:/; s/<f15[0-9]>:/<f@plt+0x10>:/' plain >listing
	agree 0 annotate listing
	[[ $(grep -c '^f@plt:' one) == $(sed -n '/section .plt/,$p' listing | grep -c 'plt+0x10>:') ]]

	sed '/<f200>:/i drain.o:     file format elf32-i386\n' plain >listing
	agree 0 annotate --format=json listing
	has one '"object":"drain.o"'

	sed "/<f399>:/{n;n;s/.*/$stray/}" plain >listing
	agree 0 annotate listing
	has one.err "listing:$(grep -nF "$stray" listing | cut -d: -f1): "

	sed '/<f100>:/a pump.c:7' plain | sed '0~500a \\n0000000000000010 <source>:' >listing
	agree 0 annotate --source --line-numbers listing
	has one '<source>:'
	seq -f 'f%g:' 440 | is <(grep '^[a-z].*:$' one)
}

test_verify_finds_every_fault_in_every_part() {
	functions 400 $'c3\tnop' >listing
	agree 1 verify listing
	has one "listing: $(grep -c $':\t' listing) instructions judged"
	has one '4 disagreements'
	has one "listing:$(grep -nm1 nop listing | cut -d: -f1): "
	agree 1 verify --format=json listing
}

run_tests "$@"
