#!/usr/bin/env bash
# Faults are planted in the real perf by filtering its output. Each must be caught, and none may be
# called a fix.
# shellcheck disable=SC2016 # the quoted text is for awk
. tests/lib.sh

readonly cases=(x86_64/{flow,rip-relative,source-lines,c-switch,kcore} s390/flow)

# plant VIEW AWK: ./planted is perf, with the lines of that view passed through the program. Under
# --stdio2 it has `raw`, the same row as objdump gave it, and `put(TEXT)` to replace its instruction.
plant() {
	need perf perf
	printf '%s\n' '{ getline raw <rows; sub(/^[^:]*: *[0-9a-f]+: */, "", raw) }' "$2" >plant.awk
	cat >>plant.awk <<-'END'
		{ print }
		function put(text) {
			if (match($0, /(→|←|↑|↓) /) || match($0, /^(Percent)? *([0-9.]+ +)?([0-9a-f]+: +)?/))
				$0 = substr($0, 1, RSTART + RLENGTH - 1) text
		}
	END
	echo "view=$1" >view
	cat >planted <<-'END'
		#!/bin/sh
		. "${0%/*}/view"
		case "$PERF_CONFIG $*" in *-addresses* | *-offsets* | *-jumps* | *-cycles* | *-kcore* | *--show-* | *--group* | *-type*) exec perf "$@" ;; esac
		[ "${2-}" = "$view" ] || exec perf "$@"
		shift 2
		perf annotate --stdio "$@" >"rows.$$" && perf annotate "$view" "$@" >"view.$$" || exit
		awk -v rows="rows.$$" -f "${0%/*}/plant.awk" "view.$$" || kill -SEGV $$
	END
	chmod +x planted
}

both() {
	run "$1" xanno diff --root "$top" "${@:2}" perf:perf perf:./planted "${cases[@]}"
}

# script_tells CASE REDUCE-OPTION...: the script for the fault fails that perf and passes the real one.
script_tells() {
	run 0 xanno reduce --perf ./planted --script test.sh "${@:2}" "$top/corpus/x86_64/$1/gnu-2.40.objdump"
	run 1 ./test.sh ./planted
	run 0 sh test.sh
}

# is_caught CAUSE CASE [MNEMONIC]: by check, even with --allow-fixed, by diff, and by a script.
is_caught() {
	local known=../known # the real perf's faults, which all the tests share
	[[ -f $known ]] || run 0 xanno bless --root "$top" --perf perf --baseline $known "${cases[@]}"
	run 1 xanno check --root "$top" --perf ./planted --baseline $known --allow-fixed "${cases[@]}"
	grep -qE "^([a-z0-9_]+ )?$1: " out || fail "no new $1:" "$(cat out)"
	grep -qE '^Against .* [1-9][0-9]* new, 0 fixed$' out || fail "$(grep Against out)"
	both 1
	grep -qE 'compared: [1-9][0-9]* regressed, 0 fixed' out || fail "$(cat out)"
	script_tells "$2" --match "^$1: .*${3-}"
}

test_a_filter_that_changes_nothing_passes() {
	plant --stdio2 ''
	both 0 --exact
}

test_callee_as_hex() {
	plant --stdio2 '/→ call/ && raw ~ /^call[q ]+[0-9a-fx]+ </ { sub(/ <.*/, "", raw); put(raw) }'
	is_caught lost-name c-switch call
}

test_variable_unnamed() {
	plant --stdio2 'raw ~ /\(%rip\).*# / && !/→/ { sub(/ *# .*/, "", raw); put(raw) }'
	is_caught lost-name rip-relative
}

test_jump_raw() {
	plant --stdio2 '/↑|↓/ { put(raw) }'
	is_caught raw-target source-lines jg
}

test_call_raw() {
	plant --stdio2 '/→ (call|brasl)/ && raw ~ /</ { put(raw) }'
	is_caught raw-target c-switch call
}

test_wrong_callee() {
	plant --stdio2 '/→ call[q ]+[a-z_]+ *$/ { put("call other") }'
	is_caught wrong-target c-switch
}

test_operands_swapped() {
	plant --stdio2 '$NF ~ /^%[a-z0-9]+,%[a-z0-9]+$/ { split($NF, r, ","); put($(NF - 1) " " r[2] "," r[1]) }'
	is_caught lost-operand c-switch
}

test_label_dropped() {
	plant --stdio2 'raw !~ /^ *:/ && !/^Samples/ { sub(/ [1-9a-f][0-9a-f]*: /, " ") }'
	is_caught no-label source-lines
}

test_self_jumps_arrow() {
	plant --stdio2 '/↑/ && index($0, " " $NF ": ↑") { sub(/↑/, "↓") }'
	is_caught wrong-target flow
}

test_percent_halved() {
	plant --stdio2 '$1 ~ /^[0-9]+\.[0-9][0-9]$/ { sub($1, sprintf("%.2f", $1 / 2)) }'
	is_caught wrong-percent flow
}

test_percent_on_the_next_row() {
	plant --stdio2 '/^Samples|\(\) \/stub/ { print; held = ""; next }
		raw !~ /^ *:/ {
			own = $1 ~ /^[0-9]+\.[0-9][0-9]$/ ? $1 : ""
			sub(/^(Percent| *[0-9]+\.[0-9][0-9])/, "")
			$0 = held " " $0
			held = own
		}'
	is_caught wrong-percent flow
}

test_stdio_percent() {
	plant --stdio '{ sub(/ 0\.00 :/, " 1.00 :") }'
	is_caught wrong-percent c-switch
}

test_stdio_address() {
	plant --stdio '$2 == ":" { sub($3, "1" $3) }'
	is_caught stdio-address flow
}

test_source_line_lost() {
	plant --stdio2 '/int sum = 0/ { next }'
	is_caught lost-source source-lines
}

test_source_line_cut() {
	plant --stdio2 '{ sub(/add:/, "") }'
	is_caught wrong-source source-lines
}

test_crash_on_source_lines() {
	plant --stdio2 '/return sum/ { exit 1 }'
	is_caught crashed source-lines
}

run_tests "$@"
