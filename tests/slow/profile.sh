#!/usr/bin/env bash
# xanno's percentages, IPC and cycles against those of the real perf.
. tests/lib.sh

# 6.1 crashes on branch stacks with cycles, and 6.12 fills only the last row of a block.
ipc_perf=$top/build/tools/perf-6.3.10/bin/perf

use_own_settings() {
	printf '%s\n' '[annotate]' 'offset_level = 3' 'hide_src_code = true' >config
	export PERF_CONFIG=$PWD/config HOME=$PWD DEBUGINFOD_URLS='' LC_ALL=C
}

# perf_annotate PERF OPTION...
perf_annotate() {
	"$1" annotate --stdio2 -i data --objdump=objdump "${@:2}" >shown 2>perf.err
}

# perf_cells FUNCTION FILE COLUMN WIDTH: "OFFSET NUMBER" for each full cell of what perf showed.
perf_cells() {
	awk -v wanted="$1() $(realpath "$2")" -v from="$3" -v width="$4" '
		$1 ~ /\(\)$/ && $2 ~ /^\// { inside = $0 == wanted; next }
		inside && match($0, / [0-9a-f]+: /) && substr($0, from, width) + 0 > 0 {
			print substr($0, RSTART + 1, RLENGTH - 3), substr($0, from, width) + 0
		}' shown
}

# own_cells FUNCTION KEY OPTION...
own_cells() {
	xanno annotate --format=json --function "$1" "${@:3}" 2>own.err |
		jq -r "select($2) | \"\(.offset) \($2)\"" | awk '{ printf "%x %s\n", $1, $2 }'
}

# agree WHAT: the files theirs and ours have the same keys, and numbers within 0.01.
agree() {
	[[ -s theirs ]] || fail "perf shows nothing for $1" "$(cat perf.err)"
	paste theirs ours | awk 'NF != 4 || $1 "" != $3 "" || ($2 - $4) ^ 2 > 0.0101 ^ 2 { exit 1 }' ||
		fail "perf and xanno differ on $1:" "$(paste theirs ours)" "$(cat own.err)"
}

# Two libraries, each with a spin() of its own, in a position-independent program.
build_program() {
	cat >spin.c <<-'END'
		static __attribute__((noipa)) long spin(long n)
		{
			unsigned long sum = 0;
			while (n--)
				sum = sum * 3 + (sum >> STEP) + n % STEP;
			return sum;
		}
		long NAME(long n) { return spin(n) + 1; }
	END
	cat >main.c <<-'END'
		long one(long), two(long);
		int main(void)
		{
			for (volatile long i = 0; i < 50000000; i++)
				;
			return one(60000000) == two(30000000);
		}
	END
	cc -O1 -fpic -shared -DNAME=one -DSTEP=5 -o libone.so spin.c
	cc -O1 -fpic -shared -DNAME=two -DSTEP=7 -o libtwo.so spin.c
	cc -O1 -fpie -pie -o 'my pump' main.c -L. -lone -ltwo -Wl,-rpath,"$PWD"
}

record() {
	need perf perf
	use_own_settings
	build_program
	perf record -q -N -e cpu-clock:u -o data "$@" './my pump' 2>err ||
		skip "perf may not record here: $(grep -m 1 '[a-z].* ' err)"
}

compare_live() {
	local file name type
	for type in {local,global}-{period,hits}; do
		# perf leaves global-hits blank. A clock's periods are all equal, so the other serves.
		perf_annotate perf --percent-type "${type/global-hits/global-period}"
		for file in libone.so libtwo.so 'my pump'; do
			[[ $file == lib* ]] && name=spin || name=main
			perf_cells "$name" "$file" 1 8 >theirs
			own_cells "$name" '.percent[0]' --samples "$1" --percent-type "$type" "$file" >ours
			agree "$name in $file, $type, from $1"
		done
	done
}

test_live_percentages() {
	record
	compare_live data
	perf script -i data >samples
	compare_live samples
	perf script -i data -F period,ip,sym,dso >selection
	compare_live selection
}

test_live_call_chains() {
	record -g
	perf script -i data >samples
	compare_live samples
}

