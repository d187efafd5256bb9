#!/usr/bin/env bash
# xanno check and xanno bless, on small copies of the corpus.
. tests/lib.sh

golden=golden/arm64/excerpt-cbz-tbz/gnu-2.40.default.txt

small_corpus() {
	copy_cases {arm64/excerpt-cbz-tbz,alpha/excerpt-bsr}
}

snapshot() {
	find golden -type f -printf '%p %i %T@\n' | sort
}

test_a_clean_corpus_passes_from_any_folder_in_it() {
	small_corpus
	run 0 xanno check
	is out <<<'2 passed, 0 failed'
	(cd corpus/alpha && xanno check -j1) | is out
}

test_a_difference_shows_a_diff_and_a_command_that_works() {
	small_corpus
	sed -i 's/x3, 8/x3, 4/' "$golden"
	run 1 xanno check
	has out 'FAIL arm64/excerpt-cbz-tbz/gnu-2.40.default'
	has out "--- $golden"
	has_unpadded out '- ↓ cbz x3, 4'
	has_unpadded out '+ ↓ cbz x3, 8'
	lacks out $'\e'
	[[ $(tail -n 1 out) == '1 passed, 1 failed' ]]
	eval "$(sed -n 's/^To accept it: //p' out)" >blessed
	has blessed "updated $golden"
	run 0 xanno check
}

test_a_terminal_gets_colour_unless_told_not_to() {
	need script build
	small_corpus
	echo $'\e]0;title\a' >>"$golden"
	run 1 env -u NO_COLOR script -qec "'$xanno' check" /dev/null
	has out $'\e[31m-�]0;title�'
	run 1 env NO_COLOR=1 script -qec "'$xanno' check" /dev/null
	lacks out $'\e[31m'
}

test_missing_and_orphan_goldens_fail() {
	small_corpus
	mv "$golden" "${golden/default/old}"
	run 1 xanno check
	has out "$golden is missing"
	has out 'gnu-2.40.old.txt: an orphan golden'
	has out '1 passed, 2 failed'
	run 0 xanno check alpha
}

test_an_empty_selection_is_an_error() {
	small_corpus
	refuses "no case matches 's390'" xanno check s390
	refuses "no case matches 'arm64/typo'" xanno check alpha arm64/typo
	refuses "no case matches 'arm64/typo'" xanno bless arm64/typo
	rm -r corpus/*
	refuses 'no case is selected' xanno check
	refuses 'absent: No such file' xanno check --root absent
}

test_patterns_select() {
	local pattern
	small_corpus
	for pattern in arm64 aarch64 '*/*cbz*' corpus/arm64/excerpt-cbz-tbz/; do
		run 0 xanno check --tap "$pattern"
		is out <<-'END'
			TAP version 13
			1..1
			ok 1 - arm64/excerpt-cbz-tbz/gnu-2.40.default
			# 1 passed, 0 failed
		END
	done
}

test_tap_and_junit_report_a_failure() {
	small_corpus
	echo 'ok 9 <a> & "b"' >>"$golden"
	run 1 xanno check --tap --junit report.xml
	has out 'not ok 2 - arm64/excerpt-cbz-tbz/gnu-2.40.default'
	has out '# -ok 9 <a> & "b"'
	has report.xml '<testsuite name="xanno check" tests="2" failures="1" skipped="0" errors="0">'
	has report.xml '-ok 9 &#60;a&#62; &#38; &#34;b&#34;'
	refuses 'No space left' xanno check --junit /dev/full
}

test_many_failures_fit_in_150_lines() {
	local count shown
	copy_cases {arm64,s390}/{flow,dialects}
	count=$(find golden -type f | wc -l)
	sed -i '2s/^/ /' golden/*/*/*
	echo 'not a listing' >corpus/s390/flow/zz.objdump
	run 1 xanno check --junit report.xml -- arm64 's39*'
	is_short
	head -n 10 out >opening
	has opening 'layout: '
	has out '--- golden/arm64/'
	has out 'FAIL s390/flow/zz.default: '
	shown=$(grep -c ^FAIL out)
	has out "$((count + 1 - shown)) more failed"
	(($(grep -c '^# --- golden/' whole) == count))
	(($(grep -c -e '--- golden/' report.xml) == count))
}

