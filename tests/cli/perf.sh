#!/usr/bin/env bash
# perf as a subject, played by a script: no way of failing may pass. tests/slow has the real one.
. tests/lib.sh

readonly listing=corpus/x86_64/three/typed.objdump

# A corpus of three functions, and ./perf, which runs ./NAME.sh for the rows of each that has samples.
# pump's rows are due 80.56 and 19.44 percent, and each function has a sample more than the last.
set_up() {
	mkdir -p "${listing%/*}" golden
	printf '%s\n' 'three:     file format elf64-x86-64' '' '0000000000401000 <pump>:' \
		'  401000:	e2 fe 	loop   401000 <pump>' '  401002:	c3 	ret' '' \
		'0000000000401003 <drain>:' '  401003:	c3 	ret' '' \
		'0000000000401004 <spill>:' '  401004:	c3 	ret' >"$listing"
	cat >perf <<-'END'
		#!/bin/sh
		[ "$1" != --version ] || exec echo 'perf version 9.1.7'
		. "${0%/*}/start.sh"
		for word; do case $word in --input=*) data=${word#*=} ;; esac; done
		for stub in $(grep -ao '/stub-[0-9]*' "$data"); do break; done
		while read -r line; do config="$config $line"; done <"$PERF_CONFIG"
		samples=4 sampled= left=0
		for word in $(od -An -v -tx8 "$data"); do
			[ $((left -= 1)) -lt 0 ] || sampled="$sampled $word"
			[ "$word" != 0028000200000009 ] || left=4
		done
		for word in 0000000000401000 0000000000401003 0000000000401004; do
			case $sampled in *$word*) ;; *) continue ;; esac
			case $word in
			0000000000401000) name=pump rows='   80.56 : 401000: loop 401000 <pump>\n   19.44 : 401002' ;;
			0000000000401003) name=drain rows='  100.00 : 401003' ;;
			0000000000401004) name=spill rows='  100.00 : 401004' ;;
			esac
			./objdump replay -- --start-address="0x$word" ".$stub" >/dev/null
			if [ "$2" = --stdio ]; then
				echo " Percent | Source code & Disassembly of stub ($samples samples)"
				. "${0%/*}/stdio.sh"
				printf -- '---\n%b: ret\n' "$rows"
			else
				printf 'Samples: 1\n%s() %s\n' "$name" "$stub"
				. "${0%/*}/$name.sh" >"rows.$$"
				awk -v config="$config" -f "${0%/*}/columns.awk" "rows.$$"
			fi
			samples=$((samples + 1))
		done
	END
	cat >columns.awk <<-'END'
		function take(pattern, word) {
			if ($1 !~ pattern) return ""
			word = $1; sub(/^ *[^ ]+ */, ""); return word
		}
		{ percent = take("^[0-9.]+$"); label = take(":$"); arrow = take("^[^a-z]"); name = take(".") }
		config ~ /show_nr_jumps/ && label { label = "1 " label }
		config ~ /use_offset = false/ { label = NR == 1 ? "401000:" : "401002:"; sub(/^0 *$/, "401000 <pump>") }
		{ printf "%6s %7s %s %-5s %s\n", percent, label, arrow ? arrow : " ", name, $0 }
	END
	chmod +x perf
	: >start.sh
	: >stdio.sh
	echo "echo '80.56 loop 401000 <pump>'; echo '19.44 ← ret'" >pump.sh
	echo "echo '100.00 ← ret'" | tee drain.sh >spill.sh
}

# scores FUNCTIONS ROWS BRANCHES RIGHT FAULTS CRASHED TIMED-OUT MISSING
scores() {
	has_unpadded out "x86_64 $*"
}

test_a_fault_is_shown_with_what_is_right() {
	set_up
	run 1 xanno verify --perf ./perf "$listing"
	is out <<-END
		x86_64 no-arrow: a branch has no arrow: 1 row
		  loop (1), at $listing:4
		    objdump: 401000: loop 401000 <pump>
		    perf:    loop 401000 <pump>
		    right:   0: ↑ loop 0

		perf 9.1.7
		arch       functions     rows branches   right  faults crashed timed-out missing
		x86_64             3        4        4   75.0%       1       0         0       0
		view           functions  faults not shown
		jumps                  1       0         0
		addresses              1       0         0
	END
}

