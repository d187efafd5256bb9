#include "core/recording/perf_records.h"

#include <inttypes.h>

enum {
	RECORD_HEADER_SIZE = 8,
	WINDOW_SIZE = 128 * 1024, /* a record's size has 16 bits */
};

bool refuse_corrupt(struct error *error, uint64_t offset, const char *what)
{
	return error_set(error, 0, "this recording is corrupt at byte %" PRIu64 ": %s", offset,
			 what);
}

static size_t take_header(struct fields *fields, struct perf_record *record)
{
	record->type = fields_u32(fields);
	record->misc = fields_u16(fields);
	return fields_u16(fields);
}

bool perf_record_take(struct fields *fields, struct perf_record *record)
{
	struct fields rest = *fields;
	const size_t size = take_header(&rest, record);

	if (size < RECORD_HEADER_SIZE || size > fields->rest.length)
		return false;
	record->body = fields_part(&rest, size - RECORD_HEADER_SIZE);
	*fields = rest;
	return true;
}

/* Takes the next record of a buffer. If there is none, moves what is left to the front. */
static bool take_buffered(const struct perf_records *records, struct buffer *buffer, size_t *used,
			  struct perf_record *record, struct error *error)
{
	if (!buffer->length)
		return false;

	struct fields rest = { slice_skip(buffer_slice(buffer), *used), records->is_big_endian,
			       false };
	const size_t left = rest.rest.length;

	if (perf_record_take(&rest, record)) {
		*used = buffer->length - rest.rest.length;
		return true;
	}
	if (left >= RECORD_HEADER_SIZE && take_header(&rest, record) < RECORD_HEADER_SIZE)
		return refuse_corrupt(error, records->offset,
				      "a record is shorter than its header");
	memmove(buffer->text, buffer->text + *used, left);
	buffer->length = left;
	*used = 0;
	return false;
}

static bool take_from_file(struct perf_records *records, struct perf_record *record,
			   struct error *error)
{
	struct buffer *window = &records->window;

	records->offset = records->next - (window->length - records->window_used);
	while (!take_buffered(records, window, &records->window_used, record, error)) {
		const uint64_t left = records->end - records->next;
		const size_t size = left < WINDOW_SIZE ? (size_t)left : WINDOW_SIZE;

		if (!size || error_is_set(error)) {
			records->is_cut |= window->length || records->unpacked.length;
			return false;
		}
		buffer_reserve(window, size);
		if (!records->file->read(records->file->context, records->next,
					 window->text + window->length, size, error))
			return false;
		window->length += size;
		records->next += size;
	}
	return true;
}

/* Two kinds of record are followed by data that their size leaves out. */
static void skip_payload(struct perf_records *records, struct perf_record record)
{
	const size_t buffered = records->window.length - records->window_used;
	uint64_t size = record.type == RECORD_AUXTRACE	   ? fields_u64(&record.body) :
			record.type == RECORD_TRACING_DATA ? fields_u32(&record.body) :
							     0;

	if (size <= buffered) {
		records->window_used += (size_t)size;
		return;
	}
	records->window_used = records->window.length;
	size -= buffered;
	records->is_cut = size > records->end - records->next;
	records->next = records->is_cut ? records->end : records->next + size;
}

static bool start_unpacking(struct perf_records *records, struct perf_record *record,
			    struct error *error)
{
	struct fields *body = &record->body;

	if (!records->decompressor)
		return error_set(error, 0, "this build has no libzstd; record without -z");
	if (!records->zstd)
		records->zstd = records->decompressor->open();
	/* The newer kind is padded, and so says how much of it is data. */
	records->packed = record->type == RECORD_COMPRESSED ?
				  body->rest :
				  fields_take(body, fields_u64(body), 1);
	records->may_unpack_more = true;
	return !body->overran ||
	       refuse_corrupt(error, records->offset, "a record is shorter than its data");
}

static bool unpack_more(struct perf_records *records, struct error *error)
{
	const size_t before = records->unpacked.length;

	if (!records->decompressor->step(records->zstd, &records->packed, &records->unpacked,
					 WINDOW_SIZE))
		return refuse_corrupt(error, records->offset, "zstd cannot unpack a record");
	records->may_unpack_more =
		records->packed.length || records->unpacked.length - before == WINDOW_SIZE;
	return true;
}

bool perf_records_next(struct perf_records *records, struct perf_record *record,
		       struct error *error)
{
	while (!take_buffered(records, &records->unpacked, &records->unpacked_used, record,
			      error)) {
		if (error_is_set(error))
			return false;
		if (records->may_unpack_more) {
			if (!unpack_more(records, error))
				return false;
			continue;
		}
		if (!take_from_file(records, record, error))
			return false;
		if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2) {
			skip_payload(records, *record);
			return true;
		}
		if (!start_unpacking(records, record, error))
			return false;
	}
	return true;
}

void perf_records_free(struct perf_records *records)
{
	if (records->zstd)
		records->decompressor->close(records->zstd);
	buffer_free(&records->window);
	buffer_free(&records->unpacked);
}
