#include "runner/subject/perf/real_file.h"

#include "core/base/memory.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Where Linux loads a position-independent program when addresses are not randomised. */
#define BASE_64 UINT64_C(0x555555554000)
#define BASE_32 UINT64_C(0x56555000)

static bool has_section(Elf *elf, const char *wanted)
{
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = gelf_getshdr(section, &header) ?
					   elf_strptr(elf, names, header.sh_name) :
					   NULL;

		if (name && strcmp(name, wanted) == 0)
			return true;
	}
	return false;
}

bool real_file_open(struct real_file *file, const char *path)
{
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	GElf_Ehdr header;

	*file = (struct real_file){ 0 };
	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	file->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (file->elf && gelf_getehdr(file->elf, &header) &&
	    (header.e_type == ET_EXEC || header.e_type == ET_DYN) &&
	    elf_cntl(file->elf, ELF_C_FDREAD) == 0)
		file->path = realpath(path, NULL);
	close(fd);
	if (!file->path)
		real_file_close(file);
	file->has_lines = file->path && has_section(file->elf, ".debug_line");
	return file->path != NULL;
}

void real_file_close(struct real_file *file)
{
	elf_end(file->elf);
	free(file->path);
	*file = (struct real_file){ 0 };
}

static bool names_a_place(const GElf_Sym *symbol)
{
	const unsigned int type = GELF_ST_TYPE(symbol->st_info);

	return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
	       (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT ||
		(type == STT_NOTYPE && GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT));
}

static void add_symbols(Elf *elf, Elf_Scn *section, struct binary *binary)
{
	const bool is_arm = binary->elf_machine == EM_ARM || binary->elf_machine == EM_AARCH64;
	Elf_Data *table = NULL;
	GElf_Shdr header;
	GElf_Sym entry;

	if (gelf_getshdr(section, &header) &&
	    (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
		table = elf_getdata(section, NULL);
	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, header.sh_link, entry.st_name);

		/* Every perf passes over the mapping symbols of Arm, and takes other labels. */
		if (!name || !*name || !names_a_place(&entry) || (is_arm && name[0] == '$'))
			continue;
		/* The lowest bit marks Thumb code. */
		if (binary->elf_machine == EM_ARM && GELF_ST_TYPE(entry.st_info) != STT_OBJECT)
			entry.st_value &= ~UINT64_C(1);
		symbols_add(&binary->symbols, &(struct symbol){ slice_of(name), entry.st_value,
								.size = entry.st_size });
	}
}

static const struct data_mapping *mapping_of(const struct binary *binary, uint64_t address)
{
	for (size_t i = 0; i < binary->mappings.count; i++)
		if (binary->base + address - binary->mappings.items[i].start <
		    binary->mappings.items[i].length)
			return &binary->mappings.items[i];
	return NULL;
}

bool real_file_describe(const struct real_file *file, struct binary *binary)
{
	GElf_Ehdr header = { 0 };
	GElf_Phdr segment;

	gelf_getehdr(file->elf, &header);
	binary->is_real = true;
	binary->has_types = has_section(file->elf, ".debug_info");
	binary->elf_machine = header.e_machine;
	if (header.e_type == ET_DYN)
		binary->base = header.e_ident[EI_CLASS] == ELFCLASS32 ? BASE_32 : BASE_64;
	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			*LIST_ADD(&binary->mappings) = data_map_segment(
				binary->base + segment.p_vaddr, segment.p_offset, segment.p_memsz);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		add_symbols(file->elf, section, binary);
	symbols_sort(&binary->symbols);
	for (size_t i = 0; i < binary->symbols.count; i++)
		if (mapping_of(binary, binary->symbols.items[i].address))
			return true;
	return false;
}

static bool has_bytes_of(const struct real_file *file, const struct binary *binary,
			 const struct function *function)
{
	const struct data_mapping *mapping = mapping_of(binary, function->start);
	size_t size = 0;
	const char *contents = elf_rawfile(file->elf, &size);

	for (size_t row = 0; mapping && row < function->count; row++) {
		const uint64_t offset = binary->base + function->rows[row].address -
					mapping->start + mapping->file_offset;
		struct encoding bytes;

		if (kind_is_code(function->rows[row].kind) && row_bytes(function, row, &bytes) &&
		    (offset > size || bytes.length > size - offset ||
		     memcmp(contents + offset, bytes.bytes, bytes.length) != 0))
			return false;
	}
	return mapping != NULL;
}

bool real_file_take(const struct real_file *file, const struct binary *binary,
		    struct function *function)
{
	const struct symbol *symbol = binary_symbol_at(binary, function->start);
	const struct symbol_span symbols = symbols_in(&binary->symbols, 0);

	if (!symbol || symbol->outer != symbol || !has_bytes_of(file, binary, function))
		return false;

	const struct symbol *next = symbols_above(symbols, function->start);
	const struct symbol *after = symbols_above(symbols, function->end - 1);

	/* perf ends a symbol without a size at the next, and ignores labels in sized ones. */
	if (!symbol->size)
		return !next || next->address >= function->end;
	if (after && after->address - function->start < symbol->size)
		return false;

	const size_t count = function_row_at(function, function->start + symbol->size - 1) + 1;

	for (size_t row = count; row < function->count; row++)
		if (kind_is_branch(function->rows[row].kind))
			return false;
	function->end = function->start + symbol->size;
	function->count = count;
	return true;
}