test_a_long_diff_is_cut_and_keeps_its_command() {
	small_corpus
	seq 1000 1999 | sed 's/.*/  &:\tnew &/' >corpus/alpha/excerpt-bsr/long.objdump
	run 0 xanno bless
	sed -i '2,500s/new/old/; 501~2s/new/old/' golden/alpha/excerpt-bsr/long.default.txt
	run 1 xanno check --junit report.xml
	is_short
	has_unpadded out '- old 1000'
	has_unpadded out '+ new 1000'
	has out ' more like these'
	has out ' lines are not shown'
	lacks out 'more failed'
	(($(grep -c '^# -.* old ' whole) == 750 && $(grep -c '^-.* old ' report.xml) == 750))
	eval "$(sed -n 's/^To accept it: //p' out)" >blessed
	run 0 xanno check
}

test_a_report_is_cut_only_past_150_lines() {
	local extra
	small_corpus
	echo extra >>"$golden"
	run 1 xanno check
	extra=$((150 - $(wc -l <out)))
	seq -f 'extra %g' "$extra" >>"$golden"
	run 1 xanno check
	(($(wc -l <out) == 150))
	lacks out 'To see everything'
	echo extra >>"$golden"
	run 1 xanno check
	is_short
}

test_bless_writes_only_what_is_selected_and_then_nothing() {
	small_corpus
	rm -r golden
	run 0 xanno bless arm64
	printf '%s\n' "created $golden" '1 written, 0 unchanged' | is out
	[[ ! -e golden/alpha ]]
	cmp "$golden" "$top/$golden"
	snapshot >before
	run 0 xanno bless arm64
	is out <<<'0 written, 1 unchanged'
	snapshot | is before
}

test_bless_into_a_closed_pipe_finishes() {
	local case=corpus/arm64/excerpt-cbz-tbz
	copy_cases arm64/excerpt-cbz-tbz
	tee $case/copy-{1..200}.objdump <$case/gnu-2.40.objdump >/dev/null
	mkfifo pipe
	# shellcheck disable=SC2094
	exec 3<>pipe 4>pipe 3<&-
	xanno bless >&4 || true
	run 0 xanno check
}

test_what_a_killed_bless_leaves_fails_nothing() {
	need strace build
	small_corpus
	rm $golden
	strace -o /dev/null -e inject=rename,renameat,renameat2:signal=KILL "$xanno" bless || true
	[[ $(find golden -name '*.tmp') ]]
	run 0 xanno bless
	run 0 xanno check
}

test_bless_prunes_only_when_asked() {
	small_corpus
	rm -r corpus/arm64
	run 0 xanno bless
	has out "orphan $golden: kept"
	run 0 xanno bless --prune alpha
	[[ -e $golden ]]
	run 0 xanno bless --prune arm64/excerpt-cbz-tbz
	has out "removed $golden"
	[[ ! -e golden/arm64 ]]
	run 0 xanno check
}

test_bless_keeps_the_old_golden_when_annotate_fails() {
	small_corpus
	echo old >"$golden"
	echo 'not a listing' >corpus/arm64/excerpt-cbz-tbz/gnu-2.40.objdump
	run 1 xanno bless
	has out "refused $golden"
	is "$golden" <<<old
}

test_a_subject_that_crashes_or_hangs_fails() {
	small_corpus
	run 0 xanno check --subject "xanno:'$xanno'"
	run 1 xanno check --subject "xanno:sh -c 'kill -SEGV \$\$'"
	has out 'crashed'
	run 1 xanno check --timeout 1 --subject "xanno:sh -c 'sleep 60'" alpha
	has out 'timed out after 1 s'
	refuses 'would not start' xanno check --subject xanno:./absent
}

