#!/usr/bin/env bash
# The sources keep to the order of folders that docs/code.md gives.
. tests/lib.sh

# Reads the page, then sources. Prints each include from a later folder, and each folder it lacks.
# shellcheck disable=SC2016
check_layers='
	function rank(path) {
		while (sub(/\/[^\/]*\/?$/, "/", path) && !(path in ranks))
			sub(/\/$/, "", path)
		return path in ranks ? ranks[path] : 0
	}
	FNR == NR { if (/^\| `(core|arch|runner)\/([a-z]+\/)*` \|/) ranks[substr($2, 2, length($2) - 2)] = NR; next }
	FNR == 1 && !rank(FILENAME) { print FILENAME " is in no folder of the table" }
	/^#include ".*\.h"/ && rank(substr($2, 2)) > rank(FILENAME) { print FILENAME " includes " $2 }'

test_each_folder_includes_only_those_above() {
	(cd "$top" && find core arch runner -name '*.[ch]' ! -path runner/main.c ! -path 'runner/foreign/*' \
		-exec awk "$check_layers" docs/code.md {} +) >found
	is found </dev/null
}

# Only raw_function.[ch] may touch the types that hold what analysis found.
test_the_judge_sees_raw_rows_only() {
	(cd "$top" && grep -lE 'struct (function|row|insn)\b|function(->|\.)source' \
		core/judge/*.[ch] arch/*/bytes.c arch/x86/respelling.c) >found
	printf 'core/judge/raw_function.%s\n' c h | is found
}

test_a_breach_is_noticed() {
	mkdir -p core/base core/other
	printf '#include "core/base/slice.h"\n#include "core/read/dialect/dialect.h"\n' >core/base/up.c
	echo >core/other/new.c
	awk "$check_layers" "$top/docs/code.md" core/*/*.c >found
	is found <<-'END'
		core/base/up.c includes "core/read/dialect/dialect.h"
		core/other/new.c is in no folder of the table
	END
}

run_tests "$@"
