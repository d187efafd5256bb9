#!/usr/bin/env bash
# scripts/record-trace, and the judge's use of a trace in verify, check and bless.
. tests/lib.sh

# record_pump SED-SCRIPT: a typed program, whose call goes to `near` and then to `far`.
record_pump() {
	need qemu-aarch64 hosts
	need aarch64-linux-gnu-gcc hosts
	cat >pump.s <<-'END'
		.globl _start
		.type near, %function
		.type far, %function
		_start:	adrp x19, level
			add x19, x19, :lo12:level
			ldr x20, [x19, #8]
			adr x1, near
		1:	blr x1
			adr x1, far
			cbnz x0, 1b
			mov x8, #93
			svc 0
		.size _start, . - _start
		near:	mov x0, #1
			ret
		.size near, 8
		far:	mov x0, #0
			ret
		.size far, 8
		.data
		level:	.quad 0, near
		.size level, 16
	END
	sed -i "$1" pump.s
	aarch64-linux-gnu-gcc -nostdlib -static -Wl,-Ttext=0x401000,-Tdata=0x420000 -o pump pump.s
	"$top/scripts/record-trace" pump
}

test_a_trace_says_what_each_row_did() {
	record_pump ''
	grep -v '^symbol\|crc32' trace >facts
	is facts <<-'END'
		xanno-trace 1
		401000 value 420000
		401004 value 420000
		401008 at 420008
		401008 holds near
		40100c value 401024
		401010 to 401024 near
		401010 to 40102c far
		401014 value 40102c
		401018 to 401010
		40101c value ?
		401024 value ?
		401028 to 401014
		40102c value ?
		401030 to 401014
		end
	END
	run 0 xanno verify --trace trace pump
	has out 'pump: 12 rows ran, with 4 notes witnessed (4 ref, 0 slot, 0 callee, 0 targets) and 0 not'
	run 0 xanno verify --trace trace --format=json pump
	jq -e '.files[0].trace | .rows == 12 and .ref == 4' out >/dev/null
}

test_a_run_that_fails_leaves_no_trace() {
	need qemu-aarch64 hosts
	need aarch64-linux-gnu-gcc hosts
	run 2 record_pump 's/mov x8, #93/mov x0, #3; &/'
	has err 'pump ended with status 3'
	[[ ! -e trace ]] || fail 'a trace was written'
	run 2 "$top/scripts/record-trace" pump.s
	has err 'is no ELF file'
}

test_a_trace_that_cannot_be_used_is_refused() {
	record_pump ''
	mv trace whole
	refuses 'this is no trace' xanno verify --trace pump.s pump
	sed '$d' whole >trace
	refuses 'the trace is cut short' xanno verify --trace trace pump
	sed 's/ at / near /' whole >trace
	refuses 'this is no line of a trace' xanno verify --trace trace pump
	sed '1s/1/2/' whole >trace
	refuses 'a later format' xanno verify --trace trace pump
	sed 's/^40/50/' whole >trace
	refuses 'no row of the trace is in the listing' xanno verify --trace trace pump
	refuses 'the trace is of another build' xanno verify --trace whole "$top/corpus/arm64/flow/object"
	refuses 'not against a listing' xanno verify --trace whole "$top/corpus/arm64/flow/gnu-2.40.objdump"
	sed 's/ /\t/; s/$/\r/' whole >trace
	run 0 xanno verify --trace trace pump
}

rare=$top/corpus/x86_64/rare-paths-fixed

# accused TEXT SED-SCRIPT: with that change to the trace, right notes are contradicted like this.
accused() {
	sed -E "$2" "$rare/trace" >trace
	run 1 xanno verify --trace trace "$rare/object"
	has out 'the run contradicts a note'
	has out "$1"
}

test_each_key_is_held_against_the_run() {
	local case
	case=$(xanno annotate --format=json "$rare/object" | jq -rs '[.[].targets // empty][0][0]')
	run 0 xanno verify --trace "$rare/trace" "$rare/object"
	accused 'its callee is fwrite, and the row went to fast' 's/( to .*) fwrite$/\1 fast/'
	accused 'its targets lack 0x1234' 's/^([0-9a-f]+) to ([0-9a-f]+)$/&\n\1 to 1234/'
	accused 'a run of every case never went there' "/ to ${case#0x}$/d"
	accused 'and the row used fallback' 's/ inside .*/ inside fallback/'
	accused 'it has no string' 's/^([0-9a-f]+) (at|value) ([0-9a-f]+)$/&\n\1 string \3/'
	rare=$top/corpus/arm64/rare-paths
	accused 'and something outside the file' 's/ at [0-9a-f]+$/& ?/'
	accused 'its slot is stdout, and the row loaded &stderr' 's/holds stdout/holds stderr/'
}

test_a_trace_of_format_1_is_read() {
	run 0 xanno verify --trace "$top"/tests/formats/trace-1/{trace,object}
	has out '159 rows ran'
}

# A stripped file has no name for a cold part, and --function reads none of it.
test_notes_hold_without_symbols() {
	local folder
	need objcopy build
	for folder in "$top"/corpus/{x86_64,i386,arm64,s390,alpha}/rare-paths*; do
		objcopy --strip-all "$folder/object" stripped
		run 0 xanno verify --trace "$folder/trace" stripped
	done
}

test_another_xanno_is_given_the_image() {
	printf '#!/bin/sh\n"%s" "$@" | sed -e "%s" -e "%s"\n' "$xanno" \
		's/,.string.:.to the output.n.//' 's/  # .to the output.*//' >forgetful
	chmod +x forgetful
	run 0 xanno verify --trace "$rare/trace" --subject "xanno:'$xanno'" "$rare/object"
	run 1 xanno verify --trace "$rare/trace" --subject xanno:./forgetful "$rare/object"
	has out 'it has no string'
}

test_bless_refuses_what_a_trace_contradicts() {
	local trace=corpus/arm64/rare-paths/trace
	copy_cases arm64/rare-paths
	sed -i 's/holds stdout/holds stderr/' "$trace"
	run 1 xanno bless
	has out 'gnu-2.40.image.txt: the trace disagrees in 1 row'
	cp "$rare/trace" "$trace"
	run 1 xanno check
	has out 'the trace is of another build'
	sed -i '/^.view image/,$d' corpus/arm64/rare-paths/case.ini
	run 1 xanno check
	has out 'rare-paths/trace: unused'
}

run_tests "$@"
