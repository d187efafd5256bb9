/* What the subjects share that run a process for each listing. */
#ifndef RUNNER_SUBJECT_PER_LISTING_H
#define RUNNER_SUBJECT_PER_LISTING_H

#include "runner/subject/subject.h"

/* Judges a job that has run. `json` is the run that printed its JSON, which may be the same one. */
typedef void records_taker(const struct subject *subject, struct job *job, const struct job *json,
			   unsigned int flags);

/* The `read` operation of such a subject. */
void read_per_listing(const struct subject *subject, struct jobs *jobs, unsigned int flags,
		      records_taker *take_records);

struct listing_machine {
	const char *name; /* for --arch, with the width and byte order; NULL if there are several */
	struct strvec modes; /* the instruction sets that its bytes show, such as "thumb" */
};

/* Reads the job's plain listing, or sets its error. The caller frees the modes. */
struct listing_machine job_find_machine(struct job *job);

#endif
