#include "core/read/continuation.h"

#include "core/model/arch.h"

static struct row *last_row(const struct function *function)
{
	return function->count ? &function->rows[function->count - 1] : NULL;
}

/* A span is one run of the text, so the joined one is a new copy at the end. */
static struct span join(struct function *function, struct span first, struct slice second)
{
	struct buffer *text = &function->text;
	const size_t start = text->length;

	buffer_reserve(text, first.length + 1 + second.length);
	buffer_add(text, buffer_part(text, first));
	buffer_add_char(text, ' ');
	buffer_add(text, second);
	return (struct span){ (uint32_t)start, (uint32_t)(text->length - start) };
}

/*
 *	401000:	48 b8 02 01 ef be 00 	movabs $0xadde0000beef0102,%rax
 *	401007:	00 de ad
 */
bool continue_with_bytes(struct function *function, const struct line *line,
			 uint32_t *last_byte_count)
{
	struct row *row = last_row(function);

	if (!row || !row->bytes.length || line->text.length || line->is_dump || !line->byte_count)
		return false;
	/* With --insn-width below the size of one word, objdump prints part of the word again. */
	if (line->address - row->address - 1 < row->size - 1)
		return true;
	if (!row->text.length || line->address != row->address + row->size ||
	    line->byte_count > *last_byte_count ||
	    row->size + line->byte_count > 2U * function->machine.arch->longest_insn)
		return false;
	row->bytes = join(function, row->bytes, line->bytes);
	row->size += line->byte_count;
	*last_byte_count = line->byte_count;
	return true;
}

/*
 *	40100c: movl	$0x401000, 0x6a(%rip)   # imm = 0x401000
 *	                                        # 0x401080 <tally>
 */
bool continue_with_comment(struct function *function, const struct line *line)
{
	const struct slice comment = slice_skip(line->whole, line->margin);
	struct row *row = last_row(function);

	if (!row || !slice_starts_with(comment, "# 0x"))
		return false;

	const struct slice text = function_text(function, row->text);

	if (!slice_find(text, "# ") || slice_find(text, "# 0x"))
		return false;
	row->text = join(function, row->text, comment);
	return true;
}

void continue_with_wrapped_text(struct function *function, const struct line *line)
{
	struct row *row = last_row(function);

	row->text = join(function, row->text, slice_skip(line->whole, line->margin));
	row->lacks_comment = false;
}

bool continue_with_relocation(struct function *function, const struct relocation *relocation)
{
	const struct row *row = last_row(function);

	if (!row || relocation->address - row->address >=
			    (row->size ? row->size : function->machine.arch->longest_insn))
		return false;

	const struct row_relocation kept = {
		.row = (uint32_t)function->count - 1,
		.address = relocation->address,
		.addend = relocation->addend,
		.type = function_keep(function, relocation->type),
		.symbol = function_keep(function, relocation->symbol),
	};

	*LIST_ADD(&function->relocations) = kept;
	return true;
}
