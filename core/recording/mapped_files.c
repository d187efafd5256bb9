#include "core/recording/mapped_files.h"

#include "core/base/choices.h"
#include "core/base/clean.h"
#include "core/profile/names.h"

#include <inttypes.h>

enum {
	MISC_MMAP_DATA = 1 << 13,
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_BUILD_ID_SIZE = 1 << 15,
	BUILD_ID_ROOM = 20,
	KSYMBOL_BPF = 1,
	KSYMBOL_UNREGISTER = 1,
};

struct mapped_file {
	enum dso_kind kind;
	struct slice path; /* as recorded, so not clean */
	struct slice build_id;
	struct slice anchor;
	uint64_t inode;
	uint64_t generation; /* 0 if perf read the mapping from /proc, which does not have it */

	uint32_t listed; /* its number in `paths` */
	uint32_t dso;
};

/* What is known of all the files that had one path. */
struct listed_path {
	struct slice path; /* the kernel and a module are listed by name, and have one here */
	struct slice build_id;
	bool has_several_ids;
	uint32_t last_file; /* of those that have a generation */
};

void mapped_files_start(struct mapped_files *files)
{
	*files = (struct mapped_files){
		.files = { .item_size = sizeof(struct mapped_file) },
		.paths = { .item_size = sizeof(struct listed_path) },
	};
}

void mapped_files_free(struct mapped_files *files)
{
	table_free(&files->files);
	table_free(&files->paths);
	arena_free(&files->text);
}

static struct mapped_file *file_at(const struct mapped_files *files, uint32_t number)
{
	return table_item(&files->files, number);
}

/* An id of no bytes, or of zeros, stands for none. */
static void add_build_id(struct buffer *hex, struct slice bytes, size_t size)
{
	build_id_add(hex, slice_head(bytes, size < bytes.length ? size : bytes.length));
	if (strspn(buffer_string(hex), "0") == hex->length)
		hex->length = 0;
}

static uint32_t list_path(struct mapped_files *files, enum dso_kind kind, struct slice path,
			  struct slice build_id)
{
	struct buffer name = { 0 };

	if (kind == DSO_MODULE)
		module_add_name(&name, path);
	else
		buffer_add(&name, kind == DSO_KERNEL ? slice_of(KERNEL_DSO) : path);

	const uint32_t number = table_add(&files->paths, buffer_slice(&name));
	struct listed_path *listed = table_item(&files->paths, number);

	if (!listed->path.length || slice_starts_with(listed->path, "["))
		listed->path = arena_copy(&files->text, path);
	if (build_id.length && !listed->build_id.length)
		listed->build_id = arena_copy(&files->text, build_id);
	listed->has_several_ids |= build_id.length && !slice_equal(build_id, listed->build_id) &&
				   !build_ids_agree(build_id, listed->build_id) &&
				   !build_ids_agree(listed->build_id, build_id);
	buffer_free(&name);
	return number;
}

static uint32_t add_file(struct mapped_files *files, struct mapped_file file)
{
	const uint64_t numbers[] = { file.kind, file.inode, file.generation, file.path.length };
	struct buffer key = { 0 };

	buffer_add(&key, NUMBERS_KEY(numbers));
	buffer_add(&key, file.path);
	buffer_add(&key, file.build_id);

	const uint32_t number = table_add(&files->files, buffer_slice(&key));

	if (!file_at(files, number)->listed) {
		file.listed = list_path(files, file.kind, file.path, file.build_id);
		file.path = arena_copy(&files->text, file.path);
		file.build_id = arena_copy(&files->text, file.build_id);
		file.anchor = arena_copy(&files->text, file.anchor);
		*file_at(files, number) = file;
	}
	buffer_free(&key);
	return number;
}

static bool is_module(struct slice path)
{
	return path_is_of_module(path) ||
	       (slice_starts_with(path, "[") && !slice_starts_with(path, "[kernel.kallsyms"));
}

/* The kernel's is named "[kernel.kallsyms]_text", and has where `_text` ran for its offset. */
static void describe_kernel_mapping(struct mapped_file *file, struct mapping *mapping,
				    uint64_t offset)
{
	struct slice anchor = file->path;

	mapping->bias = mapping->start;
	if (!slice_take(&anchor, KERNEL_DSO)) {
		file->kind = is_module(file->path) ? DSO_MODULE : DSO_TRAMPOLINE;
		return;
	}
	file->kind = DSO_KERNEL;
	file->path = slice_of(KERNEL_DSO);
	mapping->bias = offset;
	if (offset)
		file->anchor = anchor;
	/* An old perf starts it at 0, and one that may not see its address gives it no size. */
	if (!mapping->end)
		mapping->end = UINT64_MAX;
	if (!mapping->start && offset < mapping->end)
		mapping->start = offset;
}

/* perf calls a process's anonymous code after the file in which a JIT may list its functions. */
static void describe_user_mapping(struct mapped_file *file, struct change *change, uint64_t offset,
				  struct buffer *name)
{
	change->mapping.bias = change->mapping.start - offset;
	if (slice_is(file->path, "[vdso]")) {
		change->mapping.bias = change->mapping.start;
		*file = (struct mapped_file){ DSO_VDSO, file->path, file->build_id,
					      .inode = change->mapping.start > UINT32_MAX };
	} else if (choices_match("//anon|/dev/zero|/anon_hugepage|/SYSV|[heap]|[stack|[anon",
				 file->path, AT_START)) {
		change->mapping.bias = 0;
		buffer_printf(name, "/tmp/perf-%" PRIu64 ".map", change->process);
		*file = (struct mapped_file){ DSO_JIT, .path = buffer_slice(name) };
	}
}

