#!/usr/bin/env bash
# xanno diff --function: one function in two builds.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

source=$top/corpus/x86_64/names/source.c

# build TARGET FLAG OUTPUT <SOURCE
build() {
	local tools=${1/i386/x86_64}-linux-gnu compile=() link=()
	[[ $1 != i386 ]] || { compile=(-m32) && link=(-m elf_i386); }
	need "$tools-gcc" hosts
	"$tools-gcc" "${compile[@]}" -O2 "$2" -fno-toplevel-reorder -x c - -c -o "$3.o"
	"$tools-ld" "${link[@]}" -e 0 "$([[ $2 == -fPIC ]] && echo -shared || echo -static)" "$3.o" -o "$3"
}

# The same source after other code, strings, variables and slots.
moved() {
	cat <<-END
		char filler[70001] = { 1 };
		const char *first(int at) { return at ? filler + at : "a string that comes first"; }
		__asm__(".text; .fill 70000; .section .rodata; .fill 4100; .text");
	END
	cat "$source"
}

test_a_function_that_only_moved_is_equal() {
	local target flag name
	for target in x86_64 aarch64 s390x alpha i386; do
		for flag in -fPIC -fno-pie; do
			build $target $flag old <"$source"
			moved | build $target $flag new
			for name in spill pump choose route; do
				run 0 xanno diff --function $name old new
				run 0 xanno diff --function $name old.o new.o
			done
		done
	done
	has out 'rows compared: no difference'
}

test_each_kind_of_change_is_seen() {
	local target edit
	for target in x86_64 aarch64 s390x alpha; do
		build $target -fPIC old <"$source"
		for edit in pump:s/limit/bound/ 'pump:s/tally\[2/tally[1/' spill:s/spilt/split/ \
			spill:s/report/retort/ spill:s/total/sum/ route:s/33/35/; do
			moved | sed "${edit#*:}" | build $target -fPIC new
			run 1 xanno diff --function "${edit%%:*}" old new
		done
	done
}

# differs FLAG TARGET... <<<SOURCE: pump() is another with -DNEW, linked or not, and not if moved.
differs() {
	local flag=$1 target
	shift
	cat >both.c
	for target; do
		build "$target" "$flag" old <both.c
		source=both.c moved | build "$target" "$flag" same
		cat - both.c <<<'#define NEW' | build "$target" "$flag" new
		run 0 xanno diff --function pump old same
		run 0 xanno diff --function pump old.o same.o
		run 1 xanno diff --function pump old new
		run 1 xanno diff --function pump old.o new.o
	done
}

test_cases_that_change_places_are_seen() {
	# shellcheck disable=SC2016
	table() {
		printf '%s\n' 'pump: cmp $2,%rdi; ja 3f; jmp *table(,%rdi,8)' '1: inc %eax' '2: dec %eax' '3: ret' \
			'.size pump,.-pump' '.section .rodata' "table: .quad $2" | x86_64-linux-gnu-as -o "$1.o"
		x86_64-linux-gnu-ld -e 0 "$1.o" -o "$1"
	}
	need x86_64-linux-gnu-as hosts
	table old 1b,2b,3b
	table new 2b,1b,3b
	run 1 xanno diff --function pump old new
	has out '# to L2 L1 L3'
	run 1 xanno diff --function pump old.o new.o
}

test_a_table_that_annotate_is_unsure_of_is_seen() {
	local flag way
	for flag in -fPIC -fno-pie; do
		for way in {A..L}; do
			echo "case $way: __asm__(\"nop\"); return at * __LINE__;"
		done >ways
		differs $flag x86_64 i386 <<-END
			#ifdef NEW
			enum { A, C, B, D, E, F, G, H, I, J, K, L };
			#else
			enum { A, B, C, D, E, F, G, H, I, J, K, L };
			#endif
			__attribute__((optimize("O0"))) int pump(int at) { switch (at) {
			#include "ways"
			} return 0; }
		END
	done
}

