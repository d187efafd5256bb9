#!/usr/bin/env bash
# xanno annotate: where its input comes from, and what it says of bad input.
. tests/lib.sh

listing() {
	printf '%s\n' 'pump:     file format elf64-x86-64' '' '0000000000401000 <pump>:' \
		'  401000:	call   401008 <drain>' '  401005:	jne    401000 <pump>' '  401007:	ret' '' \
		'0000000000401008 <drain>:' '  401008:	ret'
}

test_file_and_stdin_agree() {
	listing >listing
	run 0 xanno annotate listing
	is out <<-'END'
		pump:
		0: → call drain
		   ↑ jne  0
		   ← ret

		drain:
		   ← ret
	END
	listing | xanno annotate | is out
	listing | xanno annotate - | is out
}

run_tests "$@"
