#!/usr/bin/env bash
# DWARF as other toolchains and distributions leave it.
. tests/lib.sh

has_the_chain() {
	run 0 xanno annotate --inlines --function pump "$@"
	has out 'lock.h:3 in take, from lock.h:7 in lock, from pump.c:5'
	is err </dev/null
}

# Each function has a section of its own, so only the relocations tell their lines apart.
has_its_lines() {
	has_the_chain "$1"
	records line --line-numbers --function idle "$1" | sort -un | head -n 1 >found
	grep -qxE '9|10|11' found || fail "$1: idle starts at line $(<found)"
}

test_the_objects_of_every_architecture_are_relocated() {
	local target
	cp -r "$top/tests/inlined" src
	for target in {i686,aarch64,alpha,arc,mips,powerpc,powerpc64,riscv64,s390x,sparc64}-linux-gnu \
		arm-linux-gnueabihf mips64el-linux-gnuabi64; do
		need "$target-gcc" corpus
		"$target-gcc" -O2 -g -ffunction-sections -c src/pump.c -o "$target.o"
		has_its_lines "$target.o"
	done
	for target in loongarch64 riscv64 mips64 mipsel; do
		clang-19 --target="$target-linux-gnu" -O2 -g -ffunction-sections -c src/pump.c -o "$target.o"
		has_its_lines "$target.o"
	done
}

test_a_source_with_another_checksum_is_not_shown() {
	need clang-19 corpus
	cp -r "$top/tests/inlined" src
	clang-19 -O2 -gdwarf-5 -c src/pump.c
	touch -d '1 hour' src/pump.c
	run 0 xanno annotate --source pump.o
	has out '*word = 88;'
	is err </dev/null
	cp -r src kept
	sed -i 's/88/99/' src/pump.c
	run 0 xanno annotate --source pump.o
	lacks out '*word = 99;'
	has out '*word = 77;'
	is err <<<"xanno: pump.o: warning: $PWD/src/pump.c has changed since the build, and is not shown"
	run 0 xanno annotate --source --source-path kept pump.o
	has out '*word = 88;'
}

test_what_dwz_moved_is_found_under_the_debug_folder() {
	need dwz real
	cp -r "$top/tests/inlined" src
	gcc -O2 -g -nostdlib -shared -Wl,--build-id=0xaa01cafe -o pump src/pump.c
	mkdir -p debug/.build-id/aa debug/.dwz
	objcopy --only-keep-debug pump debug/.build-id/aa/01cafe.debug
	cp debug/.build-id/aa/01cafe.debug twin.debug
	dwz -m debug/.dwz/pump.debug -M /usr/lib/debug/.dwz/pump.debug debug/.build-id/aa/01cafe.debug twin.debug
	strip -g pump
	has_the_chain --debug-dir debug pump
	rm debug/.dwz/pump.debug
	run 0 xanno annotate --inlines --debug-dir debug pump
	has err 'dwz moved a part of its DWARF to /usr/lib/debug/.dwz/pump.debug, which was not found'
}

# LLVM's reader shares nothing with xanno's.
test_lines_are_those_that_llvm_finds() {
	local flags
	need llvm-addr2line-19 corpus
	for flags in 'gcc -gdwarf-3' 'gcc -gdwarf-5 -gdwarf64' 'clang-19 -gdwarf-5' 's390x-linux-gnu-gcc -g'; do
		$flags -O2 -shared -fPIC -I "$top" -o code "$top"/core/base/{buffer,clean,table}.c
		records 'address file line' --line-numbers code | awk 'NF == 3' >found
		(($(wc -l <found) > 500))
		cut -d ' ' -f 1 found | llvm-addr2line-19 -e code | sed 's/ (discriminator.*//' >wanted
		awk '{ print $2 ":" $3 }' found | is wanted
	done
}

run_tests "$@"
