#!/usr/bin/env bash
# The real perf: Debian's linux-perf, against the baseline that is checked in.
. tests/lib.sh

readonly flow=$top/corpus/x86_64/flow/gnu-2.40.objdump

need_6_1() {
	need perf perf
	[[ $(perf --version) == 'perf version 6.1.'* ]] && return
	[[ ${CI:-} != true ]] || fail "perf is not 6.1"
	skip "the baseline is of perf 6.1, and this is $(perf --version)"
}

# wrap COMMAND: ./wrapped is perf, whose objdump first runs COMMAND for the function "find".
wrap() {
	cat >objdump <<-END
		#!/bin/sh
		case \$* in *--start-address=0x0000000000000005*) $1 ;; esac
		exec ./objdump replay -- "\$@"
	END
	cat >wrapped <<-'END'
		#!/bin/sh
		[ "$1" != --version ] || exec perf --version
		PERF_PID=$$ exec perf "$@" --objdump="${0%/*}/objdump"
	END
	chmod +x objdump wrapped
}

test_the_corpus_has_the_known_faults() {
	need_6_1
	run 0 xanno check --root "$top" --perf perf
	has out ' known faults, 0 new, 0 fixed'
	has out 'does not support alpha'
}

# The sample is a part of the baseline of xanno 0.1.0.
test_a_baseline_of_format_1_passes() {
	need_6_1
	run 0 xanno check --root "$top/tests/formats/corpus-1" --perf perf \
		--baseline "$top/tests/formats/baseline-1.txt" x86_64 s390 i386
	has out ' known faults, 0 new, 0 fixed'
	has out 'lost-name: a callee or variable is shown without its name: '
}

# The sample is a part of the baseline of xanno 0.2.0, whose judge blamed a few rows of these cases.
test_a_baseline_of_format_2_passes() {
	need_6_1
	run 0 xanno check --root "$top" --perf perf --baseline "$top/tests/formats/baseline-2.txt" \
		s390/pc-relative mips/micromips-short i386/branches
	has out ' known faults, 0 new, 0 fixed'
	has out 'tui view, wrong-fusion: '
	lacks out 's390 lost-name'
	lacks out 'mips wrong-target'
}

test_a_baseline_of_format_3_passes() {
	need_6_1
	run 0 xanno check --root "$top" --perf perf --baseline "$top/tests/formats/baseline-3.txt" \
		i386/branches x86_64/structs
	has out ' known faults, 0 new, 0 fixed'
	has out 'SKIP data-type: '
}

test_perf_gets_the_real_file_and_its_source() {
	need_6_1
	printf '%s\n' 'int tally;' 'int main(void)' '{' '	return ++tally;' '}' >program.c
	gcc -g -O1 -o program program.c
	run 1 xanno verify --perf perf --keep kept program
	cmp program kept/stub-1
	has kept/stub-1.txt 'return ++tally;'
	lacks out source:
	run 1 xanno verify --perf perf --keep case "$flow"
	cmp "${flow%/*}/object" case/stub-1
}

test_perf_gets_the_symbols_of_a_case() {
	local kcore=$top/corpus/x86_64/kcore/gnu-2.40.objdump
	need_6_1
	run 1 xanno verify --perf perf --keep kept "$kcore"
	lacks out bare-offset
	run 0 kept/x86_64-1.sh
	has_unpadded out '→ jmp _raw_spin_unlock_irqrestore'
	cp "$kcore" alone
	run 1 xanno verify --perf perf alone
	has out 'x86_64 bare-offset'
}

# objdump puts the static function under the heading before it, and names its address after that.
test_a_stripped_files_listing_has_no_fault_that_the_file_lacks() {
	need_6_1
	printf '%s\n' '.globl first, last' '.type first, @function' '.type last, @function' \
		'first: ret' '.size first, 1' 'hidden: ret' 'last: call hidden' 'ret' '.size last, 6' >library.s
	gcc -shared -nostdlib -s -o library library.s
	run 0 xanno verify --perf perf library
	objdump -d library >listing
	has listing '<first+0x1>'
	run 0 xanno verify --perf perf --keep kept listing
	readelf -sW kept/stub-1 >symbols
	has_unpadded symbols ' 0 FUNC GLOBAL DEFAULT 1 first'
}

