#!/usr/bin/env bash
# Where an ELF file's functions and names come from, and the forms in which such a file may come.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# library LINKER-OPTION: builds "whole", "stripped" and "whole.debug", where pump calls a static spill.
library() {
	cat >source.c <<-END
		int first(int level) { return level + ${seed:-1}; }
		__attribute__((noipa)) static int spill(int level) { return level * 77; }
		int pump(int level) { return spill(level) + 1; }
	END
	cc -O2 -fno-toplevel-reorder -shared -fPIC -nostartfiles "-Wl,$1" source.c -o whole
	objcopy --only-keep-debug whole whole.debug
	strip whole -o stripped
}

# callee ARGUMENT...: the name of what pump calls, or "none".
callee() {
	records 'kind symbol' --function pump "$@" | sed -n 's/^call$/none/p; s/^call //p'
}

test_the_frame_table_bounds_a_function_that_has_no_name() {
	library --build-id=none
	[[ $(callee stripped) == none ]]
	records 'address offset' --function spill whole >wanted
	records 'address offset' stripped | grep -Ff wanted | is wanted
}

test_a_debug_file_is_found_by_its_build_id() {
	library --build-id=0x0123abcd
	install -D whole.debug debug/.build-id/01/23abcd.debug
	[[ $(callee --debug-dir debug stripped) == spill && $(callee stripped) == none ]]
	run 0 xanno annotate --debug-dir debug --function spill stripped
	has out spill:

	seed=2 library --build-id=0x0123abce
	install -D debug/.build-id/01/23abc{d,e}.debug
	[[ $(callee --debug-dir debug stripped 2>err) == none ]]
	has err 'warning: debug/.build-id/01/23abce.debug is of another build'
	head -c 100 whole.debug >debug/.build-id/01/23abce.debug
	[[ $(callee --debug-dir debug stripped 2>err) == none ]]
	has err 'is corrupt'
}

test_a_debug_file_is_found_by_its_link() {
	library --build-id=none
	objcopy --add-gnu-debuglink=whole.debug stripped
	[[ $(callee stripped) == spill ]]
	mkdir .debug
	mv whole.debug .debug
	[[ $(callee stripped) == spill && $(callee --debug-dir= stripped) == none ]]
	echo more >>.debug/whole.debug
	[[ $(callee stripped 2>err) == none ]]
	has err 'is of another build'
}

test_mini_debug_info_is_read() {
	library --build-id=none
	objcopy -S --keep-symbol=spill whole.debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz stripped with
	[[ $(callee with) == spill ]]
	objcopy --add-section .gnu_debugdata=source.c stripped bad
	[[ $(callee bad 2>err) == none ]]
	has err 'warning: .gnu_debugdata is corrupt'
}

test_a_corrupt_table_of_functions_gets_a_warning() {
	library --build-id=none
	printf '\40\0\0\0\77\0\0\0' >frames
	objcopy --update-section .eh_frame=frames stripped
	run 0 xanno annotate stripped
	has out pump:
	has err 'stripped: warning: .eh_frame is corrupt'

	printf '\360\377\377\377\0\0\1\10' >table
	objcopy --update-section .gopclntab=table "$top/corpus/x86_64/go-table/object" go
	run 0 xanno annotate go
	has err "warning: Go's table"
}

test_a_listing_alone_loses_the_names_that_it_shows_to_be_wrong() {
	cat >listing <<-'END'
		0000000000001000 <sweep>:
		 1000:	lea    0x1ff9(%rip),%rax        # 3000 <_DYNAMIC+0x260>
		 1007:	lea    0xff2(%rip),%rax        # 2000 <_fini+0x30>
		 100e:	mov    0x1fc3(%rip),%rax        # 2fd8 <rinse+0x2fd8>
		 1015:	call   5024 <_einittext+0x24>
		 101a:	lea    0x4fdf(%rip),%rax        # 6000 <_end>
		 1021:	call   1208 <__start_tty+0x8>
	END
	records 'ref target symbol ref_symbol' --arch x86_64 listing >out
	is out <<-END
		0x3000
		0x2000
		0x2fd8
		0x5024
		0x6000 _end
		0x1208 __start_tty
	END
}

