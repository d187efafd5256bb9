#include "runner/view/recorded_files.h"

#include "arch/registry.h"
#include "core/profile/code_map.h"
#include "core/profile/jit_map.h"
#include "core/profile/names.h"
#include "core/read/symbol_text.h"
#include "runner/input/listing_file.h"
#include "runner/os/file.h"

enum {
	FILES_SHOWN = 12
};

static int compare_files(const void *left, const void *right)
{
	const struct recorded_file *a = left;
	const struct recorded_file *b = right;

	return a->hits != b->hits ? compare_numbers(b->hits, a->hits) :
				    compare_numbers(a->dso, b->dso);
}

static void list_sampled(struct recorded_files *files, const struct profile *profile)
{
	for (uint32_t dso = 1; dso <= profile->dsos.count; dso++) {
		struct recorded_file file = { .dso = dso };

		for (uint32_t number = 0; (number = profile_next_site(profile, dso, number));) {
			const struct site *site = profile_site(profile, number);

			count_add(&file.totals[site->event], site->count);
			file.hits += site->count.hits;
		}
		if (file.hits)
			*LIST_ADD(files) = file;
	}
	if (files->count)
		qsort(files->items, files->count, sizeof(*files->items), compare_files);
}

/* Why no file can have the dso's code, or NULL if one may. */
static const char *reason_without_file(const struct dso *dso)
{
	static const char *const reasons[] = {
		[DSO_JIT] = "made by a JIT",
		[DSO_BPF] = "a BPF program; record with --kcore",
		[DSO_TRAMPOLINE] = "made by the kernel",
		[DSO_GUEST] = "in a virtual machine",
		[DSO_UNMAPPED] = "in no recorded mapping",
	};

	if (dso->kind == DSO_KERNEL && !dso->anchor.length)
		return "kptr_restrict hid its address";
	return reasons[dso->kind];
}

static void find_file(struct recorded_file *file, const struct dso *dso, struct file_search *search)
{
	bool is_rebuilt = false;

	file->home_path = file_search_home(search, dso);
	file->reason = reason_without_file(dso);
	if (!file->reason)
		file->path = file_search_code(search, dso, &is_rebuilt);
	if (file->path)
		file->debug_path = file_search_debug_file(search, dso);
	else
		file->names_path = file_search_names(search, dso);
	if (file->reason || file->path)
		return;
	file->reason = is_rebuilt	     ? "rebuilt since" :
		       dso->was_deleted	     ? "deleted while it ran" :
		       dso->shares_path	     ? "another file had its path; use --buildid-mmap" :
		       dso->kind == DSO_VDSO ? "not in perf's cache" :
		       dso->kind == DSO_KERNEL ?
					       "no vmlinux; give --image, or record with --kcore" :
					       "no such file";
}

static void add_share(struct buffer *out, uint64_t hits, uint64_t all)
{
	buffer_add_hundredths(out, scaled_ratio(hits, 10000, all), 0);
	buffer_add_char(out, '%');
}

/* Returns false once a list of files is long enough. */
static bool add_to_list(struct buffer *list, size_t *count, struct slice name)
{
	if (++*count > FILES_SHOWN)
		return false;
	buffer_printf(list, "%s%.*s", *count > 1 ? ", " : "", SLICE_ARGS(name));
	return true;
}

static const char *end_list(struct buffer *list, size_t count)
{
	if (count > FILES_SHOWN)
		buffer_printf(list, " and %zu more", count - FILES_SHOWN);
	return buffer_string(list);
}

static void warn_of_missing(const struct recorded_files *files, const struct profile *profile,
			    const char *recording)
{
	struct buffer list = { 0 }, share = { 0 };
	uint64_t all = 0, missing = 0;
	size_t count = 0;

	for (size_t i = 0; i < files->count; i++)
		all += files->items[i].hits;
	for (size_t i = 0; i < files->count; i++) {
		const struct recorded_file *file = &files->items[i];

		if (file->path || file->is_live)
			continue;
		missing += file->hits;
		if (!add_to_list(&list, &count, profile_dso(profile, file->dso)->name))
			continue;
		buffer_printf(&list, " (%s) ", file->reason);
		add_share(&list, file->hits, all);
	}
	add_share(&share, missing, all);
	if (count)
		complain("%s: warning: %s of the samples are in code that was not found: %s",
			 recording, buffer_string(&share), end_list(&list, count));
	buffer_free(&list);
	buffer_free(&share);
}

static void warn_without_id(const char *recording, const char *names)
{
	complain(
		"%s: warning: without a build id, nothing shows that this is the build that ran: %s",
		recording, names);
}

static void warn_of_unproved(const struct recorded_files *files, const struct profile *profile,
			     const char *recording)
{
	struct buffer list = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < files->count; i++) {
		const struct dso *dso = profile_dso(profile, files->items[i].dso);

		if (files->items[i].path && !files->items[i].is_live && !dso->build_id.length)
			add_to_list(&list, &count, dso->name);
	}
	if (count)
		warn_without_id(recording, end_list(&list, count));
	buffer_free(&list);
}

