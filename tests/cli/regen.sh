#!/usr/bin/env bash
# xanno regen, with a stand-in for objdump that edits a listing of the case.
. tests/lib.sh

readonly case=corpus/x86_64/pump

start() {
	mkdir -p "$case" golden
	cp "$top"/corpus/x86_64/flow/{object,gnu-2.40.objdump} "$case"
	cp "$case/gnu-2.40.objdump" model
	cat >"$case/case.ini" <<-END
		; About pumps.
		format = 1
		build = touch $PWD/built

		[listing gnu-2.40]
		tools = gnu-2.40  ; Debian's
		flags = -d
		origin = captured

		# Offsets are not enough here.
		[view raw]
		listing = gnu-2.40
		flags = --raw
	END
	xanno bless >/dev/null
}

# fake VERSION SED-SCRIPT [COMMAND]: writes ./objdump, which runs the command first.
fake() {
	cat >objdump <<-END
		#!/bin/sh
		[ "\$1" != --version ] || exec echo 'GNU objdump (GNU Binutils) $1'
		${3:-}
		sed '$2' "$PWD/model"
	END
	chmod +x objdump
}

regen() {
	xanno regen --objdump ./objdump "$@"
}

snapshot() {
	find corpus golden -printf '%p\n' -type f -exec cksum {} + | sort
}

# changes_nothing STATUS ARGUMENT...
changes_nothing() {
	snapshot >before
	run "$1" regen "${@:2}"
	snapshot | is before
}

test_a_new_spelling_is_recorded_once() {
	start
	fake 2.99 's/\tret/\tretq/'
	changes_nothing 0 --dry-run
	has out 'would write 3 files'
	run 0 regen
	has out "ret → retq: $(grep -c '	ret' model) rows in 1 case"
	has_unpadded golden/x86_64/pump/gnu-2.99.default.txt '← retq'
	sed -n '5,$p' "$case/case.ini" >rest
	is rest <<-'END'
		[listing gnu-2.40]
		tools = gnu-2.40  ; Debian's
		flags = -d
		origin = captured

		[listing gnu-2.99]
		tools = gnu-2.99
		flags = -d
		origin = captured

		# Offsets are not enough here.
		[view raw]
		listing = gnu-2.40
		flags = --raw
	END
	run 0 xanno check
	changes_nothing 0
	[[ ! -e built ]] || fail 'a build line was run'
}

test_the_same_text_is_shared() {
	start
	sed -i 's/$/\r/' "$case/case.ini"
	sed 's/= gnu-2.40  ;/= gnu-2.40 gnu-2.41  ;/' "$case/case.ini" >wanted
	fake 2.41 ''
	run 0 regen
	has out 'wrote 1 file'
	cmp wanted "$case/case.ini"
	changes_nothing 0
}

test_a_case_needs_no_settings() {
	start
	rm "$case/case.ini"
	fake 2.99 's/\tret/\tretq/'
	run 0 regen
	has "$case/case.ini" '[listing gnu-2.99]'
	changes_nothing 0
}

test_an_unknown_branch_names_its_table() {
	start
	fake 2.99 's/\tjne /\tjump.ne /'
	changes_nothing 1
	has out 'arch/x86/words.c needs a row { "jump.ne", KIND_JUMP, CONDITIONAL, NULL }'
	has "$top/docs/maintaining.md" "$(grep 'needs a row {' out)"

	# Without bytes, the older listing tells.
	fake 2.99 's/\tjne /\tjump.ne /; s/:\t[0-9a-f ]*\t/:\t/'
	changes_nothing 1
	has out '{ "jump.ne", KIND_JUMP, CONDITIONAL, NULL }'
}

test_a_moved_or_missing_branch_stops_it() {
	start
	fake 2.99 's/\(\tcall  *\)[0-9a-f]*/\1777/'
	changes_nothing 1
	has out 'moved (call)'
	has out 'arch/x86/words.c: the row for "call" finds a wrong target'
	fake 2.99 "30,\$d"
	changes_nothing 1
	has out 'x86_64/pump/gnu-2.99 has no row for the'
}

