#include "runner/input/elf/debug_file.h"

#include "core/base/memory.h"
#include "runner/input/elf/elf_symbols.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

struct slice build_id_of(Elf *elf)
{
	const void *id = NULL;
	const ssize_t length = dwelf_elf_gnu_build_id(elf, &id);

	return (struct slice){ id, length > 0 ? (size_t)length : 0 };
}

static void add_hex(struct buffer *hex, struct slice id)
{
	for (size_t i = 0; i < id.length; i++)
		buffer_printf(hex, "%02x", (uint8_t)id.text[i]);
}

void build_id_add(struct buffer *hex, Elf *elf)
{
	add_hex(hex, build_id_of(elf));
}

char *debug_path_by_id(const char *debug_dir, struct slice id)
{
	struct buffer rest = { 0 };

	add_hex(&rest, slice_skip(id, 1));

	char *path = xasprintf("%s/.build-id/%02x/%s.debug", debug_dir, (uint8_t)id.text[0],
			       buffer_string(&rest));

	buffer_free(&rest);
	return path;
}

static bool has_symbol_table(Elf *elf)
{
	GElf_Shdr header;

	FOR_EACH_SECTION (elf, section, &header)
		if (header.sh_type == SHT_SYMTAB)
			return true;
	return false;
}

static bool belongs_to(Elf *debug, Elf *elf)
{
	GElf_Word checksum = 0;
	size_t size = 0;

	if (build_id_of(elf).length)
		return slice_equal(build_id_of(debug), build_id_of(elf));

	const char *bytes = elf_rawfile(debug, &size);

	return dwelf_elf_gnu_debuglink(elf, &checksum) &&
	       checksum == crc32_z(0, (const unsigned char *)bytes, size);
}

/* Closes the file. Returns whether its symbols were read. */
static bool read_file(const struct member *member, int fd, const char *name, bool is_separate)
{
	struct member debug = *member;
	const char *fault = NULL;

	debug.elf = dwelf_elf_begin(fd);
	debug.is_debug_file = true;
	if (!has_symbol_table(debug.elf))
		fault = "is corrupt or has no symbols";
	else if (is_separate && !belongs_to(debug.elf, member->elf))
		fault = "is of another build";
	else if (!member_read_symbols(&debug))
		fault = "is corrupt";
	die_if_out_of_memory();
	if (fault)
		error_set(member->request->warning, 0, "warning: %s %s, and is not used", name,
			  fault);
	elf_end(debug.elf);
	close(fd);
	return !fault;
}

/* The places where gdb looks, in its order. */
static void list_candidates(Elf *elf, const struct elf_request *request, struct strvec *paths)
{
	const char *root = request->debug_dir;

	if (!root || !*root)
		return;

	const char *link = dwelf_elf_gnu_debuglink(elf, &(GElf_Word){ 0 });
	char *real = request->path ? realpath(request->path, NULL) : NULL;

	if (request->debug_path)
		strvec_add(paths, request->debug_path);
	if (build_id_of(elf).length)
		strvec_adopt(paths, debug_path_by_id(root, build_id_of(elf)));
	if (link && real && !strchr(link, '/')) {
		char *base = strrchr(real, '/');

		*base = '\0';
		if (strcmp(base + 1, link) != 0)
			strvec_addf(paths, "%s/%s", real, link);
		strvec_addf(paths, "%s/.debug/%s", real, link);
		strvec_addf(paths, "%s%s/%s", root, real, link);
		strvec_addf(paths, "%s/%s", root, link);
	}
	free(real);
}

static bool has_line_table(Elf *elf)
{
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(elf, &names);
	FOR_EACH_SECTION (elf, section, &header) {
		const char *name = elf_strptr(elf, names, header.sh_name);

		if (name && header.sh_type != SHT_NOBITS &&
		    slice_ends_with(slice_of(name), "debug_line"))
			return true;
	}
	return false;
}

/* Returns NULL if it cannot be read. The descriptor is not needed once the file is mapped. */
static Elf *open_elf(const char *path)
{
	const int fd = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	Elf *elf = fd >= 0 ? dwelf_elf_begin(fd) : NULL;

	die_if_out_of_memory();
	if (fd >= 0)
		close(fd);
	return elf;
}

char *dwarf_file_find(const char *path, const struct elf_request *request)
{
	Elf *elf = open_elf(path);
	char *found = has_line_table(elf) ? xstrdup(path) : NULL;
	struct strvec paths = { 0 };

	if (elf && !found)
		list_candidates(elf, request, &paths);
	for (size_t i = 0; !found && i < paths.count; i++) {
		Elf *debug = open_elf(paths.items[i]);

		if (has_line_table(debug) && belongs_to(debug, elf))
			found = xstrdup(paths.items[i]);
		elf_end(debug);
	}
	strvec_free(&paths);
	elf_end(elf);
	return found;
}

static bool read_separate_file(const struct member *member)
{
	struct strvec paths = { 0 };
	bool found = false;

	list_candidates(member->elf, member->request, &paths);
	for (size_t i = 0; !found && i < paths.count; i++) {
		const int fd = file_exists(paths.items[i]) ?
				       open(paths.items[i], O_RDONLY | O_CLOEXEC) :
				       -1;

		found = fd >= 0 && read_file(member, fd, paths.items[i], true);
	}
	strvec_free(&paths);
	return found;
}

/* ".gnu_debugdata" is a small ELF file, compressed with xz. */
static void read_mini_debug_info(const struct member *member)
{
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(member->elf, &names);
	FOR_EACH_SECTION (member->elf, section, &header) {
		const char *name = elf_strptr(member->elf, names, header.sh_name);
		const Elf_Data *data = name && strcmp(name, ".gnu_debugdata") == 0 ?
					       elf_rawdata(section, NULL) :
					       NULL;

		if (data && data->d_buf)
			read_file(member, memory_file((struct slice){ data->d_buf, data->d_size }),
				  name, false);
	}
}

void member_read_debug_symbols(const struct member *member)
{
	if (!has_symbol_table(member->elf) && !read_separate_file(member))
		read_mini_debug_info(member);
}
