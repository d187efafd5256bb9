#include "runner/input/disassembly.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/input/elf/debug_file.h"
#include "runner/input/elf/elf_read.h"
#include "runner/input/elf/kcore.h"
#include "runner/input/elf/live_copy.h"
#include "runner/input/elf/live_source.h"
#include "runner/input/elf/objdump.h"
#include "runner/input/elf/objdump_runs.h"
#include "runner/input/elf/positions.h"
#include "runner/input/elf/sparse_copy.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/stdin.h"

#include <unistd.h>

struct elf_disassembly {
	struct disassembly public;
	struct objdump objdump;
	struct listing_request request;
	const char *path;
	const struct image *image;
	const struct arch *arch;

	struct parts wanted;	    /* none for the whole file */
	struct runs *runs;	    /* NULL until the first read */
	struct sparse_copy *sparse; /* or NULL */
	char *live_copy;	    /* or NULL */
	struct stream text;
	struct positions *positions; /* NULL until they are first needed */
	struct live_source live_source;
};

static bool check_image(const struct image *image, const struct listing_request *request,
			const struct arch *arch, struct error *error)
{
	if (!image_has_code(image))
		return error_set(error, 0, "this ELF file has no section with code in it");

	char *absence = objdump_absence(request->objdump, arch);

	if (absence)
		error_set(error, 0, "%s, or name another with --objdump", absence);
	free(absence);
	return !error_is_set(error);
}

static bool objdump_gives_source(const struct listing_request *request, const struct image *image)
{
	return (request->positions || request->source) &&
	       (!request->reads_dwarf || image->is_archive);
}

static void add_options(struct strvec *argv, const struct listing_request *request,
			const struct image *image)
{
	strvec_add(argv, "-d");
	if (image->is_relocatable)
		strvec_add(argv, "-r");
	if (!request->keep_mangled)
		strvec_add(argv, "-C");
	if (objdump_gives_source(request, image))
		strvec_add(argv, "-l");
	if (objdump_gives_source(request, image) && request->source)
		strvec_add(argv, "-S");
}

/*
 * objdump spends a third of its time on the bytes. Annotation needs them only for the size of a row
 * before a gap, for data, and for an object's placeholders.
 */
static bool can_leave_out_bytes(const struct elf_disassembly *disassembly)
{
	const struct listing_request *request = &disassembly->request;
	const struct image *image = disassembly->image;

	return request->may_lack_bytes && !disassembly->wanted.count && !request->objdump &&
	       !request->debug_dir &&
	       disassembly->arch->shortest_insn == disassembly->arch->longest_insn &&
	       !image->has_data_in_code && !image->is_relocatable && !image->is_live;
}

/* Leaves no parts where one run is to read the whole file, or a sparse copy of it. */
static void take_wanted_parts(struct elf_disassembly *disassembly, struct parts *parts)
{
	const size_t few = 2, most = 8;
	const struct parts *wanted = &disassembly->wanted;
	const struct image *image = disassembly->image;

	if (wanted->count > few && !disassembly->request.symbols_path &&
	    sparse_copy_is_possible(image) && !disassembly->objdump.is_llvm &&
	    !objdump_gives_source(&disassembly->request, image)) {
		disassembly->sparse = sparse_copy_open(disassembly->path, wanted);
		return;
	}
	if ((image->is_relocatable && wanted->count > most) || !parts_can_be_named(wanted, image))
		return;
	for (size_t i = 0; i < wanted->count; i++)
		*LIST_ADD(parts) = wanted->items[i];
	if (!image->is_relocatable)
		parts_join(parts, most);
}

static void choose_parts(struct elf_disassembly *disassembly, struct parts *parts)
{
	const struct listing_request *request = &disassembly->request;
	const struct image *image = disassembly->image;

	/* An unknown program may ignore the options for a part. */
	if ((request->objdump && !disassembly->objdump.name[0]) || image->is_archive)
		return;
	if (disassembly->wanted.count) {
		take_wanted_parts(disassembly, parts);
		return;
	}
	/*
	 * --symbols may name places where objdump does not start afresh, and what objdump shows of
	 * the source depends on what it has shown before.
	 */
	if (!request->symbols_path && !(request->source && objdump_gives_source(request, image)) &&
	    !disassembly->arch->tools.objdump_remembers)
		parts_split(parts, image, request->jobs);
}

static void start_objdump(struct elf_disassembly *disassembly)
{
	const struct listing_request *request = &disassembly->request;
	const char *path = disassembly->path;
	struct strvec command = { 0 };
	struct parts parts = { 0 };

	if (disassembly->image->is_live)
		path = disassembly->live_copy =
			live_copy_write(disassembly->image, &disassembly->wanted);
	else
		choose_parts(disassembly, &parts);
	if (disassembly->sparse)
		path = sparse_copy_path(disassembly->sparse);
	objdump_start_command(&command, &disassembly->objdump, disassembly->arch);
	add_options(&command, request, disassembly->image);
	if (can_leave_out_bytes(disassembly))
		strvec_add(&command, "--no-show-raw-insn");
	disassembly->runs = runs_start(&command, path, disassembly->image, &parts, request->jobs);
	disassembly->text = runs_stream(disassembly->runs);
	if (disassembly->sparse)
		disassembly->text = sparse_copy_filter(disassembly->sparse, disassembly->text);
	strvec_free(&command);
	free(parts.items);
}

static size_t read_text(void *context, char *into, size_t size, struct error *error)
{
	struct elf_disassembly *disassembly = context;

	if (disassembly->request.is_stopped && disassembly->request.is_stopped())
		return error_set(error, 0, "stopped before objdump was done");
	if (!disassembly->runs)
		start_objdump(disassembly);
	return disassembly->text.read(disassembly->text.context, into, size, error);
}

