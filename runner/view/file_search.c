#include "runner/view/file_search.h"

#include "core/profile/names.h"
#include "runner/input/disassembly.h"
#include "runner/input/elf/elf_read.h"
#include "runner/os/cleanup.h"
#include "runner/os/file.h"
#include "runner/os/message.h"
#include "runner/os/text.h"

#include <elf.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

struct given_image {
	const char *path;
	struct buffer build_id;
	bool is_elf;
	bool is_used;
};

struct file_search {
	const struct profile *profile;
	const char *root; /* of the recording machine's files */
	struct strvec caches;
	struct strvec debug_dirs;
	ARRAY_OF(struct given_image) images;
};

/* A config file of perf's has "[buildid]", and under that "dir = /var/cache/perf". */
static void add_configured_cache(struct strvec *caches, const char *path)
{
	struct buffer text = { 0 };
	bool is_in_section = false;

	if (file_is_regular(path))
		file_read(path, &text);
	for (struct slice rest = buffer_slice(&text); rest.length;) {
		struct slice line = slice_trim(take_line(&rest));

		if (slice_starts_with(line, "["))
			is_in_section = slice_starts_with(line, "[buildid]");
		if (!is_in_section || !slice_is(slice_take_token(&line), "dir"))
			continue;
		line = slice_trim_start(line);
		if (!slice_take(&line, "="))
			continue;
		line = slice_trim_start(line);
		line = slice_take(&line, "\"") ?
			       slice_before(line, "\"") :
			       slice_trim_end(slice_before(slice_before(line, "#"), ";"));
		strvec_addf(caches, "%.*s", SLICE_ARGS(line));
	}
	buffer_free(&text);
}

/* A cached file is found by its build id, so no cache can give a wrong one, and all are tried. */
static void list_caches(struct file_search *search)
{
	const char *chosen = getenv("PERF_BUILDID_DIR");
	const char *config = getenv("PERF_CONFIG");
	const char *home = getenv("HOME");
	char *own_config = xasprintf("%s/.perfconfig", home ? home : "");

	if (*search->root)
		strvec_addf(&search->caches, "%s/.debug", search->root);
	if (chosen)
		strvec_add(&search->caches, chosen);
	add_configured_cache(&search->caches, config ? config : own_config);
	if (!config)
		add_configured_cache(&search->caches, "/etc/perfconfig");
	if (home)
		strvec_addf(&search->caches, "%s/.debug", home);
	free(own_config);
}

struct file_search *file_search_open(const struct profile *profile,
				     const struct search_options *options)
{
	struct file_search *search = xcalloc(1, sizeof(*search));

	search->profile = profile;
	search->root = options->symfs ? options->symfs : "";
	list_caches(search);
	if (!options->debug_dir && options->symfs)
		strvec_addf(&search->debug_dirs, "%s%s", options->symfs, DEFAULT_DEBUG_DIR);
	if (!options->debug_dir || *options->debug_dir)
		strvec_add(&search->debug_dirs,
			   options->debug_dir ? options->debug_dir : DEFAULT_DEBUG_DIR);
	for (size_t i = 0; options->images && i < options->images->count; i++) {
		struct given_image *image = LIST_ADD(&search->images);

		image->path = options->images->items[i];
		image->is_elf = elf_identify(image->path, &image->build_id);
	}
	return search;
}

void file_search_close(struct file_search *search)
{
	for (size_t i = 0; i < search->images.count; i++)
		buffer_free(&search->images.items[i].build_id);
	free(search->images.items);
	strvec_free(&search->caches);
	strvec_free(&search->debug_dirs);
	free(search);
}

static void add_cached(struct strvec *paths, const struct file_search *search, struct slice id,
		       const char *tail)
{
	for (size_t i = 0; id.length && i < search->caches.count; i++)
		strvec_adopt(paths, build_id_path(search->caches.items[i], id, tail));
}

/* Frees the list. */
static char *first_file_of(struct strvec *paths)
{
	char *found = NULL;

	for (size_t i = 0; !found && i < paths->count; i++)
		found = file_is_regular(paths->items[i]) ? xstrdup(paths->items[i]) : NULL;
	strvec_free(paths);
	return found;
}

char *file_search_debug_file(const struct file_search *search, const struct dso *dso)
{
	struct strvec paths = { 0 };

	for (size_t i = 0; dso->build_id.length && i < search->debug_dirs.count; i++)
		strvec_adopt(&paths,
			     build_id_path(search->debug_dirs.items[i], dso->build_id, ".debug"));
	add_cached(&paths, search, dso->build_id, "/debug");
	return first_file_of(&paths);
}

static bool ran_this_kernel(const struct profile *profile)
{
	struct utsname own;

	return uname(&own) == 0 && slice_is(profile->os_release, own.release);
}

/* Nothing ties a JIT's map to its process, and another machine may have had the same number. */
char *file_search_names(const struct file_search *search, const struct dso *dso)
{
	struct strvec paths = { 0 };

	if (dso->kind == DSO_JIT && (*search->root || ran_this_kernel(search->profile)))
		strvec_adopt(&paths, file_search_home(search, dso));
	if (dso->anchor.length)
		add_cached(&paths, search, dso->build_id, "/kallsyms");
	return first_file_of(&paths);
}