test_a_new_fault_fails_and_so_does_a_fixed_one() {
	set_up
	refuses 'golden/perf/9.1.txt: there is no such baseline' xanno check --perf ./perf
	run 0 xanno bless --perf ./perf
	has golden/perf/9.1.txt 'pump+0x0	no-arrow'
	run 0 xanno check --perf ./perf
	echo "echo '80.56 0: ↑ loop 0'; echo '19.44 ← ret'" >pump.sh
	run 1 xanno check --perf ./perf
	has out 'FAIL x86_64/three/typed: 0 new faults, 1 fixed'
	run 0 xanno bless --perf ./perf --baseline mended
	run 0 xanno check --perf ./perf --baseline mended
	echo 'echo ret' >drain.sh
	run 1 xanno check --perf ./perf --baseline mended
	has out '+ drain+0x0  no-arrow'
	has out 'bless --perf=./perf --baseline=mended'
}

# Each listing costs runs of perf, so faults that are gone make the report of a few listings long.
test_many_new_faults_fit_in_150_lines() {
	local i
	set_up
	echo 'format 1' >known
	for i in {1..11}; do
		head -n 5 "$listing" >"${listing%/*}/copy-$i.objdump"
		echo "[x86_64/three/copy-$i]"
		printf 'gone+0x%d\tno-arrow\n' {1..9}
	done >>known
	run 1 xanno check --perf ./perf --baseline known
	is_short
	has out '+ pump+0x0  no-arrow'
	has out ' more failed'
	(($(grep -c '^not ok' whole) == 12))
	eval "$(sed -n 's/^To accept it: //p' out)" >blessed
	run 0 xanno check --perf ./perf --baseline known
}

test_a_baseline_is_read_strictly_and_blessed_in_part() {
	set_up
	printf '\357\273\277format 1\r\n[s390/gone/typed]\r\n[x86_64/three/typed]\r\n' >known
	printf 'pump+0x0\tno-arrow\r\n' >>known
	run 0 xanno check --perf ./perf --baseline known x86_64
	run 0 xanno bless --perf ./perf --baseline known x86_64
	run 1 xanno check --perf ./perf --baseline known
	has out 'FAIL s390/gone/typed: known has it, and the corpus does not'
	echo 'format 4' >known
	refuses 'known:1: this xanno reads formats 1 to 3, not 4' xanno check --perf ./perf --baseline known
	printf 'format 1\n[a]\npump no-arrow\n' >known
	refuses 'known:3: expected' xanno check --perf ./perf --baseline known
	echo 'my notes' >known
	refuses 'known:1: this is no baseline' xanno bless --perf ./perf --baseline known
	echo 'my notes' | is known
	refuses '--baseline needs --perf' xanno check --baseline known
}

test_a_baseline_of_format_1_excuses_only_newer_causes() {
	set_up
	cp -r "${listing%/*}" corpus/x86_64/copy
	run 0 xanno bless --perf ./perf --baseline known
	sed -i 's/^format 3$/format 1/' known
	echo "echo '50.00 ← ret'" >drain.sh
	run 0 xanno check --perf ./perf --baseline known
	has out 'wrong-percent: a percent is wrong, or on another row: 2 rows'
	has out '2 known faults, 0 new, 0 fixed'
	echo "echo '100.00 ret'" >spill.sh
	run 1 xanno check --perf ./perf --baseline known
	has out '2 known faults, 2 new, 0 fixed'

	# What a pattern leaves out stays as it was.
	run 0 xanno bless --perf ./perf --baseline known x86_64/copy
	has known '[x86_64/three/typed] format 1'
	echo "echo '50.00 ← ret'" >spill.sh
	run 0 xanno check --perf ./perf --baseline known x86_64/three
	run 1 xanno check --perf ./perf --baseline known x86_64/copy
	has out '+ spill+0x0  wrong-percent'
}

