#include "core/analyze/resolve.h"

#include "core/base/choices.h"
#include "core/model/naming.h"
#include "core/model/references.h"

static void take_relocation(struct insn *insn, const struct image *image,
			    const struct relocation *relocation, struct place place)
{
	const struct image_relocation *found = NULL;

	insn->relocated = true;
	insn->place = place;
	if (!place.has_address && image_relocations(image, insn->function->section_index,
						    relocation->address, 1, &found)) {
		insn->place_section = found->target_section;
		insn->place.address = found->symbol_address + (uint64_t)place.offset;
	}
}

/* The address under a relocation is a placeholder; the relocation has the real name. */
static void relocate(struct insn *insn, const struct image *image)
{
	const struct arch *arch = insn->function->machine.arch;
	struct relocation relocation;

	for (size_t i = 0;
	     !insn->relocated && function_relocation(insn->function, insn->index, i, &relocation);
	     i++) {
		struct place place = { .symbol = relocation.symbol, .offset = relocation.addend };

		if (arch->relocates ? arch->relocates(insn, &relocation, &place) :
				      slice_starts_with(relocation.type, "R_") ||
					      slice_find(relocation.type, "_BRANCH"))
			take_relocation(insn, image, &relocation, place);
	}
}

/* "mov $0x0,%rdi", over "R_X86_64_32S lock": the operand is no place in objdump's words. */
static void relocate_operand(struct insn *insn, const struct image *image)
{
	const struct reference_rules *rules = reference_rules_of(insn->function->machine.arch);
	struct relocation relocation;

	for (size_t i = 0;
	     !insn->relocated && function_relocation(insn->function, insn->index, i, &relocation);
	     i++) {
		struct place place = { .symbol = relocation.symbol, .offset = relocation.addend };

		if ((!rules->has_bare_types && !slice_starts_with(relocation.type, "R_")) ||
		    !place.symbol.length || slice_is(place.symbol, "*ABS*") ||
		    symbol_is_marker(place.symbol) || slice_ends_with(relocation.type, "NONE") ||
		    choices_match(rules->idle_relocations, relocation.type, ANYWHERE) ||
		    choices_match(rules->callee_relocations, relocation.type, ANYWHERE) ||
		    (rules->add_implicit_addend &&
		     !rules->add_implicit_addend(insn, &relocation, &place.offset)))
			continue;
		take_relocation(insn, image, &relocation, place);
		insn->keeps_operands = true;
	}
}

/*
 *	bl	0 <drain>
 *
 * objdump puts an undefined symbol at 0. It does the same to one at the start of another section,
 * and then calls it by the name of this section's first function.
 */
static bool names_undefined_symbol(const struct insn *insn)
{
	const struct function *function = insn->function;
	const struct place *place = &insn->place;

	return function->machine.arch->tools.objdump_names_placeholders &&
	       function->first_name.length && place->symbol.length &&
	       place->address == (uint64_t)place->offset &&
	       !slice_equal(place->symbol, function_text(function, function->first_name)) &&
	       !symbol_is_section(place->symbol, function_section(function));
}

/*
 * A loop of one row looks like a placeholder, and so does a call to the next row that learns where
 * it is. Only hand-written code has the second; a conditional jump out of the function shows that.
 */
static bool may_be_linked_at_0(const struct insn *insn)
{
	const size_t window = 32;

	if (insn->kind != KIND_CALL || insn->place.address != insn->address + insn->size)
		return insn->kind == KIND_JUMP && insn->place.address == insn->address;
	for (size_t row = insn->index; row-- && insn->index - row < window;) {
		const struct insn jump = function_insn(insn->function, row);

		if (jump.conditional && jump.place.has_address &&
		    !function_contains(insn->function, jump.place.address))
			return true;
	}
	return false;
}

/* Without the relocation, a placeholder's address and the name beside it mean nothing. */
static void drop_placeholder(struct insn *insn)
{
	const struct arch *arch = insn->function->machine.arch;

	if (!insn->function->is_relocatable && may_be_linked_at_0(insn))
		return;
	if (names_undefined_symbol(insn))
		insn->place = (struct place){ .symbol = insn->place.symbol,
					      .offset = insn->place.offset };
	else if (arch->holds_placeholder ? arch->holds_placeholder(insn) :
					   insn->place.address == insn->address)
		insn->place = (struct place){ 0 };
	insn->relocated = !insn->place.has_address;
}

