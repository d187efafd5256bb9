/* perf_event_open(2) describes these layouts, and has the same names with PERF_ before them. */
#include "core/recording/attrs.h"

#include "core/base/clean.h"

#include <inttypes.h>

enum {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_IDENTIFIER = 1 << 16,

	FORMAT_TOTAL_TIMES = 3 << 0,
	FORMAT_ID = 1 << 2,
	FORMAT_GROUP = 1 << 3,
	FORMAT_LOST = 1 << 4,

	SAMPLE_BRANCH_ANY = 1 << 3,
	SAMPLE_BRANCH_CALL_STACK = 1 << 11,
	SAMPLE_BRANCH_HW_INDEX = 1 << 17,
};

/* The places of an attr's flags. */
enum {
	FLAG_INHERIT = 1,
	FLAG_EXCLUDE_USER = 4,
	FLAG_EXCLUDE_KERNEL = 5,
	FLAG_FREQ = 10,
	FLAG_SAMPLE_ID_ALL = 18,
};

enum {
	WORD = 8,
	FIRST_ATTR_SIZE = 64,
	UPDATE_OF_NAME = 2,
};

void attrs_start(struct attrs *attrs)
{
	*attrs = (struct attrs){ .ids = { .item_size = sizeof(size_t) } };
}

void attrs_free(struct attrs *attrs)
{
	free(attrs->list.items);
	table_free(&attrs->ids);
	arena_free(&attrs->names);
}

static void set_name(struct attrs *attrs, size_t index, struct slice name)
{
	struct buffer clean = { 0 };

	clean_add_name(&clean, name);
	if (index < attrs->list.count && clean.length)
		attrs->list.items[index].name = arena_copy(&attrs->names, buffer_slice(&clean));
	buffer_free(&clean);
}

/* For a recording that lacks the names, as one that was cut short does. */
static void add_default_name(struct buffer *name, uint32_t type, uint64_t config)
{
	static const char *const names[][10] = {
		{ "cycles", "instructions", "cache-references", "cache-misses", "branches",
		  "branch-misses", "bus-cycles", "stalled-cycles-frontend",
		  "stalled-cycles-backend", "ref-cycles" },
		{ "cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
		  "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy" },
	};

	if (type < ARRAY_SIZE(names) && config < ARRAY_SIZE(names[0]))
		buffer_add_string(name, names[type][config]);
	else
		buffer_printf(name, "%" PRIu32 "/config=0x%" PRIx64 "/", type, config);
}

/* An older attr lacks the later fields, which then read as zero. */
void attrs_add(struct attrs *attrs, struct fields attr, struct fields ids)
{
	struct attr *added = LIST_ADD(&attrs->list);
	struct buffer name = { 0 };
	const uint32_t type = fields_u32(&attr);

	fields_u32(&attr); /* its size */
	add_default_name(&name, type, fields_u64(&attr));
	added->period = fields_u64(&attr);
	added->sample_type = fields_u64(&attr);
	added->read_format = fields_u64(&attr);

	const uint64_t flags = fields_u64(&attr);

	fields_take(&attr, 3, WORD); /* the wakeup, the breakpoint's type, config1 and config2 */
	added->branch_sample_type = fields_u64(&attr);
	added->is_inherited = fields_bits(&attr, flags, FLAG_INHERIT, 1);
	added->has_trailers = fields_bits(&attr, flags, FLAG_SAMPLE_ID_ALL, 1);
	if (fields_bits(&attr, flags, FLAG_FREQ, 1))
		added->period = 1;
	if (fields_bits(&attr, flags, FLAG_EXCLUDE_KERNEL, 1))
		buffer_add_string(&name, ":u");
	else if (fields_bits(&attr, flags, FLAG_EXCLUDE_USER, 1))
		buffer_add_string(&name, ":k");
	set_name(attrs, attrs->list.count - 1, buffer_slice(&name));
	buffer_free(&name);
	while (ids.rest.length >= WORD) {
		const uint64_t id[] = { fields_u64(&ids) };
		size_t *index = table_item(&attrs->ids, table_add(&attrs->ids, NUMBERS_KEY(id)));

		*index = attrs->list.count - 1;
	}
}

void attrs_take_record(struct attrs *attrs, struct fields *body)
{
	struct fields head = *body;

	fields_u32(&head); /* its type */

	const uint32_t size = fields_u32(&head);
	const struct fields attr = fields_part(body, size ? size : FIRST_ATTR_SIZE);

	attrs_add(attrs, attr, *body);
}

static size_t index_of(const struct attrs *attrs, uint64_t id, size_t otherwise)
{
	const uint64_t key[] = { id };
	const uint32_t number = table_find(&attrs->ids, NUMBERS_KEY(key));

	return number ? *(const size_t *)table_item(&attrs->ids, number) : otherwise;
}

void attrs_take_names(struct attrs *attrs, struct fields *feature)
{
	const uint32_t count = fields_u32(feature);
	const uint32_t attr_size = fields_u32(feature);

	for (uint32_t i = 0; i < count && !feature->overran; i++) {
		fields_take(feature, attr_size, 1);

		const uint32_t id_count = fields_u32(feature);
		const struct slice name = fields_string(feature);
		struct fields ids = fields_part(feature, (uint64_t)id_count * WORD);

		set_name(attrs, id_count ? index_of(attrs, fields_u64(&ids), i) : i, name);
	}
}

void attrs_take_update(struct attrs *attrs, struct fields *body)
{
	const uint64_t type = fields_u64(body);
	const uint64_t id = fields_u64(body);

	if (type == UPDATE_OF_NAME)
		set_name(attrs, index_of(attrs, id, SIZE_MAX), fields_name(body));
}

