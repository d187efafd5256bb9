#include "core/analyze/data.h"

#include "core/base/clean.h"
#include "core/model/naming.h"

/* Sizes, masks and limits: 0x500000, 0x4fffff, 5000000, 4999999. */
static bool is_round(uint64_t number)
{
	return (number + 1) % 4096 < 2 || (number + 1) % 1000 < 2;
}

/* One row of a function, with what the pass has found of them all. */
struct site {
	const struct function *function;
	const struct image *image;
	const struct flow_row *flow;
	size_t row;
};

/* Whether a whole string starts here, and not the end of another or a few letters by chance. */
static bool starts_string(const struct image *image, uint32_t section, uint64_t address)
{
	const uint8_t *before = image_bytes(image, section, address - 1, 1);

	return (!before || (!*before && !is_round(address))) &&
	       data_string(image, section, address).length;
}

/* The section that a number would be an address in, or 0. */
static uint32_t section_of_number(const struct image *image, uint64_t number)
{
	return image->is_fixed ? image_section_at(image, number) : 0;
}

/* `field` is where the number stands, in `size` bytes. A symbol at that value is no evidence. */
static bool is_address(const struct site *site, uint64_t number, uint64_t field, uint64_t size)
{
	const struct image *image = site->image;
	const uint32_t section = section_of_number(image, number);

	/* A kernel's per-CPU variables count from 0, where all the small numbers are. */
	if (!section || !image_section(image, section)->address)
		return false;
	if (number >> 32 || image->relocated_fields.count)
		return number >> 32 || image_has_relocated_field(image, field, size);
	return site->flow[site->row].is_dereferenced || starts_string(image, section, number);
}

static bool is_address_in_row(const struct site *site, uint64_t number)
{
	const struct row *row = &site->function->rows[site->row];

	return is_address(site, number, row->address, row->size);
}

bool data_is_literal_address(const struct function *function, const struct image *image,
			     const struct flow_row *flow, size_t row)
{
	const struct operand *operand = &flow[row].operand;

	return flow[row].effect.is_pool && operand->value.type == VALUE_NUMBER &&
	       is_address(&(struct site){ function, image, flow, row }, operand->value.number,
			  operand->address.number, 1);
}

/* The offset of a field past a large array may be an address deep inside that very variable. */
static bool may_be_far_field(const struct image *image, uint32_t section, uint64_t number)
{
	const struct symbol *symbol = symbols_covering(image_symbols(image, 0), number);

	return image_section(image, section)->is_code || is_round(number) ||
	       (symbol && !image_section(image, section)->is_read_only &&
		number - symbol->address >= 4096);
}

/* "0x404040(,%rax,8)" has no other pointer, but "0x404040(%rdi)" may be a field of an object. */
static bool is_absolute_operand(const struct site *site)
{
	const struct effect *effect = &site->flow[site->row].effect;
	const uint32_t section = section_of_number(site->image, effect->displacement);

	if (!effect->is_absolute || !section)
		return false;
	if (!effect->is_memory)
		return is_address_in_row(site, effect->displacement);
	if (!effect->base && !effect->index)
		return true;
	return image_section(site->image, section)->address &&
	       (!effect->base || effect->displacement >> 32 ||
		!may_be_far_field(site->image, section, effect->displacement));
}

/* "table-8(,%rdi,8)" points into whatever comes before the table. */
static bool may_be_biased(const struct image *image, const struct place *place)
{
	const struct symbol *symbol = symbols_covering(image_symbols(image, 0), place->address);

	return symbol &&
	       (symbol->size ? symbol->size <= 8 || (uint64_t)place->offset >= symbol->size / 2 :
			       place->offset != 0);
}

static bool completes_address(const struct site *site, uint64_t *address)
{
	const struct image *image = site->image;
	const struct flow_row *row = &site->flow[site->row];
	const struct effect *effect = &row->effect;
	const struct value sum =
		effect->operation == OPERATION_TOP ? row->operand.value : row->operand.address;

	*address = sum.number;
	if (!row->has_constant_base || !effect->has_displacement || !value_is_constant(sum) ||
	    effect->operation == OPERATION_HIGH || (effect->is_narrow && !effect->is_memory) ||
	    (sum.number == image->global_pointer && !effect->is_memory))
		return false;
	if (sum.type == VALUE_NUMBER)
		return effect->is_memory ?
			       sum.number >> 16 && section_of_number(image, sum.number) :
			       is_address_in_row(site, sum.number);
	return !image->sections.count || image_section_at(image, sum.number) ||
	       image_section_at(image, sum.number - 1);
}

