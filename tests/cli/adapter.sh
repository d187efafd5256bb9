#!/usr/bin/env bash
# Another parser as a subject, and baselines for any subject but self.
. tests/regressions.sh

readonly listing=corpus/x86_64/pump/typed.objdump
readonly all_keys=kind,indirect,conditional,target,local,mnemonic,operands,symbol,symbol_offset,ref,ref_symbol,ref_offset,slot,callee,acts_as,jump_sources,function,offset,file,line

# parser FILE [JQ-FILTER [COMMAND]]: a parser that is xanno behind the filter. COMMAND runs first.
parser() {
	local filter=${2:+"| jq -c '$2'"}
	cat >"$1" <<-END
		#!/bin/sh
		${3:-}
		'$xanno' annotate --format=json --arch "\$XANNO_ARCH" "\$1" $filter
	END
	chmod +x "$1"
}

# sed_parser FILE SED-SCRIPT: the same for a parser that runs often, since jq is slow to start.
sed_parser() {
	parser "$1"
	sed -i "\$s#\$#| sed -E '$2'#" "$1"
}

readonly forget_local='s/,"local":true//'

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

# are_judged FILE <<<'KEY FAULT JQ-FILTER': each planted fault counts when its key does, and only then.
are_judged() {
	local plants key fault others i
	mapfile -t plants
	# jq is slow to start, so one run works out all the answers.
	xanno annotate --format=json "$1" |
		jq -r "[$(printf '(%s),' "${plants[@]#* * }") empty] | to_entries[] | \"\(.key)\t\(.value)\"" |
		awk -F '\t' '{ print $2 >("answer-" $1) }'
	cp "$1" "$listing"
	for i in "${!plants[@]}"; do
		read -r key fault _ <<<"${plants[i]}"
		others=",$all_keys,"
		others=${others/,$key,/,}
		set -- "$1" "json:sh -c 'exec cat answer-$i'"
		run 1 xanno verify --subject "$2" --keys "$key" "$1"
		has out " $fault: "
		run 1 xanno diff --keys "$key" json:./right "$2"
		run 0 xanno verify --subject "$2" --keys "${others:1:-1}" "$1"
	done
}

test_each_key_is_judged_with_and_without_bytes() {
	local file object=$top/corpus/x86_64/relocations/gnu-2.40.objdump
	pump_corpus
	parser right
	pump >whole
	printf '  40100f:\t8b 05 00 10 00 00 \tmov 0x1000(%%rip),%%eax # 402015 <tally+0x4>\n' >>whole
	sed 's/\t[0-9a-f ]*\t/\t/' whole >bare
	for file in whole bare; do
		are_judged $file <<-'END'
			kind wrong-kind if .kind == "ret" then del(.kind) else . end
			indirect wrong-directness .indirect = (.kind == "call")
			conditional wrong-condition del(.conditional)
			target wrong-target .target = null
			target wrong-target if .local then .target = "0x401005" else . end
			local wrong-locality del(.local)
			mnemonic lost-operand .mnemonic |= sub("lock "; "")
			operands lost-operand del(.operands)
			symbol wrong-name del(.symbol)
			symbol wrong-name if .kind == "call" then .symbol = "leak" else . end
			symbol_offset wrong-name del(.symbol_offset)
			ref wrong-address del(.ref)
			ref wrong-address if .ref then .ref = "0x402016" else . end
			ref_symbol wrong-name del(.ref_symbol)
			ref_offset wrong-name del(.ref_offset)
			jump_sources wrong-jump-count del(.jump_sources)
			function wrong-function .function = "pump"
			offset wrong-function .offset += 1
			file wrong-position .file = "pump.c"
			line wrong-position .line = 7
		END
	done
	are_judged "$object" <<<'target wrong-target if .kind == "call" then .target //= "0x5" else . end'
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
	parser crasher '' 'case $1 in */twin/*) kill -SEGV $$ ;; esac'
	run 1 xanno check --subject json:./crasher --baseline known
	has out '+ pump  crashed'
	run 1 xanno diff json:./right json:./crasher
	has out 'only NEW crashes on 1 input'
	# shellcheck disable=SC2016
	parser thrower '' '! grep -q lock "$1" || { echo Traceback >&2; exit 1; }'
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

test_only_the_claimed_kinds_are_judged() {
	pump_corpus
	parser jumps 'select(.kind == "jump")'
	run 1 xanno verify --subject json:./jumps "$listing"
	run 0 xanno verify --subject json:./jumps --kinds jump "$listing"
	has out 'Of kinds that it does not claim: 5 rows'
	has_unpadded out 'x86_64 2 2 2 100.0% 0'
	run 0 xanno diff --kinds jump self json:./jumps
	parser eager 'if .kind == "ret" then .kind = "jump" else . end'
	run 1 xanno verify --subject json:./eager --kinds jump "$listing"
	has out 'wrong kind: 2 rows'
	run 1 xanno diff --kinds jump json:./jumps json:./eager
	parser blind 'select(.mnemonic == "je")'
	run 1 xanno verify --subject json:./blind --kinds jump "$listing"
	has out 'lost-row'
	refuses "not 'leap'" xanno verify --subject json:./jumps --kinds leap "$listing"
}

test_what_is_unknown_or_skipped_is_counted_and_kept() {
	pump_corpus
	parser right
	parser modest 'if .mnemonic == "jne" then {address, unknown: true}
		elif .function != "drain" then . elif .offset == 0 then {address, skipped: true} else empty end'
	run 0 xanno verify --subject json:./modest "$listing"
	has out 'Unknown to it: 1 row'
	has out 'Skipped by it: 1 function'
	run 0 xanno verify --format=json --subject json:./modest "$listing"
	jq -e '.total | .unknown == 1 and .skipped == 1 and .instructions == 4' out
	run 0 xanno diff self json:./modest
	run 1 xanno diff json:./right json:./modest
	run 0 xanno bless --subject json:./right --baseline known
	run 1 xanno check --subject json:./modest --baseline known
	has out '2 newly unknown or skipped'
	run 0 xanno bless --subject json:./modest --baseline known
	has out '0 faults added'
	parser doubtful 'if .mnemonic == "jne" then {address, unknown: true} else . end'
	run 1 xanno check --subject json:./doubtful --baseline known
	has out '0 new faults, 1 fixed'
	parser idle '{address, unknown: true}'
	refuses 'nothing was tested' xanno bless --subject json:./idle --baseline known
	run 2 xanno verify --subject json:./idle "$listing"
}

test_a_baseline_keeps_its_terms() {
	copy_cases x86_64/flow x86_64/prefixes
	sed_parser wrong "$forget_local"
	set -- --subject json:./wrong --baseline known
	run 0 xanno bless "$@" --keys local,kind --kinds jump
	run 0 xanno check "$@"
	run 0 xanno check "$@" --keys kind,local
	refuses 'known was blessed with --keys=kind,local' xanno check "$@" --keys kind
	refuses 'known was blessed without --objdump-flags' xanno check "$@" --objdump-flags=-C
	refuses 'known was blessed with --kinds=jump' xanno bless "$@" --kinds all x86_64/flow
	run 0 xanno bless "$@" --kinds all
	has known 'keys kind,local'
	lacks known kinds
	sed -i '/^keys/a objdump-flags --plugin=./wrong' known
	refuses "known: objdump flag '--plugin=./wrong' is refused" xanno check "$@"
}

# The parser reads only Intel's syntax without bytes, and calls a jne no jump.
test_the_subject_gets_its_own_listing_and_the_judge_the_bytes() {
	need objdump build
	copy_cases x86_64/flow arm64/excerpt-cbz-tbz
	# shellcheck disable=SC2016
	parser picky 'if .mnemonic == "jne" then .kind = "other" else . end' \
		'cp "$1" seen; ! grep -qP "%|:\t[0-9a-f]{2} " "$1" || exit 1'
	set -- --subject json:./picky --objdump-flags='--no-show-raw-insn -M intel' --keys kind,operands
	run 0 xanno bless "$@" --baseline known
	lacks out 'for want of bytes'
	lacks known missing
	[[ $(grep '^\[' known) == '[x86_64/flow/object]' ]]
	LC_ALL=C objdump -d --no-show-raw-insn -M intel "$(realpath corpus/x86_64/flow/object)" | is seen
	run 0 xanno check --subject json:./picky --baseline known
	run 1 xanno verify "$@" corpus/x86_64/flow/object
	[[ $(grep -o '^x86_64 [a-z-]*:' out) == 'x86_64 wrong-kind:' ]]
	lacks out 'for want of bytes'
	run 0 xanno reduce "$@" corpus/x86_64/flow/object
	has err 'wrong-kind'
	grep -P '\t75 .*jne' out
	refuses 'need an ELF file' xanno verify "$@" corpus/x86_64/flow/gnu-2.40.objdump
}

test_the_subject_is_told_its_file_machine_and_mode() {
	copy_cases arm/{thumb,c-a32-big-endian}
	# shellcheck disable=SC2016
	parser teller '' 'echo "$XANNO_MACHINE $XANNO_MODE ${XANNO_OBJECT#*/corpus/}" >>told'
	xanno bless -j1 --subject json:./teller --baseline known 'arm/*/gnu-2.40' >out
	xanno verify --subject json:./teller corpus/arm/thumb/{object,gnu-2.40.objdump} -j1 >out
	printf '%s\n' 'armeb a32 arm/c-a32-big-endian/object' 'arm thumb,a32 arm/thumb/object'{,} \
		'arm thumb,a32 ' | is told
}

test_a_placeholder_is_no_fault_of_the_parser_s() {
	parser literal 'if .kind == "jump" then .target = "0xf" else . end | select(.kind == "jump")'
	printf 'a.o:     file format elf64-x86-64\n0000000000000000 <pump>:\n   a:\te9 00 00 00 00 \tjmp f <pump+0xf>\n   f:\tc3 \tret\n' >a
	run 0 xanno verify --subject json:./literal --kinds jump a
}

test_a_report_quotes_only_what_the_parser_said() {
	pump_corpus
	parser noisy '., if .kind == "call" then {address: "0x401001", target: "0x5"} else empty end'
	run 1 xanno verify --subject json:./noisy --keys kind,target,function,offset,mnemonic "$listing"
	grep -qx ' *json: *target=0x5' out
}

test_bisect_and_reduce_against() {
	start_history
	parser repo/source
	commit 'Plain'
	sed_parser repo/source "$forget_local"
	commit 'Forget what is local'
	sed_parser repo/source "$forget_local"'; /"jne"/s/,"target":"[^"]*"//'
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
