#!/usr/bin/env bash
# What rows reach through registers, slots and tables. The answers follow from the cases' sources.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# found KEY CASE [FUNCTION]: that key's distinct values, with the case's object as the image.
found() {
	records "$1" --image "$top/corpus/$2/object" "$top/corpus/$2/gnu-2.40.objdump" ${3:+--function "$3"} |
		sed '/^$/d' | sort -u
}

# assemble TARGET <SOURCE: links "object" at fixed addresses.
assemble() {
	need "$1-linux-gnu-as" hosts
	"$1-linux-gnu-as" -o object.o
	"$1-linux-gnu-ld" -e 0 -o object object.o
}

test_each_architecture_finds_the_variables_the_string_and_the_slot() {
	local arch
	for arch in x86_64 arm64 s390 alpha i386 arm powerpc mips loongarch; do
		[[ $(found string $arch/names spill) == 'spilt "%d"' ]] || fail "$arch: string"
		found ref_symbol $arch/names spill | grep -qx total || fail "$arch: total"
		found 'ref_symbol ref_offset' $arch/names pump | grep -qx 'tally 8' || fail "$arch: tally"
		found slot $arch/names pump | grep -qx limit || fail "$arch: slot"
		[[ $(found callee $arch/names spill) == report ]] || fail "$arch: callee"
	done
}

test_a_switch_has_its_twelve_ways() {
	local case
	for case in {x86_64,arm64,s390,alpha,i386}/names x86_64/names-fixed {x86_64,arm64,s390}/names-clang-object; do
		[[ $(found targets "$case" route | jq length) == 12 ]] || fail "$case"
	done
}

test_a_value_is_kept_only_where_all_paths_agree() {
	assemble aarch64 <<-END
		pump:	adrp	x19, one
			add	x19, x19, :lo12:one
			mov	x20, x19
			mov	x21, x19
			mov	x1, x19
			mov	x22, x19
			cbz	x0, 1f
			add	x20, x20, 8
			bl	pump
		1:	ldr	x0, [x19]
			ldr	x0, [x20]
			ldr	x0, [x1]
			ldr	x0, [x21], 8
			ldr	x0, [x21]
			ldp	x0, x22, [sp]
			ldr	x0, [x22]
		2:	ldr	x0, [x19]
			add	x19, x19, 8
			b	2b
			.data
			.size	one, 16
			.type	one, %object
		one:	.quad	1, 2
	END
	records 'offset ref_symbol ref_offset' object | grep one >out
	is out <<-END
		4 one
		28 one 8
		36 one
		48 one
	END
}

test_a_table_without_a_bound_or_with_a_stray_entry_is_not_read() {
	assemble x86_64 <<-'END'
		.macro switch name, check, last
		\name:	\check
			ja	1f
			jmp	*3f(,%rdi,8)
		1:	xor	%eax, %eax
		2:	ret
			.section .rodata
		3:	.quad	1b, \last
			.text
		.endm
		switch	sound, "cmp $1, %edi", 2b
		switch	unbounded, "cmp $1, %esi", 2b
		switch	stray, "cmp $1, %edi", 1b+1
	END
	[[ $(records 'function targets' object | grep 0x | cut -d ' ' -f 1) == sound ]]
}

test_a_string_stays_text_and_numbers_are_none() {
	assemble x86_64 <<-'END'
		pump:	mov	$1f, %edi
			mov	$2f, %edi
			mov	$3f, %edi
			mov	$4f, %edi
			mov	1f, %edi
			mov	$5f, %edi
			.section .rodata
			.byte	0, 0
		1:	.asciz	"\033[2J\r</script> // a.c:1"
		2:	.asciz	"\342\200\256 reversed"
		3:	.long	65, 66
		4:	.fill	300, 1, 'x'
			.data
		5:	.asciz	"may change"
	END
	xanno annotate --format=json object | jq -c '.string // "" | [.[:5], length]' >out
	is out <<-'END'
		["\u001b[2J\r",23]
		["",0]
		["",0]
		["xxxxx",200]
		["",0]
		["",0]
	END
	run 0 xanno annotate object
	has out '# "\033[2J\r</script> // a.c:1"'
	run 0 xanno annotate --format=html-data object
	lacks out '</script> //'
	run 0 xanno verify object
}

test_a_pic_base_is_no_variable() {
	assemble powerpc <<-END
		pump:	bcl	20, 31, 1f
		1:	mflr	30
			addis	30, 30, (one + 8 - 1b)@ha
			addi	30, 30, (one + 8 - 1b)@l
			lwz	3, -4(30)
			.data
			.size	one, 16
		one:	.quad	1, 2
	END
	[[ $(records 'ref_symbol ref_offset' object | xargs) == 'one 4' ]]
}

test_a_stub_leads_to_its_ifunc() {
	cat >source.c <<-END
		static int plain(int level) { return level; }
		static void *choose(void) { return plain; }
		static int gauge(int) __attribute__((ifunc("choose")));
		int pump(int level) { return gauge(level) + 1; }
	END
	cc -O2 -shared -fPIC source.c -o shared
	cc -O2 -static -nostdlib -e pump source.c -o static
	[[ $(records callee --function pump shared | xargs) == gauge ]]
	[[ $(records callee --function pump static | xargs) == gauge ]]
}

test_a_module_has_its_static_keys_too() {
	need x86_64-linux-gnu-as hosts
	x86_64-linux-gnu-as "$top/corpus/x86_64/static-key/source.s" -o tank.ko
	records 'kind targets acts_as' --function pump tank.ko >out
	is out <<-END
		call
		nop ["0xc"]
		jump ret
		other
		call indirect-call
		jump
	END
}

# For --function, only the code that may lead there is searched for ways in.
test_a_jump_from_far_away_is_seen_when_one_function_is_read() {
	local entry
	need x86_64-linux-gnu-as hosts
	for entry in 'nop:drain' 'jmp 1b:' 'jne 1b:' 'call 1b:'; do
		printf '%s\n' '.type pump, @function; pump: lea drain(%rip), %rax; 1: call *%rax; ret; .size pump, . - pump' \
			'.type drain, @function; drain: .fill 70000, 1, 0x90; ret; .size drain, . - drain' \
			".type far, @function; far: ${entry%:*}; ret; .size far, . - far" | x86_64-linux-gnu-as -o code.o
		x86_64-linux-gnu-ld -e 0 -pie -o pump code.o
		records callee --function pump pump | xargs | is <(echo "${entry#*:}")
	done
}

run_tests "$@"
