# shellcheck shell=bash
# What the tests of diff, bisect and reduce share: faulty subjects, and small histories of them.
. tests/lib.sh

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# A typed listing, with the right bytes.
pump() {
	cat <<-'END'

		pump:     file format elf64-x86-64

		Disassembly of section .text:

		0000000000401000 <pump>:
		  401000:	e8 08 00 00 00       	call   40100d <drain>
		  401005:	f0 ff 07             	lock incl (%rdi)
		  401008:	75 f6                	jne    401000 <pump>
		  40100a:	74 00                	je     40100c <pump+0xc>
		  40100c:	c3                   	ret

		000000000040100d <drain>:
		  40100d:	90                   	nop
		  40100e:	c3                   	ret
	END
}

# Makes this folder the root of a corpus with that listing as x86_64/pump.
pump_corpus() {
	mkdir -p corpus/x86_64/pump golden
	pump >corpus/x86_64/pump/typed.objdump
}

# subject FILE [BEFORE [AFTER [COMMAND]]]: writes an xanno whose input goes through the sed script
# BEFORE and whose output goes through AFTER. COMMAND runs first, with the listing as $file.
subject() {
	cat >"$1" <<-END
		#!$BASH
		set -o pipefail
		file=\${*: -1}
		${4:-}
		<"\$file" ${2:+"sed '$2' |"} '$xanno' "\${@:1:\$#-1}" - ${3:+"| sed '$3'"}
	END
	chmod +x "$1"
}

# forgetful FILE MNEMONIC: an xanno whose table lacks that mnemonic.
forgetful() {
	subject "$1" "s/\t$2 /\tq$2 /" "s/q$2/$2/"
}

# patched_perf FILE SED-SCRIPT: the real perf, with its output edited.
patched_perf() {
	need perf perf
	printf '%s\n' '#!/bin/sh' "perf \"\$@\" | sed '$2'" >"$1"
	chmod +x "$1"
}

# A repository in ./repo, whose build copies ./source to ./program. The first commit is 'good'.
start_history() {
	need git build
	pump_corpus
	mkdir tmp
	git init -q --template= repo
	subject repo/source
	commit 'Start'
	git -C repo tag good
}

commit() {
	git -C repo add -A
	git -C repo -c maintenance.auto=false commit -q --allow-empty -m "$1"
}

bisect() {
	TMPDIR=$PWD/tmp xanno bisect --repo repo --build 'bash -n source && cp source program' \
		--subject xanno:./program "$@"
}

# blames SUBJECT: ./out names the commit with that subject.
blames() {
	has out "first bad commit: $(git -C repo rev-parse --short=12 ":/^$1") (\"$1\")"
}

# are_gone FILE: no process that it lists still runs, but for a moment or as a zombie.
are_gone() {
	local pid tries
	[[ -s $1 ]] || fail "no process was noted in $1"
	while read -r pid; do
		for ((tries = 0; tries < 200; tries++)); do
			grep -qs '^State:.[^Z]' "/proc/$pid/status" || continue 2
			sleep 0.01
		done
		fail "process $pid is still running"
	done <"$1"
}
