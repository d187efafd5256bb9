#!/usr/bin/env bash
# xanno annotate --samples: the forms of perf script's output, and whose samples they are.
. tests/lib.sh
. tests/samples.sh

test_field_selections() {
	local expected line
	functions pump add 0x1000 >listing
	while IFS='|' read -r expected line; do
		printf '%b\n' "$line" >samples
		quiet_counts "0x1002=$expected"
	done <<-'END'
		1|     55d91ca73002 add
		1|             1002
		1|55d91ca73002 add
		1|             1002 (/bin/pump)
		7|         7      55d91ca73002 add+0x2
		1|  858      55d91ca73002 add+0x2
		7|  858          7      55d91ca73002 add+0x2
		1|      my prog 12     858      55d91ca73002 add+0x2
		1|  858/858        55d91ca73002 add+0x2
		1|    tmux: server   858 cycles:u:      55d91ca73002 add+0x2
		7|         7 cpu/event=0x3c,umask=0/:      55d91ca73002 add+0x2 (/bin/pump (deleted))
		1| 2889.245510:              1002 add
		7| 2889.245510:          7              1002
		7|pump 858 [001] U 2889.245510123: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump)
		7|pump 8 1.5: 7 faults: 55d91ca74038 tally+0x0 (/bin/pump) 55d91ca73002 add+0x2 (/bin/pump)
		7|pump 8 1.5: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump) ilen: 2 insn: 75 fc
		7|pump 8 1.5: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump)\n  pump.c:12\n|12  n++;
		1|pump 8 1.5: probe:add: (1002) fd=3 55d91ca73002 add+0x2 (/bin/pump)
		7|node 1.5: a:b 8 2889.245510: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump)
		7|pump 8 1.5: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump+0x1002)
		7|pump 8 1.5: 7 cycles: 55d91ca73002 add+0x2 (/bin/pump)\n  my pump[1002]
		7|pump 8 1.5: 7 cycles: \n\t            1002 add+0x2 (/bin/pump)\n ilen: 2 insn: 75 fc
		7|pump 8 1.5: 7 cycles: \n\t            1002 add+0x2 (/bin/pump)\n\n|12  n++;
		7|pump 8 1.5: 7 cycles: 1002 add+0x2 (/bin/pump)\n\tadd:\n\t0000000000001000\tinsn: ff c8
		7|pump 8 1.5: 7 cycles: 1002 add+0x2 (/bin/pump)\n\t0000000000001004\t\tret
		1|pump 8 1.5: 1 branches: 1002 add+0x2 (/bin/pump) =>  1000 add+0x0 (/bin/pump)
		1|             1002 =>             1000
		7|pump 8 1.5: 7 raw 0x1cd:u: 1002 add+0x2 (/bin/pump)
		7|pump 8 1.5: 7 cycles: 1002 add+0x2 (/bin/pump)main+0x9(/bin/pump)/add+0x0(/bin/pump)/-/-/-/0/
		7|# missing features: BRANCH_STACK\npump 8 1.5: 7 cycles: 1002 0x1004/0x1000/-/-/-/0/
		7|pump 8 1.5: 7 cycles: \n\n\t            1002 add+0x2 (/bin/pump)
		1|# ========\n#\npump 8 1.5: PERF_RECORD_COMM: pump:8/8\n             1002 add+0x2
		1|\n\t            1002 add\n\t            1004 add\n
		7|         7 \n\t            1002 add\n\t            1004 add\n
		7|pump 8 1.5: 7 cycles: 0\n\t            1002 add+0x2 (/bin/pump)\n  pump.c:12\n\t            1004 add+0x4 (/bin/pump)
	END
}

test_pasted_samples_give_the_same_result() {
	local folder=$top/corpus/s390/profile name change
	for name in samples samples-chains samples-branches; do
		run 0 xanno annotate --samples "$folder/$name" "$folder/gnu-2.40.objdump"
		for change in 's/$/\r/' 's/^/> /' 's/^/    /' 's/\t/        /' 's/[ \t]\+/ /g; s/ $//' \
			'/^$/d' $'1s/^/\xef\xbb\xbf/' '1i $ perf script -i 1'; do
			sed "$change" "$folder/$name" |
				xanno annotate --samples - "$folder/gnu-2.40.objdump" 2>err | is out
		done
	done
	has err 'stdin:1: warning: skipped 1 line with no sample'
}

