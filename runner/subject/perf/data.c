#include "runner/subject/perf/data.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" on a little-endian host */
#define EVENT_ID 1
#define PAGE UINT64_C(0x1000)

/* Bits of the header's feature map. Their sections follow the data, in this order. */
enum {
	FEATURE_ARCH = 1 << 6,
	FEATURE_CPU_COUNT = 1 << 7,
	FEATURE_BRANCH_STACK = 1 << 15,
};

struct file_section {
	uint64_t offset;
	uint64_t size;
};

struct file_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;
	struct file_section attrs;
	struct file_section data;
	struct file_section event_types;
	uint64_t features[4];
};

static void add_raw(struct buffer *out, const void *bytes, size_t size)
{
	buffer_add(out, (struct slice){ bytes, size });
}

static void add_u32(struct buffer *out, uint32_t value)
{
	add_raw(out, &value, sizeof(value));
}

static void add_u64(struct buffer *out, uint64_t value)
{
	add_raw(out, &value, sizeof(value));
}

static void patch(struct buffer *out, size_t offset, const void *bytes, size_t size)
{
	memcpy(out->text + offset, bytes, size);
}

static size_t padded_size(const char *string)
{
	return strlen(string) / 8 * 8 + 8;
}

static void add_padded(struct buffer *out, const char *string)
{
	buffer_add_string(out, string);
	add_u64(out, 0);
	out->length -= strlen(string) % 8;
}

static void add_attr(struct buffer *out, bool has_branches)
{
	const struct file_section id = { sizeof(struct file_header), sizeof(uint64_t) };
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = PERF_ATTR_SIZE_VER2,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 1,
		.sample_type =
			PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ID | PERF_SAMPLE_PERIOD,
	};

	if (has_branches) {
		attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	}
	add_raw(out, &attr, attr.size);
	add_raw(out, &id, sizeof(id));
}

/* Returns where the record starts, for end_record(). */
static size_t start_record(struct buffer *out)
{
	add_u64(out, 0);
	return out->length - sizeof(struct perf_event_header);
}

static void end_record(struct buffer *out, size_t start, uint32_t type)
{
	const struct perf_event_header header = { type, PERF_RECORD_MISC_USER,
						  (uint16_t)(out->length - start) };

	patch(out, start, &header, sizeof(header));
}

static void add_mapping(struct buffer *out, const struct data_mapping *mapping)
{
	static const uint64_t device_and_inode[3];
	const size_t start = start_record(out);

	add_u32(out, mapping->pid);
	add_u32(out, mapping->pid);
	add_u64(out, mapping->start);
	add_u64(out, mapping->length);
	add_u64(out, mapping->file_offset);
	add_raw(out, device_and_inode, sizeof(device_and_inode));
	add_u32(out, PROT_READ | PROT_EXEC);
	add_u32(out, MAP_PRIVATE);
	add_padded(out, mapping->path);
	end_record(out, start, PERF_RECORD_MMAP2);
}

static void add_sample(struct buffer *out, const struct data_sample *sample, bool has_branches)
{
	const size_t start = start_record(out);

	add_u64(out, sample->address);
	add_u32(out, sample->pid);
	add_u32(out, sample->pid);
	add_u64(out, EVENT_ID);
	add_u64(out, sample->period);
	if (has_branches)
		add_u64(out, sample->branch_count);
	for (size_t i = 0; i < sample->branch_count; i++) {
		const struct perf_branch_entry entry = {
			.from = sample->branches[i].from,
			.to = sample->branches[i].to,
			.predicted = 1,
			.cycles = sample->branches[i].cycles,
		};

		add_raw(out, &entry, sizeof(entry));
	}
	end_record(out, start, PERF_RECORD_SAMPLE);
}

/* A table with a section for each feature, then their contents. That of branch stacks is empty. */
static void add_features(struct buffer *out, const char *uname, bool has_branches)
{
	const size_t table_size = (has_branches ? 3 : 2) * sizeof(struct file_section);
	const struct file_section arch = { out->length + table_size,
					   sizeof(uint32_t) + padded_size(uname) };
	const struct file_section cpus = { arch.offset + arch.size, 2 * sizeof(uint32_t) };
	const struct file_section table[] = { arch, cpus, { cpus.offset + cpus.size, 0 } };

	add_raw(out, table, table_size);
	add_u32(out, (uint32_t)padded_size(uname));
	add_padded(out, uname);
	add_u32(out, 1); /* processors in all, and online */
	add_u32(out, 1);
}

void perf_data_build(struct buffer *out, const struct perf_data *data)
{
	struct file_header header = {
		.magic = MAGIC,
		.size = sizeof(header),
		.attr_size = PERF_ATTR_SIZE_VER2 + sizeof(struct file_section),
	};
	bool has_branches = false;

	for (size_t i = 0; i < data->sample_count; i++)
		has_branches |= data->samples[i].branch_count > 0;
	header.features[0] =
		FEATURE_ARCH | FEATURE_CPU_COUNT | (has_branches ? FEATURE_BRANCH_STACK : 0);
	out->length = 0;
	buffer_add_blanks(out, sizeof(header));
	add_u64(out, EVENT_ID);
	header.attrs = (struct file_section){ out->length, header.attr_size };
	add_attr(out, has_branches);
	header.data.offset = out->length;
	for (size_t i = 0; i < data->mapping_count; i++)
		add_mapping(out, &data->mappings[i]);
	for (size_t i = 0; i < data->sample_count; i++)
		add_sample(out, &data->samples[i], has_branches);
	header.data.size = out->length - header.data.offset;
	add_features(out, data->uname, has_branches);
	patch(out, 0, &header, sizeof(header));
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
