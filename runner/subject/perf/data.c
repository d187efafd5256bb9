#include "runner/subject/perf/data.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" in a little-endian file */
#define PAGE UINT64_C(0x1000)

enum {
	HEADER_SIZE = 104,
	SECTION_SIZE = 16, /* an offset and a size */
	ATTR_SIZE = PERF_ATTR_SIZE_VER2,
};

/* Bits of the header's feature map. Their sections follow the data, in this order. */
enum feature {
	FEATURE_HOSTNAME = 3, /* a perf that swaps bytes tells the map's word size by this bit */
	FEATURE_ARCH = 6,
	FEATURE_CPU_COUNT = 7,
	FEATURE_CPUID = 9,
	FEATURE_EVENT_NAMES = 12,
	FEATURE_BRANCH_STACK = 15,
	FEATURE_GROUPS = 17,
	FEATURE_LIMIT,
};

struct writer {
	struct buffer *out;
	const struct perf_data *data;
	unsigned int event_count;
	bool is_big_endian;
	bool has_branches;
};

void data_store(char *at, uint64_t value, size_t size, bool is_big_endian)
{
	for (size_t i = 0; i < size; i++)
		at[is_big_endian ? size - 1 - i : i] = (char)(value >> 8 * i);
}

static void put(const struct writer *writer, size_t offset, uint64_t value, size_t size)
{
	data_store(writer->out->text + offset, value, size, writer->is_big_endian);
}

static void add_zeros(const struct writer *writer, size_t count)
{
	while (count--)
		buffer_add_char(writer->out, '\0');
}

static void add(const struct writer *writer, uint64_t value, size_t size)
{
	add_zeros(writer, size);
	put(writer, writer->out->length - size, value, size);
}

/* Describes, at `offset`, what has been added since `start`. */
static void put_section(const struct writer *writer, size_t offset, size_t start)
{
	put(writer, offset, start, 8);
	put(writer, offset + 8, writer->out->length - start, 8);
}

static void add_padded(const struct writer *writer, const char *string)
{
	buffer_add_string(writer->out, string);
	add_zeros(writer, 8 - strlen(string) % 8);
}

static void add_counted(const struct writer *writer, const char *string)
{
	add(writer, strlen(string) / 8 * 8 + 8, 4);
	add_padded(writer, string);
}

static uint64_t id_of(unsigned int event)
{
	return event + 1;
}

/* A struct perf_event_attr, with none of its flags set. */
static void add_attr(const struct writer *writer, unsigned int event)
{
	add(writer, PERF_TYPE_HARDWARE, 4);
	add(writer, ATTR_SIZE, 4);
	add(writer, event ? PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_HW_CPU_CYCLES, 8);
	add(writer, 1, 8); /* the period */
	add(writer,
	    PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ID | PERF_SAMPLE_PERIOD |
		    (writer->has_branches ? PERF_SAMPLE_BRANCH_STACK : 0),
	    8);
	add_zeros(writer, offsetof(struct perf_event_attr, branch_sample_type) -
				  offsetof(struct perf_event_attr, read_format));
	add(writer, writer->has_branches ? PERF_SAMPLE_BRANCH_ANY : 0, 8);
}

/* Returns where the record starts, for end_record(). */
static size_t start_record(const struct writer *writer, uint32_t type)
{
	add(writer, type, 4);
	add(writer, writer->data->is_of_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
	    2);
	add_zeros(writer, 2);
	return writer->out->length - sizeof(struct perf_event_header);
}

static void end_record(const struct writer *writer, size_t start)
{
	put(writer, start + offsetof(struct perf_event_header, size), writer->out->length - start,
	    2);
}

static void add_mapping(const struct writer *writer, const struct data_mapping *mapping)
{
	const size_t start = start_record(writer, PERF_RECORD_MMAP2);

	add(writer, mapping->pid, 4);
	add(writer, mapping->pid, 4);
	add(writer, mapping->start, 8);
	add(writer, mapping->length, 8);
	add(writer, mapping->file_offset, 8);
	add_zeros(writer, 24); /* the device and the inode */
	add(writer, PROT_READ | PROT_EXEC, 4);
	add(writer, MAP_PRIVATE, 4);
	add_padded(writer, mapping->path);
	end_record(writer, start);
}

/* A big-endian compiler lays out a word's bit fields from its top. */
static uint64_t bit_field(const struct writer *writer, uint64_t value, unsigned int first,
			  unsigned int width)
{
	return value << (writer->is_big_endian ? 64 - first - width : first);
}

static void add_sample(const struct writer *writer, const struct data_sample *sample)
{
	const size_t start = start_record(writer, PERF_RECORD_SAMPLE);

	add(writer, sample->address, 8);
	add(writer, sample->pid, 4);
	add(writer, sample->pid, 4);
	add(writer, id_of(sample->event), 8);
	add(writer, sample->period, 8);
	if (writer->has_branches)
		add(writer, sample->branch_count, 8);
	for (size_t i = 0; i < sample->branch_count; i++) {
		const uint64_t predicted = bit_field(writer, 1, 1, 1);

		add(writer, sample->branches[i].from, 8);
		add(writer, sample->branches[i].to, 8);
		add(writer, predicted | bit_field(writer, sample->branches[i].cycles, 4, 16), 8);
	}
	end_record(writer, start);
}

