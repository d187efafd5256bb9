#include "runner/input/elf/sparse_copy.h"

#include "core/base/clean.h"
#include "core/model/branches.h"
#include "runner/input/elf/member.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* More than the longest instruction. */
#define MARGIN UINT64_C(16)

struct sparse_copy {
	const char *real_path;
	const struct parts *parts;
	int fd;
	char *path;

	struct input input;
	struct buffer section; /* the heading of the one that is being listed */
	struct buffer ready;
	size_t given;		   /* of `ready` */
	const struct bounds *part; /* of the last line, or NULL */
	bool has_format;
};

struct writer {
	struct slice from;
	int fd;
	bool failed;
};

/* On other machines, objdump finds PLT stubs or the instruction set in code outside a function. */
bool sparse_copy_is_possible(const struct image *image)
{
	return !image->is_relocatable && image->machine.order == ORDER_LITTLE &&
	       (image->elf_machine == EM_X86_64 || image->elf_machine == EM_386 ||
		image->elf_machine == EM_AARCH64);
}

static void put(struct writer *writer, uint64_t offset, struct slice bytes)
{
	writer->failed |=
		lseek(writer->fd, (off_t)offset, SEEK_SET) < 0 || !fd_write_all(writer->fd, bytes);
}

static void keep(struct writer *writer, uint64_t offset, uint64_t size)
{
	if (offset <= writer->from.length && size <= writer->from.length - offset)
		put(writer, offset, slice_head(slice_skip(writer->from, offset), size));
}

/* Zeros are skipped four at a time, so x86's nops bring objdump into step before each part. */
static void keep_code(struct writer *writer, const GElf_Shdr *section, const struct parts *parts)
{
	char nops[MARGIN];
	uint64_t kept = 0;

	memset(nops, 0x90, sizeof(nops));
	for (const struct bounds *part = parts->items; part < parts->items + parts->count; part++) {
		uint64_t start = part->start - section->sh_addr;
		uint64_t end = part->end - section->sh_addr + MARGIN;

		if (start >= section->sh_size)
			continue;
		if (end > section->sh_size)
			end = section->sh_size;
		if (start < kept + 4 * MARGIN)
			start = kept;
		else
			put(writer, section->sh_offset + start - MARGIN,
			    (struct slice){ nops, MARGIN });
		keep(writer, section->sh_offset + start, end - start);
		kept = end;
	}
}

/* Data, DWARF and the linker's spent relocations are most of a file, and name nothing. */
static bool is_needed(const GElf_Shdr *section, struct slice name)
{
	if (section->sh_type == SHT_REL || section->sh_type == SHT_RELA)
		return section->sh_flags & SHF_ALLOC;
	return section->sh_type != SHT_PROGBITS || slice_find(name, "plt") ||
	       slice_starts_with(name, ".got") || slice_starts_with(name, ".gnu");
}

static bool is_near_part(const struct parts *parts, uint64_t address)
{
	return targets_overlap((struct targets){ parts->items, parts->count },
			       address > MARGIN ? address - MARGIN - 1 : 0, address + MARGIN);
}

/*
 * objdump prints a heading for each symbol of .text, even over zeros. One that is made absolute
 * gets none, and still names what points at it. arm64 needs its symbols to tell code from data.
 */
static void keep_symbols(struct writer *writer, Elf *elf, Elf_Scn *section,
			 const struct parts *parts)
{
	Elf_Data *symbols = elf_getdata(section, NULL);
	const Elf_Data *raw = elf_rawdata(section, NULL);
	const size_t size = gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT);
	const size_t field = size == sizeof(Elf64_Sym) ? offsetof(Elf64_Sym, st_shndx) :
							 offsetof(Elf32_Sym, st_shndx);
	size_t text = SIZE_MAX;
	GElf_Shdr header;
	GElf_Sym symbol;

	FOR_EACH_SECTION (elf, each, &header)
		if (slice_is(section_name(elf, &header), ".text"))
			text = elf_ndxscn(each);
	if (!raw || !raw->d_buf || !gelf_getshdr(section, &header))
		return;

	char *copy = xbytesdup(raw->d_buf, raw->d_size);

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		if (symbol.st_shndx != text || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
		    is_near_part(parts, symbol.st_value))
			continue;
		copy[(size_t)i * size + field] = (char)(SHN_ABS & 0xff);
		copy[(size_t)i * size + field + 1] = (char)(SHN_ABS >> 8);
	}
	put(writer, header.sh_offset, (struct slice){ copy, raw->d_size });
	free(copy);
}

static bool holds_part(const GElf_Shdr *section, const struct parts *parts)
{
	return targets_overlap((struct targets){ parts->items, parts->count }, section->sh_addr,
			       section->sh_addr + section->sh_size - 1);
}