static void name_after(struct place *place, const struct symbol *symbol, uint64_t address)
{
	place->symbol = symbol_shown(symbol);
	place->offset = (int64_t)(address - symbol->address);
}

/*
 *	mov 0x1fd1(%rip),%rax   # 0x2fd8 <rinse+0x2fd8>
 *	lea 0xe10(%rip),%rax    # 2004 <_fini+0x30>
 *	call 1110 <__cxa_finalize@plt+0xd0>
 *
 * The listing itself shows these to be wrong. LLVM takes an undefined symbol to lie at 0, from
 * where it would reach across this function. _init, _fini and a PLT stub are a few instructions
 * long, and nothing enters a stub past its start.
 */
static bool is_out_of_reach(const struct function *function, const struct place *place)
{
	const uint64_t start = place->address - (uint64_t)place->offset;

	if (place->offset && symbol_is_stub(place->symbol))
		return true;
	if (place->offset <= 0 || function->is_relocatable)
		return false;
	return choices_match("_init|_fini", symbol_without_version(place->symbol), WHOLE) ||
	       (!start && function->name.length && function->origin &&
		place->address >= function->start);
}

static void name_address(struct insn *insn, const struct image *image, struct symbol_span symbols)
{
	const struct function *function = insn->function;
	struct place *place = &insn->place;
	const struct place printed = *place;

	if (function_contains(function, place->address) && place->symbol.length &&
	    slice_equal(place->symbol, function_name(function)))
		return;
	if (symbol_is_section(place->symbol, function_section(function)) ||
	    is_out_of_reach(function, place))
		*place = place_at(place->address);
	name_place(place, image, symbols, insn_is_direct(insn));
	/* ".plt+0x20" may stay, but a section "__libc_freeres_fn" would pass for a function. */
	if (!place->symbol.length &&
	    symbol_is_section(printed.symbol, function_section(function)) &&
	    (!image->sections.count || slice_starts_with(printed.symbol, ".")))
		*place = printed;
}

/* "R_X86_64_PC32 .init.text+0x1c": the assembler puts the section for a static symbol. */
static void name_in_section(struct insn *insn, const struct image *image)
{
	const uint64_t address = insn->place.address;
	const struct symbol *symbol =
		symbols_covering(symbols_in(&image->symbols, insn->place_section), address);

	if (!slice_equal(image_section(image, insn->place_section)->name, insn->place.symbol))
		return;
	if (symbol && symbol->name.length && (symbol->size || symbol->address == address))
		name_after(&insn->place, symbol, address);
}

/* "R_RISCV_BRANCH .L0": clang gives all its labels one name, and no listing shows them. */
static void follow_label(struct insn *jump, const struct image *image)
{
	const struct function *function = jump->function;
	const struct image_relocation *found = NULL;

	for (size_t left =
		     image_relocations(image, function->section_index, jump->address, 1, &found);
	     left; left--, found++)
		if (found->names_label && found->target_section == function->section_index &&
		    function_contains(function, found->target))
			jump->place = function_place(function, found->target);
}

void resolve_place(struct insn *insn, const struct image *image, struct symbol_span symbols)
{
	const struct function *function = insn->function;

	if (insn->place.has_address && function->relocations.count)
		relocate(insn, image);
	else if (insn->place.has_address && function->lacks_relocations)
		drop_placeholder(insn);
	else if (!place_is_known(&insn->place) && !insn_is_direct(insn) &&
		 !function->machine.is_not_elf && insn->kind != KIND_NOP)
		relocate_operand(insn, image);
	if (!place_is_known(&insn->place))
		return;
	if (insn->place.has_address)
		name_address(insn, image, symbols);
	else if (insn->kind == KIND_JUMP &&
		 symbol_is_label(function->machine.arch, insn->place.symbol))
		follow_label(insn, image);
	else if (insn->place_section)
		name_in_section(insn, image);
}
