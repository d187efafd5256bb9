#include "runner/input/elf/elf_read.h"

#include "arch/registry.h"
#include "core/analyze/ways_in.h"
#include "core/base/input.h"
#include "core/base/memory.h"
#include "core/model/patch_sites.h"
#include "core/model/references.h"
#include "core/profile/names.h"
#include "runner/input/demangle.h"
#include "runner/input/elf/debug_file.h"
#include "runner/input/elf/elf_relocations.h"
#include "runner/input/elf/elf_symbols.h"
#include "runner/input/elf/frames.h"
#include "runner/input/elf/go_functions.h"
#include "runner/input/elf/kernel_tables.h"
#include "runner/input/elf/landing_pads.h"
#include "runner/input/elf/objdump.h"
#include "runner/input/input_file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* What an image borrows from: the input, and the members of a thin archive. */
struct open_files {
	struct open_file {
		Elf *elf;
	} * items;
	size_t count;
	size_t capacity;
};

/* With --arch, a file of an unknown machine is read too. */
static const struct arch unknown_arch;

static bool refuse_damaged(struct error *error, const char *what)
{
	die_if_out_of_memory();
	return error_set(error, 0, "this ELF file is truncated or corrupt: %s", what);
}

static struct section describe(const struct member *member, const GElf_Shdr *header,
			       const char *name, const uint8_t *bytes)
{
	struct section section = {
		.member = member->number,
		.address = header->sh_addr,
		.size = header->sh_size,
		.alignment = header->sh_addralign,
		.file_offset = header->sh_offset,
		.bytes = bytes,
		.is_code = bytes && header->sh_size && (header->sh_flags & SHF_EXECINSTR),
		.is_mapped = name && header->sh_size && !(header->sh_flags & SHF_TLS) &&
			     member->header.e_type != ET_REL,
	};

	/* A loaded section's name is never NULL, even if it is empty. */
	if (name)
		section.name = symbols_keep_name(&member->image->symbols, slice_of(name));
	if (name && !section.name.length)
		section.name = slice_of("");
	/* A kernel's .rodata is writable until it has booted. */
	section.is_read_only = !(header->sh_flags & SHF_WRITE) || slice_is(section.name, ".rodata");
	return section;
}

static bool read_sections(struct member *member, struct error *error)
{
	size_t names = 0, file_size = 0;
	const uint8_t *file = (const uint8_t *)elf_rawfile(member->elf, &file_size);

	if (elf_getshdrstrndx(member->elf, &names) != 0)
		return refuse_damaged(error, elf_errmsg(-1));
	member->sections_before = member->image->sections.count;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(member->elf, section));) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return refuse_damaged(error, elf_errmsg(-1));

		const bool has_bytes = header.sh_type != SHT_NOBITS;
		const char *name = header.sh_flags & SHF_ALLOC ?
					   elf_strptr(member->elf, names, header.sh_name) :
					   NULL;

		if (has_bytes &&
		    (header.sh_offset > file_size || header.sh_size > file_size - header.sh_offset))
			return refuse_damaged(error, "a section lies past its end");
		*LIST_ADD(&member->image->sections) =
			describe(member, &header, name, has_bytes ? file + header.sh_offset : NULL);
	}
	return true;
}

/* There is none if the segments of code differ in it. */
static bool find_load_bias(Elf *elf, uint64_t *bias)
{
	bool found = false;
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
			continue;
		if (found && *bias != segment.p_vaddr - segment.p_offset)
			return false;
		*bias = segment.p_vaddr - segment.p_offset;
		found = true;
	}
	return found;
}

static bool read_member(struct member *member, struct error *error)
{
	const GElf_Ehdr *header = gelf_getehdr(member->elf, &member->header);
	struct image *image = member->image;
	struct machine machine = { 0 };
	size_t section_count = 0;

	if (!header || elf_getshdrnum(member->elf, &section_count) != 0)
		return refuse_damaged(error, "its header cannot be read");
	if (header->e_shoff && !section_count)
		return refuse_damaged(error, "its section table lies past its end");
	arch_find_elf(arch_registry, header->e_machine, &machine);
	machine.has_elf_flags = true;
	machine.elf_flags = header->e_flags;
	machine.bits = header->e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
	machine.order = header->e_ident[EI_DATA] == ELFDATA2MSB ? ORDER_BIG : ORDER_LITTLE;
	member->arch = machine.arch ? machine.arch : &unknown_arch;
	if (member->number == 0) {
		image->machine = machine;
		image->elf_machine = header->e_machine;
		image->is_relocatable = image->is_archive || header->e_type == ET_REL;
		image->is_fixed = header->e_type == ET_EXEC;
		image->has_load_bias =
			!image->is_archive && find_load_bias(member->elf, &image->load_bias);
	}
	if (!read_sections(member, error))
		return false;
	/* Relocations come first, because a symbol's address may depend on one. */
	if (header->e_type == ET_REL)
		member_read_relocations(member);
	return member_read_symbols(member) || refuse_damaged(error, elf_errmsg(-1));
}

static void close_files(void *context)
{
	struct open_files *files = context;

	for (size_t i = 0; i < files->count; i++)
		elf_end(files->items[i].elf);
	free(files->items);
	free(files);
}