test_live_stripped_library() {
	record
	own_cells spin '.samples[0]' --samples data libone.so | cut -d ' ' -f 2 >named
	strip libone.so
	xanno annotate --format=json --samples data libone.so 2>err |
		jq 'select(.samples and .function != "one") | .samples[0]' >nameless
	[[ -s named ]]
	is nameless <named
}

# A program, a stripped library, and libc's malloc, whose inner functions only its debug file names.
test_live_whole_recording() {
	local file name type
	need perf perf
	use_own_settings
	build_program
	cat >main.c <<-'END'
		#include <stdlib.h>
		long one(long);
		int main(void)
		{
			for (volatile long i = 0; i < 5000000; i++) {
				void *volatile block = malloc(2000 + i % 4096);
				free(block);
			}
			return one(60000000) == 1;
		}
	END
	sed -i 's/^static //' spin.c
	cc -O1 -fpic -shared -s -DNAME=one -DSTEP=5 -o libone.so spin.c
	cc -O1 -fpie -pie -o pump main.c -L. -lone -Wl,-rpath,"$PWD"
	perf record -q -e cpu-clock:u -o data ./pump 2>err ||
		skip "perf may not record here: $(grep -m 1 '[a-z].* ' err)"
	perf script -i data -F sym,ip >names
	grep -q _int_malloc names || skip "libc has no debug file; run 'scripts/setup real'"
	for type in local-period global-period; do
		perf_annotate perf --percent-type "$type"
		xanno annotate --format=json --percent-type "$type" data >whole 2>own.err
		for name in main spin _int_malloc _int_free; do
			file=$(jq -r --arg name "$name" 'select(.function == $name) | .dso' whole | uniq)
			perf_cells "$name" "$file" 1 8 >theirs
			jq -r --arg name "$name" 'select(.function == $name and .percent[0] > 0) |
				"\(.offset) \(.percent[0])"' whole | awk '{ printf "%x %s\n", $1, $2 }' >ours
			agree "$name in $file, $type"
		done
	done
}

# Every form of recording, of several processes at once, has the counts that perf script prints.
test_live_counts_equal_perfs() {
	local form
	need perf perf
	use_own_settings
	build_program
	sed -i 's/0000000/000000/g' main.c
	cc -O1 -fpie -pie -o pump main.c -L. -lone -ltwo -Wl,-rpath,"$PWD"
	for form in '' -z -g --buildid-mmap --threads '--threads -z' '-o -' '-z -o -' '-e task-clock:u' \
		'--call-graph dwarf' '--no-inherit' '-e {task-clock,cpu-clock}:uS --no-inherit'; do
		rm -rf data
		set -f
		# shellcheck disable=SC2086 # a form is several words
		perf record -q -N -e cpu-clock:u -o data $form setarch -R sh -c \
			"$([[ $form == *inherit ]] || echo './pump & ./pump & ./pump; wait;') exec ./pump" >piped 2>err ||
			skip "perf may not record here: $(grep -m 1 '[a-z].* ' err)"
		set +f
		[[ ! -s piped ]] || mv piped data
		perf script -i data -G -F period,ip,sym,symoff,dso 2>perf.err | awk -v own="($PWD/" '
			index($4, own) == 1 && $3 ~ /^(main|spin)\+/ { hits[$3 $4]++; period[$3 $4] += $1 }
			END { for (place in hits) print place, hits[place], period[place] }' | sort >theirs
		xanno annotate --format=json data 2>own.err |
			jq -r 'select(.samples and (.function == "main" or .function == "spin")) |
				"\(.function) \(.offset) \(.dso) \(.samples | add) \(.period | add)"' |
			awk -v own="$PWD/" 'index($3, own) == 1 { printf "%s+0x%x(%s) %s %s\n", $1, $2, $3, $4, $5 }' |
			sort >ours
		[[ -s theirs ]] || fail "perf shows nothing for '$form'" "$(cat perf.err)"
		is ours <theirs || fail "from perf record $form"
	done
}

