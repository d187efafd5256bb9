#include "runner/input/elf/frames.h"

#include "core/base/memory.h"
#include "runner/input/elf/eh_reader.h"
#include "runner/input/elf/landing_pads.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* How the frames of one CIE give their addresses, and their areas for exceptions. */
struct encodings {
	uint8_t address;
	uint8_t area;
	bool has_data;
};

struct frames {
	const struct member *member;
	uint32_t section;
	Elf_Data data;
	ARRAY_OF(struct symbol) functions;
	Dwarf_Off cie; /* the last frame's, which is nearly always the next one's too */
	struct encodings encodings;
};

static struct eh_reader reader_at(const struct frames *frames, const uint8_t *bytes)
{
	const struct image *image = frames->member->image;
	const struct section *section = image_section(image, frames->section);

	return eh_reader_at(image, frames->section,
			    section->address + (uint64_t)(bytes - section->bytes));
}

static int read_entry(struct frames *frames, Dwarf_Off *offset, Dwarf_CFI_Entry *entry)
{
	return dwarf_next_cfi(frames->member->header.e_ident, &frames->data, true, *offset, offset,
			      entry);
}

/* Each letter of a CIE's "zPLR" has its data. */
static bool find_encodings(struct frames *frames, Dwarf_Off offset, struct encodings *encodings)
{
	Dwarf_CFI_Entry entry;

	if (read_entry(frames, &offset, &entry) != 0 || !dwarf_cfi_cie_p(&entry))
		return false;
	*encodings = (struct encodings){ DW_EH_PE_absptr, DW_EH_PE_omit,
					 entry.cie.augmentation[0] == 'z' };
	if (!encodings->has_data)
		return true;

	struct eh_reader data = reader_at(frames, entry.cie.augmentation_data);

	for (const char *letter = entry.cie.augmentation; *letter; letter++) {
		if (*letter == 'P')
			eh_read(&data, eh_read_byte(&data) & 0x0f);
		else if (*letter == 'L' || *letter == 'R')
			*(*letter == 'L' ? &encodings->area : &encodings->address) =
				eh_read_byte(&data);
	}
	return !data.fields.overran;
}

/* A function starts with no frame, so a rule that holds from the first row is a later part's. */
static bool starts_in_frame(uint8_t first_rule)
{
	return first_rule >> 6 == DW_CFA_offset >> 6 || first_rule == DW_CFA_def_cfa ||
	       first_rule == DW_CFA_def_cfa_offset;
}

static bool read_frame(struct frames *frames, const Dwarf_FDE *fde, struct symbol *function)
{
	const struct member *member = frames->member;
	struct eh_reader reader = reader_at(frames, fde->start);

	if (fde->CIE_pointer != frames->cie &&
	    !find_encodings(frames, fde->CIE_pointer, &frames->encodings))
		return false;
	frames->cie = fde->CIE_pointer;

	const struct encodings encodings = frames->encodings;

	function->address = eh_read(&reader, encodings.address);
	function->size = eh_read(&reader, encodings.address & 7);
	if (member->arch->shortest_insn > 1)
		function->address &= ~(uint64_t)1;

	const uint64_t data_size = encodings.has_data ? eh_read(&reader, DW_EH_PE_uleb128) : 0;
	struct eh_reader rules = reader;
	const uint64_t area =
		data_size && encodings.area != DW_EH_PE_omit ? eh_read(&reader, encodings.area) : 0;

	if (area)
		image_read_landing_pads(member->image, function->address, area);
	fields_take(&rules.fields, data_size, 1);
	if (rules.fields.rest.length && (const uint8_t *)rules.fields.rest.text < fde->end &&
	    starts_in_frame(eh_read_byte(&rules)))
		image_add_way_in(member->image, 0, function->address, WAY_COLD_PART);
	return !reader.fields.overran;
}

/* Whether the range is code in which no symbol starts, and that no symbol's size takes in. */
static bool is_nameless_code(const struct image *image, const struct symbol *function)
{
	const uint32_t section = image_section_at(image, function->address);
	const struct symbol_span symbols = image_symbols(image, 0);
	const struct symbol *covering = symbols_covering(symbols, function->address);

	if (covering && (covering->outer->size || covering->address == function->address))
		return false;

	const struct symbol *above = symbols_above(symbols, function->address);

	return function->size && image_bytes(image, section, function->address, function->size) &&
	       image_section(image, section)->is_code &&
	       !(above && above->address - function->address < function->size);
}

static bool read_frames(struct frames *frames)
{
	Dwarf_CFI_Entry entry;
	int status;

	for (Dwarf_Off offset = 0; !(status = read_entry(frames, &offset, &entry));) {
		struct symbol function = { .binding = BINDING_LOCAL };

		if (dwarf_cfi_cie_p(&entry))
			continue;
		if (!read_frame(frames, &entry.fde, &function))
			return false;
		if (is_nameless_code(frames->member->image, &function))
			*LIST_ADD(&frames->functions) = function;
	}
	return status > 0;
}

bool member_read_frames(const struct member *member)
{
	struct frames frames = { member,
				 image_find_section(member->image, 0, slice_of(".eh_frame"), 0),
				 .cie = UINT64_MAX };
	const struct section *section =
		frames.section ? image_section(member->image, frames.section) : NULL;

	if (!section || !section->bytes)
		return true;
	frames.data = (Elf_Data){ .d_buf = (void *)(uintptr_t)section->bytes, /* NOLINT */
				  .d_size = section->size };

	const bool is_read = read_frames(&frames);

	if (is_read)
		for (size_t i = 0; i < frames.functions.count; i++)
			member_add_symbol(member, frames.functions.items[i]);
	else
		error_set(member->request->warning, 0,
			  "warning: .eh_frame is corrupt, and is not used");
	free(frames.functions.items);
	return is_read;
}
