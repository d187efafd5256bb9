#include "runner/input/elf/kcore.h"

#include "arch/registry.h"
#include "runner/input/elf/elf_read.h"
#include "runner/input/elf/kernel_tables.h"
#include "runner/os/message.h"

#include <gelf.h>
#include <unistd.h>

enum {
	SECTION_LIMIT = 1024 * 1024 * 1024,
	FILL_KEPT = 16, /* an instruction may end in bytes that look like fill */
};

/* What the image borrows from. */
struct live_files {
	void (*close_vmlinux)(void *files);
	void *vmlinux;
	ARRAY_OF(uint8_t *) copies;
};

struct kcore {
	struct image *image;
	struct live_files *files;
	struct symbols kallsyms;
	int fd;
	size_t vmlinux_sections; /* how many of the image's are from there */
	ARRAY_OF(GElf_Phdr) segments;
	struct error *error;
};

static void close_files(void *context)
{
	struct live_files *files = context;

	if (files->close_vmlinux)
		files->close_vmlinux(files->vmlinux);
	for (size_t i = 0; i < files->copies.count; i++)
		free(files->copies.items[i]);
	free(files->copies.items);
	free(files);
}

static uint8_t *allocate(struct kcore *kcore, uint64_t size)
{
	return *LIST_ADD(&kcore->files->copies) = xmalloc((size_t)size);
}

/* The real /proc/kcore cannot be mapped, and is terabytes long. */
static bool read_header(struct kcore *kcore)
{
	Elf *elf = elf_begin(kcore->fd, ELF_C_READ, NULL);
	struct image *image = kcore->image;
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (gelf_getehdr(elf, &header)) {
		if (image->elf_machine && image->elf_machine != header.e_machine)
			error_set(kcore->error, 0, "--image is of another architecture");
		arch_find_elf(arch_registry, header.e_machine, &image->machine);
		image->elf_machine = header.e_machine;
		image->machine.bits = header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
		image->machine.order =
			header.e_ident[EI_DATA] == ELFDATA2MSB ? ORDER_BIG : ORDER_LITTLE;
	}
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			*LIST_ADD(&kcore->segments) = segment;
	elf_end(elf);
	die_if_out_of_memory();
	if (!kcore->segments.count)
		error_set(kcore->error, 0, "this core file is truncated or corrupt");
	return !error_is_set(kcore->error);
}

/* The kernel fills what follows a module's or a program's code with zeros, or with one trap. */
static uint64_t size_without_fill(const uint8_t *bytes, uint64_t size, uint64_t least)
{
	const uint64_t longest_trap = 4;
	uint64_t end = size;

	while (end > least + longest_trap && bytes[end - 1] == bytes[end - 1 - longest_trap])
		end--;
	return end + FILL_KEPT < size ? end + FILL_KEPT : size;
}

/* Adds as much as the copy holds from `start` on. It may end anywhere after `last_symbol`. */
static bool add_code(struct kcore *kcore, struct slice name, uint64_t start, uint64_t last_symbol,
		     uint64_t end)
{
	const GElf_Phdr *segment = kcore->segments.items;
	const GElf_Phdr *const no_segment = segment + kcore->segments.count;

	while (segment < no_segment && start - segment->p_vaddr >= segment->p_filesz)
		segment++;
	if (segment == no_segment || end <= start || end - start > SECTION_LIMIT)
		return false;

	const uint64_t offset = start - segment->p_vaddr, held = segment->p_filesz - offset;
	const uint64_t size = end - start < held ? end - start : held;
	uint8_t *bytes = allocate(kcore, size);

	if (pread(kcore->fd, bytes, (size_t)size, (off_t)(segment->p_offset + offset)) !=
	    (ssize_t)size)
		return error_set(kcore->error, 0, "this core file is truncated or corrupt");
	*LIST_ADD(&kcore->image->sections) = (struct section){
		.name = symbols_keep_name(&kcore->image->symbols, name),
		.address = start,
		.size = size_without_fill(bytes, size, last_symbol - start),
		.bytes = bytes,
		.is_code = true,
		.is_read_only = true,
		.is_mapped = true,
	};
	return true;
}

