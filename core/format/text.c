#include "core/format/text.h"

#include "core/format/text_row.h"
#include "core/format/wording.h"

/* Two rows in three have no label, no arrow and no name to put in, and are copied as they are. */
static inline bool add_plain_row(struct buffer *out, const struct insn *insn,
				 const struct text_columns *columns)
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
	const struct text_columns columns = text_measure(function, options);
	const bool is_default =
		!options->raw && !options->jump_counts && options->labels != LABELS_ALL;
	struct buffer *out = &output->buffer;

	wording_add_title(out, function);
	buffer_add_string(out, ":\n");
	for (size_t i = 0; i < function->count; i++) {
		const struct insn *insn = &function->insns[i];

		if (!is_default || !add_plain_row(out, insn, &columns))
			text_add_row(out, function, insn, &columns, options);
		output_end_row(output);
	}
}
