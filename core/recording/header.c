/* perf.data-file-format.txt, in perf's documentation, describes these layouts. */
#include "core/recording/header.h"

#include "core/recording/recording.h"

enum {
	PIPE_HEADER_SIZE = 16,
	FILE_HEADER_SIZE = 104,
	SECTION_SIZE = 16, /* an offset and a size */
	SHORTEST_ATTR = 64,
};

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_DESC = 12,
};

struct file_section {
	uint64_t offset;
	uint64_t size;
};

struct header_reader {
	struct header *header;
	const struct recording_file *file;
	struct error *error;
};

/* The magic is a number, so a big-endian machine writes it backwards. */
bool recording_starts(struct slice head)
{
	return slice_starts_with(head, "PERFILE2") || slice_starts_with(head, "2ELIFREP") ||
	       slice_starts_with(head, "PERFFILE");
}

static struct file_section take_section(struct fields *fields)
{
	const uint64_t offset = fields_u64(fields);

	return (struct file_section){ offset, fields_u64(fields) };
}

/* The fields have overrun if the file does not hold the whole section. */
static struct fields load(const struct header_reader *reader, struct file_section section,
			  struct buffer *buffer)
{
	const struct recording_file *file = reader->file;
	struct fields fields = { .is_big_endian = reader->header->is_big_endian, .overran = true };

	if (section.offset > file->size || section.size > file->size - section.offset ||
	    section.size > INT32_MAX)
		return fields;
	buffer_reserve(buffer, (size_t)section.size);
	if (file->read(file->context, section.offset, buffer->text, (size_t)section.size,
		       reader->error)) {
		fields.rest = (struct slice){ buffer->text, (size_t)section.size };
		fields.overran = false;
	}
	return fields;
}

static bool refuse_cut_header(struct error *error)
{
	return error_set(error, 0,
			 "this recording is cut short or corrupt before its first sample");
}

static bool read_attrs(const struct header_reader *reader, struct file_section section,
		       uint64_t entry_size)
{
	struct buffer table = { 0 }, id_buffer = { 0 };
	struct fields entries = load(reader, section, &table);
	uint64_t room = reader->file->size; /* so that the same ids are not read many times */

	if (entries.overran || entry_size < SHORTEST_ATTR + SECTION_SIZE)
		refuse_cut_header(reader->error);
	while (!error_is_set(reader->error) && entries.rest.length >= entry_size) {
		const struct fields attr = fields_part(&entries, entry_size - SECTION_SIZE);
		const struct fields ids = load(reader, take_section(&entries), &id_buffer);

		if (ids.overran || ids.rest.length > room)
			refuse_cut_header(reader->error);
		room -= ids.rest.length;
		attrs_add(&reader->header->attrs, attr, ids);
	}
	buffer_free(&table);
	buffer_free(&id_buffer);
	return !error_is_set(reader->error);
}

void header_take_feature(struct header *header, uint64_t feature, struct fields *contents)
{
	if (feature == FEATURE_OSRELEASE)
		buffer_set(&header->os_release, fields_string(contents));
	if (feature == FEATURE_EVENT_DESC)
		attrs_take_names(&header->attrs, contents);
	if (feature != FEATURE_BUILD_ID)
		return;
	for (struct perf_record record; perf_record_take(contents, &record);)
		mapped_files_take_build_id(&header->files, &record);
	contents->overran |= contents->rest.length != 0;
}

/* The bits are in longs, so on a big-endian machine their places depend on its width. */
static uint32_t take_first_features(struct fields *fields)
{
	const uint64_t always_set = 1 << FEATURE_HOSTNAME | 1 << FEATURE_ARCH;
	const uint64_t word = fields_u64(fields);

	return (uint32_t)(fields->is_big_endian && !(word & always_set) ? word >> 32 : word);
}

/* After the records stands a table, with a section for each feature whose bit is set. */
static bool read_features(const struct header_reader *reader, uint32_t bits)
{
	struct header *header = reader->header;
	struct file_section entry = { header->data_end, SECTION_SIZE };
	struct buffer buffer = { 0 };

	for (unsigned int feature = 0; feature <= FEATURE_EVENT_DESC; feature++) {
		if (!(bits >> feature & 1))
			continue;

		struct fields fields = load(reader, entry, &buffer);
		const struct file_section section = take_section(&fields);

		if (!fields.overran)
			fields = load(reader, section, &buffer);
		header->is_cut |= fields.overran;
		if (header->is_cut)
			break;
		header_take_feature(header, feature, &fields);
		if (fields.overran)
			refuse_corrupt(reader->error, section.offset,
				       "a part of its header is shorter than its contents");
		entry.offset += SECTION_SIZE;
	}
	buffer_free(&buffer);
	return !error_is_set(reader->error);
}

static bool read_file_header(const struct header_reader *reader, struct fields fields)
{
	struct header *header = reader->header;
	const uint64_t attr_size = fields_u64(&fields);
	const struct file_section attrs = take_section(&fields);
	const struct file_section data = take_section(&fields);

	take_section(&fields); /* of event types, which perf no longer writes */

	const uint32_t features = take_first_features(&fields);

	if (fields.overran || data.offset > reader->file->size)
		return refuse_cut_header(reader->error);
	/* perf writes the size last, so it is 0 if perf was killed. */
	header->is_cut = !data.size || data.size > reader->file->size - data.offset;
	header->data_start = data.offset;
	if (!header->is_cut)
		header->data_end = data.offset + data.size;
	return read_attrs(reader, attrs, attr_size) &&
	       (header->is_cut || read_features(reader, features));
}

bool header_read(struct header *header, const struct recording_file *file, struct error *error)
{
	const struct header_reader reader = { header, file, error };
	const uint64_t size = file->size < FILE_HEADER_SIZE ? file->size : FILE_HEADER_SIZE;
	struct buffer buffer = { 0 };

	*header = (struct header){ .data_start = PIPE_HEADER_SIZE, .data_end = file->size };
	attrs_start(&header->attrs);
	mapped_files_start(&header->files);

	struct fields fields = load(&reader, (struct file_section){ 0, size }, &buffer);
	const struct slice magic = fields_take(&fields, 1, sizeof(uint64_t));

	fields.is_big_endian = header->is_big_endian = slice_is(magic, "2ELIFREP");
	if (!recording_starts(magic))
		error_set(error, 0, "this is no perf.data file");
	else if (slice_is(magic, "PERFFILE"))
		error_set(
			error, 0,
			"this is the format of a perf older than 3.4; give the output of perf script");
	else if (fields_u64(&fields) != PIPE_HEADER_SIZE)
		read_file_header(&reader, fields);
	buffer_free(&buffer);
	return !error_is_set(error);
}

void header_free(struct header *header)
{
	attrs_free(&header->attrs);
	mapped_files_free(&header->files);
	buffer_free(&header->os_release);
}
