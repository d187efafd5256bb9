#!/usr/bin/env bash
# Short of memory, xanno gives the whole output or says what is wrong.
. tests/lib.sh

# whole_or_out_of_memory STEP_KIB ARGUMENT...: lowers the limit until xanno cannot even start.
whole_or_out_of_memory() {
	local step=$1 limit status refusals=0
	shift
	xanno "$@" >whole
	for ((limit = step * 24; limit > 0; limit -= step)); do
		(ulimit -v $limit && xanno --version) &>/dev/null || break
		status=0
		(ulimit -v $limit && exec "$xanno" "$@") >out 2>err || status=$?
		if ((status == 0)); then
			cmp whole out || fail "other output under $limit KiB"
			continue
		fi
		((status == 2)) || fail "status $status under $limit KiB" "$(<err)"
		has err 'xanno: out of memory'
		((++refusals))
	done
	((refusals > 0)) || fail 'memory never ran out'
}

test_a_large_jump_table_keeps_its_note_and_labels() {
	need x86_64-linux-gnu-gcc corpus
	awk 'BEGIN {
		print ".globl _start; .type _start, @function; _start: cmp $29999, %rdi; ja 1f; jmp *T(,%rdi,8)"
		for (i = 0; i < 30000; i++) print ".L" i ": inc %eax"
		print "1: ret; .size _start, .-_start; .section .rodata; T:"
		for (i = 0; i < 30000; i++) print ".quad .L" i
	}' | x86_64-linux-gnu-gcc -nostdlib -no-pie -x assembler -o table -
	objdump -d table >listing
	whole_or_out_of_memory 1000 annotate -j1 --image table listing
	has whole '# to 14 16 18'
}

test_a_file_that_cannot_be_mapped_is_not_called_corrupt() {
	cp "$top/corpus/x86_64/names/object" large
	objdump -d large >listing
	truncate -s 40M large
	whole_or_out_of_memory 4000 annotate -j1 --image large listing
}

run_tests "$@"