test_a_guessed_period_is_reported() {
	functions pump hot 0x1000 >listing
	echo '858 cycles: 55d91ca73002 hot+0x2' >samples
	counts 0x1002=858
	has err "samples:1: warning: a number that may be a thread's"
}

test_overloads_and_static_functions_are_kept_apart() {
	{
		sample 55d91ca73012 'n::over+0x2 (/bin/pump)' 5
		sample 55d91ca73024 'n::over+0x4 (/bin/pump)' 3
		sample 55d91ca73030 'n::get<int, 3>+0x0 (/bin/pump)' 2
	} >samples
	functions pump 'n::over(char)' 0x1000 'n::over(long)' 0x1010 'n::over(int) const' 0x1020 \
		'unsigned int n::get<int, 3>(int)' 0x1030 >listing
	quiet_counts '0x1012=5 0x1024=3 0x1030=2'
	quiet_counts '' --function 'n::over(char)'
	functions pump _ZN1n4overEc 0x1000 _ZN1n4overEl 0x1010 _ZN1n4overEi 0x1020 \
		_ZN1n3getIiLi3EEEjT_ 0x1030 >listing
	quiet_counts '0x1012=5 0x1024=3 0x1030=2'
}

test_libraries_are_kept_apart() {
	{
		sample 7f0000001002 'spin+0x2 (/one/libone.so.1.2)' 5
		sample 7f0000801004 'spin+0x4 (/two/libtwo.so)' 3
		sample 7f0000901000 'spin+0x0 (/three/libtwo.so)' 2
	} >samples
	functions libone.so spin 0x1000 >listing
	counts 0x1002=5
	is err <<<'xanno: samples: warning: 2 of 3 samples match nothing: they are in other files, such as /two/libtwo.so'
	functions build/two/libtwo.so spin 0x1000 >listing
	counts 0x1004=3
	functions libtwo.so spin 0x1000 >listing
	counts ''
	has err '2 of 3 samples match nothing: several files have their function'
	counts 0x1000=2 --dso three/libtwo.so
	functions libfour.so spin 0x1000 >listing
	counts ''
	has err 'give it as --dso'
	functions '' spin 0x1000 >listing
	counts ''
	counts 0x1002=5 --dso libone.so
}

test_kernel_modules_and_object_files() {
	{
		sample ffffffff9a201002 'schedule+0x2 ([kernel.kallsyms])' 5
		sample ffffffffc0123454 'pump_irq+0x4 ([pump_pci])' 3
	} >samples
	functions vmlinux schedule 0x81001000 >listing
	counts 0x81001002=5
	functions pump-pci.ko pump_irq 0x20 >listing
	counts 0x24=3
	lacks err 'by name alone'
	functions irq.o pump_irq 0 >listing
	counts 0x4=3
}

test_aliases_and_nameless_code_go_by_address() {
	sample 401012 '__libc_spin+0x2 (/bin/pump)' >samples
	functions pump idle 0x401000 spin 0x401010 >listing
	quiet_counts 0x401012=1
	functions pump .text 0x401010 >listing
	quiet_counts 0x401012=1
	# The name wins where a moved kernel puts one function at another's address.
	functions pump idle 0x401010 __libc_spin 0x601010 >listing
	quiet_counts 0x601012=1
}

test_another_build_is_reported() {
	{
		sample 55d91ca73052 'hot+0x2 (/bin/pump)' 5
		sample 55d91ca73090 'hot+0x40 (/bin/pump)'
		sample 55d91ca73100 'gone+0x0 (/bin/pump)'
		sample 55d91ca73200 '[unknown] (/bin/pump)'
	} >samples
	functions pump hot 0x1000 >listing
	counts 0x1002=5
	has err '1 of 4 samples were placed by name alone'
	has err "1 of 4 samples match nothing: they lie outside their function's rows, such as hot+0x40"
	has err '1 of 4 samples match nothing: their functions are not in the listing, such as gone'
	has err '1 of 4 samples match nothing: they have no symbol'
	functions pump hot 0x1000 hot 0x1010 >listing
	counts ''
	has err '2 of 4 samples match nothing: several functions have their name'
	functions pump hot 0x1050 hot 0x2050 >listing
	counts 0x1052=5
	has err 'went to the first of two functions'
}

