#include "core/judge/places.h"

#include "core/model/operands.h"

/* The place that a subject states for one row, and all that it is checked against. */
struct place_check {
	const struct raw_row *row;
	const struct decoder *decoder;
	const struct image *image;
	const struct record *record;
	const struct place *place;
};

void spell_place(struct buffer *out, const struct place *place)
{
	const uint64_t offset = (uint64_t)place->offset;

	buffer_add(out, place->symbol);
	if (place->symbol.length ? !offset : !place->has_address)
		return;
	buffer_add_string(out, !place->symbol.length ? "0x" : place->offset < 0 ? "-0x" : "+0x");
	buffer_add_hex(out,
		       !place->symbol.length ? place->address :
		       place->offset < 0     ? 0 - offset :
					       offset,
		       0);
}

static bool is_idle(const struct raw_row *row, const struct relocation *relocation)
{
	/* LLVM joins the three types of a 64-bit MIPS relocation with slashes. */
	const struct slice first_type = slice_before(relocation->type, "/");

	/* Where Mach-O names a section, such as __cstring, the row is linked already. */
	return slice_is(relocation->type, "Unknown") ||
	       (row->function->machine.is_not_elf &&
		choices_match("__text|__data|__const|__cstring|__bss|__literal", relocation->symbol,
			      AT_START)) ||
	       choices_match(row->rules->idle_relocations, first_type, AT_END);
}

static bool first_relocation(const struct raw_row *row, struct relocation *found)
{
	for (size_t i = 0; raw_row_relocation(row, i, found); i++)
		if (!is_idle(row, found))
			return true;
	return false;
}

static bool find_relocation(const struct raw_row *row, const struct decoder *decoder,
			    struct relocation *found)
{
	uint64_t ref = 0;

	if (!row->function->has_relocations)
		return false;
	if (first_relocation(row, found))
		return true;
	if (!row->rules->relocates_pairs || !row->index)
		return false;

	const struct raw_row before = raw_row_of(row->function, row->index - 1);

	return (!decoder->is_decoded || row->rules->find_ref(decoder, &ref)) &&
	       first_relocation(&before, found) &&
	       choices_match(row->rules->pc_adders, before.text, AT_START);
}

bool place_is_relocated(const struct raw_row *row, const struct decoder *decoder)
{
	return find_relocation(row, decoder, &(struct relocation){ 0 });
}

bool place_is_placeholder(const struct raw_row *row, const struct decoder *decoder,
			  const struct record *record)
{
	const struct judge_rules *rules = row->rules;
	const bool is_direct = meaning_is_direct(&record->meaning);
	uint64_t address = is_direct ? record->meaning.target : row->address + row->size;

	/* Only the bytes have such a row's addend, so a subject may give up its place. */
	if (rules->hides_addends && record->relocated && record->evidence != EVIDENCE_FOUND)
		return !place_is_known(&record->target) && !place_is_known(&record->ref);
	/* Code at 0 may be linked there, unless the listing shows that it is an object's. */
	if (!row->function->lacks_relocations ||
	    (!row->function->is_relocatable &&
	     (record->target.has_address || record->ref.has_address ||
	      (record->meaning.kind == KIND_JUMP && is_direct && address == row->address &&
	       words_have_address(row->text, address)))))
		return false;
	/* With no bytes to tell, a subject that gives up a printed address is believed. */
	if (record->evidence != EVIDENCE_FOUND)
		return !record->target.has_address && !record->ref.has_address;
	if (!is_direct && !(rules->find_ref && rules->find_ref(decoder, &address)))
		return words_name_at(row->text, row->address).length ||
		       (!record->ref.has_address && words_have_named_address(row->text));
	if (is_direct && rules->hides_addends && !words_have_address(row->text, address))
		return true;
	if (is_direct && !record->target.has_address && rules->may_be_unfilled &&
	    rules->may_be_unfilled(decoder, &record->meaning))
		return true;
	if (!rules->is_unfilled)
		return address == row->address;
	return rules->is_unfilled(decoder, &record->meaning, address,
				  slice_find(words_name_at(row->text, address), "+0x") != NULL);
}