char *file_search_home(const struct file_search *search, const struct dso *dso)
{
	return xasprintf("%s%.*s", slice_starts_with(dso->path, "/") ? search->root : "",
			 SLICE_ARGS(dso->path));
}

/* Adds ROOT/FOLDER/NAME followed by `tail`, for each NAME there that starts with `head`. */
static void add_each(struct strvec *paths, const char *root, const char *folder, const char *head,
		     const char *tail)
{
	char *path = xasprintf("%s/%s", root, folder);
	struct strvec names = { 0 };

	if (folder_exists(path) && access(path, R_OK) == 0)
		folder_list(path, &names);
	for (size_t i = 0; i < names.count; i++)
		if (slice_starts_with(slice_of(names.items[i]), head))
			strvec_addf(paths, "%s/%s%s", path, names.items[i], tail);
	strvec_free(&names);
	free(path);
}

/* The recording may be of any kernel that is installed, and its build id says which. The one
 * in /boot may lack DWARF, so a debug package comes first. */
static void add_kernels(struct strvec *paths, const struct file_search *search)
{
	for (size_t i = 0; i < search->debug_dirs.count; i++) {
		add_each(paths, search->debug_dirs.items[i], "boot", "vmlinux-", "");
		add_each(paths, search->debug_dirs.items[i], "lib/modules", "", "/vmlinux");
	}
	strvec_add(paths, "vmlinux");
	add_each(paths, search->root, "boot", "vmlinux", "");
	add_each(paths, search->root, "lib/modules", "", "/build/vmlinux");
}

/* The debug file of pump.ko.xz is pump.ko, or on Fedora pump.ko.debug. Each has the code too. */
static void add_debug_copies(struct strvec *paths, const struct file_search *search,
			     const struct dso *dso)
{
	struct slice path = dso->path;

	if (dso->kind == DSO_MODULE && !slice_ends_with(path, ".ko") && slice_find_last(path, '.'))
		path = slice_between(path.text, slice_find_last(path, '.'));
	for (size_t i = 0; i < search->debug_dirs.count; i++) {
		const char *folder = search->debug_dirs.items[i];

		strvec_adopt(paths, build_id_path(folder, dso->build_id, ".debug"));
		strvec_addf(paths, "%s/%.*s", folder, SLICE_ARGS(path));
		strvec_addf(paths, "%s/%.*s.debug", folder, SLICE_ARGS(path));
	}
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

/*
 * Without a build id, only the path that ran can name the file. A module's copy in the cache is
 * stripped, and nothing in it leads to its debug file, so that comes first.
 */
static void list_places(struct strvec *paths, const struct file_search *search,
			const struct dso *dso, const char *home)
{
	const struct slice id = dso->build_id;

	if (id.length && dso->kind == DSO_KERNEL)
		add_kernels(paths, search);
	if (id.length && (dso->kind == DSO_KERNEL || dso->kind == DSO_MODULE))
		add_debug_copies(paths, search, dso);
	add_cached(paths, search, id, dso->kind == DSO_VDSO ? "/vdso" : "/elf");
	add_cached(paths, search, id, "");
	if (home[0] != '[' && !dso->shares_path && !dso->was_deleted)
		strvec_add(paths, home);
	if (slice_is(dso->name, "[vdso]") && (id.length || ran_this_kernel(search->profile)))
		add_own_vdso(paths);
	if (id.length && dso->kind == DSO_FILE)
		add_debug_copies(paths, search, dso);
}

/* Without a build id, the user vouches for the file whose name fits best. */
static struct given_image *find_given(struct file_search *search, const struct dso *dso)
{
	struct given_image *best = NULL;
	size_t best_fit = 0;

	for (size_t i = 0; i < search->images.count; i++) {
		struct given_image *image = &search->images.items[i];
		const size_t fit =
			dso->build_id.length ?
				build_ids_agree(dso->build_id, buffer_slice(&image->build_id)) :
				dso_fit(slice_of(image->path), dso->name);

		if (image->is_elf && !dso->shares_path && fit > best_fit) {
			best = image;
			best_fit = fit;
		}
	}
	return best;
}

char *file_search_code(struct file_search *search, const struct dso *dso, bool *is_rebuilt)
{
	struct given_image *given = find_given(search, dso);

	if (given) {
		given->is_used = true;
		return xstrdup(given->path);
	}

	char *home = file_search_home(search, dso), *found = NULL;
	struct strvec paths = { 0 };
	struct buffer own = { 0 };

	list_places(&paths, search, dso, home);
	for (size_t i = 0; !found && i < paths.count; i++) {
		own.length = 0;
		if (!elf_identify(paths.items[i], &own))
			continue;
		if (!dso->build_id.length || build_ids_agree(dso->build_id, buffer_slice(&own)))
			found = xstrdup(paths.items[i]);
		else
			*is_rebuilt |= strcmp(home, paths.items[i]) == 0;
	}
	buffer_free(&own);
	strvec_free(&paths);
	free(home);
	return found;
}

bool file_search_check_images(const struct file_search *search)
{
	bool fine = true;

	for (size_t i = 0; i < search->images.count; i++) {
		const struct given_image *image = &search->images.items[i];

		if (!image->is_elf)
			complain("--image %s: this is no ELF file with code", image->path);
		else if (!image->is_used)
			complain("--image %s: warning: no sample is in this build", image->path);
		fine &= image->is_elf;
	}
	return fine;
}
