/* The terms on which another parser is judged: what it claims to know, and what it reads. */
#ifndef RUNNER_SUBJECT_TERMS_H
#define RUNNER_SUBJECT_TERMS_H

#include "runner/judge/partial_json.h"

enum term {
	TERM_KEYS,
	TERM_KINDS,
	TERM_OBJDUMP_FLAGS,
	TERM_COUNT,
};

/* "keys": the name of the option, and of the line in a baseline. */
extern const char *const term_names[TERM_COUNT];

struct terms {
	struct claims claims;
	struct strvec objdump_flags; /* with none, it reads each listing as that is */
};

/* `texts` has each option's value, or NULL. Dies on a mistake, which it blames on `where`. */
struct terms terms_parse(const char *const texts[TERM_COUNT], const char *where);
void terms_free(struct terms *terms);

/* A term's value, spelt alike for all that mean the same. A default may be empty. Free it. */
char *term_text(const struct terms *terms, enum term term);

/* Adds the flags for the judge's listing, which has the same words and keeps the bytes. */
void terms_add_judges_flags(const struct terms *terms, struct strvec *argv);

/* Whether the subject's listing can be made from any other, with terms_adapt(). */
bool terms_need_no_object(const struct terms *terms);

/* Adds the subject's listing, made from the judge's. It is for text that no object gives. */
void terms_adapt(const struct terms *terms, struct slice listing, struct buffer *out);

#define NEEDS_OBJECT                                                                               \
	"these --objdump-flags need an ELF file; from a listing, only the bytes can be taken"

/* The whole path of a user's file, which may be NULL, if it is an ELF file; or NULL. Free it. */
char *object_path(const char *path);

/* One run of objdump under these terms. */
struct object_listing {
	const char *object;
	const struct arch *arch;
	const char *objdump; /* or NULL */
	bool is_for_judge;
};

/* Writes the listing to `path`. */
bool terms_disassemble(const struct terms *terms, struct object_listing request, const char *path,
		       struct error *error);

#endif
