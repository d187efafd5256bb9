#!/usr/bin/env bash
# scripts/check-native must notice a difference. This host's programs stand in for the foreign ones.
. tests/lib.sh

# stand_in FILE PROGRAM SED-SCRIPT
stand_in() {
	mkdir -p "${1%/*}"
	printf '#!/bin/sh\n"%s" "$@" | sed "%s"\n' "$2" "$3" >"$1"
	chmod +x "$1"
}

# check_with OBJDUMP-EDIT XANNO-EDIT
check_with() {
	local root=build/native/s390x/root
	stand_in build/xanno "$xanno" ''
	stand_in "$root/usr/bin/s390x-linux-gnu-objdump" objdump "$1"
	stand_in build/s390x/xanno "$xanno" "$2"
	cp "$top/corpus/s390/flow/object" "$root/libc.so.6"
	printf '#!/bin/sh\nshift 2\nexec "$@"\n' >qemu-s390x
	chmod +x qemu-s390x
	PATH=$PWD:$PATH XANNO_BUILD=$PWD/build "$top/scripts/check-native" s390x
}

test_equal_hosts_pass() {
	run 0 check_with '' ''
	has out 'the same, 0 different'
}

test_another_listing_fails() {
	run 1 check_with s/brasl/BRASL/ ''
	has out 'FAIL s390x: the listing of corpus/s390/flow/object differs'
}

test_another_output_fails() {
	run 1 check_with '' s/jump_sources/sources/
	has out 'FAIL s390x: the json output for corpus/s390/flow/object differs'
}

test_another_version_is_refused() {
	run 2 check_with 's/GNU objdump/& 1/' ''
	has err 'this host has another'
}

run_tests "$@"
