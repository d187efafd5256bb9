/* Which parts of an ELF file to disassemble: only those that are wanted, or several at once. */
#ifndef RUNNER_INPUT_PARTS_H
#define RUNNER_INPUT_PARTS_H

#include "core/model/bounds.h"
#include "runner/os/strvec.h"

/* None means one run over the whole file. A part that ends at 0 reaches to the file's end. */
struct parts {
	struct bounds *items;
	size_t count;
	size_t capacity;
};

/*
 * Cuts the code into parts of like size, for `jobs` at a time. The cuts fall on symbols, where
 * objdump starts afresh anyway, so the parts' listings join up to the whole one.
 */
void parts_split(struct parts *parts, const struct image *image, unsigned int jobs);

/* Puts them in the listing's order, and drops each that lies within another. */
void parts_sort(struct parts *parts, const struct image *image);

/* Joins the nearest of a linked file's sorted parts, until at most `most` are left. */
void parts_join(struct parts *parts, size_t most);

/* Whether objdump, which knows a section only by its name, can be confined to each of them. */
bool parts_can_be_named(const struct parts *parts, const struct image *image);

/* Adds the options that confine objdump to the part. */
void part_add_options(const struct bounds *part, const struct image *image, struct strvec *argv);

#endif
