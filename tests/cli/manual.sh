#!/usr/bin/env bash
# The help, the manual page and bash completion agree, and the README and docs/ match the program.
# shellcheck disable=SC2016 # the backquotes are Markdown's
. tests/lib.sh

commands() {
	xanno --help | sed -n 's/^  \([a-z]\+\)   *[a-z].*/\1/p'
}

# The page as plain words.
page() {
	sed -E 's/\\f[BIRP]//g; s/\\-/-/g; s/\\[&c%]//g; s/^\.[BIR]+ //; s/"//g' "$top/docs/xanno.1"
}

test_the_page_has_the_options_of_the_program() {
	sed '/^\.\\" options of/,/^\.\\" end of/{/^\.\\"/!d}' "$top/docs/xanno.1" >written
	lacks written 'jump\-counts'
	"$top/scripts/update-man" "$xanno" written
	is written <"$top/docs/xanno.1" || fail "run 'make man'"
	has written 'jump\-counts'
	sed -i '/options of bless/,/end of options/d' written
	run 1 "$top/scripts/update-man" "$xanno" written
	has err 'has: bless'
}

test_the_help_fits_a_terminal_and_the_page_has_each_option() {
	local command
	commands | sort >listed
	has listed annotate
	page | sed -n '/^\.SH COMMANDS/,/^\.SH/s/^\.SS \([a-z]\+\).*/\1/p' | sort | is listed
	for command in $(commands); do
		xanno "$command" --help | tee -a all >help
		has help "usage: xanno $command "
		! grep '.\{81\}' help || fail "the help of $command is wider than a terminal"
	done
	sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' all | grep -vx -e --help | sort -u >in_help
	page | grep -A1 '^\.TP' | grep -oE -- '--[a-z-]+' | sort -u | is in_help
}

test_the_version_and_the_architectures_agree() {
	local arch
	page >text
	has text "$(xanno --version)"
	has "$top/docs/install.md" "This is $(xanno --version),"
	for arch in $(xanno --help | sed -n '/^Architectures:/,/^$/s/^  //p'); do
		grep -qw "$arch" text || fail "the page lacks $arch"
	done
}

# completions WORD...: what bash would offer for the last word.
completions() {
	# shellcheck source=scripts/completion.bash
	. "$top/scripts/completion.bash"
	local COMP_WORDS=("$xanno" "$@") COMP_CWORD=$# COMPREPLY=()
	_xanno "$xanno" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
	echo "${COMPREPLY[*]}"
}

test_completion() {
	copy_cases alpha/bsr s390/calls
	{
		completions bl
		completions annotate --jump
		completions annotate --labels =
		completions annotate --arch s3
		completions check al
		completions annotate --symbols ''
	} >offered
	printf '%s\n' bless --jump-counts 'targets calls all' s390 'alpha alpha/bsr' '' | is offered
}

test_each_list_of_choices_is_in_the_page_and_is_completed() {
	local command option choices
	page | tr -d ' ' >text
	for command in $(commands); do
		xanno "$command" --help | sed -n "s/^ *\(--[a-z-]*\)=\([a-z-]*|[a-z|-]*\).*/$command \1 \2/p"
	done >lists
	has lists 'check --format text|json'
	while read -r command option choices; do
		grep -qxF -- "$option=$choices" text || fail "the page lacks $option=$choices"
		[[ $(completions "$command" "$option" =) == "${choices//|/ }" ]] || fail "in: $command $option"
	done <lists
}

test_the_docs_name_only_real_setup_groups() {
	local name
	"$top/scripts/setup" --help >groups
	{
		sed -n 's/^| `make .* | \(`.*`\) |$/\1/p' "$top/docs/checking.md" | tr -d '`,'
		sed -n 's/.*scripts\/setup \([a-z][a-z -]*\).*/\1/p' "$top/README.md" "$top"/docs/*.md
	} | tr -s ' ' '\n' >named
	has named perf-source
	has named guests
	while read -r name; do
		has groups "  $name "
	done <named
}

test_the_docs_list_each_test_target_and_page() {
	local name
	make -s -C "$top" help | sed -n 's/^\(check[a-z-]*\|mutate\|fuzz\|lint\) .*/| `make \1` |/p' >wanted
	has wanted check-newest
	while read -r name; do
		has "$top/docs/checking.md" "$name"
	done <wanted
	for name in "$top"/docs/*.md; do
		has "$top/README.md" "](docs/${name##*/})"
	done
}

# anchors FILE: its headings, as a link spells them.
anchors() {
	sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_each_link_leads_somewhere() {
	local file link target
	local -A headings
	grep -o '\]([^):]*)' "$top/README.md" "$top"/docs/*.md | sed 's/:\](/\t/; s/)$//' >links
	has links '#kinds'
	while IFS=$'\t' read -r file link; do
		target=${file%/*}/${link%#*}
		[[ $link != '#'* ]] || target=$file
		[[ -f $target ]] || fail "$file: there is no $link"
		[[ $link == *'#'* ]] || continue
		: "${headings[$target]:=$(anchors "$target")}"
		[[ $'\n'${headings[$target]}$'\n' == *$'\n'"${link#*#}"$'\n'* ]] || fail "$file: no heading for $link"
	done <links
}

test_the_examples_print_what_the_pages_show() {
	need objdump build
	example README.md 'xanno annotate'
	example docs/output.md 'xanno annotate'
	example docs/logs.md 'xanno annotate'
	example docs/judge.md 'xanno verify'
}

run_tests "$@"
