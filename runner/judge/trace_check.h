/*
 * Holds a subject's notes against a trace. It only compares: no instruction is decoded here, and no
 * value is followed.
 */
#ifndef RUNNER_JUDGE_TRACE_CHECK_H
#define RUNNER_JUDGE_TRACE_CHECK_H

#include "core/base/buffer.h"
#include "core/judge/record.h"
#include "core/model/image.h"
#include "runner/judge/trace.h"

enum note_key {
	NOTE_REF,
	NOTE_SLOT,
	NOTE_CALLEE,
	NOTE_TARGETS,
	NOTE_KEY_COUNT,
};

/* The state for one listing. Start it as `{ trace }`. */
struct trace_check {
	const struct trace *trace;
	enum {
		TRACE_WITHOUT_FILE, /* no ELF file has been seen, so nothing is held */
		TRACE_OF_OTHER_FILE,
		TRACE_OF_THIS_FILE,
	} fit;
	uint64_t rows;			    /* that ran */
	uint64_t witnessed[NOTE_KEY_COUNT]; /* the notes that the run bore out or contradicted */
	uint64_t unwitnessed;		    /* those on rows that ran, of which it says nothing */
	struct record faulty;
	struct buffer detail;
};

/* Call this before the records of each function. */
void trace_check_image(struct trace_check *check, const struct image *image);

/* Returns the record, or if the run contradicts it a copy with that fault, until the next call. */
const struct record *trace_check_record(struct trace_check *check, const struct record *record);
void trace_check_free(struct trace_check *check);

/* Why the trace could not be used, or NULL. */
const char *trace_check_why_unused(const struct trace_check *check);

/* "5120 rows ran, with 412 notes witnessed (301 ref, 80 slot, 25 callee, 6 targets) and 9 not" */
void trace_check_print(const struct trace_check *check, struct buffer *out);

struct report;
void trace_check_report(const struct trace_check *check, struct report *report);

#endif
