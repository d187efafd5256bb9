#!/usr/bin/env bash
# diff, bisect and reduce on what takes time: real builds, hangs, perf and a whole libc.
. tests/regressions.sh

# A repository of today's sources, built, with the tag 'good'.
real_history() {
	need git build
	share_compiles
	unset XANNO_BUILD BUILD
	mkdir repo
	cp -r "$top"/{GNUmakefile,core,arch,runner,corpus,golden} repo
	printf '%s\n' /build/ /xanno-good >repo/.gitignore
	git init -q repo
	commit 'Start'
	git -C repo tag good
	make -s -j2 -C repo >/dev/null
}

# Runs each command of the page's examples, and prints it with its output as the page would.
transcript() {
	local line
	while IFS= read -r line; do
		[[ $line == '$ '* ]] || continue
		printf '%s\n' "$line"
		bash -c "${line#'$ '}" 2>&1 </dev/null || true
	done
}

test_worked_examples() {
	local any_hash='s/commit: [0-9a-f]\{12\}/commit: HASH/'
	real_history
	# shellcheck disable=SC2016
	sed -n '/^```console$/,/^```$/{/^```/!p}' "$top/docs/regressions.md" | sed "$any_hash" >page
	has page '$ xanno bisect'
	(cd repo && PATH=$PWD/build:$PATH transcript) <page | sed "$any_hash" >today
	is_unpadded today <page
}

test_make_bisect_finds_a_commit_that_blessed_itself() {
	real_history
	echo 'does not compile' >repo/arch/arm64/broken.c
	commit 'Break the build'
	rm repo/arch/arm64/broken.c
	commit 'Mend the build'
	sed -i 's/cell_add_title(writer->out, .*);/& buffer_add_string(writer->out, "()");/' \
		repo/core/render/text.c
	has repo/core/render/text.c '"()"'
	make -s -C repo bless CASES=arm64/flow >/dev/null
	commit 'Restyle and bless'
	commit 'Later'
	run 0 repo/build/xanno check --root repo arm64/flow
	run 0 make -s -C repo bisect GOOD=good CASES=arm64/flow
	blames 'Restyle and bless'
	has out 'layout: '
	git -C repo status --porcelain >changed
	is changed </dev/null
}

test_match_and_a_crash() {
	start_history
	forgetful repo/source call
	commit 'Forget call'
	subject repo/source '' '' 'kill -SEGV $$'
	commit 'Crash'
	run 0 bisect --match crashed good HEAD
	blames 'Crash'
	has out 'failure: it crashes on 1 input'
	forgetful repo/source call
	commit 'Mend the crash'
	forgetful repo/source jne
	commit 'Forget jne'
	run 0 bisect --match '^kind.*jne' good HEAD
	blames 'Forget jne'
	refuses 'no difference between GOOD and BAD matches' bisect --match ^symbol good HEAD
}

hanger() {
	subject "$1" '' '' "if grep -q jne \"\$file\"; then sleep 60 & echo \$! >>'$PWD/pids'; wait; fi"
}

test_hang_is_bad() {
	start_history
	cp -r corpus/x86_64/pump corpus/x86_64/twin
	commit 'Harmless'
	hanger repo/source
	commit 'Hang'
	commit 'Later'
	run 0 bisect --timeout 1 -j2 good HEAD
	blames 'Hang'
	has out 'failure: it hangs on 1 input'
	run 1 xanno diff --timeout 1 -j2 self xanno:repo/source
	has out 'only NEW hangs on 1 input'
	has err 'left out 1 input after a hang'
	are_gone pids
}

test_build_that_hangs_is_skipped() {
	start_history
	touch repo/slow
	commit 'Hang the build'
	commit 'Still hang it'
	rm repo/slow
	commit 'Mend the build'
	forgetful repo/source jne
	commit 'Forget jne'
	run 0 bisect --build-timeout 1 good HEAD --build \
		"if [ -e slow ]; then sleep 60 & echo \$! >>'$PWD/pids'; wait; fi; cp source program"
	blames 'Forget jne'
	has out 'does not build: the command timed out'
	are_gone pids
}

test_bisect_across_a_merge() {
	start_history
	git -C repo checkout -q -b side
	forgetful repo/source jne
	commit 'Forget jne'
	commit 'More on the side'
	git -C repo checkout -q -b trunk good
	commit 'Harmless'
	git -C repo merge -q --no-edit side
	run 0 bisect trunk^ trunk
	blames 'Forget jne'
	run 0 bisect trunk^ side
	blames 'Forget jne'
	refuses 'where the two histories part' bisect side trunk^
}

test_reduce_a_hang() {
	pump >listing
	hanger hanger
	run 0 xanno reduce --timeout 1 --subject xanno:./hanger listing
	[[ $(wc -l <out) == 4 ]]
	has out jne
	are_gone pids
}

test_a_parser_that_hangs() {
	pump >listing
	printf '#!/bin/sh\nsleep 60 & echo $! >>pids; wait\n' >hanger
	chmod +x hanger
	run 1 xanno verify --timeout 1 --subject json:./hanger listing
	has out 'x86_64 timed-out: 2 functions'
	are_gone pids
}

test_reduce_a_libc() {
	local libc=/usr/aarch64-linux-gnu/lib/libc.so.6
	need aarch64-linux-gnu-objdump hosts
	aarch64-linux-gnu-objdump -d "$libc" | sed '200000,$s/\tcbz/\tcbq/' >listing
	run 0 xanno reduce listing
	(($(wc -l <out) <= 5))
	has out cbq
	aarch64-linux-gnu-objdump -d "$libc" >listing
	subject broken 's/\tsvc/\tret/'
	run 0 xanno reduce --against xanno:./broken listing
	[[ $(wc -l <out) == 4 ]]
	has out svc
}

test_perf() {
	start_history
	patched_perf repo/source ''
	commit 'Plain'
	patched_perf repo/source 's/ \(call\|lock\|jne\|je\) /& /'
	commit 'Widen the column of mnemonics'
	run 0 xanno diff perf:perf perf:repo/source
	has out '--exact counts that'
	patched_perf repo/source 's/↑ jne/  jne/'
	commit 'Lose an arrow'
	run 1 xanno diff perf:perf perf:repo/source
	has out 'kind, regressed: a branch has no arrow (jne): 1 row in 1 case'
	run 1 xanno diff perf:repo/source perf:perf
	has out 'kind, fixed: a branch has no arrow (jne)'
	run 0 xanno reduce --perf repo/source corpus/x86_64/pump/typed.objdump
	has err "no-arrow: '401008: jne"
	(($(wc -l <out) <= 5))

	printf '#!/bin/sh\n' >repo/source
	commit 'Print nothing'
	export TMPDIR=$PWD/tmp
	run 0 xanno bisect --repo repo --build 'cp source perf' --perf ./perf HEAD~3 HEAD
	blames 'Print nothing'
	run 0 xanno bisect --repo repo --build 'cp source perf' --perf ./perf HEAD~3 HEAD~1
	blames 'Lose an arrow'
	rmdir tmp
}

run_tests "$@"
