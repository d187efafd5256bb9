#include "runner/input/elf/member.h"

#include "core/profile/names.h"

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
