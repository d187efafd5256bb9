#include "runner/input/elf/frames.h"

#include "core/base/bits.h"
#include "core/base/memory.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct frames {
	const struct member *member;
	uint32_t section;
	Elf_Data data;
	ARRAY_OF(struct symbol) functions;
};

/* Of a pointer in this encoding; 0 for the LEB128 ones, which no compiler uses here. */
static size_t pointer_size(const struct frames *frames, uint8_t encoding)
{
	static const uint8_t sizes[8] = {
		[DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8
	};

	return encoding & 7 ? sizes[encoding & 7] : frames->member->image->machine.bits / 8U;
}

static int read_entry(struct frames *frames, Dwarf_Off *offset, Dwarf_CFI_Entry *entry)
{
	return dwarf_next_cfi(frames->member->header.e_ident, &frames->data, true, *offset, offset,
			      entry);
}

/* Each letter of a CIE's "zPLR" has its data, and that of R says how an FDE gives its addresses. */
static bool find_encoding(struct frames *frames, Dwarf_Off offset, uint8_t *encoding)
{
	Dwarf_CFI_Entry entry;
	size_t at = 0;

	if (read_entry(frames, &offset, &entry) != 0 || !dwarf_cfi_cie_p(&entry))
		return false;
	*encoding = DW_EH_PE_absptr;
	for (const char *letter = entry.cie.augmentation; *letter; letter++) {
		if (!strchr("PLR", *letter))
			continue;
		if (at >= entry.cie.augmentation_data_size)
			return false;
		if (*letter == 'R')
			*encoding = entry.cie.augmentation_data[at];
		at += 1 +
		      (*letter == 'P' ? pointer_size(frames, entry.cie.augmentation_data[at]) : 0);
	}
	return pointer_size(frames, *encoding) && (*encoding & 0xf0) <= DW_EH_PE_pcrel;
}

static bool read_range(struct frames *frames, const Dwarf_FDE *fde, struct symbol *function)
{
	const struct image *image = frames->member->image;
	const struct section *section = image_section(image, frames->section);
	const uint64_t field = section->address + (uint64_t)(fde->start - section->bytes);
	uint8_t encoding = 0;

	if (!find_encoding(frames, fde->CIE_pointer, &encoding))
		return false;

	const size_t size = pointer_size(frames, encoding);

	if (!image_read(image, frames->section, field, size, &function->address) ||
	    !image_read(image, frames->section, field + size, size, &function->size))
		return false;
	if (encoding & DW_EH_PE_signed)
		function->address = sign_extend(function->address, 8 * (unsigned int)size);
	if (encoding & DW_EH_PE_pcrel)
		function->address += field;
	if (image->machine.bits == 32)
		function->address &= UINT32_MAX;
	if (frames->member->arch->shortest_insn > 1)
		function->address &= ~(uint64_t)1;
	return true;
}

/* Whether the range is code in which no symbol starts, and that no symbol's size takes in. */
static bool is_nameless_code(const struct image *image, const struct symbol *function)
{
	const uint32_t section = image_section_at(image, function->address);
	const struct symbol_span symbols = image_symbols(image, 0);
	const struct symbol *covering = symbols_covering(symbols, function->address);
	const struct symbol *above = symbols_above(symbols, function->address);

	return function->size && image_bytes(image, section, function->address, function->size) &&
	       image_section(image, section)->is_code &&
	       !(covering && (covering->outer->size || covering->address == function->address)) &&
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
		if (!read_range(frames, &entry.fde, &function))
			return false;
		if (is_nameless_code(frames->member->image, &function))
			*LIST_ADD(&frames->functions) = function;
	}
	return status > 0;
}

void member_read_frames(const struct member *member)
{
	struct frames frames = { member, .section = image_find_section(member->image, 0,
								       slice_of(".eh_frame"), 0) };
	const struct section *section =
		frames.section ? image_section(member->image, frames.section) : NULL;

	if (!section || !section->bytes)
		return;
	frames.data = (Elf_Data){ .d_buf = (void *)(uintptr_t)section->bytes, /* NOLINT */
				  .d_size = section->size };
	if (read_frames(&frames))
		for (size_t i = 0; i < frames.functions.count; i++)
			member_add_symbol(member, frames.functions.items[i]);
	else
		error_set(member->request->warning, 0,
			  "warning: .eh_frame is corrupt, and is not used");
	free(frames.functions.items);
}
