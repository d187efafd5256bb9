/* Finds the faults that a listing shows: by the bytes, by another subject, or by a user's test. */
#ifndef RUNNER_REDUCE_FAULTS_H
#define RUNNER_REDUCE_FAULTS_H

#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/subject/subject.h"

struct fault_finder {
	const char *arch; /* or NULL */
	char *object;	  /* the ELF file that the listings are excerpts of, or NULL */
	struct subject subject;
	struct subject against; /* without `ops`, the subject is held against the bytes */
	struct strvec test;	/* if there is one, it decides alone */
	bool exact;
};

/* A fault is known by its description, so that reducing cannot slip from one to another. */
struct found_fault {
	char *what;
	uint64_t line;	  /* near which it shows; 0 if that is not known */
	const char *view; /* if it is in one of the subject's extra views */
	bool is_hang;
	bool is_local; /* of a jump: without the row that it goes to, it is another case */
};

/* The gravest come first. */
struct faults {
	struct found_fault *items;
	size_t count;
	size_t capacity;
	struct error trouble; /* why the listing could not be examined */
	uint64_t restyled;    /* rows whose text differs, and that only --exact counts */
};

/* Dies if a subject or the test would not start. */
struct faults faults_find(struct fault_finder *finder, struct slice listing);
void faults_free(struct faults *faults);

/* The scratch file that holds the listing that was examined last. */
#define CANDIDATE_PATH PATH_OF("%s/candidate.objdump", scratch_folder())

#endif
