#include "core/text.h"

#include "core/wording.h"

/* Longer than any real mnemonic. Garbage that long is shown whole, and widens no other row. */
enum {
	WIDEST_MNEMONIC = 32
};

struct columns {
	size_t jump_count; /* 0 when there is no such column */
	size_t label;
	size_t mnemonic;
};

static bool shows_as_nop(const struct insn *insn, const struct text_options *options)
{
	return insn->kind == KIND_NOP && !options->raw;
}

static bool shows_addresses(const struct text_options *options)
{
	return options->raw || options->full_addresses;
}

static struct columns measure(const struct function *function, const struct text_options *options)
{
	struct columns columns = { 0 };
	uint32_t most_jumps = 0;

	for (size_t i = 0; i < function->count; i++) {
		const struct insn *insn = &function->insns[i];
		const size_t width =
			shows_as_nop(insn, options) ? strlen("nop") : insn->name.length;

		if (width > columns.mnemonic && width <= WIDEST_MNEMONIC)
			columns.mnemonic = width;
		if (insn->jump_sources > most_jumps)
			most_jumps = insn->jump_sources;
	}
	if (options->jump_counts)
		columns.jump_count = decimal_width(most_jumps);
	columns.label =
		hex_width(function->end - 1 - (shows_addresses(options) ? 0 : function->origin));
	return columns;
}

static bool has_label(const struct insn *insn, const struct text_options *options)
{
	return insn->labelled || options->raw || options->labels == LABELS_ALL ||
	       (options->labels == LABELS_CALLS && insn->kind == KIND_CALL);
}

static void add_label(struct buffer *out, const struct function *function, const struct insn *insn,
		      const struct columns *columns, const struct text_options *options)
{
	if (columns->jump_count && insn->jump_sources) {
		buffer_add_decimal(out, insn->jump_sources, columns->jump_count);
		buffer_add_char(out, ' ');
	} else if (columns->jump_count) {
		buffer_add_blanks(out, columns->jump_count + 1);
	}
	if (has_label(insn, options)) {
		buffer_add_hex(out,
			       insn->address - (shows_addresses(options) ? 0 : function->origin),
			       columns->label);
		buffer_add_string(out, ": ");
	} else {
		buffer_add_blanks(out, columns->label + strlen(": "));
	}
}

static void add_instruction(struct buffer *out, const struct function *function,
			    const struct insn *insn, const struct columns *columns,
			    const struct text_options *options)
{
	const struct slice arrow = wording_arrow(insn);

	if (arrow.length) {
		buffer_add(out, arrow);
		buffer_add_char(out, ' ');
	} else {
		buffer_add_string(out, "  ");
	}
	if (shows_as_nop(insn, options)) {
		buffer_add_string(out, "nop");
		return;
	}

	const size_t start = out->length;

	wording_add_mnemonic(out, insn);

	const size_t end = out->length;
	const size_t width = end - start;

	buffer_add_blanks(out, width < columns->mnemonic ? columns->mnemonic - width + 1 : 1);

	const size_t padded = out->length;

	if (options->raw)
		wording_add_raw_operands(out, function, insn);
	else
		wording_add_operands(out, function, insn, options->full_addresses);
	if (out->length == padded)
		out->length = end;
}

/* Two rows in three have no label, no arrow and no name to put in, and are copied as they are. */
static inline bool add_plain_row(struct buffer *out, const struct insn *insn,
				 const struct columns *columns)
{
	const size_t indent = columns->label + strlen(":   ");

	if ((int)(insn->kind != KIND_OTHER) | insn->labelled | (insn->replaced.length != 0) |
	    !insn->operands.length | (insn->mnemonic.length > columns->mnemonic) |
	    (insn->mnemonic.length != insn->name.length))
		return false;
	if (!buffer_reserve(out, indent + columns->mnemonic + insn->operands.length + 2))
		return false;

	char *const row = out->text + out->length;

	memset(row, ' ', WIDEST_MNEMONIC);
	memcpy(row + indent, insn->name.text, WIDEST_MNEMONIC);
	memset(row + indent + insn->name.length, ' ', WIDEST_MNEMONIC);

	char *const end = chunk_copy(row + indent + columns->mnemonic + 1, insn->operands);

	*end = '\n';
	out->length += (size_t)(end + 1 - row);
	return true;
}

void text_write(struct output *output, const struct function *function,
		const struct text_options *options)
{
	const struct columns columns = measure(function, options);
	const bool is_default =
		!options->raw && !options->jump_counts && options->labels != LABELS_ALL;
	struct buffer *out = &output->buffer;

	wording_add_title(out, function);
	buffer_add_string(out, ":\n");
	for (size_t i = 0; i < function->count; i++) {
		const struct insn *insn = &function->insns[i];

		if (!is_default || !add_plain_row(out, insn, &columns)) {
			add_label(out, function, insn, &columns, options);
			add_instruction(out, function, insn, &columns, options);
			buffer_add_char(out, '\n');
		}
		output_end_row(output);
	}
}