test_a_sample_inside_an_instruction_is_a_sign_of_another_build() {
	functions pump add 0x1000 >listing
	{ sample 55d91ca73003 'add+0x3 (/bin/pump)' 5 && sample 55d91ca73004 'add+0x4 (/bin/pump)'; } >samples
	counts '0x1002=5 0x1004=1'
	has err '1 of 2 samples fall in the middle of an instruction, such as add+0x3'
	printf '  %s\n' $'1005:\t74 01\tje 1008 <add+0x8>' $'1007:\tf0 ff 07\tlock incl (%rdi)' >>listing
	sample 55d91ca73008 'add+0x8 (/bin/pump)' >samples
	quiet_counts 0x1007=1
}

test_namesakes_whole_pages_apart_are_told_apart_where_the_file_has_not_moved() {
	functions pump add 0x401000 add 0x402000 add 0x403000 >listing
	{ sample 401002 'add+0x2 (/bin/pump)' 5 && sample 403004 'add+0x4 (/bin/pump)'; } >samples
	quiet_counts '0x401002=5 0x403004=1'
}

test_a_namesake_in_an_unnamed_file_is_not_taken() {
	printf '     %s\n' '55d91ca73012 hot+0x2' '7f951a50cb70 _start+0x0' >samples
	functions pump _start 0x1000 hot 0x1010 >listing
	counts 0x1012=1
	has err '1 of 2 samples match nothing'
}

test_branch_stack_forms() {
	local form entry line
	functions pump add 0x1000 >listing
	while IFS='|' read -r line form; do
		for entry in 4 8 30; do
			line+="${form/N/$entry} "
		done
		printf '%b\n' "$line" >samples
		quiet_counts '0x1000=3 0x1002=3'
		has out '"ipc":0.33,"cycles":14}'
	done <<-'END'
		|add+0x2/add+0x0/P/-/-/N/
		             1000|add+0x2/add+0x0/M/-/-/N/COND/-
		             1000 add|add+0x2/add+0x0/P/X/A/N
		             1000 add+0x0|add+0x2/add+0x0/P/-/-/N/
		 1000 add+0x0 (/bin/pump)|add+0x2 (/bin/pump)/add+0x0 (/bin/pump)/P/-/-/N//-
		             1000| 0x1002/0x1000/P/-/-/N/
		pump 8 1.5: 7 cycles: \n\t            1004 add+0x4 (/bin/pump)\n| 0x1002(/bin/pump)/0x1000(/bin/pump)/P/-/-/N/
	END
}

test_file_offsets_are_not_taken_for_addresses() {
	local line
	functions pump add 0x1000 >listing
	while read -r line; do
		echo "     $line/P/-/-/3/" >samples
		refuses 'samples:1: a branch has an offset in its file' \
			xanno annotate --samples samples listing
	done <<-'END'
		55d91ca73002 0x1002/0x1000
		55d91ca73002 add+0x2 (/bin/pump) 0x21002(/bin/pump)/0x21000(/bin/pump)
		401002 (/bin/pump) 0x401002 (/bin/pump)/0x9a000 (/lib/libc.so.6)
	END
	functions pump add 0x401000 >listing
	echo '     7f0000001002 (/lib/libc.so.6) 0x401002(/bin/pump)/0x0([unknown])/P/-/-/3/' >samples
	counts 0x401002=1
}

test_a_chain_without_files_is_not_trusted_for_its_offsets() {
	functions pump add 0x1000 >listing
	printf '\n\t            1002 in_a_library+0x2\n' >samples
	counts ''
	has err '1 of 1 samples match nothing'
	printf '\n\t            1002\n' >samples
	counts 0x1002=1
	has err '1 of 1 samples were placed by an offset that may be in another file'
}

test_a_label_inside_a_moved_function() {
	functions pump main 0x1000 >listing
	printf '%s\n' '0000000000001000 0000000000000005 T main' '0000000000001002 T inner' >symbols
	sample 55d91ca73004 'inner+0x2 (/bin/pump)' >samples
	quiet_counts 0x1004=1 --symbols symbols
	echo ' inner+0x0/inner+0x0/P/-/-/0/' >samples
	quiet_counts 0x1002=2 --symbols symbols
}

test_events_named_like_numbers_have_their_own_columns() {
	functions pump hot 0x1000 >listing
	{ sample 1002 hot+0x2 5 c0 && sample 1002 hot+0x2 3 c4; } >samples
	quiet_counts 0x1002=5,3
	sed -i 's/.*245510: //' samples
	quiet_counts 0x1002=5,3
}

