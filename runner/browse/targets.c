#include "runner/browse/targets.h"

#include "core/base/memory.h"
#include "runner/browse/terminal.h"

#include <inttypes.h>

struct spot spot_opening(struct entry *entry, size_t event)
{
	const struct row *mark = entry ? cell_marked_row(entry->function) : NULL;
	const struct heat *heat = entry ? entry->heat : NULL;
	size_t best = 0;

	for (size_t row = 0; heat && row < entry->function->count; row++)
		if (count_weight(heat_count(heat, row, event), heat->percent_type) >
		    count_weight(heat_count(heat, best, event), heat->percent_type))
			best = row;
	return (struct spot){ entry, mark ? (size_t)(mark - entry->function->rows) : best };
}

struct spot spot_find(struct catalog *catalog, const char *text, size_t event)
{
	const struct entries found = catalog_find(catalog, text);
	const struct spot spot = spot_opening(found.count ? found.items[0] : NULL, event);

	free(found.items);
	return spot;
}

static struct spot spot_in(struct entry *entry, uint64_t address)
{
	if (!entry || !function_contains(entry->function, address))
		return (struct spot){ 0 };
	return (struct spot){ entry, function_row_at(entry->function, address) };
}

static struct spot spot_at(struct catalog *catalog, const struct entry *near, struct slice section,
			   uint64_t address)
{
	return spot_in(catalog_load_at(catalog, near, section, address), address);
}

static struct spot spot_named(struct catalog *catalog, const struct entry *near, struct slice name,
			      int64_t offset)
{
	struct entry *found = catalog_find_callee(catalog, near, name);

	return spot_in(found, found ? found->bounds.start + (uint64_t)offset : 0);
}

size_t spot_target_count(struct spot from)
{
	const struct note *note = function_note(from.entry->function, from.row);
	const struct insn insn = function_insn(from.entry->function, from.row);

	if (note->target_count)
		return note->target_count;
	return note->callee.length || (insn_is_direct(&insn) && place_is_known(&insn.place));
}

/* Under a relocation, which names a symbol or a section. */
static struct spot relocated_target(struct catalog *catalog, const struct entry *near,
				    const struct insn *insn)
{
	const struct image *image = listing_file_image(near->file->listing);
	const struct place *place = &insn->place;

	if (insn->place_section)
		return spot_at(catalog, near, image_section(image, insn->place_section)->name,
			       place->address);

	const struct spot spot =
		near->function->is_relocatable ?
			spot_at(catalog, near, place->symbol, (uint64_t)place->offset) :
			(struct spot){ 0 };

	return spot.entry ? spot : spot_named(catalog, near, place->symbol, place->offset);
}

struct spot spot_target(struct catalog *catalog, struct spot from, size_t nth)
{
	const struct function *function = from.entry->function;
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
		spot = spot_named(catalog, from.entry, callee, 0);
	else if (note->target_count || insn.place.has_address)
		spot = spot_at(catalog, from.entry, function_section(function), address);
	else
		spot = relocated_target(catalog, from.entry, &insn);
	if (spot.entry || terminal_was_stopped())
		return spot;
	if (callee.length || insn.place.symbol.length)
		complain("%.*s is not in this file",
			 SLICE_ARGS(callee.length ? callee : insn.place.symbol));
	else
		complain("0x%" PRIx64 " is not in this file", address);
	return spot;
}