test_a_table_that_cannot_be_read_is_never_called_equal() {
	local object=$top/corpus/x86_64/names/object
	objdump -d "$object" >listing
	run 2 xanno diff --function route listing listing
	has out 'cannot tell; could not read the cases of 1 jump'
	lacks out 'no difference'
	run 2 xanno diff --format=json --function route listing listing
	jq -e '.unread_tables == 1' out
	echo 'int pump(int (**drain)(int)) { return drain[1](3); }' | build x86_64 -fPIC tail-call
	objdump -d tail-call >listing
	run 0 xanno diff --function pump listing listing
}

test_each_relocation_of_a_row_is_seen() {
	differs -fno-pie x86_64 i386 <<-END
		int *tally, one, two;
		#ifdef NEW
		void pump(void) { tally = &two; }
		#else
		void pump(void) { tally = &one; }
		#endif
	END
}

test_a_switch_s_values_are_seen() {
	local value type first second
	for value in 'int:41:42' 'const char *:"left":"right"'; do
		IFS=: read -r type first second <<<"$value"
		differs -fno-pie x86_64 s390x <<-END
			#ifdef NEW
			enum { A, C, B };
			#else
			enum { A, B, C };
			#endif
			$type pump(int at) { switch (at) {
			case A: case 4: case 6: case B: return $first; case C: case 3: case 5: return $second; } return 0; }
		END
	done
}

test_the_end_of_a_long_string_is_seen() {
	differs -fPIC x86_64 aarch64 s390x alpha <<-END
		const char *pump(void) { return "$(printf 'word %.0s' {1..60})"
		#ifdef NEW
			"s"
		#endif
		; }
	END
}

test_a_constant_that_looks_like_an_address_is_seen() {
	differs -fno-pie x86_64 <<-END
		#ifdef NEW
		int pump(void) { return 0x402008; }
		#else
		int pump(void) { return 0x402004; }
		#endif
	END
}

test_shifted_labels_are_no_change_and_another_target_is() {
	listing() {
		printf 'pump: jz %s\n%s\n1: inc %%eax\njs 2f\n.rept 8\ncld\n.endr\njnz 1b\n2: ret\n' "$2" "$3" |
			x86_64-linux-gnu-as -o "$1"
	}
	need x86_64-linux-gnu-as hosts
	listing old 2f ''
	listing longer 2f 'jo 3f; stc; 3: clc'
	listing other 1f ''
	run 1 xanno diff --function pump old longer
	[[ $(grep '^[-+][^-+]' out | xargs) == '+ jo L1 + stc +L1: + clc' ]]
	run 1 xanno diff --function pump old other
	[[ $(grep '^[-+][^-+]' out | xargs) == '- je L2 + je L1' ]]
	run 1 xanno diff --format=json --function pump old other
	jq -e '.differs and (.diff | contains("+\tje\tL1"))' out
}

test_it_takes_the_names_that_annotate_does() {
	printf '%s\n' 'pump:     file format elf64-x86-64' '0000000000001000 <int n::get<int>(int)>:' \
		$'  1000:\tc3\tret' >listing
	run 0 xanno diff --function 'n::get<...>' listing listing
	has out '1 row compared: no difference'
	refuses "the nearest: 'n::get<...>'" xanno diff --function get listing listing
}

test_what_cannot_be_compared_is_told() {
	local objects=$top/corpus/x86_64
	refuses "no function is named 'absent'" xanno diff --function absent "$objects"/names{,-fixed}/object
	refuses 'different architectures' xanno diff --function pump "$top"/corpus/{x86_64,s390}/names/object
	refuses '--function is for two files' xanno diff --function pump self self
	cat "$objects"/names{,}/gnu-2.40.objdump >twice
	refuses "2 functions are named 'pump'" xanno diff --function pump twice twice
	run 0 xanno diff --function main.pump "$objects"/go-table/{object,object}
	has out 'left out the nameless addresses of 1'
}

run_tests "$@"
