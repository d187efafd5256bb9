#include "runner/input/elf/elf_symbols.h"

#include "core/base/memory.h"

#include <limits.h>

struct symbol_table symbol_table_open(const struct member *member, size_t elf_index)
{
	Elf_Scn *symbols = elf_getscn(member->elf, elf_index);
	struct symbol_table table = { 0 };
	size_t section_count = 0;
	GElf_Shdr header;

	if (!gelf_getshdr(symbols, &header))
		return table;
	table.entries = elf_getdata(symbols, NULL);
	table.strings = header.sh_link;
	if (elf_getshdrnum(member->elf, &section_count) != 0 || section_count < SHN_LORESERVE)
		return table;
	/* elf_scnshndx() can miss this table. */
	FOR_EACH_SECTION (member->elf, section, &header)
		if (header.sh_type == SHT_SYMTAB_SHNDX && header.sh_link == elf_index)
			table.extended_indexes = elf_getdata(section, NULL);
	return table;
}

/* A debug file has sections of the same addresses and names, but not always in the same order. */
static uint32_t section_of_debug_file(const struct member *member, size_t elf_index)
{
	GElf_Shdr header;

	if (!gelf_getshdr(elf_getscn(member->elf, elf_index), &header) ||
	    !(header.sh_flags & SHF_ALLOC))
		return 0;
	return image_section_at(member->image, header.sh_addr);
}

bool symbol_table_get(const struct member *member, const struct symbol_table *table, size_t number,
		      struct symbol_entry *entry)
{
	Elf32_Word index = 0;

	if (!gelf_getsymshndx(table->entries, table->extended_indexes, (int)number, &entry->elf,
			      &index))
		return false;
	if (entry->elf.st_shndx != SHN_XINDEX)
		index = entry->elf.st_shndx < SHN_LORESERVE ? entry->elf.st_shndx : SHN_UNDEF;
	entry->name = elf_strptr(member->elf, table->strings, entry->elf.st_name);
	entry->section = member->is_debug_file ? section_of_debug_file(member, index) :
						 member_section(member, index);
	return true;
}

/* Moves a symbol from its function's descriptor, which begins with the code's address, to there. */
static bool follow_descriptor(const struct member *member, struct symbol *symbol)
{
	const struct image_relocation *relocation = NULL;

	if (member->header.e_type != ET_REL)
		return image_read(member->image, symbol->section, symbol->address, sizeof(uint64_t),
				  &symbol->address);
	if (!image_relocations(member->image, symbol->section, symbol->address, 1, &relocation))
		return false;
	symbol->section = relocation->target_section;
	symbol->address = relocation->target;
	return true;
}

/*
 * A symbol without a size ends with its section. In compiled data, where the variables have sizes,
 * it is a mere label, and what follows it is strings and tables.
 */
static uint32_t reach_of(const struct section *section, uint64_t address, bool has_sizes)
{
	const uint64_t offset = address - section->address;

	if (offset >= section->size || (has_sizes && !section->is_code))
		return 1;
	return section->size - offset < SYMBOL_REACH ? (uint32_t)(section->size - offset) : 0;
}

static void add_entry(const struct member *member, const struct symbol_entry *entry,
		      struct slice name, bool has_sizes)
{
	const struct section *section = image_section(member->image, entry->section);
	const char *descriptors = member->arch->descriptor_section;
	const int type = GELF_ST_TYPE(entry->elf.st_info);
	const int binding = GELF_ST_BIND(entry->elf.st_info);
	struct symbol symbol = {
		.name = name,
		.address = entry->elf.st_value,
		.size = entry->elf.st_size,
		.binding = binding == STB_LOCAL ? BINDING_LOCAL :
			   binding == STB_WEAK	? BINDING_WEAK :
						  BINDING_GLOBAL,
		.section = entry->section,
		.is_ifunc = type == STT_GNU_IFUNC,
	};

