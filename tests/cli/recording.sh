#!/usr/bin/env bash
# xanno annotate perf.data, --top and --hot. perf-data.sh tests the reading of the format.
. tests/lib.sh
. tests/recording.sh

sampled() {
	records 'period dso address' "$@" 2>err | sed -n "s|$PWD/||; /^\[[0-9].* 0x/p"
}

test_every_file_is_shown_hottest_function_first() {
	record
	sampled data >found
	is found <<-'END'
		[40] pump 0x4004
		[25] libspin.so 0x3002
		[15] [kernel.kallsyms] 0xffffffff81006004
		[10] pump 0x2002
		[5] pump 0x800d
	END
	is err <<<'xanno: data: warning: 16.67% of the samples are in code that was not found: /gone/libgone.so (no such file) 16.67%'
	(($(wc -l <runs) == 3)) || fail "$(cat runs)"
	run 0 xanno annotate data
	has out "f3: 40.00% of cycles in $PWD/pump"
	run 0 xanno annotate --format=html-data data
	has out '"title":"data"'
	has out '"object":"[kernel.kallsyms]"'
	sampled --dso libspin.so data | is <(echo '[25] libspin.so 0x3002')
	sampled --function f1 data | is <(echo '[10] pump 0x2002')
}

test_top_reads_only_what_it_shows() {
	record
	sampled --top 2 data | cut -d ' ' -f 1 | xargs | is <(echo '[40] [25]')
	(($(grep -c -e --start-address runs) == 2 && $(wc -l <runs) == 2)) || fail "$(cat runs)"
	objdump -d pump >listing
	sampled --top 2 --samples data listing | is <(printf '%s\n' '[40] 0x4004' '[10] 0x2002')
	refuses '--top needs a profile' xanno annotate --top 2 pump
}

test_a_sparse_copy_has_the_rows_of_the_whole_listing() {
	local i file
	record
	for i in 1 2 5 9 a; do
		write "sample 8 55000000${i}002 1" "sample 8 7f000000${i}002 1"
	done
	for file in pump libspin.so; do
		run 0 xanno annotate --raw --samples data "$file"
		has runs /fd/
		xanno annotate --raw --all --samples data "$file" 2>err | sed -n "1,$(wc -l <out)p" | is out
	done
}

test_a_rebuilt_program_never_gets_the_old_samples() {
	record
	mv pump old
	link pump dd04cafe -pie
	sampled data >found
	lacks found pump
	has err "$PWD/pump (rebuilt since) 50.00%"
	refuses 'pump: this is not the build that ran' xanno annotate --samples data pump
	sampled --samples data old >found
	has found '[40] 0x4004'
	mkdir -p .debug/.build-id/aa/01cafe
	cp old .debug/.build-id/aa/01cafe/elf
	sampled data >found
	has found '[40] pump 0x4004'
	sed -i '/^id /d' events
	write
	sampled data >found
	has err "without a build id, nothing shows that this is the build that ran: $PWD/pump, $PWD/libspin.so"
	sampled --samples data pump >found
	has err 'nothing shows that this is the build that ran: pump'
	rm pump libspin.so
	run 2 xanno annotate data
	has err 'no file with samples was found'
}

test_a_module_is_found_by_its_build_id() {
	record
	link spin-pci.ko ee05cafe -r
	write "id $PWD/spin-pci.ko ee05cafe" "map kernel ffffffffc0120000 b000 0 $PWD/spin-pci.ko" \
		'sample kernel ffffffffc0122004 99'
	sampled --top 1 data | is <(echo '[99] [spin_pci] 0x2004')
}