/* The file is mapped, so the descriptor may be closed afterwards. */
static Elf *open_file(struct image *image, int fd)
{
	struct open_files *files = image->files;

	Elf *elf = LIST_ADD(files)->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);

	die_if_out_of_memory();
	return elf;
}

static void read_archive_member(struct member *member, struct error *error)
{
	if (elf_kind(member->elf) == ELF_K_ELF && read_member(member, error))
		member->number++;
}

static void read_archive(struct member *member, Elf *archive, struct error *error)
{
	for (Elf_Cmd next = ELF_C_READ_MMAP;
	     !error_is_set(error) &&
	     (member->elf = elf_begin(member->request->fd, next, archive));) {
		const Elf_Arhdr *header = elf_getarhdr(member->elf);

		/* The index and the table of long names are members too, and start with a slash. */
		member->image->has_other_members |=
			elf_kind(member->elf) != ELF_K_ELF && header && header->ar_name[0] != '/';
		read_archive_member(member, error);
		next = elf_next(member->elf);
		elf_end(member->elf);
	}
}

/* A thin archive only names its members, and libelf does not read it. */
static void read_thin_archive(struct member *member, struct error *error)
{
	struct strvec argv = { 0 };
	struct outcome outcome;

	strvec_split(&argv, "ar t");
	objdump_add_file(&argv, member->request->path);

	const struct task task = objdump_task(&argv);

	child_run(&task, &outcome);
	if (!outcome_succeeded(&outcome)) {
		char *what = outcome_describe(&outcome);

		error_set(error, 0, "cannot list this thin archive, which may lack a member: ar %s",
			  what);
		free(what);
	}
	for (struct slice rest = buffer_slice(&outcome.out); rest.length && !error_is_set(error);) {
		char *path = xslicedup(take_line(&rest));
		const int fd = open(path, O_RDONLY | O_CLOEXEC);

		if (fd < 0) {
			error_set(error, 0, "its member %s: %s", path, strerror(errno));
		} else {
			member->elf = open_file(member->image, fd);
			member->image->has_other_members |= elf_kind(member->elf) != ELF_K_ELF;
			read_archive_member(member, error);
			close(fd);
		}
		free(path);
	}
	outcome_free(&outcome);
	strvec_free(&argv);
}

void elf_read_ways_in(struct image *image, bool has_all_ways, bool may_put_off)
{
	image_find_patch_sites(image);
	if (!image->machine.arch || !reference_rules_of(image->machine.arch)->find_branches)
		return;
	image_read_other_landing_pads(image);
	has_all_ways &= image_read_kernel_tables(image);
	image->ways_in_are_put_off = may_put_off && has_all_ways;
	if (image->ways_in_are_put_off)
		return;
	image_find_ways_in(image, (struct targets){ 0 });
	image->knows_ways_in &= has_all_ways;
}

/* Each of these builds on the symbols of those before it. */
static void read_other_tables(const struct member *member)
{
	struct image *image = member->image;
	bool has_all_ways = true;

	if (!image->is_archive) {
		struct buffer id = { 0 };

		build_id_add(&id, build_id_of(member->elf));
		image->build_id = symbols_keep_name(&image->symbols, buffer_slice(&id));
		buffer_free(&id);
	}
	if (!image->is_relocatable) {
		const size_t count = image->symbols.count;

		die_if_out_of_memory(); /* before the search for a debug file sets errno */
		member_read_debug_symbols(member);
		member_read_go_functions(member);
		if (image->symbols.count > count)
			image_index(image);
		has_all_ways = member_read_frames(member);
	}
	image_read_static_keys(image);
	image_index(image);
	if (!image->is_relocatable)
		member_read_slots(member);
	elf_read_ways_in(image, has_all_ways, member->request->may_put_off_ways_in);
}

bool elf_read_image(struct image *image, const struct elf_request *request, struct error *error)
{
	elf_version(EV_CURRENT);
	image->symbols.demangle = demangle;
	image->close = close_files;
	image->files = xcalloc(1, sizeof(struct open_files));

	struct member member = { image, request, .elf = open_file(image, request->fd) };
	struct slice bytes = { 0 };

	bytes.text = elf_rawfile(member.elf, &bytes.length);

	const bool is_thin = request->path && slice_starts_with(bytes, "!<thin>\n");

	image->is_archive = is_thin || elf_kind(member.elf) == ELF_K_AR;
	if (is_thin)
		read_thin_archive(&member, error);
	else if (image->is_archive)
		read_archive(&member, member.elf, error);
	else
		read_member(&member, error);
	if (image->is_archive && !member.number)
		error_set(error, 0, "this archive holds no whole ELF file");
	image_index(image);
	if (request->warning && !error_is_set(error))
		read_other_tables(&member);
	if (!request->demangles_on_demand)
		symbols_demangle_all(&image->symbols);
	die_if_out_of_memory();
	return !error_is_set(error);
}

bool elf_read_path(struct image *image, struct elf_request request, struct error *error)
{
	struct input_file input;

	if (input_file_open(&input, request.path, error) && !input_file_is_elf(&input))
		error_set(error, 0, "this is no ELF file");
	request.fd = input.fd;
	if (!error_is_set(error))
		elf_read_image(image, &request, error);
	input_file_close(&input);
	return !error_is_set(error);
}