static void take_identity(struct perf_record *record, struct mapped_file *file, struct buffer *hex)
{
	struct fields *body = &record->body;

	if (record->misc & MISC_MMAP_BUILD_ID) {
		const size_t size = (size_t)fields_number(body, 1);

		fields_take(body, 3, 1);
		add_build_id(hex, fields_take(body, BUILD_ID_ROOM, 1), size);
		file->build_id = buffer_slice(hex);
	} else {
		fields_u64(body); /* the device, which differs between views of one file */
		file->inode = fields_u64(body);
		file->generation = fields_u64(body);
	}
	fields_u64(body); /* the protection and the flags */
}

static uint64_t end_of(uint64_t start, uint64_t size)
{
	return size < UINT64_MAX - start ? start + size : UINT64_MAX;
}

bool mapped_files_take_mmap(struct mapped_files *files, struct perf_record *record,
			    struct change *change)
{
	struct fields *body = &record->body;
	struct mapping *mapping = &change->mapping;
	struct mapped_file file = { .kind = DSO_FILE };
	struct buffer hex = { 0 }, name = { 0 };

	if (record->misc & MISC_MMAP_DATA || perf_record_mode(record) > MODE_USER)
		return false;
	change->process = fields_u32(body);
	fields_u32(body); /* the thread */
	mapping->start = fields_u64(body);
	mapping->end = end_of(mapping->start, fields_u64(body));

	const uint64_t offset = fields_u64(body);

	if (record->type == RECORD_MMAP2)
		take_identity(record, &file, &hex);
	file.path = fields_name(body);
	if (perf_record_mode(record) == MODE_KERNEL) {
		change->process = KERNEL_PROCESS;
		describe_kernel_mapping(&file, mapping, offset);
	} else {
		describe_user_mapping(&file, change, offset, &name);
	}
	files->has_high_vdso |= file.kind == DSO_VDSO && file.inode;
	mapping->file = add_file(files, file);
	buffer_free(&hex);
	buffer_free(&name);
	return true;
}

bool mapped_files_take_ksymbol(struct mapped_files *files, struct perf_record *record,
			       struct change *change)
{
	struct fields *body = &record->body;
	struct mapping *mapping = &change->mapping;

	change->process = KERNEL_PROCESS;
	mapping->start = mapping->bias = fields_u64(body);
	mapping->end = end_of(mapping->start, fields_u32(body));

	const enum dso_kind kind = fields_u16(body) == KSYMBOL_BPF ? DSO_BPF : DSO_TRAMPOLINE;

	/* A program that is loaded twice is two files, each with the address for its inode. */
	if (!(fields_u16(body) & KSYMBOL_UNREGISTER))
		mapping->file = add_file(files, (struct mapped_file){ kind, fields_name(body),
								      .inode = mapping->start });
	return true;
}

/* If perf saw a vmlinux, the kernel is listed under that file's path. */
void mapped_files_take_build_id(struct mapped_files *files, struct perf_record *record)
{
	struct fields *body = &record->body;
	struct buffer hex = { 0 };

	fields_u32(body); /* the machine */

	const struct slice bytes = fields_take(body, BUILD_ID_ROOM, 1);
	const size_t size = (size_t)fields_number(body, 1);

	fields_take(body, 3, 1);

	const struct slice path = fields_name(body);
	const enum dso_kind kind = perf_record_mode(record) != MODE_KERNEL ? DSO_FILE :
				   is_module(path)			   ? DSO_MODULE :
									     DSO_KERNEL;

	add_build_id(&hex, bytes, record->misc & MISC_BUILD_ID_SIZE ? size : BUILD_ID_ROOM);
	if (perf_record_mode(record) <= MODE_USER && !slice_starts_with(path, "bpf_"))
		list_path(files, kind, path, buffer_slice(&hex));
	buffer_free(&hex);
}

void mapped_files_note_use(struct mapped_files *files, uint32_t number)
{
	const struct mapped_file *file = file_at(files, number);
	struct listed_path *listed = table_item(&files->paths, file->listed);

	if (file->generation)
		listed->last_file = number;
}

static const struct listed_path *listed_path_of(struct mapped_files *files,
						const struct mapped_file *file, struct slice *name)
{
	uint32_t number = file->listed;

	if (file->kind == DSO_VDSO && !file->inode) {
		const struct slice narrow = slice_of("[vdso32]");

		if (files->has_high_vdso || table_find(&files->paths, narrow))
			number = list_path(files, DSO_VDSO, narrow, (struct slice){ 0 });
	}
	*name = dso_path(table_key(&files->paths, number));
	return table_item(&files->paths, number);
}

uint32_t mapped_files_dso(struct mapped_files *files, uint32_t number, struct profile *profile)
{
	struct mapped_file *file = file_at(files, number);

	if (file->dso)
		return file->dso;

	struct dso dso = { .kind = file->kind, .build_id = file->build_id, .anchor = file->anchor };
	const struct listed_path *listed = listed_path_of(files, file, &dso.name);
	struct buffer name = { 0 };

	dso.path = dso_path(listed->path);
	if (file->kind == DSO_BPF || file->kind == DSO_TRAMPOLINE)
		dso.address = file->inode;
	if (!dso.build_id.length) {
		dso.shares_path = listed->has_several_ids ||
				  (file->generation && listed->last_file != number);
		dso.build_id = dso.shares_path ? dso.build_id : listed->build_id;
		dso.was_deleted = !dso.build_id.length && dso.path.length < listed->path.length;
	}
	clean_add_name(&name, dso.name);
	dso.name = buffer_slice(&name);
	file->dso = profile_add_dso(profile, &dso);
	buffer_free(&name);
	return file->dso;
}