test_a_kernel_and_its_modules_are_found_in_a_debug_package() {
	record
	mkdir -p debug/boot debug/lib/modules/9.9
	link debug/boot/vmlinux-9.8 ff06cafe -Ttext=0xffffffff81001000
	mv vmlinux debug/boot/vmlinux-9.9
	link debug/lib/modules/9.9/spin.ko ee05cafe -r
	write 'id /lib/modules/9.9/spin.ko.xz ee05cafe' 'map kernel ffffffffc0120000 b000 0 [spin]' \
		'sample kernel ffffffffc0122004 99'
	mkdir -p .debug/.build-id/ee/05cafe
	strip -o .debug/.build-id/ee/05cafe/elf debug/lib/modules/9.9/spin.ko
	records function --debug-dir debug --top 1 data 2>err | uniq | is <(echo f2)
	sampled --debug-dir debug data >found
	has found '[99] [spin] 0x2004'
	has found '[15] [kernel.kallsyms] 0xffffffff81006004'
}

test_a_recording_may_be_piped_or_packed() {
	record
	sampled data >expected
	sampled <data | is expected
	sed -i '1i machine x86_64 pipe' events
	write
	sampled < <(cat data) | is expected
	sampled <(cat data) | is expected
	gzip data
	sampled data.gz | is expected
	zcat data.gz | sampled --samples - libspin.so | is <(echo '[25] 0x3002')
}

test_code_that_cannot_be_read_keeps_its_place() {
	record
	write 'map 8 7f2000000000 1000 0 //anon' 'sample 8 7f2000000010 70' \
		'bpf ffffffffc0000000 100 bpf_prog_churn' 'sample kernel ffffffffc0000010 30'
	run 0 xanno annotate --top 2 data
	grep '% of' out | sed "s|$PWD/||" >titles
	is titles <<-'END'
		/tmp/perf-8.map: 35.00% of cycles; not shown: made by a JIT
		f3: 20.00% of cycles in pump
		bpf_prog_churn: 15.00% of cycles; not shown: a BPF program; record with --kcore
		0x3000: 12.50% of cycles in libspin.so
	END
	run 0 xanno annotate data
	has out '/gone/libgone.so: 2.50% of cycles; not shown: no such file'
}

test_a_jits_map_and_kallsyms_name_the_code_that_cannot_be_read() {
	record
	mkdir -p root/tmp "root/$PWD" root/.debug/.build-id/cc/03cafe0000
	mv pump libspin.so "root/$PWD"
	{ echo 'ffffffff85201000 T _text' && nm vmlinux | sed 's/^ffffffff810/ffffffff852/'; } \
		>root/.debug/.build-id/cc/03cafe0000/kallsyms
	rm vmlinux
	printf '%s\n' '7f2000000000 20 JS:*churn a.js:3' '0x7f2000000100 0x20 old' '7f2000000110 20 new' \
		'7f2000000200 8 twice' '7f2000000200 8 twice' 7f20 >root/tmp/perf-8.map
	write 'map 8 7f2000000000 1000 0 //anon' 'sample 8 7f2000000010 30' 'sample 8 7f2000000018 30' \
		'sample 8 7f2000000114 20' 'sample 8 7f2000000020 8' 'sample 8 7f2000000200 12'
	xanno annotate --symfs root data 2>err | grep 'not shown' >found
	is found <<-'END'
		JS:*churn a.js:3: 30.00% of cycles in /tmp/perf-8.map; not shown: made by a JIT
		old or new: 10.00% of cycles in /tmp/perf-8.map; not shown: made by a JIT
		f5: 7.50% of cycles in [kernel.kallsyms]; not shown: no vmlinux; give --image, or record with --kcore
		twice: 6.00% of cycles in /tmp/perf-8.map; not shown: made by a JIT
		/tmp/perf-8.map: 4.00% of cycles; not shown: made by a JIT
		/gone/libgone.so: 2.50% of cycles; not shown: no such file
	END
	xanno annotate --format=json --symfs root data 2>err | jq -se 'all(.address)' >out
	has err 'made by a JIT'
	run 0 xanno annotate --symfs root --top 1 data
	grep '% of' out | sed "s|$PWD/||" >titles
	is titles <<-'END'
		JS:*churn a.js:3: 30.00% of cycles in /tmp/perf-8.map; not shown: made by a JIT
		f3: 20.00% of cycles in pump
	END
	run 2 xanno annotate --symfs root --dso vmlinux data
	has out 'f5: 7.50% of cycles in [kernel.kallsyms]; not shown'
	run 2 xanno annotate --symfs root --function twice data
	has err "'twice' is in /tmp/perf-8.map, and cannot be shown: made by a JIT"
}

