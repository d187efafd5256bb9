#include "runner/input/elf/elf_write.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/buffer.h"

#define PAGE UINT64_C(0x1000)
#define TABLE_ALIGNMENT UINT64_C(8)

enum {
	SECTION_TEXT = 1,
	SECTION_SYMBOLS,
	SECTION_STRINGS, /* the names of both symbols and sections */
	SECTION_EXTRA,
};

struct writer {
	const struct elf_spec *spec;
	Elf *elf;
	struct buffer strings;
	void *symbols;
	uint64_t end; /* of what has been laid out */
};

uint64_t elf_spec_text_offset(const struct elf_spec *spec)
{
	return PAGE + spec->address % PAGE;
}

static GElf_Word add_string(struct writer *writer, struct slice string)
{
	const size_t offset = writer->strings.length;

	buffer_add(&writer->strings, string);
	buffer_add_char(&writer->strings, '\0');
	return (GElf_Word)offset;
}

static void align_end(struct writer *writer)
{
	writer->end = (writer->end + TABLE_ALIGNMENT - 1) & ~(TABLE_ALIGNMENT - 1);
}

/* Lays out the next section. Without `bytes`, libelf fills it with zeros. */
static Elf_Data *add_section(struct writer *writer, GElf_Shdr header, const void *bytes)
{
	Elf_Scn *section = elf_newscn(writer->elf);
	Elf_Data *data = section ? elf_newdata(section) : NULL;

	header.sh_offset = writer->end;
	header.sh_addralign = header.sh_type == SHT_SYMTAB ? TABLE_ALIGNMENT : 1;
	if (!data || !gelf_update_shdr(section, &header))
		return NULL;
	data->d_buf = (void *)(uintptr_t)bytes; /* NOLINT(performance-no-int-to-ptr): only read */
	data->d_size = bytes ? header.sh_size : 0;
	data->d_type = header.sh_type == SHT_SYMTAB ? ELF_T_SYM : ELF_T_BYTE;
	data->d_align = 1;
	writer->end += header.sh_size;
	align_end(writer);
	return data;
}

static bool add_text(struct writer *writer)
{
	const struct elf_spec *spec = writer->spec;
	const uint64_t lead = spec->address % PAGE;
	GElf_Phdr segment = {
		.p_type = PT_LOAD,
		.p_flags = PF_R | PF_X,
		.p_offset = PAGE,
		.p_vaddr = spec->address - lead,
		.p_paddr = spec->address - lead,
		.p_filesz = lead + spec->size,
		.p_memsz = lead + spec->size,
		.p_align = PAGE,
	};
	const GElf_Shdr header = {
		.sh_name = add_string(writer, slice_of(".text")),
		.sh_type = SHT_PROGBITS,
		.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
		.sh_addr = spec->address,
		.sh_size = spec->size,
	};

	writer->end = elf_spec_text_offset(spec);
	return gelf_newphdr(writer->elf, 1) && gelf_update_phdr(writer->elf, 0, &segment) &&
	       add_section(writer, header, spec->code);
}

/* ELF wants local symbols first. */
static bool fill_symbols(struct writer *writer, Elf_Data *table, int next_local, int next_global)
{
	for (size_t i = 0; i < writer->spec->symbol_count; i++) {
		const struct elf_spec_symbol *symbol = &writer->spec->symbols[i];
		GElf_Sym entry = {
			.st_name = add_string(writer, symbol->name),
			.st_info = symbol->is_label ? GELF_ST_INFO(STB_LOCAL, STT_NOTYPE) :
						      GELF_ST_INFO(STB_GLOBAL, STT_FUNC),
			.st_other = symbol->other,
			.st_shndx = SECTION_TEXT,
			.st_value = symbol->address,
			.st_size = symbol->size,
		};

		if (!gelf_update_sym(table, symbol->is_label ? next_local++ : next_global++,
				     &entry))
			return false;
	}
	return true;
}

