/* What a perf.data file says before and after its records. A pipe has it among them. */
#ifndef CORE_RECORDING_HEADER_H
#define CORE_RECORDING_HEADER_H

#include "core/recording/attrs.h"
#include "core/recording/mapped_files.h"

struct header {
	bool is_big_endian;
	uint64_t data_start;
	uint64_t data_end;
	bool is_cut; /* the file ends early, or perf never finished it */

	struct attrs attrs;
	struct mapped_files files;
	struct buffer os_release;
};

/* Free the header whether or not this succeeds. */
bool header_read(struct header *header, const struct recording_file *file, struct error *error);
void header_free(struct header *header);

/* Passes over a feature that xanno has no use for. */
void header_take_feature(struct header *header, uint64_t feature, struct fields *contents);

#endif
