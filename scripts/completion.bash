# shellcheck shell=bash
# Bash completion for xanno. It asks the program's own help, so it cannot fall behind.

_xanno_cases() {
	local root=$PWD
	while [[ $root && ! -d $root/corpus ]]; do
		root=${root%/*}
	done
	[[ $root ]] || root=$(dirname "$(command -v "$1")")/"../share/xanno"
	(cd "$root/corpus" 2>/dev/null && compgen -G '*' && compgen -G '*/*')
}

_xanno() {
	local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} help words

	# Bash splits "--labels=all" at the "=".
	[[ $word != = ]] || word=
	[[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
	if ((COMP_CWORD == 1)); then
		words="--help --version $("$program" --help | sed -n 's/^  \([a-z]\+\)   *[a-z].*/\1/p')"
	else
		help=$("$program" "$command" --help 2>/dev/null)
		if [[ $before == --arch ]]; then
			words=$("$program" --help | sed -n '/^Architectures:/,/^$/s/^  //p')
		elif [[ $before == --* && $help == *" $before="* ]]; then
			words=$(grep -o -e " $before=[a-z|-]*|[a-z|-]*" <<<"$help" | sed 's/.*=//; s/|/ /g')
		elif [[ $word == -* ]]; then
			words=$(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' <<<"$help")
		elif [[ ${help%%$'\n'*} == *PATTERN* ]]; then
			words=$(_xanno_cases "$program")
		fi
	fi
	mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word" || true)
}

complete -o default -F _xanno xanno
