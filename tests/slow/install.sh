#!/usr/bin/env bash
# The makefile takes a packager's settings. The tarball builds, passes its tests and installs, and
# the installed program works anywhere.
. tests/lib.sh

# plan ARGUMENT...: the commands that make would run, in ./out. The make that runs the tests has no say.
plan() {
	run 0 env -u MAKEFLAGS make -n -C "$top" V=1 BUILD="$PWD/built" "$@"
}

# It notes each call in ./asked, and answers "--cflags a b" with "-DHAS_a -DHAS_b".
fake_pkg_config() {
	cat >pkg-config <<-END
		#!/bin/sh
		echo "\$@" >>'$PWD/asked'
		[ "\$1" != --cflags ] || { shift && printf ' -DHAS_%s' "\$@"; }
	END
	chmod +x pkg-config
	export PKG_CONFIG=$PWD/pkg-config
}

test_the_compiler_and_the_linter_get_the_flags_of_pkg_config() {
	fake_pkg_config
	plan tests
	grep ' runner/browse/terminal.c$' out >terminal
	has terminal -DHAS_ncursesw
	lacks terminal -DHAS_check
	grep ' tests/unit/reader.c$' out >unit
	has unit -DHAS_check
	grep ' core/base/clean.c$' out >core
	lacks core -DHAS_
	plan lint
	has out -DHAS_libdw
	has out -DHAS_check
}

test_a_foreign_build_never_asks_pkg_config() {
	fake_pkg_config
	plan FOREIGN=1
	has out runner/commands/annotate.c
	plan hosts distclean
	[[ ! -e asked ]] || fail "$(<asked)"
}

test_either_spelling_of_the_prefix() {
	unset PREFIX DESTDIR
	plan install
	has out "'/usr/local/bin/xanno'"
	plan install prefix=/lower
	has out "'/lower/bin/xanno'"
	PREFIX=/inherited plan install
	has out "'/inherited/bin/xanno'"
	PREFIX=/inherited plan uninstall prefix=/lower
	has out "'/lower/bin/xanno'"
	plan install prefix=/lower PREFIX=/upper
	has out "'/upper/bin/xanno'"
}

test_distclean_leaves_only_the_sources() {
	cp "$top/GNUmakefile" .
	mkdir -p build/tools other/runner
	make -s clean BUILD=other
	[[ -d build/tools && ! -e other ]]
	mkdir other
	make -s distclean BUILD=other
	[[ $(ls -A) == GNUmakefile ]]
}

# Commits the sources as they are now to a repository of their own, and clones that as ./clone.
clone_sources() {
	git init -q --bare origin
	git --git-dir=origin --work-tree="$top" add --all
	git --git-dir=origin --work-tree="$top" -c user.name=test -c user.email=test@example.org commit -qm all
	git clone -q origin clone
}

test_each_clone_and_the_tarball_itself_pack_the_same_bytes() {
	clone_sources
	(umask 077 && git clone -q origin other)
	echo private >other/docs/untracked.md
	touch -d 2001-01-01 other/README.md
	make -s -C clone dist
	TZ=Asia/Tokyo make -s -C other dist
	cmp clone/build/xanno-*.tar.gz other/build/xanno-*.tar.gz
	tar xf clone/build/xanno-*.tar.gz
	make -s -C xanno-* dist
	cmp clone/build/xanno-*.tar.gz xanno-*/build/xanno-*.tar.gz
	rm xanno-*/MANIFEST
	run 2 make -s -C xanno-* dist
}

# in_own_folders TREE: installs and removes it with each folder moved, and without the objects.
in_own_folders() {
	local root=$PWD/moved
	local where=(DESTDIR="$root" prefix=/p bindir=/p/libexec/x datadir=/d mandir=/m docdir=/doc)

	mkdir -p moved/doc && echo kept >moved/doc/other
	make -s -C "$1" install "${where[@]}" CORPUS_OBJECTS=no
	has moved/m/man1/xanno.1 '.I /d/xanno'
	has moved/m/man1/xanno.1 '.I /doc'
	has moved/d/bash-completion/completions/xanno ../../../d/xanno
	[[ -f moved/doc/README.md && -f moved/doc/docs/changelog.md && -f moved/doc/docs/page.png ]]
	run 1 env LC_ALL=C grep -rlzP '\A\x7fELF' moved/d
	run 0 moved/p/libexec/x/xanno check
	has out 'SKIP x86_64/static-key/gnu-2.40.image: its ELF file was not installed'
	rm moved/d/xanno/without-objects
	run 1 moved/p/libexec/x/xanno check x86_64/static-key
	make -s -C "$1" uninstall "${where[@]}"
	find moved -type f | is <(echo moved/doc/other)
}

# The tarball has the clone's files, so only the suites that use git can fare otherwise in it.
test_from_the_tarball_to_uninstall() {
	local installed="$PWD/staged root/opt/x" suites
	local where=(DESTDIR="$PWD/staged root" PREFIX=/opt/x)

	share_compiles
	clone_sources
	make -s -C clone BUILD="$PWD/packed" dist
	tar xf packed/xanno-*.tar.gz
	mv xanno-* unpacked
	diff -r -x .git -x MANIFEST clone unpacked
	make -s -C unpacked -j"$(nproc)"
	mapfile -t suites < <(cd unpacked && grep -lw git tests/cli/*.sh)
	env -u XANNO_BUILD unpacked/tests/run goldens "${suites[@]}" >checked || fail "$(tail -n 40 checked)"
	make -s -C unpacked install "${where[@]}"
	in_own_folders unpacked
	make -s -C unpacked distclean
	diff -r -x .git -x MANIFEST clone unpacked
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
	has before share/doc/xanno/docs/install.md
	has before share/bash-completion/completions/xanno

	make -s -C elsewhere uninstall "${where[@]}"
	find 'staged root' -type f | is /dev/null
}

run_tests "$@"
