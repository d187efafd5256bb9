#!/usr/bin/env bash
# The same code means the same under every option of objdump's, however the text was then pasted.
. tests/lib.sh

gnu_options=(
	'' --no-show-raw-insn -w --insn-width=2 --insn-width=16 -z -F -C '-h -t -s' '-l --inlines'
	-S '-S --no-show-raw-insn' '-S -l -w -F -C' --show-all-symbols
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

# A warning counts as a difference.
meaning() {
	xanno annotate --arch "$1" --format=json 2>&1 |
		sed -E 's/^.*("address":"\w+").*("kind":"\w+"(,"(conditional|indirect|target|ref)":"?\w+"?)*).*/\1 \2/'
}

# agree ARCH OBJDUMP OPTIONS...: on the architecture's cases that have source, names and relocations.
agree() {
	local arch=$1 case options paste tool
	read -ra tool <<<"$2"
	for case in source-lines cxx-names relocations; do
		(cd "$top/corpus/$arch/$case" && "${tool[@]}" -dr object) | meaning "$arch" >expected
		has expected '"ret"'
		for options in "${@:3}"; do
			read -ra options <<<"$options"
			(cd "$top/corpus/$arch/$case" && "${tool[@]}" -dr "${options[@]}" object) >listing
			for paste in $(compgen -A function as_); do
				"$paste" <listing | meaning "$arch" | is expected ||
					fail "$arch/$case: ${tool[*]} ${options[*]}, $paste"
			done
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

test_llvm() {
	need llvm-objdump-14 real
	need llvm-objdump-19 real
	agree x86_64 llvm-objdump-14 "${llvm_options[@]}" '-M intel'
	agree x86_64 llvm-objdump-19 "${llvm_options[@]}" '-M intel' --disassembler-color=on
	agree arm64 llvm-objdump-14 "${llvm_options[@]}"
	agree arm64 llvm-objdump-19 "${llvm_options[@]}" '-M no-aliases'
	agree s390 'llvm-objdump-19 --mcpu=z15' "${llvm_options[@]}"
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