static void explain_empty(const struct disassembly *public, struct error *error)
{
	const struct elf_disassembly *disassembly = (const struct elf_disassembly *)public;
	const struct outcome *outcome = disassembly->runs ? runs_outcome(disassembly->runs) : NULL;

	if (!outcome || error->line)
		return;
	*error = (struct error){ 0 };
	if (disassembly->wanted.count)
		error_set(error, 0, "%s found no instructions there; is it all zeros?",
			  disassembly->objdump.program);
	else
		objdump_explain(disassembly->objdump.program, outcome, error);
}

static struct elf_request elf_request_of(const struct listing_request *request, const char *path)
{
	return (struct elf_request){
		.path = request->home_path ? request->home_path : path,
		.debug_dir = request->debug_dir ? request->debug_dir : DEFAULT_DEBUG_DIR,
		.debug_path = request->debug_path,
		.demangle = !request->keep_mangled,
		.demangles_on_demand = request->demangles_on_demand,
	};
}

static void add_source(struct disassembly *public, struct function *function,
		       const struct listing_request *wanted)
{
	struct elf_disassembly *disassembly = (struct elf_disassembly *)public;
	const struct listing_request *request = &disassembly->request;

	if (!(wanted->positions || wanted->source) ||
	    objdump_gives_source(wanted, disassembly->image) || function->positions.count)
		return;
	if (disassembly->image->is_live) {
		live_source_add(&disassembly->live_source, function, wanted);
		return;
	}
	if (!disassembly->positions) {
		const struct elf_request file = elf_request_of(
			request, path_is_stdin(request->path) ? disassembly->path : request->path);

		disassembly->positions = positions_open(disassembly->path, disassembly->image,
							&file, request->source_path);
	}
	positions_add(disassembly->positions, function, wanted);
}

static void forget_source(struct disassembly *public)
{
	struct elf_disassembly *disassembly = (struct elf_disassembly *)public;

	positions_forget(disassembly->positions);
	live_source_forget(&disassembly->live_source);
}

static bool warn_of_source(struct disassembly *public, const char *name)
{
	return positions_warn(((struct elf_disassembly *)public)->positions, name);
}

static void restart(struct disassembly *public, const struct parts *parts)
{
	struct elf_disassembly *disassembly = (struct elf_disassembly *)public;

	if (disassembly->runs)
		runs_end(disassembly->runs);
	sparse_copy_close(disassembly->sparse);
	if (disassembly->live_copy)
		unlink(disassembly->live_copy);
	free(disassembly->live_copy);
	disassembly->live_copy = NULL;
	disassembly->runs = NULL;
	disassembly->sparse = NULL;
	disassembly->wanted.count = 0;
	for (size_t i = 0; i < parts->count; i++)
		*LIST_ADD(&disassembly->wanted) = parts->items[i];
	parts_sort(&disassembly->wanted, disassembly->image);
	forget_source(public);
	if (parts->count)
		start_objdump(disassembly);
}

static void close_disassembly(struct disassembly *public)
{
	struct elf_disassembly *disassembly = (struct elf_disassembly *)public;

	restart(public, &(struct parts){ 0 });
	positions_close(disassembly->positions);
	live_source_free(&disassembly->live_source);
	free(disassembly->wanted.items);
	free(disassembly);
}

bool elf_identify(const char *path, struct buffer *build_id)
{
	struct input_file file = { .fd = -1 };
	bool has_code = false;
	GElf_Shdr header;

	if (!file_is_regular(path))
		return false;
	elf_version(EV_CURRENT);

	Elf *elf = input_file_open(&file, path, &(struct error){ 0 }) ?
			   elf_begin(file.fd, ELF_C_READ_MMAP, NULL) :
			   NULL;

	FOR_EACH_SECTION (elf, section, &header)
		has_code |= header.sh_type != SHT_NOBITS && header.sh_flags & SHF_EXECINSTR;
	die_if_out_of_memory();
	if (has_code)
		build_id_add(build_id, build_id_of(elf));
	elf_end(elf);
	input_file_close(&file);
	return has_code;
}

bool disassembly_read_image(const struct listing_request *request, const char *path,
			    const struct input_file *file, struct image *image,
			    struct error *warning, struct error *error)
{
	struct elf_request elf = elf_request_of(request, path_is_stdin(path) ? file->copy : path);

	if (input_file_is_core(file))
		return kcore_read_image(image, file->fd,
					path == request->image_path ? NULL : request->image_path,
					error);
	elf.fd = file->fd;
	elf.warning = warning;
	elf.may_put_off_ways_in = request->may_put_off_ways_in && path != request->image_path;
	return elf_read_image(image, &elf, error);
}

struct disassembly *disassembly_start(const struct listing_request *request, const char *path,
				      const struct image *image, const struct arch *arch,
				      struct error *error)
{
	if (!check_image(image, request, arch, error))
		return NULL;

	struct elf_disassembly *disassembly = xcalloc(1, sizeof(*disassembly));
	const char *program = objdump_choose(request->objdump, arch);

	*disassembly = (struct elf_disassembly){
		.public = { { read_text, disassembly },
			    explain_empty,
			    add_source,
			    forget_source,
			    warn_of_source,
			    restart,
			    close_disassembly },
		.objdump = request->objdump ? objdump_identify(program) :
					      (struct objdump){ .program = program },
		.request = *request,
		.path = path,
		.image = image,
		.arch = arch,
		.live_source = { image, &disassembly->request,
				 .debug_dir = elf_request_of(request, path).debug_dir },
	};
	return &disassembly->public;
}
