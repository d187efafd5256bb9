#include "runner/input/elf/debug_file.h"

#include "core/profile/names.h"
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

char *debug_path_by_id(const char *debug_dir, struct slice id)
{
	struct buffer hex = { 0 };

	build_id_add(&hex, id);

	char *path = build_id_path(debug_dir, buffer_slice(&hex), ".debug");

	buffer_free(&hex);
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

/* Returns NULL if it cannot be read. The descriptor is closed, since the file is mapped. */
static Elf *open_descriptor(int fd)
{
	Elf *elf = fd >= 0 ? dwelf_elf_begin(fd) : NULL;

	die_if_out_of_memory();
	if (fd >= 0)
		close(fd);
	return elf;
}

static Elf *open_elf(const char *path)
{
	return open_descriptor(file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1);
}

/* Closes the file. Returns whether its symbols were read. */
static bool read_file(const struct member *member, Elf *elf, const char *name, bool is_separate)
{
	struct member debug = *member;
	const char *fault = NULL;

	debug.elf = elf;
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
	elf_end(elf);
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
	return section_bytes(elf, "debug_line").length != 0;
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
	for (size_t i = 0; !found && i < paths.count; i++)
		found = file_is_regular(paths.items[i]) &&
			read_file(member, open_elf(paths.items[i]), paths.items[i], true);
	strvec_free(&paths);
	return found;
}

void member_read_debug_symbols(const struct member *member)
{
	const char *mini_name = ".gnu_debugdata"; /* a small ELF file, compressed with xz */

	if (has_symbol_table(member->elf) || read_separate_file(member))
		return;

	const struct slice mini = section_bytes(member->elf, mini_name);

	if (mini.length)
		read_file(member, open_descriptor(memory_file(mini)), mini_name, false);
}