/* Whether a symbol of this name starts at the address, and reaches as far as the offset. */
static bool has_symbol(struct symbol_span symbols, const struct place *place, uint64_t address)
{
	const uint64_t offset = (uint64_t)place->offset;
	size_t next = 0;

	COUNT_LEADING(next, symbols.count, at, symbols.items[at].address < address - offset);
	for (; next < symbols.count && symbols.items[next].address == address - offset; next++) {
		const struct symbol *symbol = &symbols.items[next];

		if (slice_equal(symbol_shown(symbol), place->symbol) &&
		    offset < (symbol->size  ? symbol->size :
			      symbol->reach ? symbol->reach :
					      SYMBOL_REACH))
			return true;
	}
	return false;
}

/* Whether the text starts with the place's name and the '>' that closes it. */
static bool starts_with_name(struct slice text, const struct place *place)
{
	uint64_t size = 0;

	if (!slice_has_prefix(text, place->symbol))
		return false;
	text = slice_trim_start(slice_skip(text, place->symbol.length));

	const bool is_negative = slice_take(&text, "-0x");

	if ((is_negative || slice_take(&text, "+0x")) && !slice_take_hex(&text, &size))
		return false;
	return slice_starts_with(text, ">") &&
	       (is_negative ? 0 - size : size) == (uint64_t)place->offset &&
	       (text.length == 1 || is_blank(text.text[1]) || strchr(",)", text.text[1]));
}

/* "<.text+0x8>" and "<$x>" say where an address is, and do not name it. */
static bool is_real_name(struct slice name)
{
	return name.length && name.text[0] != '.' && name.text[0] != '$';
}

/* objdump takes the nearest symbol, even a marker, an undefined one or one that ends too soon. */
static bool may_drop_name(const struct place_check *check, struct slice printed)
{
	const uint64_t address = check->place->address;
	const struct symbol_span symbols =
		image_symbols(check->image, check->row->function->section_index);
	const struct symbol *covering = symbols_covering(symbols, address);
	int64_t offset = 0;
	const struct slice name = symbol_split_offset(printed, &offset);

	if (!is_real_name(name) || slice_is(name, "*ABS*") ||
	    (check->image->sections.count && slice_equal(name, check->row->function->section)))
		return true;
	if (covering && covering->name.length && !covering->is_marker)
		return false;
	if (offset && symbol_is_stub(name))
		return true;
	if (symbol_is_marker(name))
		return offset || covering;
	return offset &&
	       (symbols.count || check->image->sections.count || (uint64_t)offset == address ||
		choices_match("_init|_fini", symbol_without_version(name), WHOLE));
}

/* With the file at hand, objdump's own name is wrong where its symbol does not reach. */
static bool image_allows(const struct place_check *check)
{
	const struct raw_function *function = check->row->function;
	const struct place *place = check->place;
	const struct symbol *covering = symbols_covering(
		image_symbols(check->image, function->section_index), place->address);

	/* A stub is too short to hold anything, so the listing alone shows such a name to be wrong.
	 */
	return !place->offset || !is_real_name(place->symbol) ||
	       (!check->image->sections.count && !symbol_is_stub(place->symbol)) ||
	       (raw_function_contains(function, place->address) &&
		slice_equal(place->symbol, function->name)) ||
	       (covering && covering->address == place->address - (uint64_t)place->offset);
}

/* Whether the text's last number gives the stated address, as a distance or as its low bits. */
static bool follows_from_number(const struct place_check *check, struct slice text)
{
	const uint64_t distance = check->place->address - check->row->address;
	size_t start = text.length;
	uint64_t number = 0;

	while (start && (is_word_character(text.text[start - 1]) || text.text[start - 1] == '-'))
		start--;
	text = slice_skip(text, start);

	const bool is_negative = slice_take(&text, "-");

	if (!slice_take_number(&text, &number))
		return false;
	number = is_negative ? 0 - number : number;
	return distance == number || distance == 4 * number ||
	       !((check->place->address ^ number) & 0x0fffffff);
}

