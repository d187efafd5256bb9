#!/usr/bin/env bash
# The tables of what a row writes (arch/*/references.c), against rows that qemu runs one by one.
. tests/lib.sh

# run_rows MACHINE <EFFECTS
run_rows() {
	need qemu-x86_64 hosts
	need ZydisInfo real
	"$top/tests/tools/run_rows.py" "$1"
}

# holds MACHINE LEAST UNCHECKED <LISTING: at least so many mnemonics are right, and only those that
# match the pattern can be neither run nor looked up.
holds() {
	"$build/tests/tools/effects" | run_rows "$1" >out || fail "$1:" "$(<out)"
	(($(sed -n 's/^checked: //p' out) >= $2)) || fail "$1:" "$(<out)"
	sed -n 's/^unchecked: [0-9]*//p' out | xargs -n 1 | { grep -vxE "$3|" || true; } | is /dev/null
}

libc() {
	local file
	for file in /usr/"$1"/lib/libc.so.6* /lib/"$1"/libc.so.6; do
		[[ ! -f $file ]] || { objdump -d "$file" && return; }
	done
	[[ ${CI:-} != true ]] || fail "there is no libc for $1"
	skip "there is no libc for $1; run 'scripts/setup real'"
}

# holds_in_libc MACHINE TARGET LEAST UNCHECKED
holds_in_libc() {
	libc "$2" >listing
	holds "$1" "$3" "$4" <listing
}

test_every_mnemonic_of_each_libc_writes_what_its_table_says() {
	holds_in_libc x86_64 x86_64-linux-gnu 290 syscall
	holds_in_libc i386 i686-linux-gnu 200 ''
	holds_in_libc arm64 aarch64-linux-gnu 190 'svc|udf'
	holds_in_libc s390 s390x-linux-gnu 400 'svc|sthrl'
	holds_in_libc alpha alpha-linux-gnu 130 'callsys|divt/c'
	holds_in_libc ppc64le powerpc64le-linux-gnu 350 'sc|scv'
	holds_in_libc powerpc powerpc-linux-gnu 180 'sc|mfspr|t(abort|begin|end)\.'
	holds_in_libc mips64el mips64el-linux-gnuabi64 130 'syscall|sc'
	holds_in_libc mips mips-linux-gnu 100 'syscall|sc'
	holds_in_libc arm arm-linux-gnueabihf 700 'svc|udf|bkpt|(ld|st)m(da|ib)|vpmin.u16|vrsra.u32'
	holds_in_libc arm arm-linux-gnueabi 370 'svc|udf'
}

# Debian 12 has no libc for it.
test_loongarchs_mnemonics_in_the_corpus_do_too() {
	cat "$top"/corpus/loongarch/*/gnu-2.40.objdump | holds loongarch 35 syscall
}

# planted MACHINE TARGET ROW AWK MESSAGE: the row is right, and is wrong once its numbers are edited.
planted() {
	need "$2-linux-gnu-as" hosts
	"$2-linux-gnu-as" -o object <<<"$3"
	objdump -d object | "$build/tests/tools/effects" >effects
	run 0 run_rows "$1" <effects
	awk -F '\t' -v OFS='\t' "{ $4; print }" effects >faulty
	run 1 run_rows "$1" <faulty
	has out "$5"
}

# shellcheck disable=SC2016 # these are awk's fields
test_a_fault_in_a_table_is_found() {
	planted x86_64 x86_64 'cmovne %rcx, %rbx' '$NF -= 16' 'also writes register 3'
	planted x86_64 x86_64 'cmovne %rcx, %rbx' '$NF = $NF " 4 0 2 0 0 0 0 0 0"' 'has another result'
	planted x86_64 x86_64 'xchg %rsi, %rcx' '$NF = 4' 'also writes register 6'
	planted x86_64 x86_64 'vcvttsd2usi %xmm16, %rcx' '$NF = 0' 'also writes rcx'
	planted x86_64 x86_64 'kortestq %k0, %k1' '$NF = 0' 'also writes rflags'
	planted s390 s390x 'lmg %r6, %r9, 48(%r15)' '$NF -= 256' 'also writes register 7'
	planted powerpc powerpc 'lwzu 3, 16(9)' '$NF -= 1024' 'also writes register 9'
}

run_tests "$@"