test_a_long_report_of_failure_is_cut() {
	local n
	start
	for n in {1..60}; do
		printf '  %x:\teb fe\tleap%d 0\n' $((0x402000 + 2 * n)) "$n"
	done >>model
	fake 2.99 ''
	changes_nothing 1
	[[ $(wc -l <out) == 150 ]]
	has out 'stopped, and wrote nothing'
	has out 'To see everything: '
	changes_nothing 1 --verbose
	(($(wc -l <out) > 300))
}

test_a_recorded_version_is_replaced_only_on_request() {
	start
	fake 2.40 's/\tret/\tretq/'
	changes_nothing 1
	has out 'give --replace'
	run 0 regen --replace
	has golden/x86_64/pump/gnu-2.40.raw.txt retq
	run 0 xanno check
}

test_a_version_that_stops_sharing_gets_its_own_listing() {
	start
	fake 2.41 ''
	run 0 regen
	fake 2.41 's/\tret/\tretq/'
	changes_nothing 1
	run 0 regen --replace
	has "$case/case.ini" "tools = gnu-2.40  ; Debian's"
	cmp model "$case/gnu-2.40.objdump"
	changes_nothing 0
}

test_what_is_left_out_is_named() {
	start
	copy_cases x86_64/excerpt-callq s390/flow
	cp model "$case/gnu-2.40+wide.objdump"
	sed '/<find>:/a ./pump.c:1' model >"$case/gnu-2.40+lines.objdump"
	printf '[listing gnu-2.40+%s]\nflags = -d %s\norigin = captured\n' wide -w lines -l >>"$case/case.ini"
	fake 2.20 '' "case \$PWD\$2 in
		*/s390/flow*) echo \"can't disassemble for architecture UNKNOWN!\" >&2; exit 1 ;;
		*-w) echo 'invalid option -- w' >&2; exit 1 ;;
	esac"
	run 0 regen
	has out 'left out, no object: x86_64/excerpt-callq'
	has out 'left out, this objdump lacks the target: s390/flow'
	has out 'left out, this objdump lacks a flag: x86_64/pump+wide'
	has out 'cannot read the debug information: x86_64/pump+lines'
	has "$case/case.ini" 'tools = gnu-2.40 gnu-2.20'
	refuses 'nothing was disassembled' xanno regen --objdump ./objdump s390
	refuses 'nothing was disassembled' xanno regen --objdump ./objdump '*/excerpt-*'
}

test_flags_that_load_or_read_files_are_refused() {
	start
	fake 2.99 '' "touch $PWD/ran"
	cp "$case/case.ini" settings
	local flags
	for flags in --plugin=x.so '--plug x.so' @more '-M @more' --section=@more -dI. ../other \
		--debug-file-directory=. -dWK '-j --plugin=x.so'; do
		sed "s|^flags = -d|& $flags|" settings >"$case/case.ini"
		refuses 'pump/case.ini: objdump flag' regen
	done
	[[ ! -e ran ]] || fail 'objdump was run'
}

test_the_environment_is_pinned() {
	start
	fake 2.41 '' "env >$PWD/seen"
	LC_ALL=POSIX LANGUAGE=fr OBJDUMP_COLORS=on run 0 regen
	grep -qx LC_ALL=C seen
	lacks seen LANGUAGE
	lacks seen OBJDUMP_COLORS
}

test_a_broken_objdump_changes_nothing() {
	start
	local command
	for command in 'exit 0' 'echo oops >&2; exit 3' "kill -TERM \$\$"; do
		fake 2.99 '' "$command"
		changes_nothing 2
		has err 'nothing was written'
	done
	refuses 'names no GNU or LLVM version' xanno regen --objdump false
	refuses 'no-such-objdump' xanno regen --objdump no-such-objdump
}

test_a_failed_write_or_a_signal_changes_nothing() {
	start
	cp -r "$case" corpus/x86_64/second
	touch golden/x86_64/second
	fake 2.99 's/\tret/\tretq/'
	changes_nothing 2
	has err 'cannot write'
	rm golden/x86_64/second
	fake 2.99 's/\tret/\tretq/' "[ \${PWD##*/} != second ] || kill -TERM \$PPID"
	changes_nothing 143
}

