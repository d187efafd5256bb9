#include "runner/input/elf/member.h"

#include "core/profile/names.h"

struct slice section_name(Elf *elf, const GElf_Shdr *header)
{
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);

	const char *name = elf_strptr(elf, names, header->sh_name);

	return slice_of(name ? name : "");
}

struct slice section_bytes(Elf *elf, const char *ending)
{
	GElf_Shdr header;

	FOR_EACH_SECTION (elf, section, &header) {
		if (section_has_relocations(&header) ||
		    !slice_ends_with(section_name(elf, &header), ending))
			continue;

		const Elf_Data *data = elf_rawdata(section, NULL);

		if (data && data->d_buf)
			return (struct slice){ data->d_buf, data->d_size };
	}
	return (struct slice){ 0 };
}

uint32_t member_section(const struct member *member, size_t elf_index)
{
	const struct image *image = member->image;

	if (!elf_index || elf_index > image->sections.count - member->sections_before)
		return 0;

	const uint32_t index = (uint32_t)(member->sections_before + elf_index);

	return image_section(image, index)->name.text ? index : 0;
}

void member_add_symbol(const struct member *member, struct symbol symbol)
{
	if (member->request->demangle && name_is_mangled(symbol.name))
		symbol.demangler = &member->image->symbols;
	if (member->header.e_type != ET_REL)
		symbol.section = 0;
	symbols_add(&member->image->symbols, &symbol);
}
