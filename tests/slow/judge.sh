#!/usr/bin/env bash
# The whole sweep under each disassembler, the mutation run, and check-real's own logic.
. tests/lib.sh

sweep_with() {
	local arch
	need "$1" real
	run 0 xanno sweep --objdump "$1"
	shift
	for arch; do
		has out "$arch+"
	done
}

test_sweep_gnu() {
	sweep_with objdump x86_64 arm64 s390 alpha
}

test_sweep_llvm_14() {
	sweep_with llvm-objdump-14 x86_64 arm64 s390
}

test_sweep_llvm_19() {
	sweep_with llvm-objdump-19 x86_64 arm64 s390
}

test_sweep_other_binutils() {
	local objdump found=0
	for objdump in "$build"/tools/binutils-*/bin/*-conda-linux-gnu-objdump; do
		[[ -x $objdump ]] || continue
		run 0 xanno sweep --objdump "$objdump"
		found=1
	done
	((found)) || skip 'there are no other binutils; run scripts/setup binutils'
}

# Random bytes owe nothing to the sweep's idea of what matters.
test_random_bytes() {
	local pair
	need objdump build
	LC_ALL=C awk 'BEGIN { srand(1); for (i = 0; i < 2 ^ 20; i++) printf "%c", 1 + rand() * 255 }' >code
	for pair in x86_64=i386:x86-64 arm64=aarch64 s390=s390:64-bit alpha=alpha; do
		objdump -D -b binary -m "${pair#*=}" code >listing
		run 0 xanno verify --arch "${pair%=*}" listing
	done
}

test_sweep_of_another_xanno() {
	need objdump build
	run 0 xanno sweep --arch s390 --subject "xanno:'$xanno'"
	mv out other
	run 0 xanno sweep --arch s390
	is out <other
}

test_the_judge_refuses_each_change_to_a_golden() {
	run 0 "$build/tests/tools/mutate_output" --root "$top"
	has out ' refused, 0 passed'
}

# Each line is a file, an edit that plants a fault in it, and what the judge must say of that.
test_bless_refuses_faults_planted_in_the_source() {
	local file edit fault
	share_compiles
	cp -rp "$top"/{GNUmakefile,arch,core,runner,corpus,golden} .
	while IFS='@' read -r file edit fault; do
		sed -i "$edit" "$file"
		! cmp -s "$file" "$top/$file" || fail "'$edit' changes nothing in $file"
		make -s -j2 >/dev/null 2>&1
		run 1 build/xanno bless
		has out "$fault"
		diff -r "$top/golden" golden
		cp "$top/$file" "$file"
	done <<-'END'
		core/render/text.c@s/row < function->count;) {/row + 1 < function->count;) {/@lost row
		core/render/text.c@s/label_of(writer, row->address)/& + 1/@wrong label
		core/analyze/analyze.c@s/landing->labelled |= /&landing > jump \&\& /@lost label
		core/render/cells.c@s/buffer_add_hex(out, place->address/& + 4/@wrong address
		arch/arm64/words.c@s/\(\[z|nz\]", \)KIND_JUMP/\1KIND_INVALID/@cbz: wrong kind
		core/render/json.c@s/"0x", insn->place.address/& + 1/@wrong target
		core/read/shortcut.c@s/function->count += count;/function->count += count - (count > 9);/@(unread): lost row
	END
}

test_every_table_entry_is_needed() {
	need objdump build
	run 0 "$build/tests/tools/mutate" --root "$top"
	has out ', 0 by nothing'
}

test_mutate_lists_an_entry_without_a_case() {
	need objdump build
	run 1 "$build/tests/tools/mutate" --root "$top" --arch x86_64 x86_64/flow
	has out 'x86_64: nothing notices the loss of entry'
	has out jmpabs
}

test_check_real_fails_on_a_disagreement() {
	need dpkg real
	dpkg -L libc6.1-alpha-cross libstdc++6-alpha-cross >/dev/null 2>&1 ||
		skip "Alpha's libraries are not installed; run 'scripts/setup real'"
	printf '#!/bin/sh\nobjdump "$@" | sed "s/\tbsr\t/\tbr\t/"\n' >broken
	chmod +x broken
	run 1 env XANNO="$xanno" OBJDUMP=./broken "$top/scripts/check-real" alpha
	has out 'alpha br: wrong kind'
	run 2 env XANNO="$xanno" "$top/scripts/check-real" vax
}

run_tests "$@"
