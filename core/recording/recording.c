/*
 * The first pass collects the mappings, and the second counts each sample where its process had its
 * address mapped at the time. So no sample is ever held, in whatever order they come.
 */
#include "core/recording/recording.h"

#include "core/recording/header.h"

#include <inttypes.h>

enum {
	MISC_COMM_EXEC = 1 << 13,
	MISC_FORK_EXEC = 1 << 13, /* perf made it up for a process that was running already */
};

struct reader {
	struct profile *profile;
	struct recording *recording;
	struct error *error;
	struct header header;
	struct processes processes;
	bool has_times;
	uint64_t record_count;

	uint8_t *events; /* for each attr, 1 more than its event in the profile; or 0 */
	struct moment first_samples[EVENT_LIMIT];
	struct table counters; /* under leader sampling, the last value of each */
	ARRAY_OF(struct taken_branch) branches;
	uint32_t unmapped[MODE_GUEST_USER + 1]; /* the dso for each mode, once there is one */
	uint64_t strays;			/* samples of no known event */
};

/* Where a sample's addresses are looked up. */
struct context {
	enum cpu_mode mode;
	const struct address_space *own;
	const struct address_space *other; /* the kernel's for a process, and the other way round */
};

typedef bool record_visitor(struct reader *reader, struct perf_record *record);

static bool read_records(struct reader *reader, record_visitor *visit)
{
	struct header *header = &reader->header;
	const struct recording *recording = reader->recording;

	reader->record_count = 0;
	for (size_t i = 0; i < recording->file_count && !error_is_set(reader->error); i++) {
		const struct recording_file *file = &recording->files[i];
		struct perf_records records = { file, recording->decompressor,
						header->is_big_endian, i ? 0 : header->data_start,
						.end = i ? file->size : header->data_end };

		for (struct perf_record record;
		     perf_records_next(&records, &record, reader->error);) {
			reader->record_count++;
			if (!visit(reader, &record) ||
			    (record.body.overran &&
			     !refuse_corrupt(reader->error, records.offset,
					     "a record is shorter than its contents")))
				break;
		}
		if (records.is_cut && records.end < file->size)
			refuse_corrupt(reader->error, records.offset,
				       "a record runs past the end of the data");
		header->is_cut |= records.is_cut;
		perf_records_free(&records);
	}
	return !error_is_set(reader->error);
}

/* A new thread shares its process's mappings, so it changes nothing. */
static bool take_fork(struct perf_record *record, struct change *change)
{
	change->kind = record->misc & MISC_FORK_EXEC ? CHANGE_EXEC : CHANGE_FORK;
	change->process = fields_u32(&record->body);
	change->parent = fields_u32(&record->body);
	return change->process != change->parent && change->process == fields_u32(&record->body);
}

static bool take_change(struct reader *reader, struct perf_record *record, struct change *change)
{
	switch (record->type) {
	case RECORD_MMAP:
	case RECORD_MMAP2:
		return mapped_files_take_mmap(&reader->header.files, record, change);
	case RECORD_KSYMBOL:
		return mapped_files_take_ksymbol(&reader->header.files, record, change);
	case RECORD_FORK:
		return take_fork(record, change);
	case RECORD_COMM:
		change->kind = CHANGE_EXEC;
		change->process = fields_u32(&record->body);
		return record->misc & MISC_COMM_EXEC;
	default:
		return false;
	}
}

static bool collect(struct reader *reader, struct perf_record *record)
{
	struct header *header = &reader->header;
	const struct perf_record whole = *record;
	struct change change = { .kind = CHANGE_MAP };

	if (record->type == RECORD_SAMPLE)
		return true;
	if (record->type == RECORD_ATTR)
		attrs_take_record(&header->attrs, &record->body);
	if (record->type == RECORD_EVENT_UPDATE)
		attrs_take_update(&header->attrs, &record->body);
	if (record->type == RECORD_BUILD_ID)
		mapped_files_take_build_id(&header->files, record);
	if (record->type == RECORD_FEATURE)
		header_take_feature(header, fields_u64(&record->body), &record->body);
	reader->recording->has_trace |= record->type == RECORD_AUXTRACE;
	if (take_change(reader, record, &change)) {
		change.moment = (struct moment){ attrs_trailer_time(&header->attrs, &whole),
						 reader->record_count };
		*LIST_ADD(&reader->processes.changes) = change;
	}
	return true;
}

static uint32_t unmapped_dso(struct reader *reader, enum cpu_mode mode)
{
	const bool is_guest = mode >= MODE_GUEST_KERNEL;
	const struct slice name = slice_of(is_guest ? "[guest]" : "[unknown]");
	uint32_t *dso = &reader->unmapped[is_guest ? MODE_GUEST_USER : MODE_UNKNOWN];

	if (!*dso)
		*dso = profile_add_dso(
			reader->profile,
			&(struct dso){ name, name, .kind = is_guest ? DSO_GUEST : DSO_UNMAPPED });
	return *dso;
}

/* A branch does not say on which side of a system call each of its ends is. */
static struct site site_at(struct reader *reader, const struct context *context, uint64_t address,
			   bool is_branch)
{
	const struct mapping *mapping =
		processes_mapping(&reader->processes, context->own, address);

	if (!mapping && is_branch)
		mapping = processes_mapping(&reader->processes, context->other, address);
	if (!mapping)
		return (struct site){ .dso = unmapped_dso(reader, context->mode) };
	return (struct site){
		.dso = mapped_files_dso(&reader->header.files, mapping->file, reader->profile),
		.address = address,
		.file_offset = address - mapping->bias,
		.has_address = true,
		.has_file_offset = true,
	};
}