bool data_find(const struct function *function, const struct image *image,
	       const struct flow_row *flow, size_t index, struct place *place)
{
	const struct flow_row *row = &flow[index];
	const struct effect *effect = &row->effect;

	if (!row->has_constant_base && !effect->is_absolute && !effect->immediate)
		return false;

	const struct site site = { function, image, flow, index };
	const uint8_t global_register = reference_rules_of(function->machine.arch)->global_register;
	const bool sets_global_pointer =
		!effect->is_memory &&
		((global_register && effect->result == global_register) ||
		 (effect->may_set_pic_base && row->base.type == VALUE_ADDRESS));
	const bool has_registers = effect->base || effect->index;
	bool is_indexed = false;

	*place = place_at(0);
	/* The global pointer has no name, and may lie outside all sections. */
	if (sets_global_pointer) {
		static const struct image without_sections;

		return !image->global_pointer &&
		       completes_address(&(struct site){ function, &without_sections, flow, index },
					 &place->address);
	}
	if (!completes_address(&site, &place->address)) {
		if (effect->index && effect->displacement && row->has_constant_base &&
		    row->base.number == image->global_pointer && function->machine.bits == 32 &&
		    image->global_pointer) {
			place->address = (row->base.number + effect->displacement) & UINT32_MAX;
			is_indexed = true;
		} else if (is_absolute_operand(&site)) {
			place->address = effect->displacement;
			is_indexed = has_registers;
		} else if (effect->immediate && is_address_in_row(&site, effect->immediate)) {
			place->address = effect->immediate;
		} else {
			return false;
		}
	}
	name_place(place, image, image_symbols(image, 0), false);
	if (is_indexed && may_be_biased(image, place))
		*place = place_at(place->address);
	return true;
}

/* A kernel's messages start with "\001" and their level, and a terminal's with an escape. */
static bool is_text(struct slice text)
{
	struct buffer cleaned = { 0 };
	bool is_clean = true;

	for (size_t start = 0, end = 0; is_clean && start < text.length; start = end + 1) {
		for (end = start; end < text.length && !strchr("\r\033", text.text[end]) &&
				  (end || text.text[0] != '\001' || text.length < 3);)
			end++;
		cleaned.length = 0;
		clean_add(&cleaned, slice_between(text.text + start, text.text + end));
		is_clean = slice_equal(buffer_slice(&cleaned),
				       slice_between(text.text + start, text.text + end));
	}
	buffer_free(&cleaned);
	return is_clean;
}

/* A variable is text only if the text and zeros fill it; a table of numbers may start like some. */
static bool fills_variable(const struct image *image, uint32_t section, uint64_t end)
{
	const struct symbol *symbol = symbols_covering(
		image_symbols(image, image->is_relocatable ? section : 0), end - 1);
	uint64_t byte = 0;

	if (!symbol || !symbol->size)
		return true;
	for (uint64_t at = end; at <= symbol->last && at - end < 16 && !byte; at++)
		image_read(image, section, at, 1, &byte);
	return !byte;
}

/* A few letters may be small numbers. Strings stand together, so another one should come next. */
static bool stands_among_strings(struct slice text, uint64_t left)
{
	size_t next = text.length;

	while (next < left && next < 16 && !text.text[next])
		next++;
	if (text.length == 1 && next > 2)
		return false;
	return next == left || (text.text[next] >= ' ' && text.text[next] <= '~') ||
	       text.text[next] == '\n';
}

/* u"pump" would read as "p". An object keeps such strings in sections of their own. */
static bool is_wide_string(struct slice section_name, struct slice text, uint64_t left)
{
	size_t at = 0;

	if (text.length > 1)
		return false;
	while (at < 8 && at + 1 < left && text.text[at] && !text.text[at + 1])
		at += 2;
	return at == 8 || choices_match(".str2|.str4", section_name, ANYWHERE);
}

struct slice data_string(const struct image *image, uint32_t section, uint64_t address)
{
	const char *start = (const char *)image_bytes(image, section, address, 1);
	const struct slice none = { 0 };

	if (!start || !image_section(image, section)->is_read_only ||
	    image_section(image, section)->is_code)
		return none;

	const uint64_t left = image_section(image, section)->address +
			      image_section(image, section)->size - address;
	struct slice text = { start, left < STRING_LIMIT ? (size_t)left : STRING_LIMIT };
	const char *end = memchr(start, '\0', text.length);

	if (end)
		text = slice_between(start, end);
	while (!end && text.length && text.length < left &&
	       is_utf8_continuation(start[text.length]))
		text.length--;
	if (!text.length || !is_text(text) ||
	    is_wide_string(image_section(image, section)->name, text, left) ||
	    (end && !fills_variable(image, section, address + text.length)))
		return none;
	return text.length > 3 || slice_find(image_section(image, section)->name, ".str") ||
			       stands_among_strings(text, left) ?
		       text :
		       none;
}
