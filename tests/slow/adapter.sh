#!/usr/bin/env bash
# The commands of docs/adapters.md, on the real capstone.
. tests/lib.sh

test_the_page_s_commands_find_a_fault_of_capstone_s() {
	/usr/bin/python3 -c 'import capstone' 2>/dev/null || skip "python3-capstone is missing; run scripts/setup adapter"
	copy_cases arm64/{flow,cbz-tbz} x86_64/prefixes
	ln -s "$top/scripts" .
	# shellcheck disable=SC2016
	sed -n '/^```sh$/,/^```$/{/^```/!p}' "$top/docs/adapters.md" |
		sed '/^xanno /s/^xanno \([a-z]*\).*/& >\1.out 2>\1.err; echo \1 $?/' >commands
	PATH=$build:$PATH bash commands >statuses
	printf '%s\n' 'verify 1' 'reduce 0' 'bless 0' 'check 0' 'diff 1' | is statuses
	has verify.out 'arm64 wrong-kind: wrong kind'
	has reduce.err "wrong-kind: '1c: bl 0 <at_zero>'"
	[[ $(wc -l <reduce.out) == 4 ]]
	has known.txt $'find+0x10\twrong-kind\tbl '
	has diff.out 'kind, regressed: call → jump (bl'
}

test_a_sweep_under_its_terms() {
	/usr/bin/python3 -c 'import capstone' 2>/dev/null || skip "python3-capstone is missing; run scripts/setup adapter"
	run 1 xanno sweep --subject "json:$top/scripts/capstone-adapter" --kinds call,ret --objdump-flags=-C --arch arm64
	has out 'blr ('
	lacks out lost-row
}

run_tests "$@"
