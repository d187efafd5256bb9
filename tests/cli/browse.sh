#!/usr/bin/env bash
# xanno browse, in a tmux of its own, with real keys.
# shellcheck disable=SC2016 # "$0x16" is an operand
. tests/lib.sh
. tests/recording.sh

profile=$top/corpus/x86_64/profile
profiled=(--samples "$profile/samples" "$profile/gnu-2.40+source.objdump")
names=$top/corpus/x86_64/names/object
terminals=0

tmux() {
	command tmux -u -f /dev/null -S "socket$terminals" "$@"
}

has_started() {
	[[ $(tmux display-message -p '#{keypad_cursor_flag}') == 1 ]] || has screen ended
}

# in_terminal COMMAND: runs it at 80 by 24. Then ./status has its status, and the screen says "ended".
in_terminal() {
	need tmux build
	((terminals == 0)) || tmux kill-server
	((++terminals))
	trap 'tmux kill-server 2>/dev/null' EXIT
	printf '%s\n' 'trap : INT; unset NO_COLOR; export LC_ALL=C.UTF-8; stty -g >before' "$1" \
		'echo $? >status; stty -g >after; echo ended; read -r' >typed
	tmux new-session -d -x 80 -y 24 bash typed
	eventually has_started # until then, the terminal sends other codes for its arrows
}

# browse [VARIABLE=VALUE...] ARGUMENT...
browse() {
	local settings=()
	while [[ $1 == [A-Z]*=* ]]; do settings+=("$1") && shift; done
	# Otherwise the checkout's path would decide where a message wraps.
	ln -sfn "$top/corpus" cases
	set -- "${@/#"$top/corpus"/cases}"
	in_terminal "bash -c 'echo \$\$ >pid; exec env \"\$@\"' - ${settings[*]@Q} ${xanno@Q} browse ${*@Q}"
}

press() {
	tmux send-keys "$@"
}

# enter KEY TEXT
enter() {
	press "$1"
	press -l "$2"
	press Enter
}

# eventually COMMAND...: it holds of the screen, which is in ./screen, and with colours in ./coloured.
eventually() {
	local tries
	for ((tries = 0; tries < 600; tries++)); do
		tmux capture-pane -e \; save-buffer coloured \; capture-pane -p >screen
		! ("$@") >/dev/null || return 0
		sleep 0.05
	done
	fail "never: $*" "$(<screen)"
}

shows() {
	eventually has_unpadded screen "$1"
}

# selects TEXT: the line in reverse video is this.
selects() {
	eventually is_selected "$1"
}

is_selected() {
	[[ $(grep -a $'\e\\[\\([0-9]*;\\)*7m' coloured | sed $'s/\e\\[[0-9;]*m//g' | unpad) == "$1" ]] ||
		fail "not selected: $1"
}

is_at() {
	eventually grep -q "^$1 " screen
}

