#!/usr/bin/env bash
# xanno hosts: a host that differs, dies or is missing never passes.
. tests/lib.sh

# A host that is this build, with its output passed through a filter.
filtered() {
	printf '#!/bin/sh\n"%s" "$@" | %s\n' "$xanno" "$1" >host
	chmod +x host
}

test_a_faithful_host_passes() {
	copy_cases arm64/excerpt-cbz-tbz alpha/excerpt-bsr
	run 0 xanno hosts --host "twin='$xanno'"
	is out <<-'END'
		Outputs identical to this host's:
		code\host        twin
		alpha             2/2
		arm64             2/2
		4 passed, 0 failed
	END
}

test_one_byte_of_difference_is_caught_in_text_and_in_json() {
	copy_cases arm64/excerpt-cbz-tbz alpha/excerpt-bsr
	filtered "sed 's/x3, 8/x3, 9/'"
	run 1 xanno hosts --host odd=./host
	has out 'FAIL odd/arm64/excerpt-cbz-tbz/gnu-2.40.default: the output differs'
	has_unpadded out '+ ↓ cbz x3, 9'
	has out 'arm64             1/2'
	filtered "sed 's/\"0x120001008\"/\"0x020001008\"/'"
	run 1 xanno hosts --host narrow=./host
	has out 'FAIL narrow/alpha/excerpt-bsr/gnu-2.40.default as JSON'
	has out '3 passed, 1 failed'
}

test_hosts_that_differ_everywhere_fit_in_150_lines() {
	copy_cases arc csky
	filtered 'tr a-z A-Z'
	run 1 xanno hosts --host one=./host --host two=./host
	is_short
	has out '--- this host'
	has out "Outputs identical to this host's:"
	has out ' more failed'
	(($(grep -c '^not ok' whole) == 4 * $(find golden -type f | wc -l)))
	(($(grep -c '^# --- this host' whole) == $(grep -c '^not ok' whole)))
}

test_a_host_that_stops_answering_fails() {
	copy_cases alpha/excerpt-bsr
	filtered 'head -n 4'
	run 1 xanno hosts --host short=./host
	has out 'as JSON: no answer from here on'
	run 1 xanno hosts --host mute=true
	has out '0 passed, 1 failed'
}

test_a_missing_host_is_skipped_except_in_ci() {
	copy_cases alpha/excerpt-bsr
	refuses 'nothing was tested' env CI= PATH=/nowhere "$xanno" hosts
	has out "SKIP s390x: qemu-s390x is not installed; run 'scripts/setup hosts'"
	has out '0 passed, 0 failed, 4 skipped'
	refuses 's390x was asked for' env CI= PATH=/nowhere "$xanno" hosts --host s390x --host "twin='$xanno'"
	has out '2 passed, 0 failed, 1 skipped'
	run 1 env CI=true PATH=/nowhere "$xanno" hosts
	has out '0 passed, 4 failed'
}

test_junit_has_a_diff_for_each_failure() {
	copy_cases arm64/excerpt-cbz-tbz alpha/excerpt-bsr
	filtered 'tr a-z A-Z'
	run 1 xanno hosts --host loud=./host --junit report.xml
	(($(grep -c -e '--- this host' report.xml) == 4))
}

run_tests "$@"
