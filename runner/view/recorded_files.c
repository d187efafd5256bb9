#include "runner/view/recorded_files.h"

#include "core/base/memory.h"
#include "core/profile/names.h"
#include "runner/input/disassembly.h"
#include "runner/input/elf/elf_read.h"
#include "runner/input/samples_file.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MISSING_SHOWN = 12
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
	size_t *indexes = xcalloc((size_t)profile->dsos.count + 1, sizeof(*indexes));

	for (uint32_t number = 1; number <= profile->sites.count; number++) {
		const struct site *site = profile_site(profile, number);

		if (!profile_counts(profile, site))
			continue;
		if (!indexes[site->dso]) {
			LIST_ADD(files)->dso = site->dso;
			indexes[site->dso] = files->count;
		}

		struct recorded_file *file = &files->items[indexes[site->dso] - 1];

		count_add(&file->totals[site->event], site->count);
		file->hits += site->count.hits;
	}
	if (files->count)
		qsort(files->items, files->count, sizeof(*files->items), compare_files);
	free(indexes);
}

static void add_cached(struct strvec *paths, struct slice id)
{
	static const char *const names[] = { "/elf", "/vdso", "" };
	const char *chosen = getenv("PERF_BUILDID_DIR");
	const char *home = getenv("HOME");

	for (size_t i = 0; (chosen || home) && i < ARRAY_SIZE(names); i++)
		strvec_addf(paths, "%s%s/.build-id/%.2s/%.*s%s", chosen ? chosen : home,
			    chosen ? "" : "/.debug", id.text, SLICE_ARGS(slice_skip(id, 2)),
			    names[i]);
}

/* Adds ROOT/FOLDER/NAME followed by `tail`, for each NAME there that starts with `head`. */
static void add_each(struct strvec *paths, const char *root, const char *folder, const char *head,
		     const char *tail)
{
	char *path = xasprintf("%s/%s", root, folder);
	struct strvec names = { 0 };

	if (access(path, R_OK) == 0)
		folder_list(path, &names);
	for (size_t i = 0; i < names.count; i++)
		if (slice_starts_with(slice_of(names.items[i]), head))
			strvec_addf(paths, "%s/%s%s", path, names.items[i], tail);
	strvec_free(&names);
	free(path);
}

/* The recording may be of any kernel that is installed, and its build id says which. */
static void add_kernels(struct strvec *paths, const char *debug_dir)
{
	strvec_add(paths, "vmlinux");
	add_each(paths, "", "boot", "vmlinux-", "");
	add_each(paths, "", "lib/modules", "", "/build/vmlinux");
	if (!*debug_dir)
		return;
	add_each(paths, debug_dir, "boot", "vmlinux-", "");
	add_each(paths, debug_dir, "lib/modules", "", "/vmlinux");
}

/* Every process has the running kernel's vdso, which is a whole ELF file. */
static void add_own_vdso(struct strvec *paths)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);

	if (!header)
		return;
	strvec_addf(paths, "%s/vdso", scratch_folder());
	file_replace(
		paths->items[paths->count - 1],
		(struct slice){ (const char *)header,
				header->e_shoff + (size_t)header->e_shnum * header->e_shentsize });
}

/* The debug file of pump.ko.xz is pump.ko, or on Fedora pump.ko.debug. */
static void add_debug_copies(struct strvec *paths, const char *debug_dir, struct slice path)
{
	if (slice_find(path, ".ko."))
		path = slice_head(path, slice_before(path, ".ko.").length + strlen(".ko"));
	strvec_addf(paths, "%s%.*s", debug_dir, SLICE_ARGS(path));
	strvec_addf(paths, "%s%.*s.debug", debug_dir, SLICE_ARGS(path));
}

/* Without a build id, only the path that ran can be trusted to name the file. */
static void list_places(struct strvec *paths, const char *home_path, struct slice id,
			const char *debug_dir)
{
	if (id.length)
		add_cached(paths, id);
	if (home_path[0] == '/')
		strvec_add(paths, home_path);
	if (!id.length)
		return;
	if (slice_starts_with(slice_of(home_path), "[kernel.kallsyms]"))
		add_kernels(paths, debug_dir);
	if (strcmp(home_path, "[vdso]") == 0)
		add_own_vdso(paths);
	if (!*debug_dir)
		return;
	/* A kernel's and a module's debug files have their code too. */
	strvec_addf(paths, "%s/.build-id/%.2s/%.*s.debug", debug_dir, id.text,
		    SLICE_ARGS(slice_skip(id, 2)));
	if (home_path[0] == '/')
		add_debug_copies(paths, debug_dir, slice_of(home_path));
}

