#!/usr/bin/env bash
# The recordings that tests/kernel/init made, against what the guest's own perf showed of them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# annotate ARCH NAME OPTION...: "FILE ADDRESS SAMPLES MNEMONIC" for each row, with an empty cache.
annotate() {
	HOME=$PWD PERF_BUILDID_DIR=$PWD xanno annotate --format=json "${@:3}" "$build/guest/$1/$2.data" 2>err |
		jq -r '"\(.dso) \(.address[2:]) \(.samples[0] // 0) \(.mnemonic | split(" ")[0])"'
}

# The same from perf annotate --stdio -n, which names a module's file and no other. It goes on with
# the same addresses in a module's other sections, and then loses the count of the last true row.
perfs_rows() {
	awk '/Disassembly of .* for / { file = $8 ~ /\.ko$/ ? "[" substr($8, 1, length($8) - 3) "]" : "-"; sections = 0
		printf "%s", held; held = "" }
	     /Disassembly of section/ && sections++ { held = "" }
	     $2 == ":" && $3 ~ /^[0-9a-f]+:$/ && sections == 1 {
		sub(/:/, "", $3); printf "%s", held; held = file " " $3 " " $1 " " $4 "\n" }
	     END { printf "%s", held }' "$1"
}

# agree: each of perf's rows is the same in ours. perf may go on into functions without samples.
agree() {
	(($(awk '{ sum += $3 } END { print sum + 0 }' theirs) > 500)) || fail 'perf shows too little'
	awk 'NR == FNR { ours[$1, $2] = ours["-", $2] = $3 " " $4; next }
	     ($1, $2) in ours ? ours[$1, $2] != $3 " " $4 : $3 { print $0, "is not", ours[$1, $2] }' ours theirs | is /dev/null
}

vmlinux_and_modules_equal_perfs() {
	local guest=$build/guest/$1 name
	for name in plain chains; do
		perfs_rows "$guest/$name.annotate" >theirs
		has theirs '[pump] '
		annotate "$1" "$name" --symfs "$guest/root" --debug-dir "$guest/debug" --dso vmlinux >ours
		has err 'perf record --kcore shows what did'
		annotate "$1" "$name" --image "$guest/pump.ko" --dso '[pump]' >>ours
		annotate "$1" "$name" --image "$(find "$guest/debug/" -name fat.ko)" --dso '[fat]' >>ours
		agree
	done
}

kcore_equals_perfs() {
	local guest=$build/guest/$1
	perfs_rows "$guest/kcore.annotate" >theirs
	annotate "$1" kcore >ours
	agree
	annotate "$1" kcore --image "$guest/vmlinux" >ours
	lacks err patches
	agree
}

# But for the rows that vmlinux and the modules mark as patched, their code is kcore's. With one
# processor, as here, x86 also makes each lock prefix a ds.
kcore_has_the_files_unpatched_rows() {
	local guest=$build/guest/$1
	local row='select(.samples and .address and (.dso | test("^[[]"))) | "\(.dso) \(.offset) \(.samples[0]) \(.mnemonic)"'
	xanno annotate --format=json --image "$guest/vmlinux" "$guest/kcore.data" 2>err |
		jq -r "$row" | sed 's/ ds / lock /' | sort >live
	xanno annotate --format=json --symfs "$guest/root" --debug-dir "$guest/debug" \
		"$guest/kcore.data/data" 2>err | jq -r "select(.patched | not) | $row" | sort >files
	(($(wc -l <files) > 100))
	comm -13 live files | is /dev/null
}

# Every sample of the kernel and of the modules is on some row, and not only the hottest functions'.
each_file_has_perfs_count() {
	local guest=$build/guest/$1
	awk '$3 ~ /^\[(kernel.vmlinux|kernel.kallsyms|pump|fat|vfat)\]$/ && $5 !~ /^0x/ {
		sub(/vmlinux/, "kallsyms", $3); sum[$3] += $2 } END { for (file in sum) print file, sum[file] }' \
		"$guest/plain.report" | sort >theirs
	(($(wc -l <theirs) == 4))
	annotate "$1" plain --symfs "$guest/root" --debug-dir "$guest/debug" |
		awk '$1 ~ /^\[(kernel.kallsyms|pump|fat|vfat)\]$/ { sum[$1] += $3 }
		     END { for (file in sum) print file, sum[file] }' | sort | is theirs
}

test_x86_64_copies_with_the_instruction_that_ran() {
	local guest=$build/guest/x86_64 hottest='select(.percent[0] > 50) | "\(.mnemonic) \(.patched // false)"'
	xanno annotate --format=json --function rep_movs_alternative --image "$guest/vmlinux" \
		"$guest/plain.data" 2>err | jq -r "$hottest" | is <(echo jmp true)
	xanno annotate --format=json --function rep_movs_alternative --image "$guest/vmlinux" \
		"$guest/kcore.data" 2>err | jq -r "$hottest" | is <(echo rep movsb false)
}

# On s390x, perf's own annotate cannot read a kcore.
test_x86_64_kcore_equals_perfs() {
	kcore_equals_perfs x86_64
}

test_arm64_kcore_equals_perfs() {
	kcore_equals_perfs arm64
}

for arch in x86_64 arm64 s390x; do
	for name in vmlinux_and_modules_equal_perfs kcore_has_the_files_unpatched_rows each_file_has_perfs_count; do
		eval "test_${arch}_$name() { $name $arch; }"
	done
done
run_tests "$@"
