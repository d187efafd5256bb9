#!/usr/bin/env bash
# xanno annotate on ELF files: libelf's symbols, and objdump as a child.
# shellcheck disable=SC2016 # the quoted text is a script for a fake objdump
. tests/lib.sh

object=$top/corpus/arm64/cbz-tbz/object

# fake_objdump NAME BODY
fake_objdump() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

branches() {
	records 'address kind target symbol section' "$@"
}

test_an_elf_file_reads_as_its_listing_does() {
	local case
	for case in {x86_64,arm64,s390,alpha}/{cxx-names,relocations}; do
		branches "$top/corpus/$case/gnu-2.40.objdump" >expected
		branches "$top/corpus/$case/object" | is expected
		has expected ' ret'
	done
}

test_a_function_is_found_through_its_descriptor() {
	xanno annotate --format=json --function count "$top/corpus/powerpc/c-64be/object" >out
	jq -r 'select(.offset == 0) | .address' out >start
	echo 0x401090 | is start
}

test_an_archive_keeps_its_members_apart() {
	cp "$top/corpus/s390/relocations/object" one.o
	cp one.o two.o
	ar rc both.a one.o two.o
	xanno annotate --format=json --function pump both.a >out
	jq -r 'select(.offset == 0) | "\(.object) \(.section) \(.symbol)"' out >calls
	printf '%s\n' 'one.o .text drain' 'two.o .text drain' | is calls
}

test_names_are_never_taken_for_options_or_commands() {
	local name
	xanno annotate "$object" >expected
	for name in '-x' '@x' 'a b;touch made'; do
		cp -- "$object" "$name"
		xanno annotate -- "$name" | is expected
	done
	refuses 'would not start' xanno annotate --objdump 'objdump;touch made' "$object"
	[[ ! -e made ]]
}

test_function_disassembles_only_that_function() {
	local names=$top/corpus/x86_64/cxx-names/object name
	fake_objdump spy 'echo "$@" >>calls; exec objdump "$@"'
	name=$(xanno annotate --format=json "$names" | jq -rs 'map(.function // empty) | last')
	has <(echo "$name") '('
	xanno annotate "$names" | awk -v RS= -v title="$name:" 'index($0, title) == 1' >expected
	xanno annotate --objdump ./spy --function "$name" "$names" | is expected
	grep -e ' *-d ' calls >disassemblies
	[[ $(wc -l <disassemblies) == 1 ]]
	has disassemblies --start-address
	has disassemblies --stop-address
}

test_parts_join_up_to_the_whole() {
	fake_objdump spy 'echo "$@" >>calls; exec objdump "$@"'
	xanno annotate -j1 --format=json "$xanno" >whole
	xanno annotate -j2 --format=json --objdump ./spy "$xanno" | cmp whole
	has calls --start-address
	fake_objdump half 'case "$*" in *--start-address*) exit 3; esac; exec objdump "$@"'
	refuses 'exited with status 3' xanno annotate -j2 --objdump ./half "$xanno"
}

test_a_bad_objdump_gets_one_message() {
	fake_objdump failing 'echo "objdump: no good" >&2; echo more >&2; exit 1'
	fake_objdump silent 'exit 0'
	fake_objdump crashing 'kill -SEGV $$'
	refuses 'exited with status 1: objdump: no good' xanno annotate --objdump ./failing "$object"
	refuses './silent printed no instructions' xanno annotate --objdump ./silent "$object"
	refuses './crashing crashed' xanno annotate --objdump ./crashing "$object"
	refuses './absent would not start' xanno annotate --objdump ./absent "$object"
	refuses '--objdump names no program' xanno annotate --objdump '' "$object"
	refuses 'install binutils-multiarch' env PATH=/nowhere "$xanno" annotate "$object"
}

test_a_damaged_elf_file_gets_one_message() {
	local size
	for size in 5 40 100 $(($(wc -c <"$object") - 10)); do
		head -c "$size" "$object" >short
		refuses 'short: this ELF file is truncated or corrupt' xanno annotate short
	done
	cp "$object" vax
	printf 'K\0' | dd of=vax bs=1 seek=18 conv=notrunc status=none
	refuses 'unknown architecture (ELF machine 75)' xanno annotate vax
	refuses 'stdin: this ELF file is truncated or corrupt' xanno annotate <short
}

test_objdump_and_its_children_die_with_xanno() {
	local signal pid
	fake_objdump stuck '[ "$1" = --version ] || { sleep 60 & echo $! >started; wait; }'
	for signal in TERM KILL; do
		rm -f started
		"$xanno" annotate --objdump ./stuck "$object" &
		pid=$!
		wait_for test -s started
		kill "-$signal" "$pid"
		wait_for is_gone "$(<started)"
	done
}

wait_for() {
	for _ in {1..500}; do
		! "$@" || return 0
		sleep 0.02
	done
	fail "never came true: $*"
}

is_gone() {
	[[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"
}

run_tests "$@"
