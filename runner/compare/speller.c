#include "runner/compare/speller.h"

#include "core/analyze/data.h"
#include "core/base/choices.h"
#include "core/model/naming.h"
#include "core/render/cells.h"

#include <inttypes.h>

void add_label(struct speller *speller, struct normalized_line *line, uint64_t address)
{
	const struct function *function = &speller->function;
	const size_t row = *LIST_ADD(&line->targets) = function_row_at(function, address);

	buffer_add_char(&speller->text, LABEL_MARK);
	if (function->rows[row].address != address)
		buffer_printf(&speller->text, "+%" PRIx64, address - function->rows[row].address);
}

bool guess_address(const struct speller *speller, const struct insn *insn, struct guess *guess)
{
	const struct image *image = speller->image;
	const struct reference_rules *rules = reference_rules_of(insn->function->machine.arch);
	const struct effect *effect =
		speller->flow ? &speller->flow[insn->index].effect : &unread_row.effect;

	*guess = (struct guess){ .high_row = insn->index };
	if (place_is_known(&insn->place) || insn->function->is_relocatable)
		return false;
	if (image->is_fixed && rules->guess_address)
		return rules->guess_address(insn, guess) && image_section_at(image, guess->address);
	guess->address = guess->number =
		effect->is_absolute ? effect->displacement : effect->immediate;
	if (image->is_fixed && guess->number >> 16 && image_section_at(image, guess->address))
		return true;
	/* i386's PIC code counts from the GOT, whose address may be in any register. */
	guess->address = (image->global_pointer + guess->number) & UINT32_MAX;
	guess->is_weak = true;
	return effect->is_absolute && image->global_pointer && image->machine.bits == 32 &&
	       image_section_at(image, guess->address);
}

uint32_t section_of_place(const struct speller *speller, const struct insn *insn)
{
	if (insn->relocated)
		return insn->place_section;
	return insn->place.has_address ? image_section_at(speller->image, insn->place.address) : 0;
}

void leave_out(struct speller *speller)
{
	buffer_add_string(&speller->text, LEFT_OUT);
	speller->normalized->nameless_count++;
}

void add_whole_string(struct speller *speller, uint32_t section, uint64_t address)
{
	const struct section *holder = image_section(speller->image, section);
	const char *start = (const char *)image_bytes(speller->image, section, address, 1);
	const size_t left = (size_t)(holder->address + holder->size - address);

	cell_add_string(&speller->text, (struct slice){ start, strnlen(start, left) }, SIZE_MAX);
}

/* A word of a table of values: a string, a name, or else its bytes. Returns its size. */
static uint64_t add_table_word(struct speller *speller, uint32_t section, uint64_t address,
			       uint64_t left)
{
	const struct image *image = speller->image;
	const unsigned int size = left < image->machine.bits / 8U ? 1 : image->machine.bits / 8U;
	const struct image_relocation *relocation = NULL;
	uint64_t word = 0;

	image_read(image, section, address, size, &word);

	uint32_t target_section = image->is_relocatable ? 0 : image_section_at(image, word);
	const uint64_t target = image_relocations(image, section, address, size, &relocation) ?
					relocation->target + word :
					word;

	if (relocation)
		target_section = relocation->target_section;
	if (target_section && data_string(image, target_section, target).length)
		add_whole_string(speller, target_section, target);
	else if (target_section && !relocation && name_of_address(image, target, false).length)
		buffer_add(&speller->text, name_of_address(image, target, false));
	else if (!image_section(image, section)->is_read_only && !word)
		leave_out(speller); /* the linker or the loader fills it in */
	else
		buffer_printf(&speller->text, "0x%" PRIx64, word);
	return size;
}

bool add_switch_values(struct speller *speller, uint32_t section, uint64_t address)
{
	const struct symbol *table =
		section ? symbols_covering(image_symbols(speller->image, section), address) : NULL;

	if (!table || !choices_match("CSWTCH.|switch.table.", table->name, ANYWHERE) ||
	    !image_bytes(speller->image, section, table->address, (size_t)table->size))
		return false;
	buffer_add_char(&speller->text, '{');
	for (uint64_t at = 0; at < table->size;) {
		buffer_add_string(&speller->text, at ? ", " : "");
		at += add_table_word(speller, section, table->address + at, table->size - at);
	}
	buffer_printf(&speller->text, "}+%" PRIu64, address - table->address);
	return true;
}
