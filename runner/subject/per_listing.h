/* What the subjects share that run a process for each listing. */
#ifndef RUNNER_SUBJECT_PER_LISTING_H
#define RUNNER_SUBJECT_PER_LISTING_H

#include "runner/subject/subject.h"

/* The `read` operation of such a subject. */
void read_per_listing(struct subject *subject, struct jobs *jobs, unsigned int flags);

struct listing_machine {
	const char *name; /* for --arch, with the width and byte order; NULL if there are several */
	struct strvec modes; /* the instruction sets that its bytes show, such as "thumb" */
};

/* Reads the job's plain listing, or sets its error. The caller frees the modes. */
struct listing_machine job_find_machine(struct job *job);

#endif