test_the_running_vdso_stands_in_for_a_cached_one() {
	need perf perf
	use_own_settings
	cc -O1 -o pump -x c - <<-'END'
		#include <time.h>
		int main(void)
		{
			struct timespec now;
			for (int i = 0; i < 5000000; i++)
				clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
		}
	END
	perf record -q -N -e cpu-clock:u -F 10000 -o data ./pump 2>err ||
		skip "perf may not record here: $(grep -m 1 '[a-z].* ' err)"
	perf script -i data -F ip,dso | grep -cF '[vdso]' >theirs || skip 'no sample is in the vdso'
	xanno annotate --format=json --dso '[vdso]' data | jq -s 'map(.samples[0]) | add' | is theirs
}

# walk SEED DEPTH: samples of a random walk through the rows on stdin, with DEPTH branches each.
walk() {
	jq -r '[.address, .function, .kind, .conditional // false, .target // "-"] | @tsv' |
		awk -v state="$1" -v depth="$2" '
		function random(n) { state = state * 16807 % 2147483647; return state % n }
		{ address[NR] = $1; kind[NR] = $3; maybe[NR] = $4 == "true"; target[NR] = $5; row[$1] = NR }
		!($2 in entry) { entry[$2] = NR }
		function step(   to) {
			if (kind[at] == "call") { to = entry["fold"]; back = at + 1 }
			else if (kind[at] == "ret") { to = back ? back : entry["checksum"]; back = 0 }
			else if (kind[at] == "jump" && (!maybe[at] || random(3) == 0)) to = row[target[at]]
			else { at++; return 0 }
			stack = " " address[at] "/" address[to] "/" random(25) stack
			at = to
			return 1
		}
		END {
			at = entry["checksum"]
			for (sample = 0; sample < (depth ? 1 + state % 7 : 200); sample++) {
				stack = ""
				for (taken = 0; taken < depth;) taken += step()
				if (!depth) { for (i = random(9); i--;) step(); stack = "" }
				print "sample 9000000", address[at], 1 + random(5000) stack
			}
		}'
}

# synthesize ARCH UNAME SEED DEPTH
synthesize() {
	local offset address
	cp "$top/corpus/$1/profile/object" object
	read -r offset address < <(readelf -lW object | awk '$1 == "LOAD" { print $2, $3; exit }')
	{
		echo "machine $2$([[ $1 != s390 ]] || echo ' big')"
		echo "event cycles$( (($4 == 0)) || echo ' any')"
		echo "map 9000000 $address 1000 $offset $PWD/object"
		xanno annotate --format=json object | walk "$3" "$4"
	} | "$top/scripts/write-recording" >data
}

test_periods_that_vary() {
	local type
	need perf perf
	use_own_settings
	synthesize s390 s390x 1 0
	for type in local-period local-hits global-period; do
		perf_annotate perf --percent-type "$type"
		perf_cells checksum object 1 8 >theirs
		own_cells checksum '.percent[0]' --samples data --percent-type "$type" object >ours
		agree "$type"
	done
}

compare_ipc() {
	local own=(--samples data object)
	perf_annotate "$ipc_perf"
	perf_cells checksum object 8 6 >theirs
	own_cells checksum .ipc "${own[@]}" >ours
	agree "IPC, $1"
	perf_cells checksum object 14 6 >theirs
	own_cells checksum .cycles "${own[@]}" >ours
	agree "cycles, $1"
	"$ipc_perf" report --stdio -s symbol -i data --objdump=objdump 2>perf.err |
		sed -n 's/.* checksum  *\([0-9.]*\) *\[ *\([0-9.]*\)%.*/ipc \1\ncoverage \2/p' >theirs
	xanno annotate "${own[@]}" 2>own.err |
		sed -n 's/^checksum:.*IPC \(.*\), coverage \(.*\)%/ipc \1\ncoverage \2/p' >ours
	agree "the average, $1"
}

test_ipc() {
	local machine seed
	need "$ipc_perf" perf
	use_own_settings
	for machine in x86_64:x86_64 arm64:aarch64 s390:s390x; do
		for ((seed = 1; seed <= 6; seed++)); do
			synthesize "${machine%:*}" "${machine#*:}" $((seed * 7919)) 16
			compare_ipc "${machine%:*}, seed $seed"
		done
	done
}

run_tests "$@"
