#!/usr/bin/env bash
# The logs of the kernels that scripts/boot-kernel has booted, in which tests/kernel/init caused faults.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# with_files ARCH KEYS: the records of the log, shown in the guest's binaries.
with_files() {
	local guest=$build/guest/$1
	records "$2" "$guest/dmesg.txt" --image "$guest/vmlinux" --image "$guest/pump.ko" --line-numbers
}

# The kernel ends each fault with one such line, and xanno does not count by those.
each_fault_is_one_piece() {
	local log=$build/guest/$1/dmesg.txt
	run 0 xanno annotate "$log"
	grep -E '^[^ ?=].*, at [0-9]+\.[0-9]{6}$' out | grep -v ' in churn\[\|User process fault' >titles
	(($(wc -l <titles) >= 8))
	[[ $(wc -l <titles) == $(grep -c -- '---\[ end trace' "$log") ]] || fail "$(<titles)"
	has titles '[pump]:  kernel BUG at '
	sed 's/.*, at //' titles | sort -cn
	run 0 xanno verify "$log"
}

# The marked row's words come once from the logged bytes and once from the file's.
the_files_agree_with_the_log() {
	local guest=$build/guest/$1
	records 'marked report function offset kind' "$guest/dmesg.txt" 2>/dev/null | grep '^true [0-9]* [a-z_]' | sort >logged
	with_files "$1" 'marked report function offset kind' 2>err | grep ^true | sort >found
	lacks err 'not the build'
	(($(wc -l <logged) >= 6))
	comm -23 logged found | is /dev/null
	records 'report offset symbol' "$guest/dmesg.txt" --symbols "$guest/kallsyms" 2>/dev/null | awk 'NF == 3' | sort >named
	with_files "$1" 'report offset symbol patched' 2>/dev/null >rows
	(($(wc -l <named) >= 2))
	awk 'NR == FNR { name[$1, $2] = $3; patched[$1, $2] = / true$/; next }
	     ($1, $2) in name && !patched[$1, $2] && name[$1, $2] != $3 && name[$1, $2] !~ /^__(s390|x86)_/' rows named | is /dev/null
}

another_build_is_refused() {
	local guest=$build/guest/$1 line
	line=$(grep -n -m 1 'iput+0x' "$guest/dmesg.txt" | cut -d: -f1)
	sed -E "$line,\$s,(iput\+0x[0-9a-f]+/0x),\11," "$guest/dmesg.txt" >other
	run 2 xanno annotate other --image "$guest/vmlinux"
	has err 'is not the build that ran: it has no iput'
}

for arch in x86_64 arm64 s390x; do
	for name in each_fault_is_one_piece the_files_agree_with_the_log another_build_is_refused; do
		eval "test_${arch}_$name() { $name $arch; }"
	done
done
run_tests "$@"