/* "[bpf]" and "[__builtin__ftrace]" are no modules: perf has a name for each of their symbols. */
static bool stands_alone(struct slice module)
{
	return slice_is(module, "[bpf]") || slice_starts_with(module, "[__builtin__");
}

static void add_modules(struct kcore *kcore)
{
	const struct symbols *kallsyms = &kcore->kallsyms;
	const struct symbol *const end = kallsyms->items + kallsyms->count;

	for (const struct symbol *first = kallsyms->items, *next; first < end; first = next) {
		const struct slice module = symbol_module(kallsyms, first);
		const struct symbol *last = first;

		next = first + 1;
		if (!module.length || !first->is_text)
			continue;
		for (; next < end && next->module == first->module &&
		       (next->address == last->address || (next->is_text && !stands_alone(module)));
		     next++)
			last = next;

		const uint64_t room = next < end ? next->address - last->address : SYMBOL_REACH;

		add_code(kcore, stands_alone(module) ? first->name : module, first->address,
			 last->address,
			 last->address + (room < SYMBOL_REACH ? room : SYMBOL_REACH));
	}
}

/* A jump table may hold addresses, which must move with the code. */
static void slide_pointers(struct kcore *kcore, struct section *section, uint64_t low,
			   uint64_t high)
{
	const struct image *image = kcore->image;
	const size_t width = image->machine.bits / 8U;
	const bool is_big = image->machine.order == ORDER_BIG;
	uint8_t *bytes = memcpy(allocate(kcore, section->size), section->bytes, section->size);

	for (uint64_t at = -section->address % width; at + width <= section->size; at += width) {
		uint64_t word = 0;

		for (size_t i = 0; i < width; i++)
			word = word << 8 | bytes[at + (is_big ? i : width - 1 - i)];
		if (word < low || word > high)
			continue;
		word += image->slide;
		for (size_t i = 0; i < width; i++)
			bytes[at + (is_big ? width - 1 - i : i)] = (uint8_t)(word >> 8 * i);
	}
	section->bytes = bytes;
}

/*
 * Moves vmlinux's sections and symbols to where they ran. x86's variables for each
 * processor are linked at 0, and stay there.
 */
static void slide_vmlinux(struct kcore *kcore)
{
	struct image *image = kcore->image;
	const uint64_t low = symbols_address_of(&image->symbols, "_text");
	const uint64_t high = symbols_address_of(&image->symbols, "_end");
	/* In a kernel that is linked at a low address, a pointer cannot be told from a number. */
	const bool knows_pointers = low > INT32_MAX && high;
	const bool has_moved_clear =
		image->slide > high - low; /* so a stale pointer leads nowhere */

	for (size_t i = 0; i < image->sections.count; i++) {
		struct section *section = &image->sections.items[i];

		if (section->address < low || !image->slide)
			continue;
		section->address += image->slide;
		section->is_read_only =
			slice_is(section->name, ".rodata") && (knows_pointers || has_moved_clear);
		if (section->is_read_only && section->bytes && knows_pointers)
			slide_pointers(kcore, section, low, high);
	}
	for (size_t i = 0; i < image->symbols.count; i++)
		if (image->symbols.items[i].address >= low)
			image->symbols.items[i].address += image->slide;
}

/* A kcore has no build id. Another build's functions would start at other addresses. */
static bool has_same_functions(const struct kcore *kcore)
{
	const struct symbol_span own = symbols_in(&kcore->image->symbols, 0);
	size_t count = 0, same = 0;

	for (size_t i = 0; i < kcore->kallsyms.count; i++) {
		const struct symbol *symbol = &kcore->kallsyms.items[i];
		const uint64_t address = symbol->address - kcore->image->slide;
		const struct symbol *above = symbols_above(own, address - 1);

		count += symbol->is_text && !symbol->module;
		same += symbol->is_text && !symbol->module && above && above->address == address;
	}
	return same >= count - count / 100;
}