static bool add_symbols(struct writer *writer)
{
	const size_t count = 1 + writer->spec->symbol_count;
	const size_t entry_size = gelf_fsize(writer->elf, ELF_T_SYM, 1, EV_CURRENT);
	GElf_Shdr header = {
		.sh_name = add_string(writer, slice_of(".symtab")),
		.sh_type = SHT_SYMTAB,
		.sh_size = count * entry_size,
		.sh_link = SECTION_STRINGS,
		.sh_info = 1,
		.sh_entsize = entry_size,
	};
	Elf_Data *table;

	for (size_t i = 0; i < writer->spec->symbol_count; i++)
		header.sh_info += writer->spec->symbols[i].is_label;
	table = add_section(writer, header, writer->symbols);
	return table && fill_symbols(writer, table, 1, (int)header.sh_info);
}

static bool add_strings_and_extra(struct writer *writer)
{
	const struct sweep_section *extra = &writer->spec->extra;
	GElf_Shdr extra_header = { .sh_type = extra->type, .sh_size = extra->size };
	GElf_Shdr header = { .sh_name = add_string(writer, slice_of(".strtab")),
			     .sh_type = SHT_STRTAB };

	if (extra->name)
		extra_header.sh_name = add_string(writer, slice_of(extra->name));
	header.sh_size = writer->strings.length;
	return add_section(writer, header, writer->strings.text) &&
	       (!extra->name || add_section(writer, extra_header, extra->bytes));
}

static bool add_more_code(struct writer *writer)
{
	GElf_Shdr header;
	bool fine = gelf_getshdr(elf_getscn(writer->elf, SECTION_TEXT), &header);

	for (size_t i = 0; fine && i < writer->spec->more_code_count; i++) {
		header.sh_addr = writer->spec->more_code[i].address;
		header.sh_size = writer->spec->more_code[i].size;
		fine = add_section(writer, header, writer->spec->more_code[i].bytes);
	}
	return fine;
}

static bool fill_header(struct writer *writer)
{
	const struct elf_spec *spec = writer->spec;
	GElf_Ehdr header;

	if (!gelf_getehdr(writer->elf, &header))
		return false;
	header.e_ident[EI_DATA] = spec->order == ORDER_BIG ? ELFDATA2MSB : ELFDATA2LSB;
	header.e_ident[EI_OSABI] = spec->osabi;
	header.e_type = ET_EXEC;
	header.e_machine = spec->elf_machine;
	header.e_version = EV_CURRENT;
	header.e_flags = spec->flags;
	header.e_entry = spec->address;
	header.e_phoff = gelf_fsize(writer->elf, ELF_T_EHDR, 1, EV_CURRENT);
	header.e_shoff = writer->end;
	header.e_shstrndx = SECTION_STRINGS;
	return gelf_update_ehdr(writer->elf, &header);
}

/* The layout is fixed here, so that addresses and file offsets agree within a page. */
static bool write_file(struct writer *writer)
{
	add_string(writer, slice_of(""));
	return gelf_newehdr(writer->elf, writer->spec->bits == 32 ? ELFCLASS32 : ELFCLASS64) &&
	       elf_flagelf(writer->elf, ELF_C_SET, ELF_F_LAYOUT) && add_text(writer) &&
	       add_symbols(writer) && add_strings_and_extra(writer) && add_more_code(writer) &&
	       fill_header(writer) && elf_update(writer->elf, ELF_C_WRITE) >= 0;
}

bool elf_write(const char *path, const struct elf_spec *spec, struct error *error)
{
	const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	struct writer writer = { .spec = spec };

	if (fd < 0)
		return error_set(error, 0, "cannot create an ELF file: %s", strerror(errno));
	elf_version(EV_CURRENT);
	writer.elf = elf_begin(fd, ELF_C_WRITE, NULL);
	writer.symbols = xcalloc(1 + spec->symbol_count, sizeof(Elf64_Sym));
	if (!writer.elf || !write_file(&writer))
		error_set(error, 0, "cannot write an ELF file: %s", elf_errmsg(-1));
	elf_end(writer.elf);
	free(writer.symbols);
	buffer_free(&writer.strings);
	if (close(fd) != 0)
		error_set(error, 0, "cannot write an ELF file: %s", strerror(errno));
	return !error_is_set(error);
}
