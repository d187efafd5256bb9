#include "runner/input/elf/dwarf_file.h"

#include "core/base/memory.h"
#include "runner/input/elf/debug_file.h"
#include "runner/input/elf/dwarf_relocations.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

enum {
	COMPRESSED_WITH_ZSTD = 2, /* ELFCOMPRESS_ZSTD, which glibc has only since 2.37 */
};

/* libelf reads zstd only since 0.189, and only if it was built to. */
static bool unpack_zstd(struct dwarf_file *file, Elf_Scn *section, GElf_Shdr *header, size_t size)
{
	const size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *converted = elf_getdata(section, NULL), *raw = elf_rawdata(section, NULL);

	if (!converted || !raw || raw->d_size < skipped || size > UINT32_MAX)
		return false;

	void *bytes = *LIST_ADD(&file->unpacked) = xmalloc(size);

	if (ZSTD_decompress(bytes, size, (char *)raw->d_buf + skipped, raw->d_size - skipped) !=
	    size)
		return false;
	*raw = (Elf_Data){ bytes, ELF_T_BYTE, EV_CURRENT, size, .d_align = 1 };
	*converted = *raw;
	header->sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	header->sh_size = size;
	return gelf_update_shdr(section, header);
}

static bool unpack_sections(struct dwarf_file *file)
{
	GElf_Shdr header;
	GElf_Chdr packing;

	FOR_EACH_SECTION (file->elf, section, &header) {
		if (slice_starts_with(section_name(file->elf, &header), ".zdebug"))
			elf_compress_gnu(section, 0, 0);
		if (!(header.sh_flags & SHF_COMPRESSED) || header.sh_type == SHT_NOBITS)
			continue;
		if (!gelf_getchdr(section, &packing) ||
		    (packing.ch_type == COMPRESSED_WITH_ZSTD ?
			     !unpack_zstd(file, section, &header, packing.ch_size) :
			     elf_compress(section, 0, 0) < 0))
			return false;
	}
	return true;
}

/* Each section of an object counts from 0, so each gets a place of its own. */
static bool relocate(struct dwarf_file *file, const struct image *image)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the member only reads the image */
	struct member member = { (struct image *)(uintptr_t)image, .elf = file->elf };
	uint64_t next = 16;

	file->addresses = xcalloc(image->sections.count + 1, sizeof(*file->addresses));
	for (uint32_t index = 1; index <= image->sections.count; index++) {
		file->addresses[index] = next;
		if (image_section(image, index)->name.text)
			next += image_section(image, index)->size / 16 * 16 + 32;
	}
	return gelf_getehdr(file->elf, &member.header) &&
	       member_relocate_dwarf(&member, file->addresses);
}

/* libdw's own handler exits with the status that means a difference. */
__attribute__((noreturn)) static void die_in_libdw(void)
{
	die_out_of_memory();
}

/* `image` is NULL for a file with no addresses. Returns NULL with `*why` set. */
static struct dwarf_file *open_path(const char *path, const struct image *image, const char **why)
{
	struct dwarf_file *file = xcalloc(1, sizeof(*file));

	file->fd = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	file->elf = file->fd >= 0 ? dwelf_elf_begin(file->fd) : NULL;
	if (!unpack_sections(file))
		*why = "a compressed section is corrupt, or of an unknown kind";
	else if (image && image->is_relocatable && !relocate(file, image))
		*why = "the relocations of this machine are unknown";
	else if (!(file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL)))
		*why = dwarf_errmsg(-1);
	die_if_out_of_memory();
	if (!file->dwarf) {
		dwarf_file_close(file);
		return NULL;
	}
	dwarf_new_oom_handler(file->dwarf, die_in_libdw);
	return file;
}

/* A package's link leads into /usr/lib/debug, wherever the package was unpacked. */
static void list_shared_places(struct strvec *paths, const char *holder, struct slice link,
			       struct slice id, const char *debug_dir)
{
	char *real = realpath(holder, NULL);
	struct slice tail = link;

	if (debug_dir && *debug_dir) {
		strvec_adopt(paths, debug_path_by_id(debug_dir, id));
		if (slice_take(&tail, DEFAULT_DEBUG_DIR "/"))
			strvec_addf(paths, "%s/%.*s", debug_dir, SLICE_ARGS(tail));
	}
	if (slice_starts_with(link, "/"))
		strvec_addf(paths, "%.*s", SLICE_ARGS(link));
	else if (real)
		strvec_addf(paths, "%.*s/%.*s", (int)(strrchr(real, '/') - real), real,
			    SLICE_ARGS(link));
	free(real);
}

/* dwz moves what several files share, such as the names of inlined functions, to another. */
static void open_shared(struct dwarf_file *file, const char *holder,
			const struct elf_request *request)
{
	const char *link = NULL;
	const void *bytes = NULL;
	const ssize_t length = dwelf_dwarf_gnu_debugaltlink(file->dwarf, &link, &bytes);
	const struct slice id = { bytes, length > 0 ? (size_t)length : 0 };
	struct strvec paths = { 0 };

	if (!id.length)
		return;
	list_shared_places(&paths, holder, slice_of(link), id, request->debug_dir);
	for (size_t i = 0; !file->shared && i < paths.count; i++) {
		struct dwarf_file *shared =
			open_path(paths.items[i], NULL, &(const char *){ NULL });

		if (shared && slice_equal(build_id_of(shared->elf), id))
			file->shared = shared;
		else
			dwarf_file_close(shared);
	}
	if (file->shared)
		dwarf_setalt(file->dwarf, file->shared->dwarf);
	else
		error_set(request->warning, 0,
			  "warning: dwz moved a part of its DWARF to %s, which was not found; "
			  "inlined functions and source files may lack their names",
			  link);
	strvec_free(&paths);
}

struct dwarf_file *dwarf_file_open(const char *path, const struct image *image,
				   const struct elf_request *request)
{
	char *holder = dwarf_file_find(path, request);
	const char *why = NULL;
	struct dwarf_file *file = holder ? open_path(holder, image, &why) : NULL;

	if (why)
		error_set(request->warning, 0, "warning: its DWARF cannot be read: %s", why);
	if (file)
		open_shared(file, holder, request);
	free(holder);
	return file;
}

void dwarf_file_close(struct dwarf_file *file)
{
	for (struct dwarf_file *shared; file; file = shared) {
		shared = file->shared;
		dwarf_end(file->dwarf);
		elf_end(file->elf);
		if (file->fd >= 0)
			close(file->fd);
		for (size_t i = 0; i < file->unpacked.count; i++)
			free(file->unpacked.items[i]);
		free(file->unpacked.items);
		free(file->addresses);
		free(file);
	}
}
