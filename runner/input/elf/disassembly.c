#include "runner/input/disassembly.h"

#include "core/base/memory.h"
#include "runner/input/elf/debug_file.h"
#include "runner/input/elf/elf_read.h"
#include "runner/input/elf/kcore.h"
#include "runner/input/elf/live_copy.h"
#include "runner/input/elf/live_source.h"
#include "runner/input/elf/objdump.h"
#include "runner/input/elf/positions.h"
#include "runner/input/elf/sparse_copy.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/stdin.h"
#include "runner/os/text.h"

#include <errno.h>
#include <unistd.h>

/* One run of objdump, on one part of the file. */
struct run {
	struct strvec argv;
	struct child child;
	int fd; /* of the file that it writes ahead into */
};

/*
 * The runs, whose listings are read as one. The first comes through a pipe. The later ones write
 * ahead into temporary files, because a pipe that nobody reads would stall them.
 */
struct runs {
	struct run *items;
	size_t count;
	size_t started;
	size_t current;
	struct outcome outcome;
	bool has_other_members; /* an archive has non-ELF ones, at which GNU objdump fails last */
};

static void start_next(struct runs *runs)
{
	if (runs->started == runs->count)
		return;

	struct run *run = &runs->items[runs->started++];
	const struct task task = objdump_task(&run->argv);

	if (run == runs->items) {
		child_start_piped(&run->child, &task);
		return;
	}
	run->fd = temporary_file();
	if (run->fd < 0)
		die("%s: %s; set TMPDIR, or use -j1", temporary_folder(), strerror(errno));
	child_start(&run->child, &task, run->fd);
}

/* `command` lacks only the file. At most `jobs` run at once. */
static struct runs *runs_start(const struct strvec *command, const char *path,
			       const struct image *image, const struct parts *parts,
			       unsigned int jobs)
{
	struct runs *runs = xcalloc(1, sizeof(*runs));

	runs->has_other_members = image->has_other_members;
	runs->count = parts->count ? parts->count : 1;
	runs->items = xcalloc(runs->count, sizeof(*runs->items));
	for (size_t i = 0; i < runs->count; i++) {
		strvec_add_all(&runs->items[i].argv, command);
		if (parts->count)
			part_add_options(&parts->items[i], image, &runs->items[i].argv);
		objdump_add_file(&runs->items[i].argv, path);
	}
	do
		start_next(runs);
	while (runs->started < jobs && runs->started < runs->count);
	return runs;
}

static bool failed_over_other_members(const struct runs *runs)
{
	struct slice rest = buffer_slice(&runs->outcome.err);
	bool is_so =
		runs->has_other_members && runs->outcome.ending == ENDING_EXITED && rest.length;

	while (is_so && rest.length)
		is_so = slice_ends_with(take_line(&rest), ": file format not recognized");
	return is_so;
}

/* Takes the outcome of a run that has ended. */
static bool go_on_after(struct runs *runs, const struct run *run, struct error *error)
{
	if (!outcome_succeeded(&runs->outcome) && !failed_over_other_members(runs)) {
		objdump_explain(run->argv.items[0], &runs->outcome, error);
		return false;
	}
	start_next(runs);
	return true;
}

/* A second "file format" line would announce a second file, so reading starts after it. */
static void rewind_spool(int fd)
{
	char head[8192];
	const ssize_t count = pread(fd, head, sizeof(head), 0);
	const struct slice text = { head, count > 0 ? (size_t)count : 0 };
	const char *section = slice_find(text, "\nDisassembly of section ");

	lseek(fd, 0, SEEK_END);
	if (section)
		lseek(fd, section - head, SEEK_SET);
}

static size_t read_runs(void *context, char *into, size_t size, struct error *error)
{
	struct runs *runs = context;

	if (!runs->current) {
		const size_t count = child_read(&runs->items->child, into, size, &runs->outcome);

		if (count || !go_on_after(runs, runs->items, error))
			return count;
		runs->current++;
	}
	for (; runs->current < runs->count; runs->current++) {
		struct run *run = &runs->items[runs->current];
		const struct stream spool = stream_of_fd(&run->fd);

		if (run->child.pid) {
			outcome_free(&runs->outcome);
			child_finish(&run->child, &runs->outcome);
			if (!go_on_after(runs, run, error))
				break;
			rewind_spool(run->fd);
		}

		const size_t count = spool.read(spool.context, into, size, error);

		if (count || error_is_set(error))
			return count;
		close(run->fd);
	}
	return 0;
}

static void runs_end(struct runs *runs)
{
	for (size_t i = 0; i < runs->count; i++) {
		struct run *run = &runs->items[i];

		if (run->child.pid) {
			outcome_free(&runs->outcome);
			child_stop(&run->child, &runs->outcome);
		}
		if (i && i >= runs->current && i < runs->started)
			close(run->fd);
		strvec_free(&run->argv);
	}
	outcome_free(&runs->outcome);
	free(runs->items);
	free(runs);
}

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
	if (request->objdump_options)
		strvec_add_all(argv, request->objdump_options);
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
	disassembly->runs = runs_start(&command, path, disassembly->image, &parts, request->jobs);
	disassembly->text = (struct stream){ read_runs, disassembly->runs };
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
	const struct runs *runs = disassembly->runs;

	if (!runs || runs->current < runs->count || error->line)
		return;
	*error = (struct error){ 0 };
	if (disassembly->wanted.count)
		error_set(error, 0, "%s found no instructions there; is it all zeros?",
			  disassembly->objdump.program);
	else
		objdump_explain(disassembly->objdump.program, &runs->outcome, error);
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
		build_id_add(build_id, elf);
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
