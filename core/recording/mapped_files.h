/*
 * What a recording's mappings are of. A path alone does not tell a file, since two builds may have
 * it in turn, or at once in two containers. A mapping has either a build id or an inode, and the
 * recording may also have a table of ids by path, which perf read when it ended.
 */
#ifndef CORE_RECORDING_MAPPED_FILES_H
#define CORE_RECORDING_MAPPED_FILES_H

#include "core/profile/profile.h"
#include "core/recording/perf_records.h"
#include "core/recording/processes.h"

/* Start one with mapped_files_start(). */
struct mapped_files {
	struct table files;
	struct table paths;
	struct arena text;
	bool has_high_vdso; /* so one below 4 GiB is that of a 32-bit process */
};

void mapped_files_start(struct mapped_files *files);
void mapped_files_free(struct mapped_files *files);

/* These fill in a change's process and mapping, and return false if there is no change to code. */
bool mapped_files_take_mmap(struct mapped_files *files, struct perf_record *record,
			    struct change *change);
bool mapped_files_take_ksymbol(struct mapped_files *files, struct perf_record *record,
			       struct change *change);

/* An entry of the table of build ids. */
void mapped_files_take_build_id(struct mapped_files *files, struct perf_record *record);

/* After the last of those: tell of each mapping, in the order of their times. */
void mapped_files_note_use(struct mapped_files *files, uint32_t number);

/* After that: the profile's dso for a file, which is added when it is first asked for. */
uint32_t mapped_files_dso(struct mapped_files *files, uint32_t number, struct profile *profile);

#endif
