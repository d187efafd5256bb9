/* Finds the corpus, and loads the cases that a command's patterns select. */
#ifndef RUNNER_CORPUS_CORPUS_H
#define RUNNER_CORPUS_CORPUS_H

#include "runner/corpus/case.h"
#include "runner/os/message.h"

/* golden/perf/ holds baselines, which belong to no case. */
#define BASELINE_FOLDER "perf"

/* `make install` puts this file beside corpus/ if it leaves the cases' objects out. */
#define WITHOUT_OBJECTS_NAME "without-objects"

enum corpus_use {
	CORPUS_TO_READ, /* may fall back on the installed copy */
	CORPUS_TO_WRITE,
};

/* A file or folder that no command reads. */
struct unused_file {
	char *path;
	const char *why;
};

struct corpus {
	char *root; /* absolute; holds corpus/ and golden/ */
	bool is_installed;
	bool lacks_objects; /* on purpose; in any other corpus, a view fails without its object */
	struct strvec patterns; /* each as a glob on ARCH/CASE[/LISTING]; none selects all */
	ARRAY_OF(struct corpus_case) cases;  /* in byte order */
	ARRAY_OF(struct unused_file) unused; /* among what the patterns select */
};

struct corpus_options {
	const char *root;      /* or NULL to search for it */
	char *const *patterns; /* ends with NULL; none selects every case */
	bool allow_empty;      /* the patterns may select only the goldens of removed cases */
	bool reports_unused;   /* the caller does; otherwise each unused file gets a warning */
};

/* Finds the root, and loads nothing. `given` may be NULL. Dies if there is none. */
void corpus_find(struct corpus *corpus, const char *given, enum corpus_use use);

/*
 * The same, and loads the cases that the patterns select. Dies on a broken case, and on a pattern
 * that matches no case and no golden.
 */
void corpus_load(struct corpus *corpus, const struct corpus_options *options, enum corpus_use use);
void corpus_free(struct corpus *corpus);

/* Whether the patterns select "ARCH/CASE/LISTING"; or for "ARCH/CASE", the whole of it. */
bool corpus_selects_listing(const struct corpus *corpus, const char *name);

/* Whether some pattern has a third part, for listings. */
bool corpus_names_listings(const struct corpus *corpus);

/* Adds "ARCH/NAME" for each entry of ROOT/tree/ARCH, where the tree is "corpus" or "golden". */
void corpus_list(const struct corpus *corpus, const char *tree, struct strvec *names);

/* Skips the root at the start of a path, for reports. */
const char *corpus_relative(const struct corpus *corpus, const char *path);

#endif
