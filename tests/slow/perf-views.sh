#!/usr/bin/env bash
# A fault is planted in each of perf's views and columns, and on one host. Each must be caught.
# shellcheck disable=SC2016 # the quoted text is for a planted script
. tests/lib.sh

# Debian's 6.1 has the TUI. 6.12 has data types, and does not crash on cycles.
readonly newer=$top/build/tools/perf-6.12/perf-capstone
perf=perf case=x86_64/many-jumps

use_newer() {
	need "$newer" perf-source
	perf=$newer
}

# plant VIEW COMMAND: ./planted runs the command, and then perf, in that view's runs alone.
plant() {
	need perf perf
	cat >planted <<-END
		#!/bin/sh
		for word; do case \$word in --input=*) data=\${word#*=} ;; esac; done
		case \$data in *-$1.data) $2 ;; esac
		exec "$perf" "\$@"
	END
	chmod +x planted
}

# edit VIEW SED-SCRIPT: the lines of that view pass through the script.
edit() {
	printf '%s\n' "$2" >edit.sed
	plant "$1" "'$perf' \"\$@\" | sed -E -f '$PWD/edit.sed'; exit"
}

compare() {
	run "$1" xanno diff --root "$top" "${@:2}" "perf:$perf" perf:./planted "$case"
}

# is_caught VIEW CAUSE
is_caught() {
	run 1 xanno verify --perf ./planted "$top/corpus/$case/gnu-2.40.objdump"
	has out "$1 view, $2: "
}

# The same, and by diff and by check too, with no option.
is_caught_by_all() {
	is_caught "$@"
	compare 1
	grep -qE 'compared: [1-9][0-9]* regressed, 0 fixed' out || fail "$(cat out)"
	run 0 xanno bless --root "$top" --perf "$perf" --baseline known "$case"
	run 1 xanno check --root "$top" --perf ./planted --baseline known --allow-fixed "$case"
	has out "$1 view, $2: "
}

# has_moved COLUMN: that is no fault, and --exact names it.
has_moved() {
	compare 0
	has out '--exact counts that'
	compare 1 --exact
	grep -qE "compared: 0 regressed, 0 fixed, 0 uncovered, [0-9]+ in layout \(moved: $1\)" out ||
		fail "$(cat out)"
}

# The main view, of a run or of a mailed script.
readonly main='[0-9].data | perf'

test_unplanted_perfs_have_only_their_known_faults() {
	need perf perf
	run 1 xanno verify --perf perf --format=json "$top"/corpus/{$case,arm64/kcore-conditions}/gnu-2.40.objdump
	jq -r '.findings[] | "\(.view) \(.cause)"' out | sort -u >causes
	printf '%s\n' 'cycles crashed' 'tui wrong-title' | is causes
	use_newer
	xanno verify --perf "$perf" --format=json "$top"/corpus/{$case,x86_64/structs}/gnu-2.40.objdump >out ||
		true
	jq -c '[.findings[] | select(.view != "tui")], .views.cycles.functions, .views["code-with-type"].skipped' \
		out | xargs >counts
	is counts <<<'[] 2 1'
}

test_jump_count() {
	edit jumps 's/ 11 4b:/ 10 4b:/'
	is_caught_by_all jumps wrong-jump-count
}

test_address() {
	edit addresses 's/401002:/401003:/'
	is_caught addresses wrong-address
}

test_offset_as_a_target_among_addresses() {
	edit addresses 's/401002 <sift\+0x2>/2/'
	is_caught addresses wrong-address
}

test_offset() {
	edit offsets 's/ 6:/ 7:/'
	is_caught offsets wrong-address
}

test_period_of_32_bits() {
	edit periods 's/8400000036/4105032740/'
	is_caught periods wrong-period
}

test_period_under_stdio() {
	edit periods-stdio 's/2700000003/         3/'
	is_caught periods-stdio wrong-period
}

test_count_of_samples() {
	edit samples 's/^    105|^   105/ 104/'
	is_caught samples wrong-samples
}

test_count_of_samples_under_stdio() {
	edit samples-stdio 's/ 12 :/ 13 :/'
	is_caught samples-stdio wrong-samples
}

test_row_with_samples_of_the_second_event_alone() {
	edit group 's/0\.00  55\.83/           /'
	is_caught group wrong-percent
}

test_group_under_stdio() {
	edit group-stdio 's/24\.10   33\.74/33.74   24.10/'
	is_caught group-stdio wrong-percent
}

test_ipc() {
	use_newer
	edit cycles 's/ 0\.15 / 0.10 /'
	is_caught cycles wrong-ipc
}

test_callee_in_kcore() {
	case=arm64/kcore-conditions
	plant kcore 'sed -i /valve_read/s/T.*/T\ other/ "$data/kcore_dir/kallsyms"'
	is_caught kcore wrong-target
}

