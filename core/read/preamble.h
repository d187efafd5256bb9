/*
 * The lines between two rows: headings, positions and source text. Source can look like any of
 * the others, so nothing here is believed until the next row shows that it fits.
 */
#ifndef CORE_READ_PREAMBLE_H
#define CORE_READ_PREAMBLE_H

#include "core/base/arena.h"
#include "core/base/buffer.h"
#include "core/read/line.h"

struct heading {
	uint64_t address;
	struct slice name;
	size_t source_start; /* the source text that follows this heading */
	bool has_position;   /* a position came after it */
};

/* A zeroed preamble is empty and ready. */
struct preamble {
	bool keep_source;

	bool is_empty;	     /* nothing has been added since the last row */
	bool has_gap;	     /* "...": objdump left out some zeros */
	uint32_t file_count; /* how many file headings */
	uint64_t file_line;  /* where the last of them stands */
	struct buffer object;
	struct buffer format;
	bool has_section;
	struct buffer section;
	struct heading *headings;
	size_t heading_count;
	bool has_position;
	struct buffer file;
	uint32_t line;
	struct buffer source;

	size_t margin;	  /* of the last heading: what a mail or an editor put before each line */
	bool llvm_source; /* source lines start with "; " */
	size_t heading_capacity;
	struct arena names;
};

void preamble_add(struct preamble *preamble, const struct line *line, uint64_t input_line);

/* Adds a heading with the name and address of a row made by --prefix-addresses. */
void preamble_imply_heading(struct preamble *preamble, const struct line *line);

/* Where in `source` the text under this heading, and under its aliases, begins. */
size_t preamble_source_start(const struct preamble *preamble, const struct heading *heading);

/* Whether a heading announces this very address. */
bool preamble_expects(const struct preamble *preamble, uint64_t address);

/* Bytes held, for the limit on a function's text. */
size_t preamble_size(const struct preamble *preamble);

void preamble_clear(struct preamble *preamble);
void preamble_free(struct preamble *preamble);

#endif
