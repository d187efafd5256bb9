#!/usr/bin/env bash
# The model-labelled answers in tests/expected against --format=json. See docs/corpus.md.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# wrong_answers FILE [FOLDER]: prints a line for each answer that xanno does not give. A name starts
# with its architecture, which a log must tell by itself.
wrong_answers() {
	local listing arch
	grep '^[^#]' "$1" | cut -f 1 | sort -u | while read -r listing; do
		echo "\"$listing\""
		arch=(--arch "${listing%%[/-]*}")
		[[ $listing != *-@(oops|segfault|report)-*.txt ]] || arch=()
		xanno annotate "${arch[@]}" --format=json "$top/${2:-corpus}/$listing"
	done | jq -nr --rawfile answers "$1" -f "$top/tests/expected/compare.jq"
}

test_every_answer_holds() {
	cat "$top"/tests/expected/*.tsv >answers
	wrong_answers answers >out
	is out </dev/null
}

test_every_answer_for_a_paste_holds() {
	wrong_answers "$top/tests/pastes/answers.tsv" tests/pastes >out
	is out </dev/null
}

test_each_kind_of_wrong_answer_is_caught() {
	local listing=alpha/excerpt-bsr/gnu-2.40.objdump
	printf "$listing\t%s\n" $'*\trecords=3' $'0x120001000\tkind=jump\tsymbol=\tlocal=true' \
		$'0x120001002\tlocal=' 0x120001004 >answers
	wrong_answers answers >out
	is out <<-END
		$listing *: wanted records=3, but it is 2
		$listing 0x120001000: wanted kind=jump, but it is call
		$listing 0x120001000: wanted symbol=, but it is drain
		$listing 0x120001000: wanted local=true, but it is absent
		$listing 0x120001002: no such record
		$listing 0x120001004: the line has no key=value
	END
}

run_tests "$@"