test_a_bare_listing_is_a_case() {
	mkdir -p corpus/s390/bare
	echo '  10:	br	%r14' >corpus/s390/bare/mine.objdump
	run 0 xanno bless
	has_unpadded golden/s390/bare/mine.default.txt '← br %r14'
}

# refuses_settings MESSAGE LINE...
refuses_settings() {
	printf '%s\n' "${@:2}" >corpus/alpha/excerpt-bsr/case.ini
	refuses "$1" xanno check
}

test_case_ini_is_checked_and_runs_nothing() {
	local view=('[view v]' 'listing = gnu-2.40')
	small_corpus
	refuses_settings 'case.ini:1: this xanno reads format 1' 'format = 2'
	refuses_settings "case.ini:1: format is a number, such as 1, not 'one'" 'format = one'
	refuses_settings "view 'v' names no listing" '[view v]'
	refuses_settings "case.ini:1: unknown key 'fromat'" 'fromat = 1'
	refuses_settings "case.ini:1: expected 'key = value'" 'format'
	refuses_settings 'case.ini:2: there is no file old.objdump' '[listing old]' 'origin = typed'
	refuses_settings "view 'v' names no listing" '[view v]' 'flags = --raw'
	refuses_settings "'--objdump=sh' is no option of a view" "${view[@]}" 'flags = --objdump=sh'
	refuses_settings "must name a file in the case's folder" "${view[@]}" 'flags = --symbols ../x'
	refuses_settings 'passes the limit' "shows = $(printf '%300s' x)"
	printf '\xef\xbb\xbfformat = 1\r\n  build = touch made\r\n' >corpus/alpha/excerpt-bsr/case.ini
	run 0 xanno check
	[[ -z $(find . -name made) ]]
}

test_a_path_selects_from_where_one_stands() {
	local pattern
	small_corpus
	cd corpus/arm64/excerpt-cbz-tbz
	for pattern in . .. ../excerpt-cbz-tbz/ "$PWD" ../../../golden/arm64 'aarch64/*tbz'; do
		xanno check "$pattern" >.out # any other name would lie unused in the case
		is .out <<<'1 passed, 0 failed'
	done
	xanno check ../.. >.out
	is .out <<<'2 passed, 0 failed'
	xanno check gnu-2.40.objdump >.out
	is .out <<<'1 passed, 0 failed'
}

test_a_pattern_selects_listings_by_tool_and_variant() {
	copy_cases arm64/dialects
	run 0 xanno check 'arm64/*/llvm-*+no-aliases'
	is out <<<'3 passed, 0 failed'
	run 0 xanno bless --prune '*/*/gnu-2.40'
	is out <<<'0 written, 1 unchanged'
	run 0 xanno check
	refuses "no listing matches 'arm64/*/gnu-1*'" xanno check 'arm64/*/gnu-1*'
	refuses 'regen takes whole cases' xanno regen 'arm64/*/gnu-2.40'
}

test_what_selects_no_case_says_why() {
	small_corpus
	mkdir golden/perf
	touch golden/perf/6.1.txt
	refuses "no case matches 'perf'" xanno check alpha perf
	refuses 'has no corpus/' xanno check --root corpus
	rm -r corpus/alpha
	refuses 'bless --prune' xanno check alpha
	rm -r corpus
	refuses 'has no corpus/' xanno bless --prune --root .
	[[ -f $golden ]]
}

test_an_odd_name_survives_tap_and_the_bless_command() {
	small_corpus
	cp -r corpus/alpha/excerpt-bsr 'corpus/alpha/a #todo [1]'
	mkdir corpus/aarch64
	cp -r corpus/arm64/excerpt-cbz-tbz corpus/aarch64
	run 1 xanno check --tap
	has out ' - alpha/a \#todo [1]/gnu-2.40.default'
	sed -n 's/^# To accept it: //p' out | bash >/dev/null
	run 0 xanno check aarch64 alpha
	is out <<<'3 passed, 0 failed'
}