	if (section->is_code && (type == STT_OBJECT || slice_starts_with(name, "$d")))
		member->image->has_data_in_code = true;
	if (type == STT_SECTION || type == STT_FILE || type == STT_TLS || !name.length ||
	    symbol_is_label(member->arch, name))
		return;
	/* Where no instruction can start at an odd address, that bit selects an instruction set. */
	if ((type == STT_FUNC || type == STT_GNU_IFUNC) && member->arch->shortest_insn > 1)
		symbol.address &= ~(uint64_t)1;
	if (descriptors && slice_is(section->name, descriptors)) {
		/* A call of a static function has a relocation to its descriptor. */
		if (member->header.e_type == ET_REL)
			member_add_symbol(member, (struct symbol){ name, symbol.address,
								   .binding = symbol.binding,
								   .section = entry->section });
		if (!follow_descriptor(member, &symbol))
			return;
	} else {
		symbol.reach = reach_of(section, symbol.address, has_sizes);
	}
	member_add_symbol(member, symbol);
}

/* The versions of a shared library's symbols, as in "memcpy@@GLIBC_2.14". */
struct versions {
	Elf_Data *of_symbols; /* or NULL */
	const char **names;   /* by index */
};

/* The bit above the index marks a version that is not the default one. */
enum {
	INDEX_MASK = 0x7fff
};

static void read_definitions(struct versions *versions, Elf *elf, Elf_Data *data, size_t strings)
{
	GElf_Verdef definition = { .vd_next = 1 };
	GElf_Verdaux first_name;

	for (uint64_t at = 0;
	     definition.vd_next && at <= INT_MAX && gelf_getverdef(data, (int)at, &definition);
	     at += definition.vd_next)
		if (!(definition.vd_flags & VER_FLG_BASE) && at + definition.vd_aux <= INT_MAX &&
		    gelf_getverdaux(data, (int)(at + definition.vd_aux), &first_name))
			versions->names[definition.vd_ndx & INDEX_MASK] =
				elf_strptr(elf, strings, first_name.vda_name);
}

static void versions_read(struct versions *versions, Elf *elf)
{
	GElf_Shdr header;

	*versions = (struct versions){ .names = xcalloc(INDEX_MASK + 1, sizeof(char *)) };
	FOR_EACH_SECTION (elf, section, &header) {
		if (header.sh_type == SHT_GNU_versym)
			versions->of_symbols = elf_getdata(section, NULL);
		if (header.sh_type == SHT_GNU_verdef)
			read_definitions(versions, elf, elf_getdata(section, NULL), header.sh_link);
	}
}

/* Adds "@@VERSION" or "@VERSION" if the dynamic symbol at this index has one. */
static void versions_add_suffix(const struct versions *versions, int symbol, struct buffer *name)
{
	GElf_Versym version = 0;

	if (!versions->names || !gelf_getversym(versions->of_symbols, symbol, &version) ||
	    !versions->names[version & INDEX_MASK])
		return;
	buffer_add_string(name, version > INDEX_MASK ? "@" : "@@");
	buffer_add_string(name, versions->names[version & INDEX_MASK]);
}

static bool read_table(const struct member *member, size_t elf_index, bool is_dynamic)
{
	const struct symbol_table table = symbol_table_open(member, elf_index);
	struct versions versions = { 0 };
	struct buffer name = { 0 };
	struct symbol_entry entry;
	bool has_sizes = false;

	if (is_dynamic)
		versions_read(&versions, member->elf);
	for (size_t i = 0; !has_sizes && symbol_table_get(member, &table, i, &entry); i++)
		has_sizes = entry.elf.st_size && GELF_ST_TYPE(entry.elf.st_info) == STT_OBJECT;
	for (size_t i = 0; symbol_table_get(member, &table, i, &entry); i++) {
		if (!entry.name || !entry.section)
			continue;
		buffer_set(&name, slice_of(entry.name));
		versions_add_suffix(&versions, (int)i, &name);
		add_entry(member, &entry, buffer_slice(&name), has_sizes);
	}
	buffer_free(&name);
	free(versions.names);
	return table.entries != NULL;
}

bool member_read_symbols(const struct member *member)
{
	GElf_Shdr header;
	bool fine = true;

	FOR_EACH_SECTION (member->elf, section, &header)
		if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
			fine &= read_table(member, elf_ndxscn(section),
					   header.sh_type == SHT_DYNSYM);
	return fine;
}
