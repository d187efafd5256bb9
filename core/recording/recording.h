/* Reads a perf.data file, of any machine, into a profile whose sites are offsets in files. */
#ifndef CORE_RECORDING_RECORDING_H
#define CORE_RECORDING_RECORDING_H

#include "core/profile/profile.h"
#include "core/recording/source.h"

struct recording {
	/* The one with the header, then a folder's data.0, data.1 and so on. Each is read twice. */
	const struct recording_file *files;
	size_t file_count;
	const struct decompressor *decompressor; /* or NULL */

	bool has_trace; /* set if there is a hardware trace, which only perf can decode */
};

/* Whether a file with these first eight bytes is a recording. */
bool recording_starts(struct slice head);

/* Adds to a profile that has just been started. `warning` is set if samples may be missing. */
bool profile_read_recording(struct profile *profile, struct recording *recording,
			    struct error *warning, struct error *error);

#endif
