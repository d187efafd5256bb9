#!/usr/bin/env bash
# What rows reach through registers, slots and tables. The answers follow from the cases' sources.
# shellcheck source=tests/lib.sh disable=SC2016 # a dollar marks an immediate
. "$(dirname "$0")/../lib.sh"

# found KEY CASE [FUNCTION]: that key's distinct values, with the case's object as the image.
found() {
	records "$1" --image "$top/corpus/$2/object" "$top/corpus/$2/gnu-2.40.objdump" ${3:+--function "$3"} |
		sed '/^$/d' | sort -u
}

# assemble TARGET <SOURCE: links "object" at fixed addresses.
assemble() {
	local as=("$1-linux-gnu-as") ld=("$1-linux-gnu-ld")
	[[ $1 != i686 ]] || as=(x86_64-linux-gnu-as --32) ld=(x86_64-linux-gnu-ld -m elf_i386)
	need "${as[0]}" hosts
	"${as[@]}" -o object.o
	"${ld[@]}" -e 0 -o object object.o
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
		[[ $(found targets "$case" route) =~ ^\[(\"0x[0-9a-f]+\"[],]){12}$ ]] || fail "$case"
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

# fields ARGUMENT...: the functions in which a field, 8 bytes into its variable, has a name.
fields() {
	records 'ref_offset function' "$@" | awk '$1 == 8 && $2 != last { printf "%s%s", last ? " " : "", $2; last = $2 }'
}

test_a_name_is_shown_only_where_no_other_way_leads() {
	local arch case wanted
	for arch in x86_64 arm64 s390 alpha i386 arm powerpc mips loongarch; do
		case=$top/corpus/$arch/ways-in
		wanted='both_agree after_exit'
		[[ $arch != arm ]] || wanted=both_agree
		[[ $(fields --image "$case/object" "$case/gnu-2.40.objdump") == "$wanted" ]] || fail "$arch"
	done
	[[ $(fields --function from_stranger --function both_agree "$top/corpus/arm64/ways-in/object") == both_agree ]]
}

test_without_the_bytes_only_an_address_is_followed_and_no_offset_from_it() {
	local case=$top/corpus/arm64/ways-in
	nm -S "$case/object" >symbols
	records 'ref_symbol ref_offset' --symbols symbols "$case/gnu-2.40.objdump" | sort -u | xargs >out
	is out <<<'computed 40 fallback normal pointer'
}

test_an_excerpt_may_be_entered_from_the_rest_of_its_function() {
	local object=$top/corpus/x86_64/ways-in/object start
	start=0x$(nm "$object" | sed -n 's/ t both_agree//p')
	objdump -d --start-address=$((start + 11)) --stop-address=$((start + 23)) "$object" >listing
	has listing '0x8(%rbx)'
	[[ -z $(fields --image "$object" listing) ]]
}

# The callees of the calls through a register, with "-" for one that has no name.
register_callees() {
	xanno annotate --format=json "$@" |
		jq -r 'select(.kind == "call" and (.operands | startswith("*%"))) | .callee // "-"' | xargs
}

test_a_cold_part_and_a_landing_pad_count_in_any_kind_of_file() {
	local file rows
	cat >source.s <<-'END'
		.macro function name, area
		.type \name, @function
		\name:	.cfi_startproc
			.ifnb \area; .cfi_lsda 0x1b, \area; .endif
			mov	fast@GOTPCREL(%rip), %rbx
		.endm
		.macro end name
			call	*%rbx
			ret
			.cfi_endproc
			.size	\name, . - \name
		.endm
		function plain
			end plain
		function split
			jne	split.cold
		.Lback:	end split
		function catching, .Larea
			call	work@PLT
		.Lpad:	end catching
			.section .text.unlikely, "ax"
		function split.cold
			mov	slow@GOTPCREL(%rip), %rbx
			jmp	.Lback
			.cfi_endproc
			.size	split.cold, . - split.cold
			.section .gcc_except_table, "a"
		.Larea:	.byte	0xff, 0xff, 1, 4, 7, 5, .Lpad - catching, 0
	END
	cc -c source.s -o object.o
	cc -shared -nostdlib object.o -o linked
	strip linked -o stripped
	for file in object.o linked stripped; do
		[[ $(register_callees $file) == 'fast - -' ]] || fail "$file: $(register_callees $file)"
	done
	rows=0x$(nm linked | sed -n 's/ t split$//p')
	[[ $(register_callees --function "$rows" stripped) == - ]]
}

test_a_table_in_one_part_of_a_function_may_lead_into_the_other() {
	assemble x86_64 <<-'END'
		.type pump, @function; .type pump.cold, @function
		pump:	jne	pump.cold
			lea	one(%rip), %rbx
		1:	mov	8(%rbx), %rax
			ret
			.size	pump, . - pump
		pump.cold:
			lea	2f(%rip), %rdx
			movslq	(%rdx,%rdi,4), %rax
			add	%rdx, %rax
			jmp	*%rax
			.size	pump.cold, . - pump.cold
			.section .rodata
		2:	.long	1b - 2b
			.data
		one:	.quad	1, 2
			.size	one, 16
	END
	[[ -z $(fields object) ]]
}

test_a_table_without_a_bound_still_leads_to_its_cases() {
	assemble x86_64 <<-'END'
		.macro switch name, last
		\name:	lea	one(%rip), %rbx
			je	1f
			lea	\last(%rip), %rbx
			add	$1, %edi
			lea	2f(%rip), %rdx
			movslq	(%rdx,%rdi,4), %rax
			add	%rdx, %rax
			jmp	*%rax
		1:	mov	8(%rbx), %rax
		3:	ret
			.section .rodata
		2:	.long	1b - 2b, 3b - 2b, 0x7fffffff
			.text
		.endm
		switch	same, one
		switch	other, two
			.data
		one:	.quad	1, 2
		two:	.quad	1, 2
	END
	[[ $(fields object) == same ]]
	[[ -z $(records targets object | xargs) ]]
}

test_a_table_ends_where_the_next_begins_and_not_at_a_label() {
	assemble x86_64 <<-'END'
		pump:	and	$3, %edi
			jmp	*4f(,%rdi,8)
		1:	cmp	$1, %esi
			ja	2f
			jmp	*5f(,%rsi,8)
		2:	int3
		3:	ret
			.section .rodata
		4:	.quad	1b, 2b
		5:	.quad	3b
		label:	.quad	pump
	END
	records targets object | xargs >out
	is out <<<'[0x40100a,0x401016] [0x401000,0x401017]'
}

# kernel_source FIXUP-FIELDS
kernel_source() {
	cat <<-END
		.macro function name, row
		.type \\name, @function
		\\name:	mov	\$drain, %rbx
		1:	\\row
		2:	call	*%rbx
			ret
			.size	\\name, . - \\name
		.endm
		drain:	ret
		function plain, nop
		function faulting, "mov (%rdi), %rbp"
			.pushsection __ex_table, "a"
			.long	1b - ., 2b - . $1
			.popsection
		function replaced, nop
			.pushsection .altinstructions, "a"
			.long	1b - ., 1b - .
			.byte	0, 0, 2b - 1b, 0
			.popsection
	END
}

test_a_kernel_goes_on_at_a_fixup_and_after_an_alternative() {
	local fields
	for fields in '' ', 1' ', 1, 2'; do
		kernel_source "$fields" | assemble x86_64
		[[ $(register_callees object) == 'drain - -' ]] || fail "$fields: $(register_callees object)"
	done
	kernel_source ', 1, 2, 3' | assemble x86_64
	[[ $(register_callees object) == '- - -' ]]
	kernel_source ', 1' | sed 's/$drain/outside@GOTPCREL(%rip)/' | x86_64-linux-gnu-as -o tank.ko
	[[ $(register_callees tank.ko) == 'outside - -' ]]
}

test_an_immediate_needs_more_than_its_value_to_be_an_address() {
	assemble x86_64 <<-'END'
		pump:	mov	$one, %edi
			lea	one(%rsi), %esi
			cmp	$one, %rdx
			mov	$pump, %ecx
			call	pump
			mov	$one, %ebx
			mov	(%rbx), %eax
			.data
			.quad	0
		one:	.quad	1, 2
	END
	[[ $(records 'offset ref_symbol' object | grep '[a-z]' | xargs) == '28 one 33 one' ]]
	x86_64-linux-gnu-ld -e 0 --emit-relocs -o object object.o
	[[ $(records ref_symbol object | xargs) == 'one one one pump one one' ]]
}

test_a_field_past_a_large_array_is_no_address() {
	assemble x86_64 <<-'END'
		pump:	mov	0x500014(%rdi), %eax
			movzbl	tank(%rsi), %eax
			.bss; .zero 24; tank: .zero 0x500018; .size tank, .-tank
	END
	[[ $(records 'offset ref_symbol' object | grep '[a-z]' | xargs) == '6 tank' ]]
}

# loses TARGET FIRST ROW LAST: the field has its name, unless the row stands before it.
loses() {
	local data='.data; one: .quad 0, 0; .size one, 16'
	assemble "$1" <<<"pump: $2; $4; $data"
	[[ $(fields object) == pump ]] || fail "no name without $3"
	assemble "$1" <<<"pump: $2; $3; $4; $data"
	[[ -z $(fields object) ]] || fail "$3 keeps the value"
}

test_a_row_that_writes_a_register_or_is_not_known_loses_its_value() {
	local row
	for row in 'cmovne %rcx, %rbx' 'xchg %rbx, %rcx' 'cmpbexadd %rax, %rbx, (%rdx)' cpuid '.byte 0x06'; do
		loses x86_64 'lea one(%rip), %rbx' "$row" 'mov 8(%rbx), %rax'
	done
	loses i686 'mov $one, %ebx; jmp 2f; 1: mov (%esp), %ebx; ret; 2: nop' 'call 1b' 'mov 8(%ebx), %eax'
	for row in 'st64bv x2, x4, [x1]' 'ld64b x0, [x1]'; do
		loses aarch64 '.arch armv8.7-a; adr x2, one' "$row" 'ldr x0, [x2, 8]'
	done
	for row in 'lmg %r0, %r3, 48(%r15)' 'dfltcc %r4, %r6, %r8' 'edmk 0(1,%r2), 0(%r3)' 'ectg 0(%r2), 0(%r3), %r4'; do
		loses s390x '.machine z15; larl %r1, one' "$row" 'lg %r2, 8(%r1)'
	done
	for row in 'lwzu 3, 16(9)' 'cmpb 9, 3, 4'; do
		loses powerpc '.machine power7; lis 9, one@ha; addi 9, 9, one@l' "$row" 'lwz 4, 8(9)'
	done
}

test_a_wide_string_is_not_shown_as_its_first_letter() {
	need x86_64-linux-gnu-gcc hosts
	x86_64-linux-gnu-gcc -O2 -fPIC -S -o - -x c - <<-'END' | assemble x86_64
		const void *two(void) { return u"pump"; }
		const void *four(void) { return L"pump"; }
		const void *one(void) { return "p"; }
	END
	records string object | xargs | is <(echo p)
	records string object.o | xargs | is <(echo p)
}

test_a_table_s_first_entry_is_no_string() {
	assemble x86_64 <<-'END'
		pump: cmp $1, %rdi; ja 2f; mov $table, %edx; mov (%rdx,%rdi,4), %eax; jmp *%rax
		.org 0x61; 1: nop; 2: ret
		.section .rodata; table: .long 1b, 2b
	END
	x86_64-linux-gnu-ld -e 0 -Ttext=0x616100 -o object object.o
	records 'ref_symbol string' object | grep . | is <(echo table)
}

test_an_i386_object_s_table_has_its_addends_in_the_entries() {
	need x86_64-linux-gnu-as hosts
	x86_64-linux-gnu-as --32 -o object <<-'END'
		pump: cmp $3, %eax; jae 2f; jmp *table(,%eax,4)
		1: nop; 2: ret; .size pump, .-pump
		.section .rodata; .long 0; table: .long 1b, 2b, 1b
	END
	xanno annotate object >out
	has out '# to c d'
	run 0 xanno verify object
}

test_giving_up_on_a_function_is_told() {
	{
		echo 'pump:'
		seq 0 1499 | sed 's/.*/.L&: cmp $1499, %rdi; ja .L0; jmp *.Ltable(,%rdi,8)/'
		echo '.section .rodata; .Ltable:'
		seq 0 1499 | sed 's/.*/.quad .L&/'
	} | assemble x86_64
	run 0 xanno annotate object
	has err 'warning: pump at 0x401000 is too large or tangled to follow its registers'

	printf '%s\n' 'pump: .fill 263000, 1, 0xcc' 'drain: .fill 263000, 1, 0xcc; ret' | assemble x86_64
	run 0 xanno annotate object
	has err 'warning: drain at '
	lacks err pump
}

run_tests "$@"