test_a_row_that_trades_its_fault_is_not_fixed() {
	set_up
	run 0 xanno bless --perf ./perf
	mkdir new
	cp perf ./*.sh ./*.awk new
	echo "echo '80.56 0: ↑ loop 401000 <pump>'; echo '19.44 ← ret'" >new/pump.sh
	run 1 xanno check --perf new/perf --allow-fixed
	has out '1 new fault, 0 fixed'
	run 1 xanno diff perf:./perf perf:new/perf
	has out ' 0 regressed, 0 fixed, 0 uncovered, 0 in layout, 1 otherwise changed'
}

test_stdio_is_judged_too() {
	set_up
	# shellcheck disable=SC2016
	echo '[ "$name" != drain ] || rows="  100.00 : 3"' >stdio.sh
	run 1 xanno verify --perf ./perf "$listing"
	has out 'perf:    100.00 : 3: ret (--stdio)'
	has out 'right:   401003: ret'
	# shellcheck disable=SC2016
	echo '[ "$2" != --stdio ] || kill -SEGV $$' >start.sh
	run 1 xanno verify --perf ./perf "$listing"
	has out 'perf --stdio crashed: Segmentation fault'
	scores 3 0 4 0.0% 0 3 0 0
}

test_a_crash_that_needs_several_functions_is_a_finding() {
	set_up
	# shellcheck disable=SC2016
	echo '[ "$samples" = 4 ] || kill -SEGV $$; echo "100.00 ← ret"' >spill.sh
	run 1 xanno verify --perf ./perf "$listing"
	has out 'perf with 2 other functions, and not alone, crashed'
}

test_the_disassembler_that_was_asked_for_must_have_run() {
	set_up
	refuses '--disassembler needs --perf' xanno verify --disassembler=llvm "$listing"
	refuses 'did not prove that it uses llvm' xanno verify --perf ./perf --disassembler=llvm "$listing"
	sed -i '/replay/d' perf
	refuses 'without running the objdump' xanno verify --perf ./perf "$listing"
}

test_a_crash_is_traced_to_its_function_and_mends_nothing() {
	set_up
	run 0 xanno bless --perf ./perf
	echo 'kill -SEGV $$' >pump.sh
	run 1 xanno check --perf ./perf
	has out '+ pump  crashed'
	has out '1 new fault, 0 fixed'
	scores 3 2 4 50.0% 0 1 0 0
}

test_a_fault_that_a_crash_hid_is_uncovered() {
	set_up
	mkdir old
	cp perf ./*.sh ./*.awk old
	echo 'kill -SEGV $$' | tee old/pump.sh >old/drain.sh
	run 0 xanno bless --perf old/perf --baseline known
	run 0 xanno check --perf old/perf --baseline known
	has out '0 passed, 0 failed, 1 not judged in full'
	run 0 xanno check --perf ./perf --baseline known --allow-fixed
	has out '0 known faults, 0 new, 2 fixed, 1 uncovered'
	run 1 xanno diff perf:old/perf perf:./perf
	has out '1 input compared: 0 regressed, 2 fixed, 1 uncovered, 0 in layout'
	grep -qE '^failure, fixed: crashed in .*: 2 functions in 1 case$' out || fail "$(cat out)"
	has out 'pump: the old one crashed: Segmentation fault'
	run 1 xanno diff perf:./perf perf:old/perf
	has out '2 regressed, 0 fixed, 0 uncovered'
	lacks out loop
	run 0 xanno diff --exact perf:old/perf perf:old/perf
	has out 'not judged, since both fail: 2 functions'
}

test_a_baseline_of_format_2_excuses_the_views() {
	set_up
	echo "echo '80.56 0: ↑ loop 0'; echo '19.44 ← ret'" >pump.sh
	run 0 xanno bless --perf ./perf --baseline known
	sed -i 's/label = "1 "/label = "2 "/' columns.awk
	run 1 xanno check --perf ./perf --baseline known
	has out '+ pump+0x0  jumps:wrong-jump-count'
	sed -i 's/^format 3$/format 2/' known
	run 0 xanno check --perf ./perf --baseline known
	has out 'jumps view, wrong-jump-count: wrong jump count: 1 row'
	run 0 xanno reduce --perf ./perf --match jump-count --script test.sh "$listing"
	run 1 ./test.sh ./perf
	sed -i 's/label = "2 "/label = "1 "/' columns.awk
	run 0 ./test.sh ./perf
}

test_a_crash_before_any_objdump_is_traced_too() {
	set_up
	cat >start.sh <<-'END'
		for word; do data=${word#--input=}; done
		! od -An -v -tx8 "$data" | grep -q 401004 || kill -ABRT $$
	END
	run 1 xanno verify --perf ./perf "$listing"
	has out "(1), at $listing:11"
	has out 'spill: perf crashed: Aborted'
	scores 3 3 4 50.0% 1 1 0 0
}

test_diff_keeps_each_side() {
	set_up
	run 0 xanno diff --keep kept perf:./perf perf:./perf
	run 0 kept/old/x86_64-1.sh
	has out 'pump() /stub-1'
	has kept/new/stub-1.txt 'loop   401000 <pump>'
	refuses '--keep needs' xanno diff --keep other self self
}

test_reduce_keeps_the_run_on_its_result() {
	set_up
	run 0 xanno reduce --perf ./perf --keep kept "$listing"
	has kept/stub-1.txt 'loop   401000 <pump>'
	lacks kept/stub-1.txt 401003
	refuses '--keep needs --perf' xanno reduce --keep other "$listing"
}

test_reduce_writes_a_script_that_needs_only_a_perf() {
	set_up
	run 0 xanno reduce --perf ./perf --match no-arrow --script test.sh "$listing"
	! LC_ALL=C grep -q '[^[:print:]	]' test.sh || fail 'it is not plain text'
	mkdir 'my tmp'
	TMPDIR='my tmp' run 1 ./test.sh ./perf
	has out 'the fault shows'
	rmdir 'my tmp'
	echo "echo '80.56 0: ↑ loop 1'" >pump.sh
	run 1 ./test.sh ./perf
	echo "echo '80.56  0:   ↑ loop   0  '" >pump.sh
	PERF=./perf run 0 sh test.sh
	echo 'kill -SEGV $$' >pump.sh
	run 125 ./test.sh ./perf
	run 125 ./test.sh ./absent
	run 0 xanno reduce --perf ./perf --script crash.sh "$listing"
	run 1 ./crash.sh ./perf
	echo "echo '100.00 loop'" >pump.sh
	run 0 ./crash.sh ./perf
	refuses '--script needs' xanno reduce --script other.sh "$listing"
}

test_a_hang_is_no_crash() {
	set_up
	echo 'exec sleep 60' >pump.sh
	head -n 5 "$listing" >pump
	run 1 xanno verify --perf ./perf --timeout 1 pump
	has out 'perf timed out after 1 s'
	scores 1 0 2 0.0% 0 0 1 0
}

test_a_function_that_silences_the_rest_is_the_only_one_missing() {
	set_up
	echo 'exit 0' >drain.sh
	run 1 xanno verify --perf ./perf "$listing"
	has out "drain (1), at $listing:8"
	scores 3 3 4 50.0% 1 0 0 1
}

test_a_program_that_shows_nothing_is_an_error() {
	set_up
	refuses 'true --version printed no version of perf' xanno verify --perf true "$listing"
	refuses './absent would not start' xanno verify --perf ./absent "$listing"
	echo 'exit 0' >start.sh
	refuses './perf annotated nothing' xanno verify --perf ./perf "$listing"
	refuses './perf annotated nothing' xanno bless --perf ./perf
	echo 'echo "unsupported option --stdio2" >&2; exit 129' >start.sh
	refuses 'unsupported option --stdio2' xanno bless --perf ./perf
	[[ ! -e golden/perf ]]
}

test_a_perf_that_writes_without_end_is_stopped() {
	set_up
	echo 'exec yes " ← ret"' >pump.sh
	run 1 xanno verify --perf ./perf "$listing"
	has out 'File size limit exceeded'
	scores 3 2 4 50.0% 0 1 0 0
}

test_an_unsupported_architecture_is_a_skip_unless_it_worked_before() {
	set_up
	run 0 xanno bless --perf ./perf
	echo 'echo "unsupported arch x86" >&2; exit 0' >start.sh
	run 1 xanno check --perf ./perf
	has out 'FAIL x86_64: perf 9.1.7 does not support x86_64'
	run 0 xanno bless --perf ./perf
	refuses 'nothing was tested' xanno check --perf ./perf
	has out 'SKIP x86_64: perf 9.1.7 does not support x86_64'
	run 2 xanno verify --perf ./perf "$listing"
	has err 'nothing to judge'
}

run_tests "$@"