/* What perf itself adds to a recording has the id 0, and the first event's layout. */
const struct attr *attrs_find(const struct attrs *attrs, uint64_t id)
{
	const size_t index = id && attrs->list.count > 1 ? index_of(attrs, id, SIZE_MAX) : 0;

	return index < attrs->list.count ? &attrs->list.items[index] : NULL;
}

bool attrs_have_times(const struct attrs *attrs)
{
	for (size_t i = 0; i < attrs->list.count; i++)
		if (!attrs->list.items[i].has_trailers ||
		    !(attrs->list.items[i].sample_type & SAMPLE_TIME))
			return false;
	return true;
}

static size_t count_bits(uint64_t bits)
{
	return (size_t)__builtin_popcountll(bits);
}

/* The word of a record that has so many words after it, or 0. */
static uint64_t word_before(struct fields body, size_t words_after)
{
	const size_t size = (words_after + 1) * WORD;

	if (size > body.rest.length)
		return 0;
	fields_take(&body, body.rest.length - size, 1);
	return fields_u64(&body);
}

/* Events that differ in their layouts all have an identifier, which ends the trailer. */
uint64_t attrs_trailer_time(const struct attrs *attrs, const struct perf_record *record)
{
	const uint64_t after_time = SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER;
	const struct attr *attr = attrs_find(attrs, 0);

	if (attr && attr->sample_type & SAMPLE_IDENTIFIER)
		attr = attrs_find(attrs, word_before(record->body, 0));
	return attr ? word_before(record->body, count_bits(attr->sample_type & after_time)) : 0;
}

bool attr_records_call_stack(const struct attr *attr)
{
	return attr->branch_sample_type & SAMPLE_BRANCH_CALL_STACK;
}

bool attr_records_every_branch(const struct attr *attr)
{
	return attr->branch_sample_type & SAMPLE_BRANCH_ANY;
}

/* The id has the same place in the samples of all events. */
static const struct attr *attr_of_sample(const struct attrs *attrs, struct fields body)
{
	const uint64_t before_id = SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR;
	const struct attr *first = attrs_find(attrs, 0);

	if (attrs->list.count < 2 || !(first->sample_type & (SAMPLE_IDENTIFIER | SAMPLE_ID)))
		return first;
	if (!(first->sample_type & SAMPLE_IDENTIFIER))
		fields_take(&body, count_bits(first->sample_type & before_id), WORD);
	return attrs_find(attrs, fields_u64(&body));
}

static size_t times_size(const struct attr *attr)
{
	return WORD * count_bits(attr->read_format & FORMAT_TOTAL_TIMES);
}

/* A group has the times once before its counters, and a lone counter has them after its value. */
static void take_counters(struct fields *body, struct perf_sample *sample)
{
	const uint64_t format = sample->attr->read_format;
	const size_t size = WORD * (1 + count_bits(format & (FORMAT_ID | FORMAT_LOST)));
	const uint64_t count = format & FORMAT_GROUP ? fields_u64(body) : 1;
	struct slice counters;

	if (format & FORMAT_GROUP) {
		fields_take(body, times_size(sample->attr), 1);
		counters = fields_take(body, count, size);
	} else {
		counters = fields_take(body, 1, size + times_size(sample->attr));
	}
	if (format & FORMAT_ID)
		sample->counters.rest = counters;
}

static void take_branches(struct fields *body, struct perf_sample *sample)
{
	const uint64_t count = fields_u64(body);

	if (sample->attr->branch_sample_type & SAMPLE_BRANCH_HW_INDEX)
		fields_u64(body);
	sample->branches.rest = fields_take(body, count, 3 * WORD);
}

void attrs_take_sample(const struct attrs *attrs, struct fields *body, struct perf_sample *sample)
{
	const struct fields none = { .is_big_endian = body->is_big_endian };

	*sample = (struct perf_sample){ attr_of_sample(attrs, *body), .pid = UINT32_MAX,
					.counters = none, .branches = none };
	if (!sample->attr)
		return;

	const uint64_t type = sample->attr->sample_type;
	const uint64_t before_period = SAMPLE_ADDR | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU;

	if (type & SAMPLE_IDENTIFIER)
		fields_u64(body);
	if (type & SAMPLE_IP)
		sample->address = fields_u64(body);
	if (type & SAMPLE_TID) {
		sample->pid = fields_u32(body);
		sample->tid = fields_u32(body);
	}
	if (type & SAMPLE_TIME)
		sample->time = fields_u64(body);
	fields_take(body, count_bits(type & before_period), WORD);
	sample->period = type & SAMPLE_PERIOD ? fields_u64(body) : sample->attr->period;
	if (type & SAMPLE_READ)
		take_counters(body, sample);
	if (type & SAMPLE_CALLCHAIN)
		fields_take(body, fields_u64(body), WORD);
	if (type & SAMPLE_RAW)
		fields_take(body, fields_u32(body), 1);
	if (type & SAMPLE_BRANCH_STACK)
		take_branches(body, sample);
}

bool sample_take_counter(struct perf_sample *sample, uint64_t *id, uint64_t *value)
{
	struct fields *counters = &sample->counters;

	if (!counters->rest.length)
		return false;
	*value = fields_u64(counters);
	if (!(sample->attr->read_format & FORMAT_GROUP))
		fields_take(counters, times_size(sample->attr), 1);
	*id = fields_u64(counters);
	if (sample->attr->read_format & FORMAT_LOST)
		fields_u64(counters);
	return true;
}

bool sample_take_branch(struct perf_sample *sample, uint64_t *from, uint64_t *to, uint32_t *cycles)
{
	struct fields *branches = &sample->branches;

	if (!branches->rest.length)
		return false;
	*from = fields_u64(branches);
	*to = fields_u64(branches);
	*cycles = fields_bits(branches, fields_u64(branches), 4, 16);
	return true;
}
