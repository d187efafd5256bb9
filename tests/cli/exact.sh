#!/usr/bin/env bash
# --exact and --examples, on the real perf with its output edited.
. tests/regressions.sh

readonly listing=corpus/x86_64/pump/typed.objdump

test_a_width_counts_only_when_exact() {
	local script
	pump_corpus
	for script in '/^Samples\|() \|^perf/!s/^/ /' '/←/s/$/ /'; do
		patched_perf wider "$script"
		run 0 xanno diff perf:perf perf:./wider
		has out 'though no fault does; --exact counts that'
		run 1 xanno diff --exact perf:perf perf:./wider
		has out 'layout: spacing'
		has out ': 0 regressed, 0 fixed, 0 uncovered, '
		refuses '--exact counts that' xanno reduce --against perf:perf --perf ./wider "$listing"
		run 0 xanno reduce --exact --against perf:perf --perf ./wider "$listing"
		(($(wc -l <out) <= 4))
	done
	run 0 xanno diff --exact perf:perf perf:perf
	is out <<<'1 input compared: 0 regressed, 0 fixed, 0 uncovered, 0 in layout'
	refuses '--exact needs --against' xanno reduce --exact --perf perf "$listing"
}

test_bisect_finds_a_width() {
	start_history
	patched_perf repo/source ''
	commit 'Plain'
	patched_perf repo/source '/←/s/$/ /'
	commit 'Pad'
	commit 'Later'
	export TMPDIR=$PWD/tmp
	set -- --repo repo --build 'cp source perf' --perf ./perf HEAD~2 HEAD
	refuses '--exact counts that' xanno bisect "$@"
	run 0 xanno bisect --exact "$@"
	blames 'Pad'
	has out 'layout: spacing: 2 rows in 1 case'
	has out '+++ bad/x86_64/pump'
}

test_examples_are_perfs_own_rows() {
	pump_corpus
	patched_perf broken 's/↑ jne/  jne/'
	run 1 xanno diff --examples 5 --keep kept perf:perf perf:./broken
	has out 'Mnemonics: jne'
	sed -i '/jumps view/,$d' out
	sed -n '/Before:/,/After:/s/^    //p' out >before
	sed -n '/After:/,$s/^    //p' out >after
	for script in kept/old/*[0-9].sh; do sh "$script"; done | sed -n '/↑ jne/s/ *$//p' | is before
	sed 's/↑/ /' before | is after
}

test_headings_and_source_lines_and_stdio_count_too() {
	local script scripts=('s/of event/of the event/' 's/^pump() /& /' 's/while (more)/ &/' '/: *401008:/s/$/ /')
	pump_corpus
	sed -i 's/^  401008:/\twhile (more)\n&/' "$listing"
	patched_perf restyled "$(printf '%s;' "${scripts[@]}")"
	run 0 xanno diff perf:perf perf:./restyled
	# Without a jump there are no extra views, each of which is a run of perf.
	sed -i 's/\t7[45] .*/\t31 c0\txor %eax,%eax/' "$listing"
	for script in "${scripts[@]}"; do
		patched_perf restyled "$script"
		run 0 xanno diff perf:perf perf:./restyled
		has out 'though no fault does; --exact counts that'
		run 1 xanno diff --exact perf:perf perf:./restyled
		has out 'layout: '
	done
}

test_how_functions_share_a_run_is_no_change_of_text() {
	pump_corpus
	patched_perf recounted '/^Samples:/s/[0-9]\+/77&/g'
	run 0 xanno diff --exact perf:perf perf:./recounted
}

run_tests "$@"