static void warn_if_newer(const char *path, const char *recording)
{
	struct stat file, data;

	if (stat(path, &file) == 0 && stat(recording, &data) == 0 &&
	    (file.st_mtime != data.st_mtime ? file.st_mtime > data.st_mtime :
					      file.st_mtim.tv_nsec > data.st_mtim.tv_nsec))
		complain("%s: warning: %s is newer, and the recording has no build id for it; "
			 "is it the build that ran?",
			 recording, path);
}

static void find_file(struct recorded_file *file, const struct profile *profile,
		      const char *recording, const char *debug_dir)
{
	struct slice home;
	const struct slice id = profile_build_id(profile, file->dso, &home);
	struct strvec paths = { 0 };
	struct buffer own = { 0 };

	file->home_path = xslicedup(home);
	list_places(&paths, file->home_path, id, debug_dir);
	for (size_t i = 0; !file->path && i < paths.count; i++) {
		own.length = 0;
		if (!elf_identify(paths.items[i], &own))
			continue;
		if (!id.length || build_ids_agree(id, buffer_slice(&own)))
			file->path = xstrdup(paths.items[i]);
		else
			file->is_rebuilt |= slice_is(home, paths.items[i]);
	}
	if (file->path && !id.length)
		warn_if_newer(file->path, recording);
	buffer_free(&own);
	strvec_free(&paths);
}

static void add_share(struct buffer *out, uint64_t hits, uint64_t all)
{
	buffer_add_hundredths(out, scaled_ratio(hits, 10000, all), 0);
	buffer_add_char(out, '%');
}

static void warn_of_missing(const struct recorded_files *files, const char *recording)
{
	struct buffer list = { 0 }, share = { 0 };
	uint64_t all = 0, missing = 0;
	size_t count = 0;

	for (size_t i = 0; i < files->count; i++)
		all += files->items[i].hits;
	for (size_t i = 0; i < files->count; i++) {
		const struct recorded_file *file = &files->items[i];

		missing += file->path ? 0 : file->hits;
		if (file->path || ++count > MISSING_SHOWN)
			continue;
		buffer_printf(&list, "%s%s%s ", count > 1 ? ", " : "",
			      file->dso ? file->home_path : "[unknown]",
			      file->is_rebuilt ? " (rebuilt since)" : "");
		add_share(&list, file->hits, all);
	}
	if (count > MISSING_SHOWN)
		buffer_printf(&list, " and %zu more", count - MISSING_SHOWN);
	add_share(&share, missing, all);
	if (count)
		complain("%s: warning: %s of the samples are in files that were not found: %s",
			 recording, buffer_string(&share), buffer_string(&list));
	buffer_free(&list);
	buffer_free(&share);
}

void recorded_files_find(struct recorded_files *files, const struct profile *profile,
			 const char *recording, const char *debug_dir)
{
	list_sampled(files, profile);
	for (size_t i = 0; i < files->count; i++)
		find_file(&files->items[i], profile, recording,
			  debug_dir ? debug_dir : DEFAULT_DEBUG_DIR);
	warn_of_missing(files, recording);
}

void recorded_files_free(struct recorded_files *files)
{
	for (size_t i = 0; i < files->count; i++) {
		free(files->items[i].path);
		free(files->items[i].home_path);
	}
	free(files->items);
}

static size_t fit_of(const char *path, const char *real_path, struct slice dso)
{
	const size_t named = dso_fit(slice_of(path), dso);
	const size_t real = real_path ? dso_fit(slice_of(real_path), dso) : 0;

	return named > real ? named : real;
}

bool recorded_build_find(const struct profile *profile, const struct image *image, const char *path,
			 const char *name, const char *recording, uint32_t *dso)
{
	char *real_path = name ? NULL : realpath(path, NULL);
	struct recorded_files files = { 0 };
	size_t same_fit = 0, named_fit = 0;
	uint32_t named = 0;
	struct slice home;

	*dso = 0;
	list_sampled(&files, profile);
	for (size_t i = 0; i < files.count; i++) {
		const uint32_t number = files.items[i].dso;
		const size_t fit =
			fit_of(name ? name : path, real_path, table_key(&profile->dsos, number));

		if (build_ids_agree(profile_build_id(profile, number, &home), image->build_id) &&
		    (fit > same_fit || (!*dso && !name))) {
			*dso = number;
			same_fit = fit;
		}
		if (number && fit > named_fit) {
			named = number;
			named_fit = fit;
		}
	}
	recorded_files_free(&files);
	free(real_path);
	if (*dso || !named)
		return true;

	const struct slice id = profile_build_id(profile, named, &home);

	if (id.length && image->build_id.length) {
		complain("%s: this is not the build that ran: %.*s had the build id %.*s; "
			 "give the perf.data file alone, to find that build in perf's cache",
			 path, SLICE_ARGS(home), SLICE_ARGS(id));
		return false;
	}
	if (is_recording(recording))
		warn_if_newer(path, recording);
	return true;
}
