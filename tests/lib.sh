# shellcheck shell=bash
# What the command-line tests share. A script sources this, defines functions named test_*, and
# ends with run_tests. Each test runs under 'set -e' in an empty folder of its own.
# 'tests/cli/check.sh orphan' runs only those with "orphan" in their names.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${XANNO_BUILD:-$top/build}
xanno=$build/xanno
readonly top build xanno
readonly skip_status=77

xanno() {
	"$xanno" "$@"
}

fail() {
	printf '%s\n' "$@"
	exit 1
}

skip() {
	printf '%s\n' "$*"
	exit "$skip_status"
}

# need PROGRAM GROUP: skips without the program, except in CI.
need() {
	command -v "$1" >/dev/null && return
	[[ ${CI:-} != true ]] || fail "$1 is not installed"
	skip "$1 is not installed; run 'scripts/setup $2'"
}

# Several slow tests build xanno from copies of its sources. After this they compile each file once.
share_compiles() {
	need ccache rebuilds
	export CC='ccache cc' CFLAGS=-O0 CCACHE_DIR=$build/ccache
}

# run STATUS COMMAND...: runs it with its output in ./out and ./err, and expects that status.
run() {
	local wanted=$1 status=0
	shift
	"$@" >out 2>err || status=$?
	((status == wanted)) || fail "status $status, not $wanted, from: $*" "$(cat out err)"
}

# Starting processes is most of the tests' time, so the commonest helpers start none if they can.
# contains FILE TEXT: bash itself looks for one line's text in a short file that has no NUL.
contains() {
	local text
	if [[ -f $1 && $2 && $2 != *$'\n'* ]] && ! IFS= read -rd '' -n 16384 text <"$1"; then
		[[ $text == *"$2"* ]]
	else
		grep -qaF -- "$2" "$1"
	fi
}

# has FILE TEXT, lacks FILE TEXT
has() {
	contains "$1" "$2" || fail "$1 lacks: $2" "$(head -n 40 "$1")"
}

lacks() {
	[[ -f $1 ]] || fail "there is no $1"
	! contains "$1" "$2" || fail "$1 has: $2" "$(head -n 40 "$1")"
}

# is FILE: it holds exactly what stdin does.
is() {
	diff -u - "$1"
}

# Only the goldens pin the width of a column, so that 'make bless' is enough after one changes. A
# test that looks at annotated text uses these, for which any run of blanks is as good as one.
unpad() {
	sed -E 's/ +/ /g; s/^ //; s/ $//'
}

has_unpadded() {
	unpad <"$1" >"$scratch/unpadded"
	has "$scratch/unpadded" "$2"
}

is_unpadded() {
	[[ -f $1 ]] || fail "there is no $1"
	unpad | diff -u - <(unpad <"$1")
}

# example PAGE TEXT: the first "$ COMMAND" with that text prints what the page shows under it.
example() {
	local command
	awk -v text="$2" '/^ *\$ / && index($0, text) { on = 1 } on && /^(```)?$/ { exit } on' "$top/$1" >shown
	has shown "$2"
	command=$(sed 's/^ *\$ //; s,^build/,,; q' shown)
	(cd "$top" && PATH=$build:$PATH bash -c "$command") >printed || true
	sed 1d shown | is_unpadded printed
}

# records KEYS ARGUMENT...: annotates, and prints a line for each row with those of these JSON keys
# that it has. "records 'address kind symbol'" may print "0x401000 call drain".
records() {
	"$xanno" annotate --format=json "${@:2}" | awk -v keys="$1" -f "$top/tests/records.awk"
}

# refuses TEXT COMMAND...: status 2, and one message with that text in it.
refuses() {
	local lines
	run 2 "${@:2}"
	has err "$1"
	mapfile lines <err
	[[ ${#lines[@]} == 1 && ${lines[0]} == "xanno: "*$'\n' ]] || fail "not one message:" "$(<err)"
}

# is_short: the failed check in ./out fits in 150 lines. Runs the command that it gives for seeing
# everything, with the output in ./whole.
is_short() {
	(($(wc -l <out) <= 150)) || fail "$(wc -l <out) lines"
	eval "$(sed -n 's/.*To see everything: //p' out)" >whole && fail 'it passed this time'
	[[ $(tail -n 1 whole) == "# $(tail -n 1 out)" ]]
}

# copy_cases ARCH[/CASE]...: makes this folder the root of a corpus with those cases.
copy_cases() {
	local name tree
	for name; do
		for tree in corpus golden; do
			mkdir -p "$tree/${name%/*}"
			cp -rT "$top/$tree/$name" "$tree/$name"
		done
	done
}

run_tests() {
	local name status passed=0 failed=0 skipped=0
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	for name in $(compgen -A function test_); do
		[[ $name == *"${1:-}"* ]] || continue
		mkdir "$scratch/$name"
		(
			set -eEo pipefail
			trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
			cd "$scratch/$name"
			"$name"
		) >"$scratch/$name.log" 2>&1 </dev/null
		status=$?
		if ((status == 0)); then
			((++passed))
		elif ((status == skip_status)); then
			((++skipped))
			echo "SKIP $name: $(tail -n 1 "$scratch/$name.log")"
		else
			((++failed))
			echo "FAIL $name"
			sed 's/^/    /' "$scratch/$name.log"
		fi
	done
	echo "$passed passed, $failed failed, $skipped skipped"
	((failed == 0)) || return 1
	((passed > 0)) || return 2
}
