/* Cuts a stretch of a perf.data file into records, and unpacks those that are compressed. */
#ifndef CORE_RECORDING_PERF_RECORDS_H
#define CORE_RECORDING_PERF_RECORDS_H

#include "core/base/fields.h"
#include "core/recording/source.h"

/* Those that xanno reads. The kernel writes the types below 64, and perf the rest. */
enum record_type {
	RECORD_MMAP = 1,
	RECORD_COMM = 3,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_KSYMBOL = 17,
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

/* The low bits of a record's `misc`. */
enum cpu_mode {
	MODE_UNKNOWN,
	MODE_KERNEL,
	MODE_USER,
	MODE_HYPERVISOR,
	MODE_GUEST_KERNEL,
	MODE_GUEST_USER,
};

struct perf_record {
	uint32_t type;
	uint16_t misc;
	struct fields body;
};

static inline enum cpu_mode perf_record_mode(const struct perf_record *record)
{
	return (enum cpu_mode)(record->misc & 7);
}

/* Takes a record from the front, or returns false and takes nothing unless all of it is there. */
bool perf_record_take(struct fields *fields, struct perf_record *record);

/* Fill in the first five members to start one. */
struct perf_records {
	const struct recording_file *file;
	const struct decompressor *decompressor; /* or NULL */
	bool is_big_endian;
	uint64_t next; /* the offset of the first byte that is not yet in `window` */
	uint64_t end;

	uint64_t offset; /* of the last record, or of the compressed one that it came in */
	bool is_cut;	 /* the last record was not whole */

	struct buffer window;
	size_t window_used;
	void *zstd;
	struct slice packed; /* what is left of a compressed record, in `window` */
	bool may_unpack_more;
	struct buffer unpacked;
	size_t unpacked_used;
};

/* The record is valid until the next call. Returns false at the end, and with `error` set. */
bool perf_records_next(struct perf_records *records, struct perf_record *record,
		       struct error *error);
void perf_records_free(struct perf_records *records);

/* Sets the error for a recording that is corrupt at this offset, and returns false. */
bool refuse_corrupt(struct error *error, uint64_t offset, const char *what);

#endif
