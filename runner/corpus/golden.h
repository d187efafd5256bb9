/* The goldens that the selected cases call for, and those on disk that nothing calls for. */
#ifndef RUNNER_CORPUS_GOLDEN_H
#define RUNNER_CORPUS_GOLDEN_H

#include "runner/corpus/corpus.h"
#include "runner/subject/subject.h"

/* A golden borrows its case, listing and view. */
struct golden {
	const struct corpus_case *corpus_case;
	const struct case_listing *listing;
	const struct case_view *view; /* NULL for the default one */
	char *name;		      /* "arm64/cbz-tbz/gnu-2.40.default" */
	char *path;
};

struct goldens {
	struct golden *items;
	size_t count;
	size_t capacity;
	struct strvec left_out; /* the names of those whose object was not installed */
};

/* Adds the goldens of one listing, with its default view first. */
void goldens_add(struct goldens *goldens, const struct corpus *corpus,
		 const struct corpus_case *corpus_case, const struct case_listing *listing);

/* Under objdump flags, each case's one listing is made from its object, and is called "object". */
void corpus_apply_terms(struct corpus *corpus, const struct terms *terms);

/* Starts a list with those of every selected listing. */
void goldens_list(struct goldens *goldens, const struct corpus *corpus);
void goldens_free(struct goldens *goldens);

/* The job whose output belongs in this golden. It borrows from that. */
struct job golden_job(const struct golden *golden);

/* The same for each golden, or for each default one. */
struct jobs jobs_of_goldens(const struct goldens *goldens, bool with_views);

/* Adds the path of each selected file under golden/ that is none of these. */
void goldens_find_orphans(const struct goldens *goldens, const struct corpus *corpus,
			  struct strvec *orphans);

#endif
