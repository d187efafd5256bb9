/* Reads objdump's text into functions of raw rows, one at a time. Memory follows the largest. */
#ifndef CORE_READ_READER_H
#define CORE_READ_READER_H

#include "core/base/input.h"
#include "core/model/image.h"

#define SYMBOLIZED_OPERANDS                                                                        \
	"names stand in for jump targets; make the listing without --symbolize-operands"

/* All that these point to must outlive the reader. */
struct listing_options {
	const struct arch *const *registry; /* to look up BFD names */
	struct machine machine;	   /* if it has an arch, that overrules the listing's own word */
	const struct image *image; /* indexed, or NULL */
	const char *object;    /* overrules the name of the file that was disassembled; or NULL */
	bool has_relocations;  /* the listing is known to be made with -r, or to need none */
	bool keep_source;      /* keep the source text above each row */
	bool without_shortcut; /* for the tests that hold shortcut.c equal to the general way */
};

struct reader *reader_open(struct stream stream, const struct listing_options *options);
void reader_close(struct reader *reader);

/*
 * The next function, which the reader owns until the next call. Returns NULL at the end, and with
 * `error` set for input that cannot be read or that holds no instruction at all.
 */
struct function *reader_next(struct reader *reader, struct error *error);

/* The options' image, or an empty one. */
const struct image *reader_image(const struct reader *reader);

/* After the end: whether lines that may have been instructions were taken for source. */
bool reader_warning(const struct reader *reader, struct error *warning);

/* The graver part of that: whether such lines were of no known form at all. */
bool reader_drops_rows(const struct reader *reader, struct error *warning);

/* How many rows the shortcut has read. */
uint64_t reader_shortcut_rows(const struct reader *reader);

#endif