test_a_script_for_kcore() {
	printf '%s\n' 'vmlinux:     file format elf64-x86-64' 'ffffffff81000000 <pump>:' \
		$'ffffffff81000000:\te8 fb 0f 00 00 \tcall   ffffffff81001000 <drain>' \
		$'ffffffff81000005:\tc3 \tret' >listing
	need perf perf
	printf '%s\n' '#!/bin/sh' \
		'case $* in *--ignore-vmlinux*) perf "$@" | sed s/drain/other/ ;; *) exec perf "$@" ;; esac' >planted
	chmod +x planted
	run 0 xanno reduce --perf ./planted --match 'kcore view' --script test.sh listing
	run 1 ./test.sh ./planted
	run 0 ./test.sh perf
	has out drain
}

test_jump_line() {
	plant tui 'echo "jump_arrows = false" | cat "$PERF_CONFIG" - >edited; PERF_CONFIG=./edited'
	is_caught tui wrong-jump-line
}

test_fusion() {
	plant tui 'sed -i s/GenuineIntel,6/GenuineIntel,5/ "$data"'
	is_caught tui wrong-fusion
}

test_following_a_call() {
	plant tui 'sed /cvttsd2si/s/cvttsd2si/cvtsd2si/ stub-1.txt >other.txt; export XANNO_REPLAY_FILE=./other'
	compare 1
	has out 'regressed: tui view: following a call, or coming back, goes wrong'
}

test_data_type() {
	use_newer
	case=x86_64/structs
	edit data-type 's/limit/flow/'
	compare 1
	has out 'data-type view: shown differently'
}

test_a_view_that_is_gone() {
	plant tui 'echo "Error: unknown option" >&2; exit 129'
	compare 1
	has out 'skipped views: tui'
	run 0 xanno bless --root "$top" --perf perf --baseline known "$case"
	run 1 xanno check --root "$top" --perf ./planted --baseline known --allow-fixed "$case"
	has out '+ sift  tui:unsupported'
	has out '1 new fault, 0 fixed'
}

test_a_mnemonic_column_of_six() {
	edit "$main" 's/( [a-z][a-z ]{5}) {4}( [^ ])/\1\2/; s/(cvtsi2sd) +/\1 /'
	is_caught_by_all stdio2 misaligned-operands
	run 0 xanno reduce --perf ./planted --match misaligned-operands --script test.sh \
		"$top/corpus/$case/gnu-2.40.objdump"
	run 1 ./test.sh ./planted
	run 0 sh test.sh
}

test_the_arrows_push_the_mnemonics() {
	edit "$main" 's/↑/↑ /'
	is_caught stdio2 misaligned-mnemonics
}

test_a_label_is_not_padded() {
	edit offsets 's/ ([0-9a-f]): /\1:  /'
	is_caught offsets misaligned-labels
}

test_a_count_of_two_digits() {
	edit jumps 's/  1  2:/ 1   2:/'
	is_caught jumps misaligned-counts
}

test_a_percent_is_not_padded() {
	edit "$main" 's/^  7\.00 / 7.00  /'
	is_caught stdio2 misaligned-percents
}

test_the_header_of_stdio() {
	edit group-stdio 's/^ Percent +\|/ Percent |/'
	is_caught group-stdio misaligned-percents
}

test_the_header_of_ipc() {
	use_newer
	edit cycles 's/^Percent   IPC Cycle/Percent Cycle   IPC/'
	is_caught cycles misaligned-ipc
}

test_a_wider_column_is_named() {
	edit "$main" '/^ /s/^/ /'
	has_moved 'percents, labels, mnemonics'
	edit "$main" 's/^(.{7} +([0-9a-f]+:)? +(→ |↑ |↓ )?[a-z0-9]+ +)([^ ])/\1 \4/'
	LC_ALL=C.UTF-8 has_moved operands
}

hosts() {
	run "$1" xanno hosts --root "$top" --perf perf "${@:2}"
}

test_debians_perfs_agree() {
	need perf perf
	need "$top/build/tools/perf-s390x/bin/perf" perf-hosts
	hosts 0 powerpc/dot-symbols arm64/kcore-conditions
	has out "from recordings in the code's byte order"
	has_unpadded out 'arm64 1/1 1/1 1/1'
}

test_cases_of_both_byte_orders() {
	need perf perf
	hosts 0 --host twin=perf arm64/kcore-conditions powerpc/c-32be
	has out "from recordings in the code's byte order"
}

test_a_fault_on_one_host() {
	edit "$main" 's/↓/→/'
	hosts 1 --host twin=perf --host odd='sh ./planted' "$case"
	has out "FAIL odd/$case/gnu-2.40.default: perf shows it otherwise than on this host"
	has_unpadded out 'x86_64 1/1 0/1'
	lacks out 'versions differ'
	plant none ''
	sed -i '2i [ "$1" != --version ] || exec echo perf version 9.9' planted
	hosts 0 --host newer=./planted "$case"
	has out 'The versions differ: newer has perf 9.9, and this host '
	hosts 1 --host absent=./absent "$case"
}

test_a_fault_in_swapping_bytes() {
	plant '*' '[ "$(head -c 8 "$data")" = PERFILE2 ] || { perf "$@" | sed s/7.00/8.00/; exit; }'
	hosts 1 --host odd=./planted s390/excerpt-jgnop s390/calls
	has out 'FAIL odd/s390/calls/gnu-2.40.default in its own byte order'
	lacks out 'FAIL odd/s390/calls/gnu-2.40.default:'
}

run_tests "$@"
