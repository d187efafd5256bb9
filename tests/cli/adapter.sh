#!/usr/bin/env bash
# Another parser as a subject, and baselines for any subject but self.
. tests/regressions.sh

readonly listing=corpus/x86_64/pump/typed.objdump
readonly all_keys=kind,indirect,conditional,target,local,mnemonic,operands,symbol,symbol_offset,ref,ref_symbol,ref_offset,slot,callee,acts_as,jump_sources,function,offset,file,line

# parser FILE [JQ-FILTER [COMMAND]]: a parser that is xanno behind the filter. COMMAND runs first.
parser() {
	cat >"$1" <<-END
		#!/bin/sh
		${3:-}
		'$xanno' annotate --format=json --arch "\$XANNO_ARCH" "\$1" | jq -c '${2:-.}'
	END
	chmod +x "$1"
}

# block LANGUAGE: the code that the page shows.
block() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$top/docs/adapters.md"
}

test_the_page_s_adapter_and_commands() {
	need python3 build
	need objdump build
	copy_cases x86_64/prefixes
	block python >adapter.py
	(($(wc -l <adapter.py) <= 12))
	block sh | sed '/^xanno /s/^xanno \([a-z]*\).*/& >\1.out; echo \1 $?/' >commands
	PATH=$build:$PATH bash commands >statuses
	printf '%s\n' 'verify 1' 'sweep 1' 'bless 0' 'check 0' 'diff 1' 'reduce 0' | is statuses
	has verify.out 'x86_64 wrong-kind: wrong kind: 10 rows'
	has_unpadded verify.out 'x86_64 3 26 15 33.3% 10 0 0 0'
	has sweep.out 'loop ('
	has known.txt $'wrong-kind\tnotrack jmp *%rax\tkind=other'
	has diff.out 'kind, regressed: ret → other'
	# Under the three headings: the jump, and the row that it goes to.
	tail -n +4 reduce.out | cut -f 3 >rows
	printf '%s\n' 'bnd jb 401032 <hinted+0x32>' 'repz ret' | is rows
}

