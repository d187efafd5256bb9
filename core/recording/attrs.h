/* A recording's events. Each has a perf_event_attr, which gives the layout of its records. */
#ifndef CORE_RECORDING_ATTRS_H
#define CORE_RECORDING_ATTRS_H

#include "core/base/table.h"
#include "core/recording/perf_records.h"

struct attr {
	struct slice name;
	uint64_t period;
	uint64_t sample_type;
	uint64_t read_format;
	uint64_t branch_sample_type;
	bool is_inherited;
	bool has_trailers; /* sample_id_all: its other records end in some of a sample's fields */
};

/* Start one with attrs_start(). */
struct attrs {
	ARRAY_OF(struct attr) list;
	struct table ids; /* the index in `list` for each id that records may have */
	struct arena names;
};

void attrs_start(struct attrs *attrs);
void attrs_free(struct attrs *attrs);

/* Adds a perf_event_attr of any version, and the ids that stand for it. */
void attrs_add(struct attrs *attrs, struct fields attr, struct fields ids);

/* Take the body of a pipe's ATTR, the EVENT_DESC feature, and the body of an EVENT_UPDATE. */
void attrs_take_record(struct attrs *attrs, struct fields *body);
void attrs_take_names(struct attrs *attrs, struct fields *feature);
void attrs_take_update(struct attrs *attrs, struct fields *body);

/* The event that an id stands for, or NULL. */
const struct attr *attrs_find(const struct attrs *attrs, uint64_t id);

/* Whether every record tells its time. If not, only their order in the file is known. */
bool attrs_have_times(const struct attrs *attrs);

/* The time of a kernel's record other than a sample, or 0. */
uint64_t attrs_trailer_time(const struct attrs *attrs, const struct perf_record *record);

/* Whether the branch stack has the open calls, as from --call-graph lbr, and not past branches. */
bool attr_records_call_stack(const struct attr *attr);
bool attr_records_every_branch(const struct attr *attr);

struct perf_sample {
	const struct attr *attr; /* NULL if the recording does not describe its event */
	uint64_t address;
	uint32_t pid;
	uint32_t tid;
	uint64_t time;
	uint64_t period;
	struct fields counters; /* under leader sampling; see sample_take_counter() */
	struct fields branches; /* see sample_take_branch() */
};

/* Reads a sample as far as xanno has use for it, which leaves out all the newer fields. */
void attrs_take_sample(const struct attrs *attrs, struct fields *body, struct perf_sample *sample);

/* These return false after the last. A counter's value is its total so far. */
bool sample_take_counter(struct perf_sample *sample, uint64_t *id, uint64_t *value);
bool sample_take_branch(struct perf_sample *sample, uint64_t *from, uint64_t *to, uint32_t *cycles);

#endif