# As 7.2 does with a machine that it does not know.
test_a_perf_that_takes_the_hosts_parser_does_not_support_the_architecture() {
	need perf perf
	[[ $(uname -m) == x86_64 ]] || skip 'the host is no x86-64'
	cat >fallback <<-'END'
		#!/bin/sh
		for word; do data=${word#--input=}; done
		[ "$1" = --version ] || sed -i 's/alpha\x00\x00\x00\x01/x86_64\x00\x00\x01/' "$data"
		exec perf "$@"
	END
	chmod +x fallback
	run 2 xanno verify --perf ./fallback --keep kept "$top/corpus/alpha/flow/gnu-2.40.objdump"
	has out 'does not support alpha'
	run 0 kept/probe-alpha.sh
	has out '← retq'
}

test_the_baseline_has_each_classic_fault() {
	local arch cause words
	awk '/^\[/ { split($0, name, /[[\/]/) } /\t/ { print name[2] "\t" $0 }' \
		"$top/golden/perf/6.1.txt" | cut -f 1,3- >known
	while read -r arch cause words; do
		grep -qE "^$arch	$cause	$words" known || fail "not found: $arch $cause $words"
	done <<-'END'
		x86_64 false-local jmp .* <drain>
		x86_64 lost-offset jmp .*\+0x3>
		x86_64 no-arrow notrack jmp
		x86_64 no-arrow bnd call
		x86_64 no-arrow repz ret
		x86_64 no-arrow jne,pt
		x86_64 no-arrow loop
		x86_64 lost-operand imul
		x86_64 wrong-name mov .*>::
		arm64 no-arrow blraa
		arm64 no-arrow braa
		arm64 no-arrow retaa
		arm64 no-arrow bc\.eq
		arm64 no-arrow bl .*\+0x
		s390 not-local clijh
		s390 no-arrow basr %r14
		s390 no-arrow ber %r14
		s390 wrong-arrow br %r1
		s390 false-arrow jgnop
		riscv not-local blt a.,a.,
		arm no-arrow b[a-z]*\.n
		arm no-arrow b[a-z]*\.w
		sparc no-arrow b[a-z]*,a
		sparc no-arrow b[a-z]*,pn
	END
}

test_a_crash_a_hang_and_a_failed_objdump_are_told_apart() {
	need perf perf
	# shellcheck disable=SC2016
	wrap 'kill -SEGV $PERF_PID'
	run 1 xanno verify --perf ./wrapped "$flow"
	has out 'x86_64 crashed: 1 function'
	has out 'find: perf crashed'
	wrap 'exec sleep 60'
	run 1 xanno verify --perf ./wrapped --timeout 3 "$flow"
	has out 'x86_64 timed-out: 1 function'
	has out '  find (1), at'
	wrap 'exit 1'
	run 1 xanno verify --perf ./wrapped "$flow"
	has out 'x86_64 missing: 1 function'
	has out '  find (1), at'
}

test_perf_may_name_a_callee_that_objdump_left_bare() {
	need perf perf
	printf '%s\n' '0000000000401000 <pump>:' '  401000:	c3 	ret' '' \
		'0000000000401001 <drain>:' '  401001:	e8 fa ff ff ff 	call   401000' >listing
	run 0 xanno verify --perf perf --arch x86_64 --keep kept listing
	run 0 kept/x86_64-1.sh
	has out 'call pump'
}

test_the_users_settings_and_folders_change_nothing() {
	need perf perf
	run 1 xanno verify --perf perf "$flow"
	mv out plain
	mkdir 'my home' "it's \$tmp" 'my bin'
	printf '[annotate]\n\tuse_offset = false\n\tjump_arrows = false\n' >'my home/.perfconfig'
	cp "$xanno" 'my bin/xanno'
	ln -s "$(command -v perf)" 'my bin/perf'
	HOME="$PWD/my home" PERF_CONFIG="$PWD/my home/.perfconfig" TMPDIR="$PWD/it's \$tmp" \
		run 1 'my bin/xanno' verify --perf 'my bin/perf' "$flow"
	is out <plain
	find 'my home' "it's \$tmp" -mindepth 1 >left
	echo 'my home/.perfconfig' | is left
}

test_a_kept_folder_runs_anywhere() {
	need perf perf
	run 1 xanno verify --perf perf "$flow"
	mv out plain
	run 1 xanno verify --perf perf --keep kept "$flow"
	sed 's/; run kept.*//' out | is plain
	refuses 'is not empty' xanno verify --perf perf --keep kept "$flow"
	mv kept 'bug report'
	run 0 'bug report/x86_64-1.sh' env
	has out '→ call at_zero'
}

test_reduce_keeps_a_jump_within_its_function() {
	need_6_1
	printf '%s\n' '0000000000401000 <pump>:' '  401000:	e2 01 	loop   401003 <pump+0x3>' \
		'  401002:	f4 	hlt' '  401003:	f4 	hlt' >listing
	run 0 xanno reduce --perf perf --arch x86_64 --match no-arrow listing
	has out 401003:
}

test_the_sweep_reaches_perf() {
	need_6_1
	need objdump build
	run 1 xanno sweep --perf perf --arch s390
	has out 's390 no-arrow'
	grep -qE '^s390 .* 0 +0 +0$' out || fail "functions failed:" "$(tail -n 3 out)"
}

test_two_perfs_differ_by_what_they_get_wrong() {
	need perf perf
	wrap 'exit 1'
	run 0 xanno diff --root "$top" perf:perf perf:perf x86_64/flow
	run 1 xanno diff --root "$top" perf:perf perf:./wrapped x86_64/flow
	has out missing
}

test_the_readme_shows_what_this_perf_gets_wrong() {
	need_6_1
	need objdump build
	example README.md 'xanno verify --perf'
}

run_tests "$@"