static enum fault judge_name(const struct place_check *check, struct place *right)
{
	const struct raw_function *function = check->row->function;
	const struct place *place = check->place;
	struct slice printed = words_name_at(check->row->text, place->address);
	const char *open = printed.length ? NULL : slice_find(check->row->text, " <");
	const char *close = slice_find_last(printed, '>');

	if (close)
		*right = (struct place){ .symbol = slice_between(printed.text, close) };
	if (!place->symbol.length)
		return place->offset || !may_drop_name(check, close ? right->symbol : printed) ?
			       FAULT_WRONG_NAME :
			       FAULT_NONE;
	/* In "bne $a0, $a1, -12 <pump+0x4>" the name follows a distance, not the address. */
	if (!printed.length && open &&
	    (check->record->evidence == EVIDENCE_FOUND ||
	     follows_from_number(check, slice_between(check->row->text.text, open))))
		printed = slice_between(open + 2, slice_end(check->row->text));
	if ((starts_with_name(printed, place) && image_allows(check)) ||
	    has_symbol(image_symbols(check->image, function->section_index), place,
		       place->address) ||
	    (check->record->relocated && slice_equal(place->symbol, function->name) &&
	     place->address - (uint64_t)place->offset == function->origin))
		return FAULT_NONE;
	return FAULT_WRONG_NAME;
}

/* Whether the stated symbol is the one at `linked`, which a relocation names by its section. */
static bool names_static_symbol(const struct place_check *check, const struct place *linked)
{
	const struct image *image = check->image;
	const uint32_t own = check->row->function->section_index;

	for (uint32_t section = 0;
	     own && (section = image_find_section(image, image_section(image, own)->member,
						  linked->symbol, section));)
		if (has_symbol(symbols_in(&image->symbols, section), check->place,
			       (uint64_t)linked->offset))
			return true;
	return false;
}

/* A jump within its section may keep a relocation, and its address can be known all the same. */
static bool is_resolved(const struct place_check *check, const struct place *linked)
{
	const struct raw_function *function = check->row->function;
	const uint64_t address = check->place->address;
	const struct image_relocation *found = NULL;

	if (slice_equal(linked->symbol, function->section))
		return address == (uint64_t)linked->offset;
	for (size_t left = image_relocations(check->image, function->section_index,
					     check->row->address, 1, &found);
	     left; left--, found++)
		if (found->target_section == function->section_index && found->target == address)
			return true;
	/* On RISC-V and LoongArch, GNU as fills in the distance to a label; LLVM leaves it 0. */
	return slice_starts_with(linked->symbol, ".L") &&
	       address == check->record->meaning.target && address != check->row->address;
}

static enum fault judge_relocated(const struct place_check *check,
				  const struct relocation *relocation, struct place *right)
{
	const struct record *record = check->record;
	const struct place *place = check->place;
	const bool has_bytes = record->evidence == EVIDENCE_FOUND;

	*right = (struct place){ .symbol = relocation->symbol, .offset = relocation->addend };

	const bool knows_offset =
		!check->row->rules->link ||
		check->row->rules->link(check->decoder, &record->meaning, relocation, right);

	if (!place_is_known(place))
		return meaning_is_direct(&record->meaning) && !record->is_placeholder ?
			       FAULT_TARGET :
			       FAULT_NONE;
	if (place->has_address && has_bytes && !is_resolved(check, right))
		return place == &record->target ? FAULT_TARGET : FAULT_ADDRESS;
	if (place->has_address)
		return judge_name(check, right);
	if (slice_equal(place->symbol, right->symbol))
		return !knows_offset || place->offset == right->offset ? FAULT_NONE :
									 FAULT_WRONG_NAME;
	return names_static_symbol(check, right) ? FAULT_NONE : FAULT_WRONG_NAME;
}

