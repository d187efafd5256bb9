#!/usr/bin/env bash
# The tarball builds, passes its tests and installs, and the installed program works anywhere.
. tests/lib.sh

test_from_the_tarball_to_uninstall() {
	local installed="$PWD/staged root/opt/x"
	local where=(DESTDIR="$PWD/staged root" PREFIX=/opt/x)

	make -s -C "$top" BUILD="$PWD/packed" dist
	tar xf packed/xanno-*.tar.gz
	mv xanno-* unpacked
	[[ ! -e unpacked/.git ]]
	env -u XANNO_BUILD make -s -C unpacked -j"$(nproc)" check >checked || fail "$(tail -n 40 checked)"
	make -s -C unpacked install "${where[@]}"
	mv unpacked elsewhere

	find "$installed" -type f -printf '%p %T@\n' | sort >before
	mkdir -p linux/tools/corpus && cd linux/tools
	run 0 "$installed/bin/xanno" check
	xanno check --root "$top" | is out
	refuses 'is the installed corpus' "$installed/bin/xanno" bless
	refuses 'is the installed corpus' "$installed/bin/xanno" bless --root "$installed/share/xanno"
	refuses 'is the installed corpus' "$installed/bin/xanno" regen --objdump objdump
	refuses 'is the installed corpus' "$installed/bin/xanno" add "$top/corpus/s390/calls/object" s390/new
	printf '#!/bin/sh\necho perf version 9.1\n' >perf && chmod +x perf
	refuses 'bless --perf=./perf --baseline=perf.baseline' "$installed/bin/xanno" check --perf ./perf
	cd ../..
	find "$installed" -type f -printf '%p %T@\n' | sort | is before
	has before share/man/man1/xanno.1
	has before share/bash-completion/completions/xanno

	make -s -C elsewhere uninstall "${where[@]}"
	find 'staged root' -type f | is /dev/null
}

run_tests "$@"