test_a_run_that_was_cut_short_is_completed() {
	start
	fake 2.99 's/\tret/\tretq/'
	cp "$case/case.ini" settings
	run 0 regen
	snapshot >whole
	cp settings "$case/case.ini"
	mkdir corpus/.update
	touch corpus/.update/0
	run 0 regen
	snapshot | is whole
}

test_a_listing_with_less_in_it_is_refused() {
	start
	fake 2.99 '/\tdec /d'
	changes_nothing 1
	has out 'x86_64/pump/gnu-2.99 has no row for the dec at '
	fake 2.99 's/:\t[0-9a-f ]*\t/:\t/'
	changes_nothing 1
	has out 'gnu-2.99 prints no bytes'
}

test_like_cases_are_left_out_in_one_line() {
	start
	copy_cases alpha/excerpt-{bsr,hex-like-registers,hint-is-no-target} arm64/excerpt-cbz-tbz mips/excerpt-bal
	fake 2.40 ''
	run 0 regen
	has out 'left out, no object: 5 of */excerpt-*'
	run 0 regen --verbose
	has out mips/excerpt-bal
}

test_the_object_tells_the_byte_order() {
	command -v llvm-objdump-19 >/dev/null || skip "llvm-objdump-19 is not installed"
	copy_cases mips/c-64le
	rm -f corpus/mips/c-64le/{llvm*,case.ini}
	run 0 xanno regen --dry-run --no-sweep --objdump llvm-objdump-19
	has out '0 not judged, no disagreement'
}

test_keep_going_records_the_sound_cases() {
	start
	local name
	for name in crashes misreads zealous; do
		cp -r "$case" "corpus/x86_64/$name"
	done
	xanno bless >/dev/null
	fake 2.99 's/\tret/\tretq/' "case \$PWD in
		*/crashes) kill -TERM \$\$ ;;
		*/misreads) exec sed 's/\\tjne /\\tjump.ne /' '$PWD/model' ;;
	esac"
	changes_nothing 2
	changes_nothing 1 --keep-going --dry-run
	run 1 regen --keep-going
	grep -q '^left out, ./objdump .*: x86_64/crashes$' out
	has out 'left out, for the faults below: x86_64/misreads'
	has out 'needs a row { "jump.ne"'
	grep -rl gnu-2.99 corpus | sort >recorded
	printf 'corpus/x86_64/%s/case.ini\n' pump zealous | is recorded
	run 0 xanno check
	changes_nothing 1 --keep-going x86_64/crashes
	changes_nothing 0 --keep-going x86_64/pump
}

test_keep_going_does_not_replace() {
	start
	fake 2.40 's/\tret/\tretq/'
	changes_nothing 1 --keep-going
	has out 'give --replace'
}

test_the_sweep_finds_what_the_corpus_lacks() {
	need objdump build
	start
	fake 2.99 '' "[ \"\$2\" != -z ] || { $(command -v objdump) \"\$@\" | sed 's/\\tjnp /\\tjpo.x /'; exit; }"
	changes_nothing 1
	has out 'x86_64 jpo.x: wrong kind'
	lacks out 'not swept'
	run 0 regen --dry-run --no-sweep
	run 1 regen --keep-going
	has "$case/case.ini" 'gnu-2.40 gnu-2.99'
}

test_a_sweep_that_proves_nothing_is_told_of() {
	start
	fake 2.99 ''
	run 0 regen
	has out 'not swept: x86_64+att: objdump listed only'
	lacks out 'sweep: '
}

test_new_listings_call_for_a_new_baseline() {
	start
	mkdir golden/perf
	echo 'format 2' >golden/perf/6.1.txt
	fake 2.41 ''
	run 0 regen
	lacks out baseline
	fake 2.99 's/\tret/\tretq/'
	run 0 regen
	has out "golden/perf/6.1.txt needs blessing: run 'xanno bless --perf PERF'"
}

test_each_wording_of_a_missing_target_is_known() {
	start
	local verb
	for verb in "can't" cannot; do
		fake 2.99 '' "echo \"error: 'object': $verb find target\" >&2; exit 1"
		changes_nothing 2
		has out 'left out, this objdump lacks the target: x86_64/pump'
	done
}

run_tests "$@"
