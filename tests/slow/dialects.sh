#!/usr/bin/env bash
# The same code means the same under every option of objdump's, however the text was then pasted.
. tests/lib.sh

gnu_options=(
	'' --no-show-raw-insn -w --insn-width=2 --insn-width=16 -z -F -C '-h -t -s' '-l --inlines'
	-S '-S --no-show-raw-insn' '-S -l -w -F -C' '--show-all-symbols -z'
	--prefix-addresses '--prefix-addresses --show-raw-insn -C -F' '--prefix-addresses -S -l'
	'--visualize-jumps=extended-color --disassembler-color=on' '--visualize-jumps -S --no-show-raw-insn'
)
llvm_options=('' --no-show-raw-insn '-S -l -C' '-S --no-show-raw-insn' '-h -t -s')

as_saved() { cat; }
as_on_windows() { printf '\xef\xbb\xbf' && sed 's/$/\r/'; }
as_expanded() { expand; }
as_squeezed() { tr -s ' \t' ' '; }
as_unindented() { sed 's/^[ \t]*//'; }
as_indented() { sed 's/^/    /'; }
as_mail() { expand | sed 's/^/> > /'; }
as_fenced() { printf '%s\n' 'Hello:' '```' '$ objdump -d object' && cat && printf '```\n$ '; }
as_latin1() { LC_ALL=C sed 's/;$/; \/* d\xe9j\xe0 *\//' | head -c -1; }

# Cuts each row of JSON down to its place, kind and target. A warning stays, as a difference.
meaning() {
	LC_ALL=C awk 'match($0, /"address":"[0-9a-fx]+","offset":[0-9]+/) {
		place = substr($0, RSTART, RLENGTH)
		if (match($0, /"kind":"[a-z]+"(,"(conditional|indirect|target|ref)":"?[0-9a-z]+"?)*/))
			$0 = place " " substr($0, RSTART, RLENGTH)
	} 1'
}

# without_zeros OPTIONS: -z adds the rows that "..." stands for.
without_zeros() {
	if [[ $1 == *-z ]]; then
		grep -F -e xanno: -e as_ -f <(cut -d ' ' -f 1 expected | sed 's/$/ /')
	else
		cat
	fi
}

# Beside source-lines and relocations: long names, or else what is hardest to read.
declare -A more_cases=(
	[arc]=c-switch [arm]='c-thumb literal-pools' [csky]=literal-pools [i386]=c-switch
	[loongarch]=c-64 [mips]='kernel-64 relocated-local-jumps' [powerpc]='branches dot-symbols'
	[riscv]=pairs [sparc]='branches unknown-relocation'
)
PATH+=:$build/tools/bin

# agree ARCH OBJDUMP OPTIONS...
agree() {
	local arch=$1 case options paste pastes tool rows
	local annotate=("$xanno" annotate --arch "$1" --format=json)
	read -ra tool <<<"$2"
	mapfile -t pastes < <(compgen -A function as_)
	for case in source-lines relocations ${more_cases[$arch]:-cxx-names}; do
		(cd "$top/corpus/$arch/$case" && "${tool[@]}" -dr object) | "${annotate[@]}" 2>&1 | meaning >expected
		has expected '"jump"'
		rows=$(<expected)
		printf '%s\n' "${pastes[@]/%/$'\n'"$rows"}" >each
		for options in "${@:3}"; do
			read -ra options <<<"$options"
			(cd "$top/corpus/$arch/$case" && "${tool[@]}" -dr "${options[@]}" object) >listing 2>warnings
			for paste in "${pastes[@]}"; do
				echo "$paste"
				"$paste" <listing >pasted
				"${annotate[@]}" <pasted 2>&1 || echo "xanno: status $?"
			done | meaning | without_zeros "${options[*]}" | diff -u -F ^as_ each - ||
				fail "$arch/$case: ${tool[*]} ${options[*]}"
		done
	done
}

test_gnu_x86_64() {
	agree x86_64 objdump "${gnu_options[@]}" '-M intel' '-M intel --no-show-raw-insn -S' '-M suffix'
}

test_gnu_arm64() {
	agree arm64 objdump "${gnu_options[@]}" '-M no-aliases'
}

test_gnu_s390() {
	agree s390 objdump "${gnu_options[@]}"
}

test_gnu_alpha() {
	agree alpha objdump "${gnu_options[@]}"
}

test_gnu_i386() {
	agree i386 objdump "${gnu_options[@]}" '-M intel'
}

test_gnu_arm() {
	agree arm objdump "${gnu_options[@]}" '-M reg-names-raw'
}

test_gnu_powerpc() {
	agree powerpc objdump "${gnu_options[@]}"
}

test_gnu_riscv() {
	agree riscv objdump "${gnu_options[@]}" '-M no-aliases,numeric'
}

test_gnu_mips() {
	agree mips objdump "${gnu_options[@]}" '-M no-aliases'
}

test_gnu_sparc() {
	agree sparc objdump "${gnu_options[@]}"
}

test_gnu_arc() {
	need arc-linux-gnu-objdump real
	agree arc arc-linux-gnu-objdump "${gnu_options[@]}"
}

test_gnu_loongarch() {
	need loongarch64-linux-gnu-objdump corpus
	agree loongarch loongarch64-linux-gnu-objdump "${gnu_options[@]}"
}

# Without the last two sets: under --visualize-jumps, objdump itself misreads C-SKY code.
test_gnu_csky() {
	need csky-linux-gnuabiv2-objdump corpus
	agree csky csky-linux-gnuabiv2-objdump "${gnu_options[@]::${#gnu_options[@]}-2}"
}

test_llvm_on_the_other_architectures() {
	local arch
	need llvm-objdump-19 real
	more_cases[riscv]=c-debug-object # on which GNU's --show-all-symbols cuts instructions apart
	for arch in i386 arm powerpc riscv mips sparc loongarch; do
		agree "$arch" llvm-objdump-19 "${llvm_options[@]}"
	done
}

test_llvm() {
	need llvm-objdump-14 real
	need llvm-objdump-19 real
	agree x86_64 llvm-objdump-14 "${llvm_options[@]}" '-M intel'
	agree x86_64 llvm-objdump-19 "${llvm_options[@]}" '-M intel' --disassembler-color=on
	agree arm64 llvm-objdump-14 "${llvm_options[@]}"
	agree arm64 llvm-objdump-19 "${llvm_options[@]}" '-M no-aliases'
	agree s390 'llvm-objdump-19 --mcpu=z15' "${llvm_options[@]}"
}

test_rows_that_are_set_aside_before_a_heading_get_a_warning() {
	printf '%s\n' '0000000000401000 <pump>:' '401000: 01 00' '401004: nop' '401008: retl' '' \
		'000000000040100c <drain>:' '40100c: nop' >listing
	run 0 xanno annotate --arch sparc listing
	has err 'listing:3: this line looks like an instruction'
}

test_forms_without_addresses_are_refused() {
	local object=$top/corpus/x86_64/c-switch/object
	need llvm-objdump-19 real
	refuses 'without --no-addresses' xanno annotate <(objdump -d --no-addresses "$object")
	refuses 'no-leading-addr' xanno annotate <(llvm-objdump-19 -d --no-leading-addr "$object")
	refuses 'without --symbolize-operands' \
		xanno annotate <(llvm-objdump-19 -d --symbolize-operands "$object")
}

run_tests "$@"