bool recorded_files_find(struct recorded_files *files, const struct profile *profile,
			 const struct search_options *options)
{
	struct file_search *search = file_search_open(profile, options);

	list_sampled(files, profile);
	for (size_t i = 0; i < files->count; i++)
		find_file(&files->items[i], profile_dso(profile, files->items[i].dso), search);

	const bool fine = file_search_check_images(search);

	file_search_close(search);
	return fine;
}

void recorded_files_warn(const struct recorded_files *files, const struct profile *profile,
			 const char *recording)
{
	warn_of_missing(files, profile, recording);
	warn_of_unproved(files, profile, recording);
}

void recorded_files_free(struct recorded_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->items[i].path);
		free(files->items[i].home_path);
		free(files->items[i].debug_path);
		free(files->items[i].names_path);
	}
	free(files->items);
}

void recorded_file_name_sites(const struct recorded_file *file, struct profile *profile)
{
	struct buffer text = { 0 };
	struct image image = { 0 };

	if (!file->names_path)
		return;
	file_read(file->names_path, &text);

	struct slice rest = buffer_slice(&text);

	if (profile_dso(profile, file->dso)->kind == DSO_JIT) {
		jit_map_name_sites(profile, file->dso, stream_of_slice(&rest));
	} else if (symbols_read_text(&image.symbols, arch_registry, stream_of_slice(&rest),
				     &(struct error){ 0 })) {
		image_index(&image);
		profile_name_sites(profile, file->dso, &image);
	}
	image_free(&image);
	buffer_free(&text);
}

/* A file that cannot be read leaves its samples without names, and the matcher tells of those. */
static void name_samples(struct profile *profile, const char *recording,
			 const struct search_options *options)
{
	struct recorded_files files = { 0 };

	recorded_files_find(&files, profile, options);
	warn_of_unproved(&files, profile, recording);
	for (size_t i = 0; i < files.count; i++) {
		const struct listing_request request = { .path = files.items[i].path,
							 .home_path = files.items[i].home_path,
							 .debug_dir = options->debug_dir,
							 .debug_path = files.items[i].debug_path,
							 .keep_mangled = true,
							 .error = &(struct error){ 0 } };
		struct listing_file *file = request.path ? listing_file_open(&request) : NULL;

		if (file) {
			profile_name_sites(profile, files.items[i].dso, listing_file_image(file));
			listing_file_close(file);
		} else {
			recorded_file_name_sites(&files.items[i], profile);
		}
	}
	recorded_files_free(&files);
}

/* Returns the dso that has the file's build id, and sets `*named` to the one that has its name. */
static uint32_t choose_dso(const struct profile *profile, const struct sampled_file *file,
			   uint32_t *named)
{
	char *real_path = file->name ? NULL : realpath(file->path, NULL);
	struct recorded_files files = { 0 };
	size_t same_fit = 0, named_fit = 0;
	uint32_t same = 0;

	list_sampled(&files, profile);
	for (size_t i = 0; i < files.count; i++) {
		const struct dso *dso = profile_dso(profile, files.items[i].dso);
		const size_t fit = dso_fit_either(slice_of(file->name ? file->name : file->path),
						  slice_of(real_path ? real_path : ""), dso->name);

		if (build_ids_agree(dso->build_id, file->image->build_id) &&
		    (fit > same_fit || (!same && !file->name))) {
			same = files.items[i].dso;
			same_fit = fit;
		}
		if (fit > named_fit && !dso->shares_path && !reason_without_file(dso)) {
			*named = files.items[i].dso;
			named_fit = fit;
		}
	}
	recorded_files_free(&files);
	free(real_path);
	return same;
}

static bool check_same_boot(const struct profile *profile, const struct sampled_file *file)
{
	for (uint32_t dso = 1; dso <= profile->dsos.count; dso++) {
		if (profile_dso(profile, dso)->kind != DSO_KERNEL ||
		    live_image_holds(file->image, profile, dso))
			continue;
		complain("%s: the kernel ran at other addresses than this kcore has; "
			 "is it of another boot?",
			 file->recording);
		return false;
	}
	return true;
}

bool recorded_build_find(struct profile *profile, const struct sampled_file *file,
			 const struct search_options *options, uint32_t *dso)
{
	const struct image *image = file->image;
	uint32_t named = 0;

	*dso = 0;
	if (image->is_live)
		return check_same_boot(profile, file);
	*dso = image_has_code(image) || image->build_id.length ? choose_dso(profile, file, &named) :
								 0;

	const struct dso *recorded = profile_dso(profile, named);

	if (!*dso && recorded->build_id.length && image->build_id.length) {
		complain("%s: this is not the build that ran: %.*s had the build id %.*s; "
			 "give the perf.data file alone, to find that build in perf's cache",
			 file->path, SLICE_ARGS(recorded->path), SLICE_ARGS(recorded->build_id));
		return false;
	}
	if (!profile->is_recorded)
		return true;
	if (!*dso && named && image->is_relocatable == (recorded->kind == DSO_MODULE)) {
		*dso = named;
		warn_without_id(file->recording, file->path);
	}
	/* The debug file of a program has its symbols, but not its offsets. */
	if (!image_has_code(image))
		*dso = 0;
	if (!*dso)
		name_samples(profile, file->recording, options);
	return true;
}