/* Of vmlinux's sections of code, those that overlap this range. */
static void drop_code(struct kcore *kcore, uint64_t start, uint64_t end)
{
	for (size_t i = 0; i < kcore->vmlinux_sections; i++) {
		struct section *section = &kcore->image->sections.items[i];

		if (section->is_code && section->address < end &&
		    section->address + section->size > start)
			*section = (struct section){ .name = slice_of("") };
	}
}

/*
 * vmlinux's tables also point into its code for booting, which is gone, but must be there for them
 * to make sense. A module's own tables are not at hand, so its functions may be entered anywhere.
 */
static void read_tables(struct kcore *kcore)
{
	struct image *image = kcore->image;

	image_read_static_keys(image);
	image_index(image);
	for (size_t i = 0; kcore->vmlinux_sections && i < kcore->kallsyms.count; i++) {
		const struct symbol *symbol = &kcore->kallsyms.items[i];

		if (symbol->module && symbol->is_text)
			image_add_way_in(image, 0, symbol->address, WAY_ANYWHERE);
	}
	if (kcore->vmlinux_sections)
		elf_read_ways_in(image, true, false);
	image->patch_sites.count = 0;
	drop_code(kcore, 0, UINT64_MAX);
	image_index(image);
}

static void read_vmlinux(struct kcore *kcore, const char *path, uint64_t start)
{
	struct image *image = kcore->image;
	struct error error = { 0 };

	elf_read_path(image, (struct elf_request){ .path = path }, &error);

	const uint64_t linked = symbols_address_of(&image->symbols, "_stext");

	image->slide = start - linked;
	if (!linked || image->is_relocatable)
		error_set(&error, 0, "this is no vmlinux with symbols");
	else if (!has_same_functions(kcore))
		error_set(&error, 0, "this is not the kernel that the symbols are of");
	if (error_is_set(&error))
		error_set(kcore->error, 0, "--image %s: %s", path, error.message);
}

bool kcore_read_image(struct image *image, int fd, const char *vmlinux, struct error *error)
{
	struct kcore kcore = { image, xcalloc(1, sizeof(*kcore.files)), image->symbols, fd,
			       .error = error };
	const uint64_t start = symbols_address_of(&kcore.kallsyms, "_stext");
	const uint64_t end = symbols_address_of(&kcore.kallsyms, "_etext");

	elf_version(EV_CURRENT);
	image->symbols = (struct symbols){ 0 };
	symbols_sort(&kcore.kallsyms);
	if (!start || !end)
		error_set(error, 0,
			  "this is a core file; if it is a copy of /proc/kcore, give that boot's "
			  "/proc/kallsyms as --symbols");
	else if (vmlinux)
		read_vmlinux(&kcore, vmlinux, start);
	*kcore.files = (struct live_files){ image->close, .vmlinux = image->files };
	image->close = close_files;
	image->files = kcore.files;
	image->is_live = image->is_fixed = true;
	image->has_load_bias = false;
	if (!error_is_set(error) && read_header(&kcore)) {
		kcore.vmlinux_sections = image->sections.count;
		slide_vmlinux(&kcore);
		drop_code(&kcore, start, end);
		if (!add_code(&kcore, slice_of(".text"), start, end, end))
			error_set(error, 0,
				  "this has no code at _stext; are the symbols of another boot?");
		add_modules(&kcore);
	}
	for (size_t i = 0; i < kcore.kallsyms.count; i++) {
		struct symbol symbol = kcore.kallsyms.items[i];
		const bool is_new = !vmlinux || symbol.module;

		symbol.module = 0;
		if (is_new)
			symbols_add(&image->symbols, &symbol);
	}
	image_index(image);
	if (!error_is_set(error))
		read_tables(&kcore);
	symbols_free(&kcore.kallsyms);
	free(kcore.segments.items);
	return !error_is_set(error);
}
