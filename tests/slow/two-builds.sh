#!/usr/bin/env bash
# xanno diff --function, on the targets whose compilers tests/cli/two-builds.sh cannot count on.
. tests/lib.sh

test_swapped_cases_differ_and_a_move_does_not() {
	local target flag variant way
	for way in {A..L}; do
		echo "case $way: __asm__(\"nop\"); return drain(\"$way is taken\") + tally[at];"
	done >ways
	cat >pump.c <<-'END'
		#ifdef moved
		char filler[301] = { 1 };
		__asm__(".text; .fill 7000; .section .rodata; .fill 4100; .text");
		#endif
		#ifdef swapped
		enum { A, C, B, D, E, F, G, H, I, J, K, L };
		#else
		enum { A, B, C, D, E, F, G, H, I, J, K, L };
		#endif
		static int tally[12];
		static int drain(const char *text) { return *text; }
		int pump(int at) { switch (at) {
		#include "ways"
		} return 0; }
	END
	for target in {riscv64,powerpc64le,i686}-linux-gnu; do
		need "$target-gcc" corpus
		for flag in -fPIC -fno-pie; do
			for variant in plain moved swapped; do
				"$target-gcc" -O0 $flag -fno-toplevel-reorder -D$variant -c pump.c -o $variant.o
				"$target-ld" -e 0 --no-relax $variant.o -o $variant
			done
			run 0 xanno diff --function pump plain moved
			run 0 xanno diff --function pump plain.o moved.o
			run 1 xanno diff --function pump plain swapped
			run 1 xanno diff --function pump plain.o swapped.o
		done
	done
}

run_tests "$@"