test_files_are_found_under_symfs_and_in_a_configured_cache() {
	record
	mkdir -p "root/$PWD" root/boot 'a cache/.build-id/bb/02cafe'
	sampled data >expected
	mv pump "root/$PWD"
	mv vmlinux root/boot/vmlinux-9.9
	mv libspin.so 'a cache/.build-id/bb/02cafe/elf'
	printf '%s\n' '[other]' 'dir = /' '[buildid]' $'\t'"dir = $PWD/a cache # moved" >.perfconfig
	sampled --symfs root data | is expected
	link named bb02cafe -shared
	objcopy --only-keep-debug named 'a cache/.build-id/bb/02cafe/debug'
	records function --top 1 data 2>err | grep . | uniq | is <(echo f2)
}

test_image_gives_a_file_by_its_build_id_or_else_its_name() {
	record
	sampled data >expected
	mkdir far
	mv vmlinux far/kernel
	mv pump far/pump
	sampled --image far/kernel --image far/pump data | is expected
	sed -i '/^id /d' events
	write
	mv far/kernel far/vmlinux
	sampled --image far/vmlinux --image far/pump data | is expected
	has err 'nothing shows that this is the build that ran'
	refuses '--image events: this is no ELF file' xanno annotate --image events data
}

test_a_listing_gets_a_recordings_samples_by_their_names() {
	record
	objdump -d vmlinux >listing
	mkdir -p .debug/.build-id/cc/03cafe0000
	{ echo 'ffffffff85201000 T _text' && nm vmlinux | sed 's/^ffffffff810/ffffffff852/'; } \
		>.debug/.build-id/cc/03cafe0000/kallsyms
	rm vmlinux
	sampled --samples data listing | is <(echo '[15] 0xffffffff81006004')
	sampled --samples data --dso pump code.o | is <(printf '%s\n' '[40] 0x3004' '[10] 0x1002' '[5] 0x700d')
}

test_placing_no_sample_is_an_error() {
	record
	link other dd04cafe -pie
	run 2 xanno annotate --samples data other
	has err 'no sample was placed'
	sed -i 's/^sample kernel.*/sample kernel ffffffff9a20bf00 1/' events
	write
	run 2 xanno annotate --dso vmlinux data
	has err 'they lie outside the code of their file'
	sed -i 's/^map kernel.*/map kernel 0 0 0 [kernel.kallsyms]_text/' events
	write
	run 2 xanno annotate --dso vmlinux data
	has err 'kptr_restrict hid its address'
}

test_hot_takes_a_jump_back_to_the_epilogue_for_no_loop() {
	printf '%s\n' 'pump:     file format elf64-x86-64' '0000000000001000 <f>:' \
		$'  1000:\t74 03\tje 1005' $'  1002:\tff c8\tdec %eax' $'  1004:\tc3\tret' \
		$'  1005:\tff c0\tinc %eax' $'  1007:\teb f9\tjmp 1002' >listing
	sample 1002 'f+0x2 (/bin/pump)' >samples
	records offset --hot --samples samples listing | xargs | is <(echo 2 4)
}

test_hot_keeps_loops_and_counts_gaps() {
	record
	run 0 xanno annotate --hot --top 1 --samples data pump
	is_unpadded out <<-'END'
		f3: 40.00% of cycles
		cycles
		⋮ 1 row
		2: inc %ecx
		100.00 dec %eax
		↑ jne 2
		⋮ 3 rows
	END
	records offset --hot --top 1 data 2>err | xargs | is <(echo 2 4 6)
	refuses 'not as a page' xanno annotate --hot --format=html data
	refuses 'are for one file' xanno annotate --samples events data
}

run_tests "$@"
