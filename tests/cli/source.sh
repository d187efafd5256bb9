#!/usr/bin/env bash
# An ELF file's source positions, source text and inlined calls.
. tests/lib.sh

# compile OUTPUT FLAG...: pump() holds lock(), which holds take().
compile() {
	need x86_64-linux-gnu-gcc corpus
	cp -rT "$top/tests/inlined" src
	x86_64-linux-gnu-gcc -O2 -g -nostdlib -fcf-protection=none -o "$@" src/pump.c
}

# shellcheck disable=SC2016 # the dollar is the operand's
has_the_chain() {
	run 0 xanno annotate --inlines --function pump "$@"
	has_unpadded out '$0x4d,(%rdi) // lock.h:3 in take, from lock.h:7 in lock, from pump.c:5'
	unpad <out | grep -qxF 'movl $0x58,(%rdi) // pump.c:6' || fail "$(cat out)"
}

test_inlined_calls_in_programs_and_objects() {
	compile pump -shared
	has_the_chain pump
	records inlined --inlines --function pump pump | sed -n "1s|$PWD/||gp" >found
	is found <<<'[{"function":"take","file":"src/deep/lock.h","line":7},{"function":"lock","file":"src/pump.c","line":5}]'
	[[ -z $(records inlined --line-numbers pump) ]]
	compile pump.o -c -ffunction-sections
	has_the_chain pump.o
	compile old -shared -gdwarf-4 -gz
	x86_64-linux-gnu-objcopy -R .debug_aranges old
	has_the_chain old
	x86_64-linux-gnu-objdump -dl pump >listing
	run 0 xanno annotate --inlines listing
	has err 'warning: --inlines takes an ELF file'
}

test_lines_come_from_a_debug_file() {
	compile pump -shared -Wl,--build-id=0xaa01cafe
	mkdir -p debug/.build-id/aa
	x86_64-linux-gnu-objcopy --only-keep-debug pump debug/.build-id/aa/01cafe.debug
	x86_64-linux-gnu-strip -g pump
	has_the_chain --debug-dir debug pump
	compile debug/.build-id/aa/01cafe.debug -shared -Wl,--build-id=0xbb02cafe
	run 0 xanno annotate --line-numbers --debug-dir debug pump
	has err 'warning: no row has a source position'
}

test_source_path_finds_a_tree_that_has_moved() {
	compile pump -shared
	mv src moved
	run 0 xanno annotate --source pump
	has err 'under --source-path'
	echo 'another file' >moved/lock.h
	sed -i 's/77;/& \x1b]0;title\x07\r/' moved/deep/lock.h
	run 0 xanno annotate --source --source-path moved pump
	has_unpadded out '; *word = 77;'
	has_unpadded out '; *word = 88;'
	lacks out $'\e'
}

# gcc's unused() is long enough to reach from address 0, where the linker leaves it, over main().
test_code_that_the_linker_discarded_gives_no_lines() {
	local flags
	cat >gc.c <<-'END'
		volatile int v;
		static inline void never_called(int i) { v += i; }
		#define TEN(x) x x x x x x x x x x
		void unused(void) { TEN(TEN(TEN(never_called(3);))) }
		int main(void) { for (int i = 0; i < 100; i++) v ^= i; return v; }
	END
	gcc -O2 -gdwarf-4 -ffunction-sections -c -o 4.o gc.c
	gcc -O2 -gdwarf-5 -ffunction-sections -c -o 5.o gc.c
	for flags in 5.o 4.o '5.o -fuse-ld=gold' '5.o -no-pie -Wl,-Ttext=0'; do
		# shellcheck disable=SC2086 # several words
		gcc $flags -nostdlib -e main -Wl,--gc-sections -o gc
		records 'line inlined' --inlines --function main gc | sort -u >found
		is found <<<5
	done
}

test_a_source_that_is_newer_than_its_build_is_told_of() {
	compile pump -shared
	run 0 xanno annotate --source pump
	is err </dev/null
	touch -d '1 minute' src/pump.c
	run 0 xanno annotate --source pump
	is err <<<"xanno: pump: warning: $PWD/src/pump.c is newer than the build, so its lines may have moved"
}

test_dwarf_that_is_split_or_packed_with_zstd() {
	local version
	for version in 4 5; do
		compile pump -shared -gdwarf-$version -gsplit-dwarf
		has_the_chain pump
		rm ./*.dwo
		run 0 xanno annotate --inlines pump
		has err 'its inlined calls are in split DWARF, and libdw cannot find or read'
		has out pump.c:6
	done
	compile pump -shared
	compile pump.o -c
	for file in pump pump.o; do
		objcopy --compress-debug-sections=zstd $file
		readelf -t $file | has /dev/stdin ZSTD
		has_the_chain $file
	done
	LC_ALL=C sed -i 's/\x28\xb5\x2f\xfd/none/g' pump
	run 0 xanno annotate --inlines pump
	is err <<<'xanno: pump: warning: its DWARF cannot be read: a compressed section is corrupt, or of an unknown kind'
}

test_a_summary_with_inlines_books_the_line_of_the_holder() {
	compile pump.o -c
	echo ' pump+0x0/pump+0x0/P/-/-/0/' >samples
	run 0 xanno annotate --samples samples --summary --source pump.o
	has out 'lock.h:3 in pump: *word = 77;'
	run 0 xanno annotate --samples samples --summary --source --inlines pump.o
	has out 'pump.c:5 in pump: lock(word); /* the call */'
}

test_lines_are_those_that_objdump_finds() {
	local arch
	need objdump build
	for arch in x86_64 arm64 s390; do
		cp "$top/corpus/$arch"/profile/{object,source.c} .
		run 0 xanno annotate --source --line-numbers object
		objdump -dlS object | xanno annotate --source --line-numbers --image object | is out
		records 'file line' --line-numbers object >found
		# objdump puts a relative folder, here ".", before a file twice.
		objdump -dl object | records 'file line' | sed 's|^\./\./|./|' | is found
	done
}

run_tests "$@"