test_a_right_parser_has_no_fault_in_any_key() {
	copy_cases x86_64/relocations x86_64/archive arm64/excerpt-cbz-tbz alpha/bsr
	parser right
	run 0 xanno bless --subject json:./right --keys "$all_keys" --baseline known
	has out 'created known: 0 faults added'
	has known "of json ./right, written by 'xanno bless --subject'"
	run 0 xanno diff --keys "$all_keys" self json:./right
	run 0 xanno verify --subject json:./right --arch aarch64 corpus/arm64/*/*.objdump
	run 0 xanno verify --subject json:./right corpus/alpha/bsr/object
	pump | run 0 xanno verify --subject json:./right -
	has_unpadded out 'x86_64 2 7 5 100.0% 0'
}

# is_judged KEY FAULT JQ-FILTER FILE: the planted fault counts when the key does, and only then.
is_judged() {
	local others=",$all_keys,"
	others=${others/,$1,/,}
	parser wrong "$3"
	run 1 xanno verify --subject json:./wrong --keys "$1" "$4"
	has out " $2: "
	cp "$4" corpus/x86_64/pump/typed.objdump
	run 1 xanno diff --keys "$1" json:./right json:./wrong
	run 0 xanno verify --subject json:./wrong --keys "${others:1:-1}" "$4"
}

test_each_key_is_judged_with_and_without_bytes() {
	local file object=$top/corpus/x86_64/relocations/gnu-2.40.objdump
	pump_corpus
	parser right
	pump >whole
	printf '  40100f:\t8b 05 00 10 00 00 \tmov 0x1000(%%rip),%%eax # 402015 <tally+0x4>\n' >>whole
	sed 's/\t[0-9a-f ]*\t/\t/' whole >bare
	for file in whole bare; do
		is_judged kind wrong-kind 'if .kind == "ret" then del(.kind) else . end' $file
		is_judged indirect wrong-directness '.indirect = (.kind == "call")' $file
		is_judged conditional wrong-condition 'del(.conditional)' $file
		is_judged target wrong-target '.target = null' $file
		is_judged target wrong-target 'if .local then .target = "0x401005" else . end' $file
		is_judged local wrong-locality 'del(.local)' $file
		is_judged mnemonic lost-operand '.mnemonic |= sub("lock "; "")' $file
		is_judged operands lost-operand 'del(.operands)' $file
		is_judged symbol wrong-name 'del(.symbol)' $file
		is_judged symbol wrong-name 'if .kind == "call" then .symbol = "leak" else . end' $file
		is_judged symbol_offset wrong-name 'del(.symbol_offset)' $file
		is_judged ref wrong-address 'del(.ref)' $file
		is_judged ref wrong-address 'if .ref then .ref = "0x402016" else . end' $file
		is_judged ref_symbol wrong-name 'del(.ref_symbol)' $file
		is_judged ref_offset wrong-name 'del(.ref_offset)' $file
		is_judged jump_sources wrong-jump-count 'del(.jump_sources)' $file
		is_judged function wrong-function '.function = "pump"' $file
		is_judged offset wrong-function '.offset += 1' $file
		is_judged file wrong-position '.file = "pump.c"' $file
		is_judged line wrong-position '.line = 7' $file
	done
	is_judged target wrong-target 'if .kind == "call" then .target //= "0x5" else . end' "$object"
}

test_only_kind_and_target_are_read_by_default() {
	pump_corpus
	parser terse '{address, kind, target, local: "maybe", mine: [1]}'
	run 0 xanno verify --subject json:./terse "$listing"
	refuses 'has a "local" unlike' xanno verify --subject json:./terse --keys local "$listing"
	parser right
	run 0 xanno diff json:./right json:./terse
	has out '--exact counts that'
	run 1 xanno diff --exact json:./right json:./terse
}

test_lost_and_stray_rows_are_faults() {
	pump_corpus
	parser right
	parser lossy 'select(.kind != "nop")'
	parser noisy '., if .kind == "call" then {address: "0x401001"}, . else empty end'
	run 0 xanno bless --subject json:./right --baseline known
	run 1 xanno check --subject json:./lossy --baseline known
	has out '+ drain+0x0  lost-row'
	run 1 xanno check --subject json:./noisy --baseline known
	has out '+ pump+0x1  stray-row'
	has out '2 new faults, 0 fixed'
	run 1 xanno diff json:./right json:./noisy
	has out 'layout: rows added: 2 rows'
	lacks out 'dropped'
	run 1 xanno diff json:./right json:./lossy
	has out 'layout: rows dropped: 1 row'
	run 0 xanno diff json:./lossy json:./lossy
	run 0 xanno reduce --subject json:./lossy "$listing"
	has err "lost-row: '40100d: nop'"
}

test_a_lost_row_does_not_shift_the_next_section() {
	parser lossy 'select(.kind != "ret" and .offset != 0)'
	set -- "$top/corpus/x86_64/archive/gnu-2.40.objdump"
	run 1 xanno verify --subject json:./lossy --keys "$all_keys" "$1"
	[[ $(grep -o '^x86_64 [a-z-]*:' out) == 'x86_64 lost-row:' ]]
}

test_a_parser_that_fails() {
	pump_corpus
	cp -r corpus/x86_64/pump corpus/x86_64/twin
	parser right
	run 0 xanno bless --subject json:./right --baseline known
	# shellcheck disable=SC2016
	parser crasher . 'case $1 in */twin/*) kill -SEGV $$ ;; esac'
	run 1 xanno check --subject json:./crasher --baseline known
	has out '+ pump  crashed'
	run 1 xanno diff json:./right json:./crasher
	has out 'only NEW crashes on 1 input'
	# shellcheck disable=SC2016
	parser thrower . '! grep -q lock "$1" || { echo Traceback >&2; exit 1; }'
	run 1 xanno verify --subject json:./thrower "$listing"
	has out 'json exited with status 1: Traceback'
	run 0 xanno reduce --subject json:./thrower "$listing"
	[[ $(wc -l <out) == 4 ]]
	has out lock
}

test_a_parser_that_says_nothing_never_passes() {
	local idle
	pump_corpus
	for idle in json:true json:false; do
		refuses 'nothing was tested' xanno bless --subject $idle --baseline known
		[[ ! -e known ]]
		refuses 'nothing was compared' xanno diff $idle $idle
		run 1 xanno verify --subject $idle "$listing"
	done
	refuses 'would not start' xanno verify --subject json:./absent "$listing"
	refuses 'would not start' xanno bless --subject json:./absent --baseline known
	refuses 'line 1 of the subject' xanno bless --subject json:echo --baseline known
	parser numeric '.address = 1'
	refuses 'has a "address" unlike' xanno verify --subject json:./numeric "$listing"
}

test_mistakes() {
	pump_corpus
	refuses 'json:true needs --baseline FILE' xanno check --subject json:true
	refuses '--keys needs a subject json:CMD' xanno check --keys kind
	refuses '--keys needs a subject json:CMD' xanno diff --keys kind self self
	refuses '--keys is for subjects' xanno diff --keys kind "$listing" "$listing"
	refuses "not 'colour'" xanno verify --subject json:true --keys kind,colour "$listing"
	refuses "not ''" xanno verify --subject json:true --keys '' "$listing"
}

test_the_remedy_keeps_the_keys() {
	pump_corpus
	parser wrong 'del(.local)'
	echo 'format 1' >known
	run 1 xanno check --subject json:./wrong --keys local --baseline known
	eval "$(sed -n 's/^To accept it: //p' out)" >blessed
	has blessed '2 faults added'
}

test_bisect_and_reduce_against() {
	start_history
	parser repo/source
	commit 'Plain'
	parser repo/source 'del(.local)'
	commit 'Forget what is local'
	parser repo/source 'del(.local) | if .mnemonic == "jne" then del(.target) else . end'
	commit 'Forget a target'
	commit 'Later'
	run 0 bisect --subject json:./program HEAD~3 HEAD
	blames 'Forget a target'
	run 0 bisect --subject json:./program --keys local HEAD~3 HEAD
	blames 'Forget what is local'
	run 0 xanno reduce --keys target --against json:repo/source "$listing"
	has out jne
	[[ $(wc -l <out) == 4 ]]
}

test_another_xanno_is_held_to_a_baseline() {
	pump_corpus
	forgetful broken jne
	run 0 xanno bless --subject xanno:./broken --baseline known
	has known $'pump+0x8\twrong-kind'
	rmdir golden
	run 0 xanno check --subject xanno:./broken --baseline known
	run 1 xanno check --subject "xanno:$xanno" --baseline known
	has out '0 new faults, 1 fixed'
	subject lossy 's/\tjne /\tqjne /' 's/qjne/jne/; /nop/d'
	run 1 xanno check --subject xanno:./lossy --baseline known
	has out 'lost-row'
	subject crasher '' '' 'kill -SEGV $$'
	run 1 xanno check --subject xanno:./crasher --baseline known
	has out '+ pump  crashed'
	has out 'the subject crashed'
	refuses 'nothing was tested' xanno bless --subject xanno:true --baseline known
}

run_tests "$@"
