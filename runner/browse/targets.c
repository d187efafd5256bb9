#include "runner/browse/targets.h"

#include "core/base/memory.h"

#include <inttypes.h>

static struct spot spot_in(struct catalogue *catalogue, struct entry *entry, uint64_t address)
{
	if (!entry || !catalogue_load(catalogue, entry) ||
	    !function_contains(&entry->function, address))
		return (struct spot){ 0 };
	return (struct spot){ entry, function_row_at(&entry->function, address) };
}

static struct spot spot_at(struct catalogue *catalogue, const struct entry *near,
			   struct slice section, uint64_t address)
{
	struct entry *entry = catalogue_entry_at(catalogue, near->file, section, address);
	const struct spot spot = spot_in(catalogue, entry, address);

	if (spot.entry || section.length)
		return spot;
	return spot_in(catalogue, catalogue_fetch_address(catalogue, near->file, address), address);
}

/* A function of the same file goes before its namesakes in others. */
static struct spot spot_named(struct catalogue *catalogue, const struct entry *near,
			      struct slice name, int64_t offset)
{
	struct entry *found = NULL;

	for (size_t i = 0; i < catalogue->entries.count; i++) {
		struct entry *entry = catalogue->entries.items[i];

		if ((symbol_matches(slice_of(entry->name), name) ||
		     (entry->function.count && function_is_named(&entry->function, name))) &&
		    (!found || (strcmp(entry->file, near->file) == 0 &&
				strcmp(found->file, near->file) != 0)))
			found = entry;
	}
	if (!found)
		found = catalogue_fetch_name(catalogue, name);
	return found ? spot_in(catalogue, found, found->start + (uint64_t)offset) :
		       (struct spot){ 0 };
}

size_t spot_target_count(struct spot from)
{
	const struct note *note = function_note(&from.entry->function, from.row);
	const struct insn insn = function_insn(&from.entry->function, from.row);

	if (note->target_count)
		return note->target_count;
	return note->callee.length || (insn_is_direct(&insn) && place_is_known(&insn.place));
}

/* Under a relocation, which names a symbol or a section. */
static struct spot relocated_target(struct catalogue *catalogue, const struct entry *near,
				    const struct insn *insn)
{
	for (size_t i = 0; insn->place_section && i < catalogue->entries.count; i++) {
		const struct entry *entry = catalogue->entries.items[i];

		if (entry->section_index == insn->place_section &&
		    strcmp(entry->file, near->file) == 0)
			return spot_at(catalogue, near, slice_of(entry->section),
				       insn->place.address);
	}

	const struct spot spot =
		spot_at(catalogue, near, insn->place.symbol, (uint64_t)insn->place.offset);

	return spot.entry ? spot :
			    spot_named(catalogue, near, insn->place.symbol, insn->place.offset);
}

/* A fetch may replace the function that `from` is in, so this works on a copy. */
static struct spot target_in(struct catalogue *catalogue, const struct function *function,
			     struct spot from, size_t nth)
{
	const struct note *note = function_note(function, from.row);
	const struct insn insn = function_insn(function, from.row);
	const struct slice callee = function_text(function, note->callee);
	const uint64_t address = note->target_count ?
					 function->targets.items[note->first_target + nth] :
					 insn.place.address;
	struct spot spot = { 0 };

	if (insn.local || (note->target_count && function_contains(function, address)))
		return (struct spot){ from.entry, function_row_at(function, address) };
	if (callee.length)
		spot = spot_named(catalogue, from.entry, callee, 0);
	else if (note->target_count || insn.place.has_address)
		spot = spot_at(catalogue, from.entry, slice_of(from.entry->section), address);
	else
		spot = relocated_target(catalogue, from.entry, &insn);
	if (!spot.entry && (callee.length || insn.place.symbol.length))
		complain("%.*s is not in this file",
			 SLICE_ARGS(callee.length ? callee : insn.place.symbol));
	else if (!spot.entry)
		complain("0x%" PRIx64 " is not in this file", address);
	return spot;
}

struct spot spot_target(struct catalogue *catalogue, struct spot from, size_t nth)
{
	struct function copy = { 0 };

	function_copy(&copy, &from.entry->function);

	const struct spot spot = target_in(catalogue, &copy, from, nth);

	function_free(&copy);
	return spot;
}
