/* The inside of a reader. What it carries from one function to the next, fork.c must allow for. */
#ifndef CORE_READ_READER_STATE_H
#define CORE_READ_READER_STATE_H

#include "core/read/dialect/dialect.h"
#include "core/read/function_bounds.h"
#include "core/read/lookalike.h"
#include "core/read/reader.h"
#include "core/read/shortcut.h"
#include "core/read/stray.h"
#include "core/read/wrapped.h"

struct reader {
	struct listing_options options;
	struct input input;
	struct dialects dialects;
	struct strays strays;
	struct wraps wraps;
	struct line line;
	bool holding; /* `line` is a row that belongs to the next function */
	bool held_follows;

	struct preamble preamble;
	struct history history;
	struct function function;
	struct function_bounds bounds;
	struct layout layout;	  /* of the last row */
	uint32_t last_byte_count; /* on the last line of the last row */
	uint64_t shortcut_rows;

	/* What the headings have said so far. */
	struct machine machine;
	struct machine next_machine; /* after a file heading that is not yet believed */
	uint32_t file_count;
	struct buffer object;
	struct buffer section;
	uint32_t section_index;
	bool addresses_repeat;
	uint32_t sections_at_0; /* in a row, from one that is named as code up to this one */
	bool has_relocations;
	struct buffer first_name; /* of the function at 0 of the section */
	struct buffer source_file;
	uint32_t source_line;
};

bool reader_is_relocatable(const struct reader *reader);

#endif