static bool ref_is_right(const struct place_check *check, struct place *right)
{
	const uint64_t mask = check->record->bits == 32 ? UINT32_MAX : UINT64_MAX;
	const struct judge_rules *rules = check->row->rules;
	uint64_t ref = check->place->address;

	/* Without bytes, a printed distance cannot be told from an address. */
	if (check->record->evidence != EVIDENCE_FOUND)
		return true;
	if (!rules->find_ref || !rules->find_ref(check->decoder, &ref))
		return words_have_address(check->row->text, check->place->address);
	*right = place_at(ref & mask);
	return !((ref ^ check->place->address) & mask);
}

bool place_is_unprinted(const struct raw_row *row, const struct decoder *decoder,
			const struct record *record)
{
	const struct judge_rules *rules = row->rules;
	uint64_t ref = record->ref.address;

	if (meaning_is_direct(&record->meaning) || !place_is_known(&record->ref))
		return false;
	if (choices_match(rules->high_parts, record->name, WHOLE))
		return true;
	if (!record->ref.has_address)
		return !words_have_named_address(row->text) ||
		       (rules->relocates_pairs && !place_is_relocated(row, decoder));
	return !words_have_named_address(row->text) &&
	       !(decoder->is_decoded && rules->find_ref && rules->find_ref(decoder, &ref) &&
		 ref == record->ref.address);
}

/* Some architectures keep the addend in the row, which then prints it. */
static bool follows_from_relocation(const struct place_check *check,
				    const struct relocation *relocation)
{
	struct slice rest = check->record->operands;
	struct slice type = relocation->type;
	uint64_t field = 0;

	slice_take(&type, "R_PPC");
	/* The place of one that counts from the PC is judge_relocated()'s to find. */
	if (check->row->rules->link &&
	    (slice_find(type, "PC") ||
	     choices_match(check->row->rules->pc_relocations, relocation->type, AT_END)))
		return false;
	do {
		const struct place linked = {
			.symbol = relocation->symbol,
			.offset = (int64_t)((uint64_t)relocation->addend + sign_extend(field, 32)),
		};

		if (slice_equal(check->place->symbol, linked.symbol) ?
			    check->place->offset == linked.offset :
			    names_static_symbol(check, &linked))
			return true;
	} while (check->record->bits != 64 && words_take_number(&rest, &field));
	return false;
}

/*
 * Removes all up to the end of the next number that may be a displacement. Beside a memory operand,
 * the others are not: "strb w9, [x8], #16" and "movl $0x32,(%eax)" have none.
 */
static bool take_displacement(struct slice *rest, struct slice operands, uint64_t *number)
{
	const char *open = slice_find_last(operands, '['), *close = slice_find_last(operands, ']');

	while (words_take_number(rest, number))
		if (open && close ? rest->text > open && rest->text <= close :
				    slice_starts_with(*rest, "(") || !slice_find(operands, "("))
			return true;
	return false;
}

/*
 * An address that takes several rows is a base plus this row's displacement, if it has one. The
 * judge does not follow registers, so it checks only that the base's low bits are a known base's.
 */
static bool follows_from_base(const struct place_check *check, const struct bases *bases)
{
	const uint64_t address = check->place->address;
	struct slice rest = check->record->operands;
	const bool subtracts =
		slice_find(rest, " - ") || (slice_starts_with(check->record->name, "sub") &&
					    !slice_find(rest, "(") && !slice_find(rest, "["));
	bool has_number = false;

	for (uint64_t number = 0; take_displacement(&rest, check->record->operands, &number);
	     has_number |= number % BASE_UNIT > 15)
		if (bases->counts[(subtracts ? address + number : address - number) % BASE_UNIT] >
		    !(number % BASE_UNIT))
			return true;
	return (!has_number && bases->counts[address % BASE_UNIT] > 1) ||
	       check->row->rules->adds_literals;
}

static enum fault judge_unprinted(const struct place_check *check, const struct bases *bases,
				  struct place *right)
{
	struct relocation relocation;