test_chains_are_warned_of_and_a_broken_one_is_one_sample() {
	functions pump hot 0x1000 >listing
	printf 'pump 8 1.5: 7 cycles:\n\t%16s hot+0x2 (/bin/pump)\n\n\t%16s hot+0x4 (/bin/pump)\n' \
		1002 1004 >samples
	counts 0x1002=7
	has err "1 of 1 samples stand at a call chain's first frame"
	has err 'samples:4: warning: skipped 1 line'
}

test_dwarf_chains_find_clones_and_aliases() {
	functions pump churn.constprop.0 0x1000 malloc 0x1010 >listing
	printf 'pump 8 1.5: 7 cycles:\n\t%16s %s (inlined)\n\n' 1002 churn+0x2 >samples
	quiet_counts 0x1002=7
	printf 'pump 8 1.5: 7 cycles:\n\t%16s %s (inlined)\n\n' 1014 __GI___libc_malloc+0x4 \
		2004 elsewhere+0x4 >samples
	counts 0x1014=7
	has err '1 of 2 samples were placed by an offset'
}

test_a_name_that_is_spelt_otherwise_goes_by_where_its_file_ran() {
	functions pump 'n::f<std::nullptr_t>()' 0x1000 main 0x1010 'n::g()' 0x2000 >listing
	{
		sample 55d91ca73002 'n::f<decltype(nullptr)>+0x2 (/bin/pump)' 5
		sample 55d91ca73012 'main+0x2 (/bin/pump)'
	} >samples
	quiet_counts '0x1002=5 0x1012=1'
}

test_a_listing_from_the_build_id_cache() {
	functions /home/u/.debug/bin/pump/0123456789abcdef0123456789abcdef01234567/elf hot 0x1000 >listing
	sample 55d91ca73002 'hot+0x2 (/bin/pump)' >samples
	quiet_counts 0x1002=1
}

test_a_plt_entry_is_found_without_its_parameters() {
	functions pump 'operator delete(void*, unsigned long)@plt' 0x1000 >listing
	sample 55d91ca73002 'operator delete@plt+0x2 (/bin/pump)' >samples
	quiet_counts 0x1002=1
	sample 55d91ca73002 'operator delete+0x2 (/bin/pump)' >samples
	counts ''
}

test_sorted_output_larger_than_a_buffer() {
	awk 'BEGIN { for (i = 1; i <= 3000; i++) {
		printf "%016x <f%d>:\n  %x:\tret\n", 4096 + i, i, 4096 + i >"listing"
		if (i % 2) printf "%10d  %16x f%d+0x0\n", i, 4096 + i, i >"samples"
	} }'
	run 0 xanno annotate --arch x86_64 --samples samples --all --format=json listing
	cut -d '"' -f 4 out >order
	{ seq -f f%g 2999 -2 1 && seq -f f%g 2 2 3000; } | is order
}

test_summary_in_json() {
	local folder=$top/corpus/s390/profile
	run 0 xanno annotate --samples "$folder/samples" --summary --format=json --function fold \
		"$folder/gnu-2.40+source.objdump"
	is out <<-'END'
		{"function":"fold","file":"./source.c","line":5,"samples":[1,0],"period":[1000,0],"percent":[66.67,0.00]}
		{"function":"fold","file":"./source.c","line":6,"samples":[2,1],"period":[500,100],"percent":[33.33,100.00]}
	END
}

test_summary_names_the_function_where_an_inlined_line_is_hottest() {
	functions pump cold 0x1000 hot 0x1010 | sed 's/>:$/&\nshared.h:7/' >listing
	{ sample 1000 cold+0x0 && sample 1010 hot+0x0 && sample 1010 hot+0x0; } >samples
	run 0 xanno annotate --samples samples --summary listing
	has_unpadded out '100.00 shared.h:7 in hot'
}

test_summary_shortens_long_names_in_text_alone() {
	local brief name list='std::vector<std::pair<int, long>, std::allocator<std::pair<int, long> > >'
	sample 1000 '[unknown] (/bin/pump)' >samples
	while IFS='|' read -r brief name; do
		functions pump "$name" 0x1000 | sed 's/>:$/&\npump.cc:7/' >listing
		run 0 xanno annotate --samples samples --summary listing
		unpad <out | grep -qxF "100.00 pump.cc:7 in $brief" || fail "not $brief:" "$(cat out)"
		run 0 xanno annotate --samples samples --summary --format=json listing
		has out "\"$name\""
	done <<-END
		long add<long, 5>(long)|long add<long, 5>(long)
		std::sort<...>|void std::sort<$list >($list&)
		std::vector<...>::operator<<|$list::operator<<(int) const
	END
}