/* Without these, perf names the events after the processor of the host that reads them. */
static void add_event_names(const struct writer *writer)
{
	add(writer, writer->event_count, 4);
	add(writer, ATTR_SIZE, 4);
	for (unsigned int event = 0; event < writer->event_count; event++) {
		add_attr(writer, event);
		add(writer, 1, 4); /* how many ids it has */
		add_counted(writer, event ? "instructions" : "cycles");
		add(writer, id_of(event), 8);
	}
}

static void add_feature(const struct writer *writer, enum feature feature)
{
	if (feature == FEATURE_HOSTNAME) {
		add_counted(writer, "xanno");
	} else if (feature == FEATURE_ARCH) {
		add_counted(writer, writer->data->uname);
	} else if (feature == FEATURE_CPU_COUNT) {
		add(writer, 1, 4); /* processors in all, and online */
		add(writer, 1, 4);
	} else if (feature == FEATURE_CPUID) {
		add_counted(writer, writer->data->cpuid);
	} else if (feature == FEATURE_EVENT_NAMES) {
		add_event_names(writer);
	} else if (feature == FEATURE_GROUPS) {
		add(writer, 1, 4); /* how many groups; then the name, the leader and the size */
		add_counted(writer, "{anon_group}");
		add(writer, 0, 4);
		add(writer, writer->event_count, 4);
	}
}

/* A table with a section for each feature, then their contents. Returns the feature map. */
static uint32_t add_features(const struct writer *writer)
{
	const uint32_t map = 1U << FEATURE_HOSTNAME | 1U << FEATURE_ARCH | 1U << FEATURE_CPU_COUNT |
			     1U << FEATURE_EVENT_NAMES |
			     (writer->data->cpuid ? 1U << FEATURE_CPUID : 0) |
			     (writer->has_branches ? 1U << FEATURE_BRANCH_STACK : 0) |
			     (writer->event_count > 1 ? 1U << FEATURE_GROUPS : 0);
	size_t entry = writer->out->length;

	add_zeros(writer, (size_t)__builtin_popcount(map) * SECTION_SIZE);
	for (enum feature feature = 0; feature < FEATURE_LIMIT; feature++) {
		const size_t start = writer->out->length;

		if (!(map >> feature & 1))
			continue;
		add_feature(writer, feature);
		put_section(writer, entry, start);
		entry += SECTION_SIZE;
	}
	return map;
}

void perf_data_build(struct buffer *out, const struct perf_data *data)
{
	/* Where the header's fields are, after its magic number and its size. */
	enum {
		ATTR_SIZE_AT = 16,
		ATTRS_AT = 24,
		DATA_AT = 40,
		FEATURES_AT = 72,
	};
	struct writer writer = { out, data, data->event_count ? data->event_count : 1,
				 .is_big_endian = data->order ?
							  data->order == ORDER_BIG :
							  __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

	for (size_t i = 0; i < data->sample_count; i++)
		writer.has_branches |= data->samples[i].branch_count > 0;
	out->length = 0;
	add(&writer, MAGIC, 8);
	add(&writer, HEADER_SIZE, 8);
	add_zeros(&writer, HEADER_SIZE - out->length);
	put(&writer, ATTR_SIZE_AT, ATTR_SIZE + SECTION_SIZE, 8);
	for (unsigned int event = 0; event < writer.event_count; event++)
		add(&writer, id_of(event), 8);

	size_t start = out->length;

	for (unsigned int event = 0; event < writer.event_count; event++) {
		add_attr(&writer, event);
		add(&writer, HEADER_SIZE + 8 * event, 8); /* the section with its id */
		add(&writer, 8, 8);
	}
	put_section(&writer, ATTRS_AT, start);
	start = out->length;
	for (size_t i = 0; i < data->mapping_count; i++)
		add_mapping(&writer, &data->mappings[i]);
	for (size_t i = 0; i < data->sample_count; i++)
		add_sample(&writer, &data->samples[i]);
	put_section(&writer, DATA_AT, start);
	put(&writer, FEATURES_AT, add_features(&writer), 8);
}

struct data_mapping data_map_segment(uint64_t address, uint64_t file_offset, uint64_t size)
{
	/* The segment of `ld -N` is not aligned as its address is. */
	const uint64_t lead = address % PAGE == file_offset % PAGE ? address % PAGE : 0;
	const uint64_t start = address - lead;
	const uint64_t length = (lead + size + PAGE - 1) / PAGE * PAGE;

	return (struct data_mapping){
		.start = start,
		.length = length && length <= UINT64_MAX - start ? length : UINT64_MAX - start,
		.file_offset = file_offset - lead,
	};
}
