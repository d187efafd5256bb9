/* One case of the corpus: its folder, and what its case.ini says. docs/corpus.md has the format. */
#ifndef RUNNER_CORPUS_CASE_H
#define RUNNER_CORPUS_CASE_H

#include "runner/input/case_files.h"
#include "runner/judge/trace.h"
#include "runner/os/strvec.h"

#define DEFAULT_VIEW "default"

enum {
	CASE_FORMAT = 1
};

enum origin {
	ORIGIN_UNKNOWN,
	ORIGIN_CAPTURED,
	ORIGIN_EDITED,
	ORIGIN_TYPED,
};

/* Each .objdump file has one, whether or not case.ini has a section for it. */
struct case_listing {
	char *name; /* "gnu-2.40+intel" */
	char *path;
	struct strvec tools; /* each version that prints this text */
	struct strvec flags; /* objdump's */
	enum origin origin;
};

struct case_view {
	char *name;
	char *listing;
	struct strvec flags; /* annotate's, checked, with files' names made into paths */
};

struct corpus_case {
	char *name; /* "arm64/cbz-tbz" */
	char *arch;
	char *folder;	    /* absolute */
	char *object;	    /* its path; NULL if the case has none */
	struct buffer ini;  /* the text of case.ini */
	struct trace trace; /* of a run of its object; it has no facts if the case has none */
	struct strvec named_files; /* its views' files, and each word of its build lines */
	ARRAY_OF(struct case_listing) listings;
	ARRAY_OF(struct case_view) views; /* other than the default one, which every listing has */
};

/* Reads ROOT/corpus/ARCH/CASE. Dies, naming the file and line, if anything is wrong with it. */
void case_load(struct corpus_case *corpus_case, const char *root, const char *name);
void case_free(struct corpus_case *corpus_case);
void case_listing_free(struct case_listing *listing);

/* Reads the text of a case.ini into a case whose listings are known. Public for the fuzzer. */
bool case_parse_settings(struct corpus_case *target, struct slice text, struct error *error);

/* In "gnu-2.40  ; the first", the comment is "  ; the first". An unquoted "#" starts one too. */
struct slice case_comment_of(struct slice value);

/* Whether a file of this name has a use in the case's folder. */
bool case_uses_file(const struct corpus_case *corpus_case, const char *name);

/* Returns NULL if the case has no listing of that name. */
struct case_listing *case_find_listing(const struct corpus_case *corpus_case, const char *name);

/* A case, listing or view has a name of letters, digits and "._+-", with none of ".+-" first. */
bool case_name_is_valid(const char *name);

#endif
