#!/bin/sh
# Tests perf annotate for a fault of perf 7.2.13:
# kind, regressed: a branch has no arrow
#
# usage: sh THIS-FILE [PERF]
# Exits with 1 while that perf has the fault, with 0 once it is mended, and
# with 125, which 'git bisect run' skips, if it cannot tell.

perf=${1:-${PERF:-perf}}
case $perf in /*) ;; */*) perf=$PWD/$perf ;; esac
folder=${TMPDIR:-/tmp}/perf-test.$$
case $folder in /*) ;; *) folder=$PWD/$folder ;; esac
mkdir -m 700 "$folder" || exit 125
trap 'cd / && rm -rf "$folder"' EXIT
trap 'exit 130' HUP INT TERM
cd "$folder" || exit 125

end() {
	echo "$2"
	exit "$1"
}

# Each line is an offset and the bytes there. All others are zero.
unpack() {
	while read -r offset bytes; do
		# shellcheck disable=SC2059
		printf "$bytes" | dd of="$1" bs=1 seek="$offset" conv=notrunc 2>/dev/null ||
			end 125 "cannot write $1"
	done
}

# The code: address, bytes and what objdump prints.
cat >stub-1.txt <<'END'
0000000010001008:	20 00 9e 4d 	beqlr   cr7
END

cat >objdump <<'END'
#!/bin/sh
# Stands in for objdump: prints the rows that perf asks for.
for word; do
	case $word in
	--start-address=*) start=${word#*=0x} ;;
	--stop-address=*) stop=${word#*=0x} ;;
	--no-show-raw-insn) bare=1 ;;
	-l | -S) above=$above$word ;;
	esac
done
word=${XANNO_REPLAY_FILE:-$word}
echo "$word 0x$start" >>"${XANNO_REPLAY_NOTES:-/dev/null}"
exec awk -F '\t' -v start="$start:" -v stop="$stop:" -v bare="$bare" -v above="$above" '
	$1 < start || $1 >= stop { next }
	$2 ~ /^-/ { if (index(above, $2)) print substr($0, length($1 $2) + 3); next }
	bare || $2 == "" { sub(/\t[^\t]*/, "") }
	{ at = $1; sub(/^0*/, "", at); printf "%9s%s\n", at == ":" ? "0:" : at, substr($0, 18) }
' "$word.txt"
END
chmod +x objdump

cat >perfconfig <<'END'
[annotate]
	show_linenr = false
	use_offset = true
	offset_level = 1
END

# An ELF file with that code, and a recording with samples in it.
unpack stub-1 <<'END'
0 \177ELF\2\1\1
16 \2\0\25\0\1\0\0\0\0\20\0\20\0\0\0\0\100
40 \140\20
52 \100\0\70\0\1\0\100\0\4\0\3\0\1\0\0\0\5\0\0\0\0\20
81 \20\0\20\0\0\0\0\0\20\0\20\0\0\0\0\14
104 \14
113 \20
4104 \40\0\236M
4136 \17\0\0\0\22\0\1\0\0\20\0\20\0\0\0\0\14
4161 \56text\0\56symtab\0pump\0\56strtab
4256 \1\0\0\0\1\0\0\0\6
4273 \20\0\20\0\0\0\0\0\20
4288 \14
4304 \1
4320 \7\0\0\0\2
4344 \20\20
4352 \60
4360 \3\0\0\0\1\0\0\0\10
4376 \30
4384 \24\0\0\0\3
4408 \100\20
4416 \34
4432 \1
4447 \0
END
unpack perf.data <<'END'
0 PERFILE\62h
16 \140
24 p
32 \140
40 \320
48 \360
72 \310\20
104 \1
116 P
128 \1
136 C\1
192 h
200 \10
208 \12\0\0\0\2\0P\0\0\0\200\0\0\0\200\0\0\20\0\20\0\0\0\0\0\20
241 \20
272 \5\0\0\0\2\0\0\0\57stub\55\61\0\11\0\0\0\2\0\50\0\10\20\0\20
306 \200\0\0\0\200\0\1
320 Eq
328 \11\0\0\0\2\0\50\0\10\20\0\20
346 \200\0\0\0\200\0\1
360 \1
368 \11\0\0\0\2\0\50\0\10\20\0\20
386 \200\0\0\0\200\0\1
400 \1
408 \11\0\0\0\2\0\50\0\10\20\0\20
426 \200\0\0\0\200\0\1
440 \1
449 \2
456 \14
464 \14\2
472 \14
480 \30\2
488 \10
496 \40\2
504 p
512 \10\0\0\0xanno\0\0\0\10\0\0\0ppc\66\64le\0\1\0\0\0\1\0\0\0\1\0\0\0P
556 P
568 \1
576 C\1
632 \1\0\0\0\10\0\0\0cycles\0\0\1
655 \0
END

export HOME=.
export PERF_CONFIG=./perfconfig
export PERF_BUILDID_DIR=./cache
export PERF_PAGER=cat
export DEBUGINFOD_URLS=
export LC_ALL=C
export GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165
export XANNO_REPLAY_NOTES=asked
"$perf" --version || end 125 "cannot run $perf"

# Shows a view, and ends a perf that hangs or writes without end.
annotate() {
	(ulimit -f 20000 && exec "$perf" annotate "$@" --input=perf.data \
		--no-demangle --force --symfs=. '--objdump=./objdump replay --') >shown &
	pid=$!
	(
		left=120
		while sleep 1 && kill -0 "$pid"; do
			left=$((left - 1))
			[ "$left" -gt 0 ] || kill -9 "$pid"
		done
	) >/dev/null 2>&1 &
	watch=$!
	wait "$pid"
	status=$?
	kill "$watch" 2>/dev/null
	head -n 200 shown
	[ "$status" = 0 ] || end 125 "perf ended with status $status"
	grep -q '[0-9]\.[0-9][0-9] ' shown || end 125 'perf showed no row'
}

annotate --stdio2

# The arrows become words, and each run of blanks one.
sed -e "s/$(printf '\342\206\223')/DOWN/g" \
	-e "s/$(printf '\342\206\221')/UP/g" \
	-e "s/$(printf '\342\206\222')/OUT/g" \
	-e "s/$(printf '\342\206\220')/BACK/g" \
	-e 's/[[:blank:]]\{1,\}/ /g; s/^ //; s/ $//' shown >lines
line='^100\.00 BACK beqlr cr7$'
[ "$(grep -c -E -e "$line" lines)" -ge 1 ] || end 1 'the fault shows'
end 0 'the fault is mended'
