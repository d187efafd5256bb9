/* What the cells of an annotated row say. Each format lays them out in its own way. */
#ifndef CORE_RENDER_CELLS_H
#define CORE_RENDER_CELLS_H

#include "core/model/insn.h"

/* In the order of --labels' choices. */
enum labels {
	LABELS_TARGETS,
	LABELS_CALLS, /* and targets */
	LABELS_ALL,
};

const char *labels_name(enum labels labels);

struct text_options {
	enum labels labels;
	bool raw;
	bool jump_counts;
	bool full_addresses;
};

/* The forms of the mnemonic and operands. */
enum form {
	FORM_OFFSETS,	/* "jne 1c": the place is named, and a local target is an offset */
	FORM_ADDRESSES, /* "jne 40101c" */
	FORM_RAW,	/* objdump's own operands and comment, and the row's relocations */
	FORM_NOP,	/* "nop", whatever the encoding */
};

/* These three are all the rules of a view. The page gets them as a table (page/viewer.c). */
static inline enum form cell_form(const struct text_options *options, enum kind kind)
{
	if (options->raw)
		return FORM_RAW;
	if (kind == KIND_NOP)
		return FORM_NOP;
	return options->full_addresses ? FORM_ADDRESSES : FORM_OFFSETS;
}

static inline bool cell_has_label(const struct text_options *options, enum kind kind,
				  bool is_target)
{
	return is_target || options->raw || options->labels == LABELS_ALL ||
	       (options->labels == LABELS_CALLS && kind == KIND_CALL);
}

static inline bool cell_label_is_address(const struct text_options *options)
{
	return options->raw || options->full_addresses;
}

/* "↓", "↑", "→", "←", or "" for a row that does not branch. */
static inline struct slice cell_arrow(const struct function *function, const struct row *row)
{
	if (row->local)
		return slice_of(row_reference(function, row)->address > row->address ? "↓" : "↑");
	if (row->kind == KIND_RET ||
	    (row->kind == KIND_JUMP &&
	     function_note(function, (size_t)(row - function->rows))->acts_as == ACTS_AS_RET))
		return slice_of("←");
	return slice_of(kind_is_branch(row->kind) ? "→" : "");
}

/* The row that a paste or the user points at, or NULL. */
static inline const struct row *cell_marked_row(const struct function *function)
{
	for (size_t row = 0; row < function->count; row++)
		if (function->rows[row].marked)
			return &function->rows[row];
	return NULL;
}

/* The parts of the two functions below that most rows do not need. */
void cell_add_prefixes(struct buffer *out, const struct function *function, const struct row *row);
void cell_add_rewritten_operands(struct buffer *out, const struct function *function,
				 const struct row *row, enum form form);

/* The mnemonic as printed, with one blank after each prefix. */
static inline void cell_add_mnemonic(struct buffer *out, const struct function *function,
				     const struct row *row)
{
	if (row->has_prefix)
		cell_add_prefixes(out, function, row);
	buffer_add_part(out, &function->text, row->name);
}

static inline void cell_add_operands(struct buffer *out, const struct function *function,
				     const struct row *row, enum form form)
{
	if (form == FORM_NOP)
		return;
	if (form == FORM_RAW || row->reference)
		cell_add_rewritten_operands(out, function, row, form);
	else
		buffer_add_part(out, &function->text, row->operands);
}

/*
 * What a row says after its operands, if anything: "tally+0x4", "&stdout", "\"full\\n\"",
 * "to 20 34", "patched", "rdi=0x8". FORM_NOP and FORM_OFFSETS are the same here.
 */
void cell_add_note(struct buffer *out, const struct function *function, size_t row, enum form form);

/* In quotes, escaped as in C, and with "..." after it if it has more bytes than `width`. */
void cell_add_string(struct buffer *out, struct slice text, size_t width);

/* "drain", "drain+0x8", or with no name "0x401008". */
void cell_add_place(struct buffer *out, const struct place *place);

/* "pump.c:12" */
void cell_add_position(struct buffer *out, struct slice file, uint32_t line);

/* The function's name, or with none its address; for a fault, its place. */
void cell_add_title(struct buffer *out, const struct function *function);

#endif