static void keep_sections(struct writer *writer, Elf *elf, const struct parts *parts)
{
	static const char no_bits[4] = { SHT_NOBITS };
	GElf_Ehdr file = { 0 };
	GElf_Shdr header;
	size_t count = 0;

	writer->failed |= !gelf_getehdr(elf, &file) || elf_getshdrnum(elf, &count) != 0;
	keep(writer, 0, file.e_ehsize);
	keep(writer, file.e_phoff, (uint64_t)file.e_phnum * file.e_phentsize);
	keep(writer, file.e_shoff, count * file.e_shentsize);
	FOR_EACH_SECTION (elf, section, &header) {
		const uint64_t entry = file.e_shoff + elf_ndxscn(section) * file.e_shentsize;

		if (header.sh_type == SHT_NOBITS)
			continue;
		/* objdump sorts all the symbols anew for each section of code. */
		if (header.sh_flags & SHF_EXECINSTR && !holds_part(&header, parts)) {
			const char flags = (char)(header.sh_flags &= ~(uint64_t)SHF_EXECINSTR);

			put(writer, entry + offsetof(GElf_Shdr, sh_flags),
			    (struct slice){ &flags, 1 });
		}
		if ((header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
		    file.e_machine != EM_AARCH64)
			keep_symbols(writer, elf, section, parts);
		else if (is_needed(&header, section_name(elf, &header)))
			keep(writer, header.sh_offset, header.sh_size);
		else if (header.sh_flags & SHF_EXECINSTR)
			keep_code(writer, &header, parts);
		else
			put(writer, entry + offsetof(GElf_Shdr, sh_type),
			    (struct slice){ no_bits, sizeof(no_bits) });
	}
}

struct sparse_copy *sparse_copy_open(const char *path, const struct parts *parts)
{
	struct sparse_copy *sparse = xcalloc(1, sizeof(*sparse));
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	/* On a disk, reading a hole would fill the page cache with zeros. */
	struct writer writer = { .fd = memory_file(slice_of("")) };

	*sparse = (struct sparse_copy){ path, parts, writer.fd, .path = fd_path(writer.fd) };
	writer.from.text = elf_rawfile(elf, &writer.from.length);
	die_if_out_of_memory();
	if (!writer.from.text)
		die("%s: it can no longer be read", path);
	writer.failed = ftruncate(writer.fd, (off_t)writer.from.length) != 0;
	if (!writer.failed)
		keep_sections(&writer, elf, parts);
	if (writer.failed)
		die("cannot copy %s for objdump: %s", path, strerror(errno));
	elf_end(elf);
	close(fd);
	return sparse;
}

void sparse_copy_close(struct sparse_copy *sparse)
{
	if (!sparse)
		return;
	close(sparse->fd);
	free(sparse->path);
	input_free(&sparse->input);
	buffer_free(&sparse->section);
	buffer_free(&sparse->ready);
	free(sparse);
}

const char *sparse_copy_path(const struct sparse_copy *sparse)
{
	return sparse->path;
}

static const struct bounds *part_at(const struct parts *parts, uint64_t address)
{
	size_t count = 0;

	COUNT_LEADING(count, parts->count, at, parts->items[at].start <= address);
	return count && address < parts->items[count - 1].end ? &parts->items[count - 1] : NULL;
}

/* A part with no heading of its own gets the one that objdump has for code without a symbol. */
static void start_part(struct sparse_copy *sparse, const struct bounds *part, bool has_heading)
{
	buffer_printf(&sparse->ready, "\n%s\n\n", buffer_string(&sparse->section));
	if (has_heading)
		return;
	buffer_add_hex(&sparse->ready, part->start, 0);
	buffer_add_string(&sparse->ready, " <.text>:\n");
}

static void filter_line(struct sparse_copy *sparse, struct slice line)
{
	struct slice rest = slice_trim_start(line);
	uint64_t address = 0;

	if (!sparse->has_format && slice_take(&rest, sparse->path)) {
		sparse->has_format = true;
		clean_add_name(&sparse->ready, slice_of(sparse->real_path));
		buffer_printf(&sparse->ready, "%.*s\n", SLICE_ARGS(rest));
	} else if (slice_starts_with(line, "Disassembly of section ")) {
		buffer_set(&sparse->section, line);
		sparse->part = NULL;
	} else if (slice_take_hex(&rest, &address)) {
		const struct bounds *part = part_at(sparse->parts, address);

		if (part && part != sparse->part)
			start_part(sparse, part, slice_starts_with(rest, " <"));
		sparse->part = part;
	}
	if (sparse->part) {
		buffer_add(&sparse->ready, line);
		buffer_add_char(&sparse->ready, '\n');
	}
}

static size_t read_filtered(void *context, char *into, size_t size, struct error *error)
{
	struct sparse_copy *sparse = context;
	struct buffer *ready = &sparse->ready;

	if (sparse->given == ready->length) {
		sparse->given = ready->length = 0;
		for (struct slice line;
		     ready->length < size && input_next(&sparse->input, &line, error);)
			filter_line(sparse, line);
	}
	if (error_is_set(error) || !ready->length)
		return 0;
	if (size > ready->length - sparse->given)
		size = ready->length - sparse->given;
	memcpy(into, ready->text + sparse->given, size);
	sparse->given += size;
	return size;
}

struct stream sparse_copy_filter(struct sparse_copy *sparse, struct stream listing)
{
	sparse->input = (struct input){ .stream = listing };
	return (struct stream){ read_filtered, sparse };
}
