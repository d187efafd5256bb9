#!/usr/bin/env bash
# --format=json in check, verify and diff, and check --allow-fixed.
. tests/regressions.sh

readonly listing=corpus/x86_64/pump/typed.objdump

# gives JQ-FILTER VALUE: ./out is one JSON object, whose keys the page lists, and it has that value.
gives() {
	local key lines
	jq -crs "select(length == 1)[0] | ($1 | tojson), (del(.. | .faults?[]?) | .arches |= [.[]?] |
		del(.arches | select(. == [])) | [paths[] | strings] | unique[])" out >given
	mapfile -t lines <given
	[[ ${lines[0]-} == "$2" ]] || fail "$1 is not $2" "$(<out)"
	for key in "${lines[@]:1}"; do
		has "$top/docs/reports.md" "\`$key\`"
	done
}

test_check_against_goldens() {
	pump_corpus
	run 0 xanno bless
	run 0 xanno check --format=json
	gives '[.command, .passed, .failed, .skipped]' '["check",1,0,0]'
	gives .results '[{"name":"x86_64/pump/typed.default","state":"passed","reason":null,"detail":""}]'
	printf '"\\ \377 \033\n' >>golden/x86_64/pump/typed.default.txt
	run 1 xanno check --format=json --junit report.xml
	gives '[.failed, .results[0].reason]' '[1,"the output differs from its golden"]'
	gives '.results[0].detail | contains("-\"\\ \ufffd \ufffd\n")' true
	gives '.summary | startswith("layout: ")' true
	has report.xml 'failures="1"'
	refuses 'give one' xanno check --format=json --tap
	refuses 'takes text|json' xanno check --format=xml
}

test_allow_fixed_fails_on_new_faults_alone() {
	pump_corpus
	forgetful old jne
	forgetful other je
	set -- --baseline golden/known.txt
	run 0 xanno bless --subject xanno:./old "$@"
	echo '[x86_64/gone/typed]' >>golden/known.txt
	run 1 xanno check --subject "xanno:$xanno" "$@"
	has out '0 passed, 2 failed'
	run 0 xanno check --subject "xanno:$xanno" --allow-fixed "$@"
	has out '0 known faults, 0 new, 1 fixed'
	has out '1 passed, 0 failed, 1 skipped'
	run 1 xanno check --subject xanno:./other --allow-fixed --format=json "$@"
	gives .baseline '{"file":"golden/known.txt","known":0,"new":1,"fixed":1}'
	gives '.findings | map([.cause, .name, .address])' '[["wrong-kind","je","0x40100a"]]'
	refuses '--allow-fixed needs' xanno check --allow-fixed
}

test_allow_fixed_does_not_pass_one_fault_traded_for_another() {
	pump_corpus
	forgetful old jne
	subject new '' '/^{/s/"target":"0x401000"/"target":"0x401005"/'
	run 0 xanno bless --subject xanno:./old --baseline known
	run 1 xanno check --subject xanno:./new --baseline known --allow-fixed
	has out '+ pump+0x8  wrong-target'
}

test_verify() {
	pump_corpus
	run 0 xanno verify --format=json "$listing"
	gives '[.subject, .findings]' '["self",[]]'
	gives .arches.x86_64 '{"functions":2,"instructions":7,"with_bytes":7,"branches":5,"right_branches":5,"wrong":0,"faults":{}}'
	run 2 xanno verify --format=json "$listing" absent
	gives '.files | map([.name, .judged, .instructions])' "[[\"$listing\",true,7],[\"absent\",false,0]]"
	has err 'absent: No such file'
	forgetful broken jne
	run 1 xanno verify --format=json --subject xanno:./broken "$listing"
	gives .total.faults '{"wrong-kind":1}'
	gives '.findings[0] | [.line, .words, .said, .right]' \
		'[9,"jne 401000 <pump>","other","local conditional jump to 0x401000"]'
	run 1 xanno verify --format=json --subject json:false "$listing"
	gives '.findings[0] | [.cause, .name, .said]' '["missing","pump","exited with status 1"]'
}

test_diff() {
	pump_corpus
	run 0 xanno diff --format=json "$listing" "$listing"
	gives '[.differs, .compared, .unit, .groups, .failures]' '[false,7,"row",[],[]]'
	forgetful broken jne
	run 1 xanno diff --format=json --examples 1 self xanno:./broken
	gives '[.differs, .fixed, .regressed, .unit]' '[true,0,1,"input"]'
	gives '.groups[0] | [.cause, .trend, .what, .rows, .cases, .mnemonics]' \
		'["kind","regressed","conditional jump → other",1,["x86_64/pump"],["jne"]]'
	gives '.groups[0].examples | map(.before, .after | gsub(" "; ""))' '["↑jne0","jne401000<pump>"]'
	subject crasher '' '' 'kill -SEGV $$'
	run 1 xanno diff --format=json xanno:./crasher self
	gives '[.differs, (.failures[] | .side, .how, .inputs)]' '[true,"old","crashed",1]'
}

run_tests "$@"