	if (check->place->has_address)
		return !check->row->function->is_relocatable && check->row->function->has_image &&
				       follows_from_base(check, bases) ?
			       judge_name(check, right) :
			       FAULT_ADDRESS;
	for (size_t i = 0; raw_row_relocation(check->row, i, &relocation); i++)
		if (follows_from_relocation(check, &relocation))
			return FAULT_NONE;
	return FAULT_WRONG_NAME;
}

static void add_base(struct bases *bases, uint64_t address)
{
	uint8_t *count = &bases->counts[address % BASE_UNIT];

	*count = *count ? 2 : 1;
}

/* "mov $0x404040,%ebx" has no `ref`, since that may be any number; but a later row may use it. */
static bool has_absolute_number(const struct image *image, struct slice operands, uint64_t *number)
{
	return image->is_fixed && words_take_number(&operands, number) &&
	       image_section_at(image, *number);
}

void bases_start(struct bases *bases, const struct image *image)
{
	*bases = (struct bases){ { 2 }, .follows_branch = true };
	bases->counts[image->global_pointer % BASE_UNIT] = 2;
}

void bases_add_row(struct bases *bases, const struct raw_row *row, const struct image *image,
		   const struct record *record)
{
	const struct slot *slot = image_slot(image, record->ref.address);
	uint64_t number = 0;

	if (record->ref.has_address)
		add_base(bases, record->ref.address);
	else if (has_absolute_number(image, record->operands, &number))
		bases->counts[number % BASE_UNIT] = 2;
	if (slot && slot->has_value)
		bases->counts[slot->value % BASE_UNIT] = 2;
	if (choices_match(row->rules->pc_adders, row->text, AT_START) ||
	    (row->rules->counts_from_code &&
	     (bases->follows_branch || bases->last_target == row->address)))
		bases->counts[row->address % BASE_UNIT] = 2;
	bases->follows_branch = !image->global_pointer && kind_is_branch(record->kind);
	bases->last_target = record->target.address;
}

/*
 * A placeholder has no address. Its name may stay only where objdump has put an undefined symbol
 * beside it: one that lies at 0, and is not the function that is really there.
 */
static enum fault judge_placeholder(const struct place_check *check)
{
	const struct slice first_name = check->row->function->first_name;
	const struct place *place = check->place;

	if (place->has_address)
		return place == &check->record->target ? FAULT_TARGET : FAULT_ADDRESS;
	if (!place->symbol.length)
		return FAULT_NONE;
	return first_name.length && !slice_equal(place->symbol, first_name) &&
			       starts_with_name(
				       words_name_at(check->row->text, (uint64_t)place->offset),
				       place) ?
		       FAULT_NONE :
		       FAULT_WRONG_NAME;
}

static enum fault judge_printed(const struct place_check *check, struct place *right)
{
	struct relocation relocation;

	if (check->record->relocated && find_relocation(check->row, check->decoder, &relocation))
		return judge_relocated(check, &relocation, right);
	if (check->record->is_placeholder)
		return judge_placeholder(check);
	if (!check->place->has_address)
		return check->place->symbol.length || check->place->offset ? FAULT_WRONG_NAME :
									     FAULT_NONE;
	if (check->place == &check->record->ref && !ref_is_right(check, right))
		return FAULT_ADDRESS;
	return judge_name(check, right);
}

enum fault judge_place(const struct raw_row *row, const struct decoder *decoder,
		       const struct image *image, const struct bases *bases,
		       const struct record *record, struct place *right)
{
	const bool is_direct = meaning_is_direct(&record->meaning);
	const struct place_check check = { row, decoder, image, record,
					   is_direct ? &record->target : &record->ref };
	const struct place *other = is_direct ? &record->ref : &record->target;

	*right = (struct place){ 0 };
	if (place_is_known(other) || other->offset)
		return is_direct ? FAULT_ADDRESS : FAULT_TARGET;

	const enum fault fault = judge_printed(&check, right);

	return fault && place_is_unprinted(row, decoder, record) &&
			       !judge_unprinted(&check, bases, right) ?
		       FAULT_NONE :
		       fault;
}
