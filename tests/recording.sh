# shellcheck shell=bash
# A made-up recording of several files.
# shellcheck disable=SC2016,SC2119,SC2120,SC2154 # the stand-in expands its own arguments; tests/lib.sh sets top
. tests/samples.sh

# Python starts for each recording, so any version manager's wrapper is gone through only once.
python=$(python3 -IS -c 'import sys; print(sys.executable)')
readonly python

# link NAME BUILD-ID [FLAG...]: f0 to f9, each a loop of 16 bytes, 4 KiB apart from 0x1000 on.
link() {
	local i
	need x86_64-linux-gnu-as corpus
	for i in {0..9}; do
		printf '%s\n' ".p2align 12" "f$i: .cfi_startproc" 'xor %ecx,%ecx' '1: inc %ecx' \
			'dec %eax' 'jne 1b' 'call f0' 'inc %edx' ret .cfi_endproc ".size f$i, . - f$i"
	done | x86_64-linux-gnu-as -o code.o
	x86_64-linux-gnu-ld -e 0 --build-id="0x$2" "${@:3}" -o "$1" code.o
}

# write [LINE...]: adds the lines to the description in ./events, and writes ./data from that.
write() {
	printf '%s\n' "$@" >>events
	"$python" -IS "$top/scripts/write-recording" <events >data
}

# A program, a stripped library, a kernel that has moved, and a file that is gone.
record() {
	export HOME=$PWD
	unset PERF_BUILDID_DIR PERF_CONFIG
	link pump aa01cafe -pie
	link libspin.so bb02cafe -shared -s
	link vmlinux cc03cafe -Ttext=0xffffffff81001000
	cat >events <<-END
		event cycles
		id $PWD/pump aa01cafe
		id $PWD/libspin.so bb02cafe
		id [kernel.kallsyms] cc03cafe0000
		map kernel ffffffff9a201000 b000 ffffffff9a201000 [kernel.kallsyms]_text
		map 8 550000001000 b000 1000 $PWD/pump
		map 8 7f0000001000 b000 1000 $PWD/libspin.so
		map 8 7f1000000000 1000 0 /gone/libgone.so
		sample 8 550000002002 10
		sample 8 550000004004 40
		sample 8 55000000800d 5
		sample 8 7f0000003002 25
		sample kernel ffffffff9a206004 15
		sample 8 7f1000000000 5
	END
	write
	mkdir bin
	printf '%s\n' '#!/bin/sh' 'echo "$@" >>runs' "exec $(command -v objdump) \"\$@\"" >bin/objdump
	chmod +x bin/*
	PATH=$PWD/bin:$PATH
}
