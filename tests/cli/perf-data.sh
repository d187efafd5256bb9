#!/usr/bin/env bash
# Reading perf.data: its forms, each process's mappings, and what is cut short or corrupt.
. tests/lib.sh
. tests/recording.sh

# start [LINE...]: a description that begins with these lines, and has pump mapped in process 8.
start() {
	export HOME=$PWD
	link pump aa01cafe -pie
	printf '%s\n' "${@:-event cycles}" "id $PWD/pump aa01cafe" "map 8 10001000 b000 1000 $PWD/pump" >events
}

# periods EXPECTED [ARGUMENT...]: the sampled rows of ./data, hottest function first: "f1+2=[10]".
periods() {
	local found
	found=$(records 'function offset period address' "${@:2}" data 2>err |
		awk '/\] 0x/ { printf " %s+%s=%s", (NF > 3 ? $1 : "null"), $(NF - 2), $(NF - 1) }')
	[[ ${found# } == "$1" ]] || fail "not $1:" "$found" "$(cat err events)"
}

test_every_byte_order_and_form_gives_the_same() {
	local traits
	for traits in '' big 'big 32' 32 pipe 'big pipe'; do
		start "machine x86_64 $traits" 'event cycles:u' 'event branches any'
		write 'raw 200 24' 'sample 8 10002002 10' 'raw 40 0' \
			'sample 8 10002002 5 event=1 10003006/10003002/300 10003006/10003002/300'
		periods 'f1+2=[10,0] f2+2=[0,2] f2+6=[0,2]'
		is err </dev/null
		run 0 xanno annotate data
		has out 'f2: 0.00% of cycles:u, 100.00% of branches'
		has out 'IPC 0.01'
	done
}

test_each_process_has_its_own_mappings() {
	start
	write "map 9 10002000 b000 1000 $PWD/pump" 'sample 8 10002002 10' 'sample 9 10003002 5'
	periods 'f1+2=[15]'
}

test_a_fork_copies_the_mappings_and_an_exec_drops_them() {
	start
	write 'fork 9 8' "map 8 10002000 1000 5000 $PWD/pump" 'sample 8 10002002 40' \
		'sample 8 10003002 30' 'sample 9 10002002 20' 'fork 7 9' 'exec 9' 'sample 9 10002002 100' \
		'sample 7 10001000 10' 'fork 8 6' 'sample 8 10002002 100'
	periods 'f4+2=[40] f2+2=[30] f1+2=[20] f0+0=[10]'
	has err '[unknown] (in no recorded mapping) 33.33%'
}

test_time_and_not_the_order_in_the_file_decides() {
	start 'event cycles' 'event instructions'
	write 'sample 9 10002002 7 time=50' 'sample 8 10002002 5 time=70' \
		"map 8 10002000 1000 5000 $PWD/pump time=60" 'fork 9 8 time=40' \
		'sample 8 10002002 3 time=30 event=1'
	periods 'f1+2=[3,7] f4+2=[0,5]'
}

test_two_builds_at_one_path_stay_apart() {
	start
	mkdir -p .debug/.build-id/bb/02cafe
	link .debug/.build-id/bb/02cafe/elf bb02cafe -pie
	sed -i '/^id /d; s/^map.*/& id=aa01cafe/' events
	write "map 9 10001000 b000 1000 $PWD/pump id=bb02cafe" 'sample 8 10002002 10' 'sample 9 10002002 5'
	periods 'f1+2=[10] f1+2=[5]'
	start
	sed -i 's/^map.*/& inode=1/' events
	write 'sample 8 10002002 10' "map 9 10001000 b000 1000 $PWD/pump inode=2" 'sample 9 10003002 5'
	periods 'f2+2=[5]'
	has err 'another file had its path'
}

test_a_deleted_file_is_not_the_one_at_its_path() {
	start
	write "map 9 10001000 b000 1000 '$PWD/pump (deleted)'" 'sample 8 10002002 10' 'sample 9 10003002 5'
	periods 'f1+2=[10]'
	has err 'deleted while it ran'
}

test_a_group_counts_what_each_event_has_risen_by() {
	start 'event cycles leader' 'event instructions'
	write 'sample 8 10002002 10,7' 'sample 8 10003002 15,7' 'sample 8 10002002 16,9'
	periods 'f1+2=[11,9] f2+2=[5,0]'
}

test_only_unfiltered_and_possible_blocks_have_an_ipc() {
	local loop=10002006/10002002/3
	start 'event cycles any'
	write "sample 8 0 1 $loop $loop 1000200f/10002002/1 10002002/10002002/9 10002002/10002004/0"
	records ipc data | xargs | is <(echo 1 1 1)
	records cycles data | xargs | is <(echo 3)
	start 'event cycles any-call'
	write "sample 8 0 1 $loop $loop"
	run 0 xanno annotate data
	lacks out IPC
	start 'event cycles call-stack'
	write "sample 8 10003002 9 $loop $loop"
	periods 'f2+2=[9]'
}

test_a_folder_has_a_file_for_each_thread() {
	start 'machine x86_64 pipe' 'event cycles'
	write
	mv data head
	write 'sample 8 10002002 10'
	mkdir folder
	cp head folder/data
	# The sample stands before the one entry of the table of ids, and is 48 bytes long.
	tail -c "$((48 + 36 + (${#PWD} + 5) / 8 * 8 + 8 + 4))" data | head -c 48 | tee folder/data.0 >folder/data.17
	records period folder | xargs | is <(echo '[20]')
}

test_compressed_records_may_be_cut_anywhere() {
	start 'machine x86_64 pipe' 'event cycles'
	for _ in {1..4000}; do echo 'sample 8 10002002 1'; done >>events
	write
	python3 - <<-'END'
		import struct, subprocess
		data = open("data", "rb").read()
		packed = subprocess.run(["zstd"], input=data[16:], capture_output=True).stdout
		with open("data", "wb") as out:
		    out.write(data[:16])
		    for at in range(0, len(packed), 202):
		        old, new = packed[at:at + 101], packed[at + 101:at + 202]
		        out.write(struct.pack("<IHH", 81, 0, 8 + len(old)) + old)
		        out.write(struct.pack("<IHHQ", 83, 0, 120, len(new)) + new.ljust(104, b"\0"))
	END
	periods 'f1+2=[4000]'
	printf x | dd of=data bs=1 seek=24 conv=notrunc status=none
	refuses 'corrupt at byte 16: zstd' xanno annotate data
}

test_a_recording_that_is_cut_short_gives_what_it_holds() {
	local end
	start
	write 'sample 8 10002002 10' 'sample 8 10003002 5'
	end=$(($(od -An -tu8 -j 40 -N 8 data) + $(od -An -tu8 -j 48 -N 8 data)))
	truncate -s $((end + 20)) data
	periods 'f1+2=[10] f2+2=[5]'
	has err 'cut short'
	truncate -s $((end - 3)) data
	periods 'f1+2=[10]'
	has err 'cut short'
	# A perf that is killed leaves the size at 0.
	head -c 8 /dev/zero | dd of=data bs=1 seek=48 conv=notrunc status=none
	periods 'f1+2=[10]'
	has err 'cut short'
	truncate -s 120 data
	refuses 'cut short or corrupt before its first sample' xanno annotate data
}

test_refusals() {
	local at
	start
	write
	refuses 'has no samples' xanno annotate data
	write 'raw 9 16'
	refuses 'a record is shorter than its contents' xanno annotate data
	at=$(($(od -An -tu8 -j 40 -N 8 data)))
	printf '\0\0' | dd of=data bs=1 seek=$((at + 6)) conv=notrunc status=none
	refuses "corrupt at byte $at: a record is shorter than its header" xanno annotate data
	printf '\xff\xff' | dd of=data bs=1 seek=$((at + 6)) conv=notrunc status=none
	refuses 'runs past the end of the data' xanno annotate data
	mkdir folder
	refuses 'Is a directory' xanno annotate --samples folder pump
}

test_samples_of_an_unknown_event_are_counted_aloud() {
	start 'event cycles' 'event instructions'
	write 'sample 8 10002002 10' 'sample 8 10002002 10 event=5'
	periods 'f1+2=[10]'
	has err 'skipped 1 sample of an event that is not described'
}

test_only_a_hardware_trace_needs_perf() {
	start
	write 'sample 8 10003002 5'
	mv data decoded
	# shellcheck disable=SC2016
	printf '%s\n' '#!/bin/sh' '[ "$1 $2" = "inject --itrace=i" ] && cp decoded "${4#--output=}"' >perf
	chmod +x perf
	start
	write 'raw 71 40'
	periods 'f2+2=[5]' --perf ./perf
	refuses 'only perf can decode this hardware trace' xanno annotate --perf ./absent data
	write 'sample 8 10002002 10'
	periods 'f1+2=[10]' --perf ./absent
	has err 'warning: only perf can decode'
}

test_names_in_a_recording_stay_text() {
	start $'event \e[2Jcycles\x07'
	write $'map 8 20000000 1000 0 /gone/\e]0\x07' 'sample 8 20000000 1' 'sample 8 10002002 10'
	run 0 xanno annotate data
	! grep -q $'[\e\x07]' out err || fail "$(cat -v out err)"
}

run_tests "$@"