test_no_name_or_diff_breaks_tap_or_junit() {
	small_corpus
	cp -r corpus/alpha/excerpt-bsr corpus/alpha/$'a\nok 7'
	printf 'x\xef\xbf\xbf\xef\xbf\xbey\n' >>"$golden"
	run 1 xanno check --tap --junit report.xml
	has out 'not ok 1 - alpha/a�ok 7/gnu-2.40.default'
	(($(grep -vc '^#' out) == 5))
	has report.xml '-x&#xfffd;&#xfffd;y'
}

test_a_closed_stream_is_not_taken_for_another_file() {
	small_corpus
	run 0 xanno check <&-
	is out <<<'2 passed, 0 failed'
	xanno check 2>&- | is out
	xanno check <&- 2>&- | is out
	run 1 xanno diff self xanno:true <&-
	refuses 'stdin: Bad file descriptor' xanno verify - <&-
	refuses 'cannot write the output' sh -c '"$@" >&-' sh "$xanno" check --junit report.xml
	lacks report.xml passed
	refuses 'cannot write the output' sh -c '"$@" >&-' sh "$xanno" check --help
}

test_case_ini_keeps_long_names_and_takes_comments() {
	local long
	long=$(printf 'v%.0s' {1..60})
	small_corpus
	mv corpus/alpha/excerpt-bsr/{gnu-2.40,"$long"}.objdump
	printf '%s\n' 'format = 1  # note' "[listing $long]" 'origin = typed # by hand' \
		"[view ${long}1]" "listing = $long # the one" "flags = --raw # it's plain" \
		"[view ${long}2]" "listing = $long" >corpus/alpha/excerpt-bsr/case.ini
	run 0 xanno bless alpha
	has out "/$long.${long}1.txt"
	has out "/$long.${long}2.txt"
	echo "flags = --function 'a #b' # quoted" >>corpus/alpha/excerpt-bsr/case.ini
	run 1 xanno check alpha
	has out "no function is named 'a #b'"
}

test_whatever_lies_unused_fails() {
	local case=corpus/alpha/excerpt-bsr path
	small_corpus
	echo 'build = ld -T ./link.ld' >"$case/case.ini"
	touch "$case"/{link.ld,source.s,README,.swp} corpus/notes.md
	run 0 xanno check
	mkdir "$case/more" corpus/alpha/empty
	touch "$case"/{new.objdmp,more/new.objdump} corpus/new.objdump corpus/alpha/new golden/new.txt
	ln -s absent corpus/s390
	ln -s absent corpus/alpha/link
	ln -sf absent "$case/source.s"
	run 1 xanno check
	for path in "$case"/{more,new.objdmp,source.s} corpus/{new.objdump,s390} \
		corpus/alpha/{empty,new,link} golden/new.txt; do
		has out "FAIL $path: unused: "
	done
	has out '2 passed, 9 failed'
	run 0 xanno check arm64
	run 0 xanno bless
	has err "$case/new.objdmp: unused: "
	run 0 xanno diff self self
	has err "$case/new.objdmp: unused: "
}

test_an_empty_golden_does_not_pass() {
	small_corpus
	: >"$golden"
	run 1 xanno check --subject xanno:true arm64
	has out 'annotate printed nothing'
}

test_a_perf_that_supports_no_selected_case_passes_and_blesses_nothing() {
	need perf perf
	copy_cases alpha/excerpt-bsr
	refuses 'nothing was tested' xanno bless --perf perf --baseline known
	[[ ! -e known ]]
	echo 'format 1' >known
	refuses 'nothing was tested' xanno check --perf perf --baseline known
}

# Five cases as 0.1.0 stored them. Their goldens may need blessing, but none may be refused or lost.
test_a_corpus_of_format_1_opens_whole() {
	local sample=$top/tests/formats/corpus-1
	cp -R "$sample"/{corpus,golden} .
	run 0 xanno bless
	run 0 xanno check
	has out "$(find "$sample/golden" -type f | wc -l) passed, 0 failed"
	diff -r "$sample/corpus" corpus
	(cd "$sample" && find golden | sort) | is <(find golden | sort)
}

run_tests "$@"
