/* Takes an architecture's sweep through an objdump. */
#ifndef RUNNER_JUDGE_SWEEP_RUN_H
#define RUNNER_JUDGE_SWEEP_RUN_H

#include "core/judge/record.h"
#include "core/judge/sweep.h"
#include "runner/input/elf/objdump.h"
#include "runner/judge/verdict.h"

/* An encoding that was written as a branch, and what the judge saw in its place. */
struct written_branch {
	uint64_t start, end;
	bool is_listed;	   /* a row starts where it does */
	bool is_accounted; /* a row in it was judged as a branch, or objdump could not decode one */
};

/* One flavour, disassembled. */
struct sweep_listing {
	char *name; /* "x86_64+intel" */
	char *object;
	struct machine machine;
	size_t size; /* of the code */
	size_t function_count;
	ARRAY_OF(struct written_branch) branches; /* by address */
	struct outcome outcome;			  /* objdump's; `out` is the listing */
};

struct sweep_listings {
	struct objdump objdump;
	const struct strvec *flags;
	struct sweep_listing *items;
	size_t count;
	size_t capacity;
};

/*
 * Writes FOLDER/NAME.elf for each flavour that suits this objdump, and disassembles them. Returns
 * NULL, or why it cannot read the architecture at all; the caller frees that. `program` is as
 * objdump_choose() takes it, and gets `flags` too, which may be NULL.
 */
char *sweep_disassemble(struct sweep_listings *listings, const struct arch *arch,
			const char *program, const struct strvec *flags, const char *folder,
			unsigned int parallel);
void sweep_listings_free(struct sweep_listings *listings);

/* Give this each judged record of a struct sweep_listing. */
void sweep_note_record(void *listing, const struct record *record);

/*
 * A listing that leaves encodings out, or that has no branch in it, proves nothing. Returns what
 * it lacks, or NULL; free that. Without a `score`, only its size is looked at.
 */
char *sweep_shortfall(const struct sweep_listing *listing, const struct score *score);

#endif
