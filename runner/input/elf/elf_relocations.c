#include "runner/input/elf/elf_relocations.h"

#include "core/base/choices.h"
#include "core/base/memory.h"
#include "core/model/naming.h"
#include "core/model/references.h"
#include "runner/input/demangle.h"
#include "runner/input/elf/elf_symbols.h"

struct relocations relocations_open(Elf_Scn *section, const GElf_Shdr *header)
{
	return (struct relocations){ elf_getdata(section, NULL),
				     .has_addends = header->sh_type == SHT_RELA };
}

bool relocations_next(struct relocations *all)
{
	GElf_Rel bare = { 0 };

	if (all->has_addends ? !gelf_getrela(all->data, all->next++, &all->entry) :
			       !gelf_getrel(all->data, all->next++, &bare))
		return false;
	if (!all->has_addends)
		all->entry = (GElf_Rela){ bare.r_offset, bare.r_info, 0 };
	/* Little-endian mips64 has the halves the other way round, with a type in the top byte. */
	all->symbol = all->entry.r_info >> 56 ? (uint32_t)all->entry.r_info :
						GELF_R_SYM(all->entry.r_info);
	all->type = (uint32_t)(all->entry.r_info >> 56 ? all->entry.r_info >> 56 :
							 GELF_R_TYPE(all->entry.r_info));
	return true;
}

void member_read_relocations(const struct member *member)
{
	const size_t first = member->image->relocations.count;
	struct symbol_table table = { 0 };
	size_t table_index = 0;
	GElf_Shdr header;

	FOR_EACH_SECTION (member->elf, section, &header) {
		const uint32_t relocated = member_section(member, header.sh_info);
		struct symbol_entry symbol;

		if (!section_has_relocations(&header) || !relocated)
			continue;
		if (header.sh_link != table_index)
			table = symbol_table_open(member, table_index = header.sh_link);

		struct relocations all = relocations_open(section, &header);

		while (relocations_next(&all))
			if (symbol_table_get(member, &table, all.symbol, &symbol) && symbol.section)
				*LIST_ADD(&member->image->relocations) = (struct image_relocation){
					.section = relocated,
					.address = all.entry.r_offset,
					.target_section = symbol.section,
					.target =
						symbol.elf.st_value + (uint64_t)all.entry.r_addend,
					.symbol_address = symbol.elf.st_value,
					.names_label = symbol.name &&
						       symbol_is_label(member->arch,
								       slice_of(symbol.name)),
				};
	}
	image_sort_relocations(member->image, first);
}

uint64_t member_read_pointer(const struct member *member, uint64_t address)
{
	const struct image *image = member->image;
	uint64_t value = 0;
	GElf_Shdr header;

	/* Some linkers leave the word at 0, and have its value only in the relocation. */
	image_read(image, image_section_at(image, address), address, image->machine.bits / 8U,
		   &value);
	FOR_EACH_SECTION (member->elf, section, &header) {
		if (value || header.sh_type != SHT_RELA || !(header.sh_flags & SHF_ALLOC))
			continue;
		for (struct relocations all = relocations_open(section, &header);
		     relocations_next(&all);)
			if (all.entry.r_offset == address && !all.symbol)
				value = (uint64_t)all.entry.r_addend;
	}
	return value;
}

static void point_at(const struct image *image, struct slot *slot, uint64_t value, bool is_ifunc)
{
	*slot = (struct slot){ slot->address, value, !is_ifunc,
			       name_of_address(image, value, is_ifunc) };
}

static void add_slots(struct image *image)
{
	const unsigned int size = image->machine.bits / 8;

	for (size_t i = 0; i < image->sections.count; i++) {
		const struct section *section = image->by_address[i];
		const uint32_t index = image_section_at(image, section->address);

		if (!index || image_section(image, index) != section || section->is_code ||
		    !choices_match(".got|.got2|.got.plt|.toc|.plt|.iplt", section->name, WHOLE))
			continue;
		/* One without bytes could claim any size, and the relocations have its slots. */
		for (uint64_t at = 0;
		     at + size <= section->size && (section->bytes || at < 1 << 20); at += size) {
			struct slot *slot = LIST_ADD(&image->slots);

			slot->address = section->address + at;
			if (image_read(image, index, slot->address, size, &slot->value))
				point_at(image, slot, slot->value, false);
		}
	}
}

static struct slot *slot_at(struct image *image, uint64_t address)
{
	const struct slot *slot = image_slot(image, address);

	return slot ? &image->slots.items[slot - image->slots.items] : NULL;
}