test_symbols_correct_objdumps_guesses() {
	printf '0000000000001000 <sweep>:\n 1000:\tcall   3110 <__xpg_strerror_r+0x1110>\n' >listing
	printf '%s\n' '0000000000001000 T sweep' '0000000000003110 t strlen' >symbols
	[[ $(records 'symbol symbol_offset' --arch x86_64 --symbols symbols listing) == strlen ]]
}

test_an_elf_file_may_be_piped_or_compressed() {
	local packer
	cp "$top/corpus/s390/relocations/object" tank.ko
	xanno annotate --format=json tank.ko >wanted
	for packer in gzip:gz xz:xz zstd:zst; do
		"${packer%:*}" -c tank.ko >"tank.ko.${packer#*:}"
		xanno annotate --format=json "tank.ko.${packer#*:}" | is wanted
	done
	sed -i s/tank.ko/stdin/ wanted
	xzcat tank.ko.xz | xanno annotate --format=json | is wanted
	xanno annotate --format=json <tank.ko.gz | is wanted
	head -c 100 tank.ko.xz >cut.ko.xz
	refuses 'cut.ko.xz: cannot unpack this: xz' xanno annotate cut.ko.xz
}

test_archives_may_be_thin_or_have_other_members() {
	mkdir -p kernel/fs
	cp "$top/corpus/x86_64/names-clang-object/object" kernel/fs/a.o
	cp "$top/corpus/x86_64/relocations/object" kernel/b.o
	echo notes >kernel/notes.txt
	(cd kernel && ar cDPrST built-in.a fs/a.o b.o && ar crS mixed.a fs/a.o notes.txt b.o)
	cat <(xanno annotate kernel/fs/a.o) <(echo) <(xanno annotate kernel/b.o) >wanted
	xanno annotate kernel/built-in.a | is wanted
	xanno annotate kernel/mixed.a | is wanted
	rm kernel/b.o
	refuses 'may lack a member' xanno annotate kernel/built-in.a
}

test_an_image_must_be_the_listings_own() {
	local case=$top/corpus/x86_64/names
	xanno annotate "$case/object" >wanted
	xanno annotate --image "$case/object" "$case/gnu-2.40.objdump" | is wanted
	refuses 'has other code here' xanno annotate --image "$case-fixed/object" "$case/gnu-2.40.objdump"
	refuses 'this is no ELF file' xanno annotate --image "$case/source.c" "$case/gnu-2.40.objdump"
	refuses '--image is for a listing' xanno annotate --image "$case/object" "$case/object"
}

# go_source TEXT: a table in Go's layout whose header has TEXT, with C code before Go's.
go_source() {
	printf '%s\n' .text '.fill 64, 1, 0xcc'
	sed "s/2, 0, pump,/2, 0, $1,/" "$top/corpus/x86_64/go-table/source.s"
}

test_go_names_survive_an_external_linker() {
	local layout
	need aarch64-linux-gnu-ld hosts
	# Go 1.26 has the start of its code in the module's data alone.
	{ go_source 0 && printf '%s\n' '.section .go.module,"aw"' '.quad table' '.fill 21, 8' '.quad pump'; } >new.s
	{ go_source pump | sed 's/.gopclntab, "a"/.data.rel.ro, "aw"; .quad 1, 2/' &&
		printf '%s\n' '.section .go.buildinfo,"aw"' '.quad 0'; } >old.s
	for layout in new old; do
		# arm64's linker can leave a pointer to its relocation, as lld always does.
		sed -E 's/^\s+(lea|call|mov|xor).*/nop/' $layout.s | sed 's/^#.*//' | aarch64-linux-gnu-as -o code.o
		aarch64-linux-gnu-ld -s -pie -e 0 --no-apply-dynamic-relocs -o go code.o
		records 'function offset' go | grep -E '^main\S+ 0$' | xargs >found
		is found <<<'main.pump 0 main.(*tank).drain 0'
	done
}

run_tests "$@"
