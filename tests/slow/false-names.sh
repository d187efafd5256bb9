#!/usr/bin/env bash
# Names that objdump makes up on every architecture: for placeholders, and in stripped files.
. tests/lib.sh

# has_only_real_places OBJDUMP OBJECT: each place of its plain listing is the one that -r shows.
has_only_real_places() {
	local keys='address kind target symbol symbol_offset ref ref_symbol ref_offset local'
	"$1" -dr "$2" >relocated
	"$1" -d "$2" >plain
	records "$keys" relocated >right
	records "$keys" plain 2>err >found
	grep -vxFf right found | grep -v '^0x[0-9a-f]* [a-z]*$' >wrong || true
	is wrong </dev/null
	grep -E '^\S+ \S+ 0x' right | grep -vxFf found >lost || true
	is lost </dev/null
	sed "s/$2:/no-ending:/" plain >renamed
	# Without the name, only a jump to itself is still taken for real.
	records "$keys" renamed 2>err | { grep -vxFf found || true; } | awk '$1 != $3' >wrong
	is wrong </dev/null
	run 0 xanno verify plain relocated renamed
}

test_a_placeholder_is_shown_as_unknown() {
	local target
	cat >pump.c <<-'END'
		extern int drain(int), tally;
		static __attribute__((noinline)) int inner(int n) { return n * 3 + tally; }
		__attribute__((section(".init.text"), noinline)) int early(int n) { return drain(n) + 1; }
		int pump(int n) { int sum = drain(n); while (n--) sum += inner(n); return early(sum); }
	END
	for target in {i686,aarch64,alpha,arc,mips,powerpc,powerpc64le,riscv64,s390x,sparc64,x86_64}-linux-gnu \
		arm-linux-gnueabihf; do
		need "$target-gcc" corpus
		if [[ $target == mips-* ]]; then set -- -mno-abicalls; else set --; fi
		"$target-gcc" -O2 -fno-pic "$@" -c pump.c
		has_only_real_places "$target-objdump" pump.o
		xanno annotate --function pump plain >"$target" 2>err
		[[ $target == alpha-* ]] || has err 'made without -r'
	done
	has_unpadded x86_64-linux-gnu '→ call ?'
	has_unpadded x86_64-linux-gnu '→ jmp ?'
	has_unpadded s390x-linux-gnu '→ brasl ?'
	# Here objdump itself has the name of an undefined symbol.
	has_unpadded aarch64-linux-gnu '→ bl drain'
	has_unpadded aarch64-linux-gnu '→ b ?'
	need llvm-objdump-19 real
	for target in armv7 thumbv7 aarch64 riscv64 loongarch64 x86_64; do
		clang-19 --target="$target-linux-gnu" -O2 -c pump.c 2>/dev/null
		has_only_real_places llvm-objdump-19 pump.o
	done
}

test_arm_has_a_branchs_addend_in_its_bytes() {
	local mode
	need arm-linux-gnueabihf-as corpus
	for mode in arm thumb; do
		arm-linux-gnueabihf-as -march=armv7-a -o pump.o <<-END
			.syntax unified; .$mode; .global g
			pump: nop; bl g+8; b g-4; bne g+0x1000; blx g+12; bl g; bl absent+0x400000
			.section .text.g,"ax"; .fill 16; .type g,%function; g: bx lr
		END
		records 'symbol symbol_offset' --function pump pump.o | grep . | xargs >found
		is found <<<'g 8 g -4 g 4096 g 12 g absent 4194304'
		run 0 xanno verify pump.o
		objdump -dr --no-show-raw-insn pump.o >listing
		records 'symbol symbol_offset' --function pump listing | grep . | xargs >found
		is found <<<'g 4096 g 12 absent 4194304'
	done
}

test_without_bytes_a_call_to_another_section_is_unknown() {
	local target
	for target in arm-linux-gnueabihf aarch64-linux-gnu; do
		need "$target-as" corpus
		"$target-as" -o pump.o <<-END
			.global g, h
			pump: nop; bl g; bl h; bl near; bl absent; b g
			near: nop
			.section .text.g,"ax"; g: nop; nop; h: nop
		END
		objdump -d --no-show-raw-insn pump.o >listing
		records symbol --function pump listing 2>err | xargs | is <(echo near absent)
	done
}

test_an_i386_jump_to_another_section_is_not_local() {
	need i686-linux-gnu-as corpus
	i686-linux-gnu-as -o pump.o <<-END
		pump: jne on_a_row; jne inside_a_row; jne past_the_end; jne 1f
		.rept 40; mov \$1,%eax; .endr; 1: ret
		.section .text.unlikely,"ax"
		.org 10; on_a_row: .org 150; inside_a_row: .org 300; past_the_end: jmp pump+100
	END
	has_only_real_places objdump pump.o
	grep -c 'true$' found | is <(echo 1)
}

test_a_type_does_not_count_from_the_pc_for_being_powerpcs() {
	need powerpc-linux-gnu-as hosts
	echo 'pump: add 9,9,tally@tls' | powerpc-linux-gnu-as -o pump.o
	records ref_symbol pump.o | is <(echo tally)
	run 0 xanno verify pump.o
}

test_nothing_is_named_past_a_stubs_end() {
	local target
	echo 'int puts(const char *); int main(void) { return !puts("hello"); }' >hello.c
	for target in {aarch64,s390x,powerpc,powerpc64le,i686,x86_64}-linux-gnu; do
		need "$target-gcc" corpus
		"$target-gcc" -O2 -s -o hello hello.c
		"$target-objcopy" -R .eh_frame -R .eh_frame_hdr hello
		objdump -d hello >listing
		run 0 xanno verify hello listing
		xanno annotate listing >>shown
		xanno annotate hello >>shown
	done
	has listing '@plt+0x'
	has shown 'puts@plt'
	lacks shown '@plt+0x'
	lacks shown '@plt-0x'
	[[ -z $(records 'function offset' <(objdump -d --prefix-addresses hello) | awk '/@plt/ && $2 > 32') ]]
}

run_tests "$@"