/* The slot is filled by the dynamic linker, perhaps from another file. */
static void bind(const struct member *member, struct slot *slot, const struct symbol_table *table,
		 size_t number)
{
	struct symbol_entry symbol;

	*slot = (struct slot){ .address = slot->address };
	if (!symbol_table_get(member, table, number, &symbol) || !symbol.name ||
	    GELF_ST_TYPE(symbol.elf.st_info) == STT_TLS)
		return;

	char *shown = member->request->demangle ? demangle(slice_of(symbol.name)) : NULL;

	slot->name = symbol_without_version(
		symbols_keep_name(&member->image->symbols, slice_of(shown ? shown : symbol.name)));
	free(shown);
}

static void relocate_slots(const struct member *member, Elf_Scn *section, const GElf_Shdr *header)
{
	const struct reference_rules *rules = reference_rules_of(member->arch);
	const struct symbol_table table = symbol_table_open(member, header->sh_link);
	struct relocations all = relocations_open(section, header);

	while (relocations_next(&all)) {
		const uint64_t type = GELF_R_TYPE(all.entry.r_info);
		struct slot *slot = slot_at(member->image, all.entry.r_offset);

		/* Data may point at a label, whose address is then here and not in the data. */
		if (type && type == rules->relative_type && all.has_addends)
			image_add_way_in(member->image, 0, (uint64_t)all.entry.r_addend, WAY_ROW);
		if (!slot || !all.entry.r_info)
			continue;
		if (type && (type == rules->relative_type || type == rules->irelative_type))
			point_at(member->image, slot,
				 all.has_addends ? (uint64_t)all.entry.r_addend : slot->value,
				 type == rules->irelative_type);
		else
			bind(member, slot, &table, all.entry.r_addend ? 0 : all.symbol);
	}
}

/* Returns 0 if the dynamic section lacks the tag. */
static uint64_t dynamic_value(const struct member *member, int64_t tag)
{
	GElf_Shdr header;
	GElf_Dyn entry;

	FOR_EACH_SECTION (member->elf, section, &header)
		for (int i = 0; header.sh_type == SHT_DYNAMIC &&
				gelf_getdyn(elf_getdata(section, NULL), i, &entry);
		     i++)
			if (entry.d_tag == tag)
				return entry.d_un.d_val;
	return 0;
}

/* MIPS has no relocations for its GOT, whose last slots stand for the last dynamic symbols. */
static void bind_mips_slots(const struct member *member, size_t dynamic_symbols)
{
	const struct symbol_table table = symbol_table_open(member, dynamic_symbols);
	const unsigned int size = member->image->machine.bits / 8;
	const uint64_t count = dynamic_value(member, DT_MIPS_SYMTABNO);
	uint64_t address = dynamic_value(member, DT_PLTGOT) +
			   size * dynamic_value(member, DT_MIPS_LOCAL_GOTNO);
	struct slot *slot;

	for (uint64_t symbol = dynamic_value(member, DT_MIPS_GOTSYM);
	     symbol < count && (slot = slot_at(member->image, address)); symbol++, address += size)
		bind(member, slot, &table, symbol);
}

static uint64_t find_global_pointer(const struct member *member)
{
	const struct image *image = member->image;
	const struct reference_rules *rules = reference_rules_of(member->arch);
	const uint32_t plt_got = image_find_section(image, 0, slice_of(".got.plt"), 0);

	if (rules->find_global_pointer)
		return rules->find_global_pointer(image);
	return plt_got ? image_section(image, plt_got)->address : dynamic_value(member, DT_PLTGOT);
}

/* What `ld --emit-relocs` has kept. Above 4 GiB no number is taken for an address by chance. */
static void read_relocated_fields(const struct member *member, Elf_Scn *section,
				  const GElf_Shdr *header)
{
	struct image *image = member->image;
	const uint32_t code = member_section(member, header->sh_info);

	if (!image->is_fixed || !code || !image_section(image, code)->is_code ||
	    image_section(image, code)->address >> 32)
		return;

	struct relocations all = relocations_open(section, header);

	while (relocations_next(&all))
		*LIST_ADD(&image->relocated_fields) = all.entry.r_offset;
}

void member_read_slots(const struct member *member)
{
	GElf_Shdr header;

	add_slots(member->image);
	FOR_EACH_SECTION (member->elf, section, &header) {
		if (section_has_relocations(&header) && (header.sh_flags & SHF_ALLOC))
			relocate_slots(member, section, &header);
		else if (section_has_relocations(&header))
			read_relocated_fields(member, section, &header);
		if (header.sh_type == SHT_DYNSYM && member->header.e_machine == EM_MIPS)
			bind_mips_slots(member, elf_ndxscn(section));
	}
	if (member->image->relocated_fields.count)
		qsort(member->image->relocated_fields.items, member->image->relocated_fields.count,
		      sizeof(uint64_t), compare_numbers_at);
	member->image->global_pointer = find_global_pointer(member);
}