# ends STATUS: and the terminal is as it was.
ends() {
	shows ended
	is status <<<"$1"
	is after <before
	[[ $(tmux display-message -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}') == '0 1 0' ]]
}

test_functions_and_rows_go_by_heat() {
	browse "${profiled[@]}"
	selects '80.00 checksum'
	shows '15.00 fold'
	lacks screen idle
	press Enter
	selects '62.50 75.00 ┌─>12: mov 0x0(%rbp),%rcx'
	has screen 'checksum: 80.00% of cycles, 88.89% of instructions'
	eventually grep -aq $'31m *37.00' coloured
	press Tab
	selects '37.00 25.00 └── ↑ jne 12'
	shows '0.38 │ test %rcx,%rcx'
	press Tab
	shows 'Hot row 3 of 4'
	press BTab H Down
	is_at checksum+0x16
	press q e
	selects '88.89 checksum'
	press q
	ends 0
	tmux capture-pane -pJ >screen
	has screen 'samples match nothing'
}

# rows_are ARGUMENT...: below the title, the screen is what annotate prints.
rows_are() {
	xanno annotate "$@" 2>/dev/null | sed 1d >wanted
	eventually is_wanted
}

is_wanted() {
	sed '1d; $d; s/┌─>\|┌──\|└─>\|└──\|├─>\|├──\|│  //' screen | unpad | grep . | is_unpadded wanted
}

test_each_view_is_the_text_format() {
	local view flags=(--function checksum)
	browse "${flags[@]}" "${profiled[@]}"
	tmux resize-window -x 150 -y 80
	for view in o:--raw t:--show=period J:--jump-counts s:--source k:--line-numbers; do
		press "${view%:*}"
		flags+=("${view#*:}")
		rows_are "${flags[@]}" "${profiled[@]}"
	done
	press o @ O
	rows_are --function checksum --full-addr --labels=calls "${flags[@]:3}" "${profiled[@]}"
	press j
	shows '╭ test'
}

test_enter_follows_and_left_returns() {
	browse --function checksum "${profiled[@]}"
	press Tab Enter
	is_at checksum+0x12
	press Left Down Down Enter
	is_at fold+0x0
	press End Enter
	is_at checksum+0x2a
	press End Enter
	shows 'No call was followed to get here'
	press Up Enter
	shows 'This is not a jump'
	press Left
	selects '80.00 checksum'
}

test_a_log_opens_at_its_first_fault() {
	printf '%s\n' '[1.5] kernel BUG at tank.c:7!' 'RIP: 0010:sweep+0x4/0x9' 'Code: 85 ff 74 02 <0f> 0b eb f8 c3' >log
	browse log
	shows 'sweep+0x4/0x9: kernel BUG at tank.c:7, at 1.5'
	is_at sweep+0x4
}

test_tables_and_static_keys_are_followed() {
	browse --function route+0x1a "$names"
	selects '┌──=> → jmp *%rax # to 20 28 30 38 40 50 60 70 ...'
	press Enter
	selects '└─> 20: imul $0x16,%esi,%eax'
	press Left Enter
	shows 'Case 2 of 12'
	selects '└─> 28: mov %esi,%eax'
	browse --function pump "$top/corpus/x86_64/static-key/object"
	press Down Enter
	is_at pump+0xc
}

write_program() {
	cat >pump.c <<-'END'
		int absent(int);
		__attribute__((noipa)) static int inner(int n) { return n * 3; }
		__attribute__((noipa)) int drain(int n) { return inner(n) + 1; }
		int pump(int n) { return absent(drain(n)); }
	END
}

test_a_function_is_disassembled_when_it_is_first_wanted() {
	write_program
	gcc -g -O2 -fPIC -fno-plt -shared -o pump.so pump.c
	mkdir bin
	printf '#!/bin/sh\necho "$*" >>%q/runs\nexec %q "$@"\n' "$PWD" "$(command -v objdump)" >bin/objdump
	chmod +x bin/objdump
	browse PATH="$PWD/bin:$PATH" pump.so
	shows drain
	[[ ! -e runs ]]
	enter f pump
	is_at pump+0x0
	enter / call
	press Enter
	is_at drain+0x0
	press n Enter
	is_at inner+0x0
	press Left Enter
	is_at inner+0x0
	lacks screen '=>'
	press s
	shows 'return n * 3;'
	[[ $(grep -c -e --start-address runs) == 3 && $(wc -l <runs) == 3 ]]
	press s
	enter / absent
	press Enter
	shows 'absent is not in this file'
}

test_inlined_calls_are_listed_for_the_selected_row() {
	cp -r "$top/tests/inlined" src
	gcc -O2 -g -fcf-protection=none -c src/pump.c
	rm -r src
	browse --function pump pump.o
	press i
	eventually grep -qx 'lock.h:3 in take' screen
	grep -A 2 -x 'lock.h:3 in take' screen | is <(printf '%s\n' 'lock.h:3 in take' 'lock.h:7 in lock' 'pump.c:5 in pump')
	has screen '// lock.h:3 in take, from lock.h'
	lacks screen warning
	press Down
	eventually grep -qx 'pump.c:6 in pump' screen
	press Up
	tmux resize-window -x 80 -y 9
	shows 'without the innermost 1'
	has screen 'pump.c:5 in pump'
	tmux resize-window -x 80 -y 24
	press i
	rows_are --function pump --line-numbers pump.o
}

test_calls_are_followed_in_an_object_file() {
	write_program
	gcc -O2 -ffunction-sections -c pump.c
	browse --function pump pump.o
	enter / call
	press Enter
	is_at drain+0x0
	press n Enter
	is_at inner+0x0
}

test_a_recording_is_browsed_across_its_files() {
	record
	browse data
	selects '40.00 f3 pump'
	shows '25.00 0x3000 libspin.so'
	shows 'code that was not found'
	press Down Enter
	selects '100.00 ┌─>2: inc %ecx'
	has screen 'of cycles in'
	press q Up Enter
	is_at f3+0x4
	press Down Down Enter
	is_at 'f0+0x0  0x1000'
	lacks screen 'not found'
	enter f f7+0x4
	is_at f7+0x4
	press q Escape End
	eventually grep -q '5.00  /gone/libgone.so  (.*)' screen
	has screen 'data: 5 functions'
	press Enter
	eventually grep -q '^/gone/libgone.so: ' screen
}

test_nameless_code_costs_one_part() {
	record
	printf '%s\n' 'pump: jmp 1f' '.size pump, . - pump' 'drain: ret' '.size drain, . - drain' \
		'nop' '1: inc %eax' ret 'rinse: ret' '.size rinse, . - rinse' | x86_64-linux-gnu-as -o code.o
	x86_64-linux-gnu-ld -e 0 -Ttext=0x1000 -o pump code.o
	browse --function pump pump
	press Enter
	selects 'inc %eax'
	is_at 0x1003+0x1
	tail -n 1 runs | has /dev/stdin '--start-address=0x1003 --stop-address=0x1007'
}

test_an_unsampled_function_of_a_module_is_reached_without_reading_the_samples_again() {
	record
	printf '%s\n' 'pump: call drain' ret '.size pump, . - pump' '.section .text.unlikely,"ax"' \
		'rinse: ret' '.size rinse, . - rinse' 'drain: dec %eax' ret '.size drain, . - drain' |
		x86_64-linux-gnu-as -o code.o
	x86_64-linux-gnu-ld -r --build-id=0xee05cafe -o spin.ko code.o
	write "id $PWD/spin.ko ee05cafe" "map kernel ffffffffc0120000 1000 0 $PWD/spin.ko" \
		'sample kernel ffffffffc0120000 99'
	browse data
	selects '49.75 pump [spin]'
	rm data
	press Enter Enter
	is_at drain+0x0
	press s
	shows 'This function has no source here'
	enter f rins
	is_at rinse+0x0
}

test_it_says_what_it_reads_and_stops_at_q() {
	record
	# This objdump never ends.
	printf '%s\n' '#!/bin/sh' 'while echo; do sleep 0.05; done' >bin/objdump
	browse pump
	enter f f3
	shows 'Disassembling f3 in pump...'
	press q
	shows 'stopped before objdump was done'
	press Enter
	shows 'Disassembling f3 in pump...'
	press Q
	ends 0
}

test_the_list_says_that_it_is_filtered() {
	record
	browse pump
	shows 'pump: 10 functions'
	enter f f3
	is_at f3+0x0
	press q
	shows 'pump: 1 of 10 functions match "f3"'
	has screen 'Esc clears the filter'
	press Escape
	shows 'pump: 10 functions'
}

test_percent_types_change_and_a_function_is_written_out() {
	local view flags=(--function checksum "${profiled[@]}")
	browse "${flags[@]}"
	tmux resize-window -x 150 -y 80
	for view in p:global-period b:global-hits p:local-hits; do
		press "${view%:*}"
		rows_are --percent-type="${view#*:}" "${flags[@]}"
	done
	press Home
	shows local-hits
	press J P
	shows 'Wrote checksum.annotation'
	xanno annotate --percent-type=local-hits --jump-counts "${flags[@]}" 2>/dev/null |
		is checksum.annotation
	functions pump ../../up 0x1000 >listing
	mkdir _._.._up.annotation
	browse listing
	press P
	shows 'cannot write _._.._up.annotation: Is a directory'
}

test_places_can_be_typed() {
	browse "$names"
	enter f ump
	is_at pump+0x0
	enter f 0x33a
	is_at route+0x1a
	enter f pump+0x30
	selects '└─>=> 30: sub $0x8,%rsp'
	enter f pump+0x30/0x999
	shows '0x999'
	shows 'build'
	press Left
	is_at route+0x1a
	press Q
	ends 0
}

test_search_goes_through_the_functions() {
	browse --function checksum "${profiled[@]}"
	enter / 'XOR %rdi, %'
	is_at fold+0x7
	enter / xor
	is_at checksum+0x2
	press n
	is_at fold+0x7
	press N Left
	is_at fold+0x7
	enter / 'xo r'
	shows 'Nothing matches "xo r"'
}

test_a_paste_from_stdin_opens_at_its_mark() {
	in_terminal "cat ${top@Q}/corpus/x86_64/excerpt-gdb/pasted.* | ${xanno@Q} browse --arch x86_64"
	is_at sweep+0x9
	has screen '=>'
	press Q
	ends 0
}

test_long_names_and_rows_fit() {
	local name
	name=$(printf 'long_%.0s' {1..40})
	printf '%s\n' "0000000000001000 <${name}a>:" $'    1000:\te8 00 00 00 00 \tcall   2000 <'"${name}needle>" >listing
	browse --arch x86_64 listing
	shows '...+0x0 0x1000'
	enter / needle
	shows long_needle
}

test_the_list_puts_likely_names_first_and_shortens_long_ones() {
	functions pump __pfx_drain 0x1000 drain 0x1010 "A<$(printf 'long, %.0s' {1..20})int>::run(int)" 0x1020 >listing
	browse listing
	shows 'A<...>::run'
	enter f dra
	is_at drain+0x0
}

test_it_survives_a_resize() {
	browse --function checksum "${profiled[@]}"
	press End
	is_at checksum+0x3e
	tmux resize-window -x 2 -y 1
	press Up Down h h
	tmux resize-window -x 50 -y 6
	selects '← ret'
	is_at checksum+0x3e
	tmux resize-window -x 80 -y 40
	shows 'push %r12'
	press h
	shows 'the hottest row'
}

test_without_colour_or_utf8() {
	browse NO_COLOR=1 LC_ALL=C --function checksum "${profiled[@]}"
	press Tab
	selects '37.00 25.00 +-- ^ jne 12'
	shows '+->12: mov'
	shows '> call fold'
	! LC_ALL=C grep -aq $'[\x80-\xff]\\|\e\\[\\([0-9]*;\\)*\\(1\\|2\\|3[0-7]\\)[;m]' coloured || fail "$(<coloured)"
}

test_any_exit_restores_the_terminal() {
	local signal
	for signal in INT:130 TERM:143 HUP:129 ABRT:134; do
		browse --function pump "$names"
		is_at pump+0x0
		[[ $(tmux display-message -p '#{alternate_on}') == 1 ]]
		if [[ $signal == INT:* ]]; then press C-c; else kill -s "${signal%:*}" "$(<pid)"; fi
		ends "${signal#*:}"
	done
}

test_what_it_cannot_do_is_refused() {
	refuses "use 'xanno annotate'" xanno browse "$names"
	refuses "are for 'xanno annotate'" xanno browse --format=json "$names"
	browse --function lost "$names"
	ends 2
	tmux capture-pane -pJ >screen
	has screen "no function is named 'lost'"
	browse TERM=dumb "$names"
	ends 2
	has screen 'TERM=dumb cannot move its cursor'
}

run_tests "$@"