static bool find_event(struct reader *reader, const struct attr *attr, struct moment moment,
		       uint8_t *event)
{
	uint8_t *known = &reader->events[attr - reader->header.attrs.list.items];
	const size_t count = reader->profile->event_count;

	if (!*known && !profile_find_event(reader->profile, attr->name, event, reader->error))
		return false;
	if (!*known)
		*known = (uint8_t)(*event + 1);
	*event = (uint8_t)(*known - 1);
	if (*event == count || moment_compare(moment, reader->first_samples[*event]) < 0)
		reader->first_samples[*event] = moment;
	return true;
}

static bool count_for(struct reader *reader, const struct perf_sample *sample,
		      const struct attr *attr, struct site *site, uint64_t period)
{
	const struct moment moment = { sample->time, reader->record_count };

	if (!attr) {
		reader->strays++;
		return true;
	}
	if (!find_event(reader, attr, moment, &site->event))
		return false;
	if (!reader->branches.count)
		return profile_add_sample(reader->profile, site, period, reader->error);
	return profile_add_branches(reader->profile, site->event, reader->branches.items,
				    reader->branches.count, attr_records_every_branch(sample->attr),
				    reader->error);
}

/* Under leader sampling, each event of the group counts for what it has risen by. */
static bool count_counters(struct reader *reader, struct perf_sample *sample, struct site *site)
{
	struct table *counters = &reader->counters;

	for (uint64_t id, value; sample_take_counter(sample, &id, &value);) {
		const uint64_t key[] = { id, sample->attr->is_inherited ? sample->tid : 0 };
		uint64_t *last = table_item(counters, table_add(counters, NUMBERS_KEY(key)));
		const uint64_t rise = value > *last ? value - *last : 0;

		*last = value;
		if (rise &&
		    !count_for(reader, sample, attrs_find(&reader->header.attrs, id), site, rise))
			return false;
	}
	return true;
}

static bool count_sample(struct reader *reader, struct perf_record *record)
{
	struct perf_sample sample;

	if (record->type != RECORD_SAMPLE)
		return true;
	attrs_take_sample(&reader->header.attrs, &record->body, &sample);
	if (!sample.attr)
		return count_for(reader, &sample, NULL, NULL, 0);
	if (!reader->has_times)
		sample.time = 0;

	const struct processes *processes = &reader->processes;
	const struct moment moment = { sample.time, reader->record_count };
	const uint64_t owners[] = { sample.pid, KERNEL_PROCESS };
	struct context context = { .mode = perf_record_mode(record) };
	const bool in_kernel = context.mode == MODE_KERNEL;

	if (in_kernel || context.mode == MODE_USER)
		context.own = processes_space(processes, owners[in_kernel], moment);
	if (context.mode <= MODE_USER && sample.branches.rest.length)
		context.other = processes_space(processes, owners[!in_kernel], moment);

	struct site site = site_at(reader, &context, sample.address, false);
	uint64_t from = 0, to = 0;

	reader->branches.count = 0;
	for (uint32_t cycles; !attr_records_call_stack(sample.attr) &&
			      sample_take_branch(&sample, &from, &to, &cycles);) {
		struct taken_branch *branch = LIST_ADD(&reader->branches);

		branch->from = site_at(reader, &context, from, true);
		branch->to = site_at(reader, &context, to, true);
		branch->cycles = cycles;
	}
	return sample.counters.rest.length ?
		       count_counters(reader, &sample, &site) :
		       count_for(reader, &sample, sample.attr, &site, sample.period);
}

static void replay(struct reader *reader)
{
	const struct processes *processes = &reader->processes;

	reader->has_times = attrs_have_times(&reader->header.attrs);
	processes_replay(&reader->processes, reader->has_times);
	for (size_t i = 0; i < processes->changes.count; i++)
		if (processes->changes.items[i].mapping.file)
			mapped_files_note_use(&reader->header.files,
					      processes->changes.items[i].mapping.file);
}

/* The columns stand in the order of their first samples in time, as perf script prints them. */
static void order_events(struct reader *reader)
{
	const size_t count = reader->profile->event_count;
	uint8_t places[EVENT_LIMIT] = { 0 };

	for (size_t event = 0; event < count; event++) {
		for (size_t other = 0; other < count; other++) {
			const int order = moment_compare(reader->first_samples[other],
							 reader->first_samples[event]);

			if (order < 0 || (!order && other < event))
				places[event]++;
		}
	}
	profile_move_events(reader->profile, places);
}

static void conclude(struct reader *reader, struct error *warning)
{
	struct profile *profile = reader->profile;

	order_events(reader);
	profile->is_recorded = true;
	profile->os_release = arena_copy(&profile->text, buffer_slice(&reader->header.os_release));
	if (reader->header.is_cut)
		error_set(warning, 0,
			  "warning: this recording is cut short, so it lacks its last samples and "
			  "any build ids that perf writes at the end");
	if (reader->strays)
		error_set(warning, 0,
			  "warning: skipped %" PRIu64 " sample%s of an event that is not described",
			  reader->strays, reader->strays == 1 ? "" : "s");
}

bool profile_read_recording(struct profile *profile, struct recording *recording,
			    struct error *warning, struct error *error)
{
	struct reader reader = { profile, recording, error,
				 .counters = { .item_size = sizeof(uint64_t) } };

	if (header_read(&reader.header, recording->files, error) &&
	    read_records(&reader, collect)) {
		replay(&reader);
		reader.events = xcalloc(reader.header.attrs.list.count, sizeof(*reader.events));
		if (read_records(&reader, count_sample))
			conclude(&reader, warning);
	}
	header_free(&reader.header);
	processes_free(&reader.processes);
	table_free(&reader.counters);
	free(reader.branches.items);
	free(reader.events);
	return !error_is_set(error);
}
