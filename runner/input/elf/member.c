#include "runner/input/elf/member.h"

#include "runner/input/demangle.h"

uint32_t member_section(const struct member *member, size_t elf_index)
{
	const struct image *image = member->image;

	if (!elf_index || elf_index > image->sections.count - member->sections_before)
		return 0;

	const uint32_t index = (uint32_t)(member->sections_before + elf_index);

	return image_section(image, index)->name.text ? index : 0;
}

char *member_demangle(const struct member *member, struct slice name)
{
	return member->request->demangle ? demangle(name) : NULL;
}

void member_add_symbol(const struct member *member, struct symbol symbol)
{
	char *shown = member_demangle(member, symbol.name);

	if (shown)
		symbol.shown = slice_of(shown);
	if (member->header.e_type != ET_REL)
		symbol.section = 0;
	symbols_add(&member->image->symbols, &symbol);
	free(shown);
}