test_source_from_an_elf_file() {
	need objdump build
	cp "$top"/corpus/arm64/profile/{object,source.c} .
	run 0 xanno annotate --source --line-numbers --arrows --function checksum object
	has_unpadded out '; sum += *words++;'
	has out '                        sum += *words++;' # three tabs, which are the source's own
	has_unpadded out '// source.c:23'
	rm source.c
	run 0 xanno annotate --source object
	has err 'warning: there is no source text'
	run 0 xanno annotate --line-numbers "$top/corpus/arm64/profile/gnu-2.40.objdump"
	has err 'warning: no row has a source position'
}

test_colour() {
	functions pump hot 0x1000 >listing
	{ sample 1000 hot+0x0 989 && sample 1002 hot+0x2 10 && sample 1004 hot+0x4 1; } >samples
	NO_COLOR=1 run 0 xanno annotate --samples samples --color=always listing
	sed 's/m  */m/g' out >cells
	has cells $'\e[1;31m98.90\e[m'
	has cells $'\e[32m1.00\e[m'
	has out ' 0.10 '
	run 0 xanno annotate --samples samples listing
	sed 's/\x1b\[[0-9;]*m//g' <(xanno annotate --samples samples --color=always listing) | is out
	need script build
	NO_COLOR='' script -qec "'$xanno' annotate listing" /dev/null >out
	has_unpadded out $'\e[35m← ret'
	NO_COLOR=1 script -qec "'$xanno' annotate listing" /dev/null >out
	NO_COLOR='' script -qec "'$xanno' annotate --color=never listing" /dev/null >>out
	lacks out $'\e'
}

test_overlapping_mappings_of_two_processes_leave_it_to_the_name() {
	need x86_64-linux-gnu-as corpus
	printf '%s\n' 'never: .fill 4096, 1, 0x90' 'hot: dec %eax' ret | x86_64-linux-gnu-as -o code.o
	x86_64-linux-gnu-ld -shared --build-id=0xaa01cafe -o listing code.o
	{
		printf 'p 8 1.5: PERF_RECORD_MMAP2 8/8: [0x%s(0x2000) @ 0x1000 <aa01cafe>]: r-xp /listing\n' \
			7f0000001000 7f0000002000
		sample 7f0000002000 'hot+0x0 (/listing)' 3
		sample 7f0000003000 'hot+0x0 (/listing)' 4
	} >samples
	quiet_counts 0x2000=7
}

test_a_header_that_tells_of_a_branch_filter_means_no_ipc() {
	local kinds
	functions pump hot 0x1000 >listing
	for kinds in 'USER|ANY:1' 'ANY|HW_INDEX, x = 1:1' 'COND:' 'ANY_CALL|ANY_RETURN:'; do
		{
			echo "# event : name = cycles, branch_sample_type = ${kinds%:*}"
			sample 1000 'hot+0x0 (/bin/pump) 0x1002/0x1000/P/-/-/2/  0x1002/0x1000/P/-/-/2/'
		} >samples
		records ipc --samples samples listing | head -n 1 | is <(echo "${kinds#*:}")
	done
}

test_refusals() {
	local i
	functions pump hot 0x1000 >listing
	refuses 'absent: No such file' xanno annotate --samples absent listing
	refuses 'there are no samples' xanno annotate --samples /dev/null listing
	refuses 'listing:1: this is not a sample' xanno annotate --samples listing listing
	refuses 'cannot both come from stdin' xanno annotate --samples - -
	refuses '--summary needs a profile' xanno annotate --summary listing
	echo 'pump 858 2889.245510: 250000 cycles:' >samples
	refuses 'no sample has an address' xanno annotate --samples samples listing
	for ((i = 0; i < 65; i++)); do sample 1002 hot+0x2 1 "event$i"; done >samples
	refuses 'samples:65: more events than the limit of 64' xanno annotate --samples samples listing
	for i in 1 2 3; do sample 1002 hot+0x2 9000000000000000000; done >samples
	refuses 'more than 64 bits hold' xanno annotate --samples samples listing
}

run_tests "$@"
